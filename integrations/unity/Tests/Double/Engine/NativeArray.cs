#nullable disable
using System;
using System.Runtime.InteropServices;
using UnityEngine;

namespace Unity.Collections
{
    public enum Allocator { None = 1, Persistent = 4 }

    public enum NativeArrayOptions { UninitializedMemory, ClearMemory }

    public unsafe struct NativeArray<T> : IDisposable where T : struct
    {
        internal IntPtr Memory;

        public NativeArray(int length, Allocator allocator, NativeArrayOptions options = NativeArrayOptions.ClearMemory)
        {
            Rules.OnMainThread();
            Rules.Require(allocator == Allocator.Persistent, "memory that lasts for frames is persistent");
            int size = checked(length * Marshal.SizeOf<T>());
            Memory = Marshal.AllocHGlobal(size);
            Length = length;
            // All ones is not a number, so a float that nobody wrote shows.
            new Span<byte>((void*)Memory, size).Fill(options == NativeArrayOptions.ClearMemory ? (byte)0 : (byte)0xff);
            Rules.NativeAllocations++;
        }

        public int Length { get; }
        public bool IsCreated => Memory != IntPtr.Zero;
        internal Span<T> Span => new((void*)Memory, Length);

        public void Dispose()
        {
            Rules.Require(IsCreated, "a NativeArray is disposed of once");
            Marshal.FreeHGlobal(Memory);
            Memory = IntPtr.Zero;
            Rules.NativeAllocations--;
        }
    }
}

namespace Unity.Collections.LowLevel.Unsafe
{
    public static class NativeArrayUnsafeUtility
    {
        public static unsafe void* GetUnsafePtr<T>(this NativeArray<T> nativeArray) where T : struct
        {
            Rules.OnMainThread();
            Rules.Require(nativeArray.IsCreated, "a NativeArray is created before its use");
            return (void*)nativeArray.Memory;
        }
    }
}
