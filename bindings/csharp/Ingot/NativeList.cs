using System.Collections;
using System.Collections.Generic;

namespace Ingot
{
    /// <summary>An array of a result's, whose elements are views or strings. It copies nothing.</summary>
    public readonly unsafe struct NativeList<T> : IReadOnlyList<T>
    {
        private readonly NativeObject _owner;
        private readonly void* _first;
        private readonly uint _outer;
        private readonly Reader _read;

        internal NativeList(NativeObject owner, void* first, ulong count, uint outer, Reader read)
        {
            _owner = owner;
            _first = first;
            _outer = outer;
            _read = read;
            Count = first == null ? 0 : checked((int)count);
        }

        /// <summary>`outer` is the length of the element's own arrays, where only its parent knows that.</summary>
        internal delegate T Reader(NativeObject owner, void* first, uint index, uint outer);

        public int Count { get; }

        public T this[int index] => At(index);

        public T this[uint index] => At(index);

        public Enumerator GetEnumerator() => new(this);

        IEnumerator<T> IEnumerable<T>.GetEnumerator() => GetEnumerator();

        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

        private T At(long index)
        {
            uint inRange = Memory.Index(index, Count);
            _owner.CheckAlive();
            return _read(_owner, _first, inRange, _outer);
        }

        /// <summary>A struct, so that foreach allocates nothing.</summary>
        public struct Enumerator : IEnumerator<T>
        {
            private readonly NativeList<T> _list;
            private int _index;

            internal Enumerator(NativeList<T> list)
            {
                _list = list;
                _index = -1;
            }

            public readonly T Current => _list[_index];

            readonly object? IEnumerator.Current => Current;

            public bool MoveNext() => ++_index < _list.Count;

            public void Reset() => _index = -1;

            public readonly void Dispose()
            {
            }
        }
    }
}
