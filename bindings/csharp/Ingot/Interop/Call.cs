using System;
using System.Collections.Generic;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using System.Threading;
using Ingot.Native;

namespace Ingot
{
    /// <summary>
    /// All that one native call needs until it returns: copies of its arguments, handles for its callbacks, and the
    /// objects that it reads, which another thread may dispose meanwhile.
    /// </summary>
    internal sealed unsafe partial class Call : IDisposable
    {
        private readonly List<IntPtr> _blocks = new();
        private readonly List<GCHandle> _handles = new();
        private readonly List<NativeObject> _used = new();
        private Exception? _thrown;

        public Call()
        {
            Api.CheckVersion();
            Error = Copy(default(ingot_error));
        }

        public ingot_error* Error { get; }

        public T Use<T>(T used) where T : NativeObject
        {
            used.Retain();
            _used.Add(used);
            used.CheckAlive();
            return used;
        }

        public T* Copy<T>(T value) where T : unmanaged
        {
            T* copy = Allocate<T>(1);
            *copy = value;
            return copy;
        }

        public TNative* Copy<T, TNative>(IReadOnlyList<T>? list, Func<T, TNative> convert) where TNative : unmanaged
        {
            if (list == null) return null;
            TNative* copy = Allocate<TNative>(list.Count);
            for (int i = 0; i < list.Count; i++)
                copy[i] = convert(list[i] ?? throw new ArgumentException($"Element {i} is null.", nameof(list)));
            return copy;
        }

        public byte* Text(string? text)
        {
            if (text == null) return null;
            byte[] bytes = Utf8.Terminated(text);
            byte* copy = Allocate<byte>(bytes.Length);
            bytes.CopyTo(new Span<byte>(copy, bytes.Length));
            return copy;
        }

        /// <summary>Throws what a callback threw; or else, if the call failed, its error.</summary>
        public void Finish(bool succeeded)
        {
            if (_thrown != null) ExceptionDispatchInfo.Capture(_thrown).Throw();
            if (!succeeded) throw new IngotException(Error);
        }

        /// <summary>The same for a call that makes an object, which is null if it failed.</summary>
        public T Finish<T>(T? result) where T : NativeObject
        {
            if (_thrown != null) result?.Dispose();
            Finish(result != null);
            return result!;
        }

        public void Dispose()
        {
            foreach (IntPtr block in _blocks) Marshal.FreeHGlobal(block);
            foreach (GCHandle handle in _handles) handle.Free();
            foreach (NativeObject used in _used) used.Release();
        }

        /// <summary>An exception must not unwind through C, so the first waits here until the call is over.</summary>
        private bool Fail(Exception thrown)
        {
            Interlocked.CompareExchange(ref _thrown, thrown, null);
            return false;
        }

        private T* Allocate<T>(int count) where T : unmanaged
        {
            IntPtr block = Marshal.AllocHGlobal(checked(Math.Max(count, 1) * sizeof(T)));
            _blocks.Add(block);
            return (T*)block;
        }
    }
}
