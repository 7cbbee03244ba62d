// What `foreach` uses on the view of a vector, list or map.
using System;
using System.Collections;
using System.Collections.Generic;
using System.ComponentModel;

namespace Replicate.Generated
{
    /// <summary>For the views of vectors, lists and maps, which all reach their elements by index.</summary>
    [EditorBrowsable(EditorBrowsableState.Never)]
    public interface IIndexedCollection<T> : IReadOnlyCollection<T>
    {
        /// <summary>The element at an index.</summary>
        T At(int index);
    }

    /// <summary>Goes through a view's elements in order, without garbage. It throws if their number changes.</summary>
    [EditorBrowsable(EditorBrowsableState.Never)]
    public struct ViewEnumerator<TList, T> : IEnumerator<T> where TList : struct, IIndexedCollection<T>
    {
        private readonly TList _list;
        private readonly int _count;
        private int _index;

        internal ViewEnumerator(TList list)
        {
            _list = list;
            _count = list.Count;
            _index = -1;
        }

        /// <inheritdoc/>
        public readonly T Current => _list.At(_index);

        readonly object? IEnumerator.Current => Current;

        /// <inheritdoc/>
        public bool MoveNext()
        {
            if (_list.Count != _count) throw new InvalidOperationException("Elements were added or removed in a loop.");
            return _index < _count && ++_index < _count;
        }

        /// <inheritdoc/>
        public void Reset() => _index = -1;

        /// <inheritdoc/>
        public readonly void Dispose()
        {
        }
    }
}
