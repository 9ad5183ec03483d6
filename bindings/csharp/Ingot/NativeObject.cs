using System;
using System.Threading;

namespace Ingot
{
    /// <summary>
    /// A result in native memory. Once it is disposed, it and every view into it throw on use. The memory is freed
    /// when no call is using it and no other result, such as a pose, needs it.
    /// </summary>
    /// <remarks>
    /// There is no finalizer, since the collector cannot see that a span still points into the memory. So a result
    /// that is never disposed is never freed.
    /// </remarks>
    public abstract class NativeObject : IDisposable
    {
        private readonly NativeObject[] _needs;
        private int _references = 1, _disposed;
        private Model? _subject;

        private protected NativeObject(NativeObject[] needs)
        {
            _needs = needs;
            foreach (NativeObject needed in needs) needed.Retain();
        }

        /// <summary>The model that the indices in this result refer to, if any.</summary>
        internal Model? Subject
        {
            get => this as Model ?? _subject;
            set => _subject = value;
        }

        public void Dispose()
        {
            if (Interlocked.Exchange(ref _disposed, 1) == 0) Release();
            GC.SuppressFinalize(this);
        }

        internal void CheckAlive()
        {
            if (_disposed != 0) ThrowDisposed();
        }

        /// <summary>C takes it on trust that what meets in one call is of one model.</summary>
        internal void CheckIsOf(Model? model, string name)
        {
            CheckAlive();
            if (Subject != model) throw new ArgumentException("It belongs to another model.", name);
        }

        internal void Retain()
        {
            int seen;
            do
            {
                seen = Volatile.Read(ref _references);
                if (seen == 0) ThrowDisposed();
            }
            while (Interlocked.CompareExchange(ref _references, seen + 1, seen) != seen);
        }

        internal void Release()
        {
            if (Interlocked.Decrement(ref _references) != 0) return;
            Free();
            foreach (NativeObject needed in _needs) needed.Release();
        }

        private protected abstract void Free();

        private void ThrowDisposed() => throw new ObjectDisposedException(GetType().Name);
    }
}
