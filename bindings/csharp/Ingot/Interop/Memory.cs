using System;

namespace Ingot
{
    /// <summary>The checks that stand between a caller's numbers and native memory.</summary>
    internal static unsafe class Memory
    {
        /// <summary>Empty for an absent array. One too long for a span is an OverflowException.</summary>
        public static Span<T> Span<T>(void* first, ulong length) where T : unmanaged =>
            first == null ? default : new Span<T>(first, checked((int)length));

        public static uint Index(long index, long count) =>
            index >= 0 && index < count
                ? (uint)index
                : throw new ArgumentOutOfRangeException(nameof(index), index, $"There are {count}.");

        public static void CheckRoom(int length, ulong needed, string name)
        {
            if ((ulong)length < needed)
                throw new ArgumentException($"It has {length} elements, and needs {needed}.", name);
        }

        public static uint SizeOf(ComponentType type) => type switch
        {
            ComponentType.Int8 or ComponentType.Uint8 => 1,
            ComponentType.Int16 or ComponentType.Uint16 => 2,
            _ => 4,
        };
    }
}
