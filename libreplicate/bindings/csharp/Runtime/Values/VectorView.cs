// The view of a vector of numbers, enums, ids or structs.
using System;
using System.Collections;
using System.Collections.Generic;
using System.ComponentModel;
using Replicate.Generated;

namespace Replicate
{
    /// <summary>
    /// A vector in the library's memory. It lasts as long as the view that it came from, and can be written if that
    /// can. Growing it past <see cref="MaxCount"/> throws.
    /// </summary>
    public readonly struct VectorView<T> : IReadOnlyList<T>, IIndexedCollection<T> where T : unmanaged
    {
        private readonly Place _place;

        /// <summary>For generated code.</summary>
        [EditorBrowsable(EditorBrowsableState.Never)]
        public VectorView(Place place) => _place = place;

        /// <summary>The number of elements.</summary>
        public int Count => _place.Count;

        /// <summary>The field's <c>max_length</c>.</summary>
        public int MaxCount => _place.MaxCount;

        /// <summary>The element at an index. Only the elements that are set are compared when the step ends.</summary>
        public T this[int index]
        {
            get => _place.Element(index, false).Get<T>();
            set => _place.Element(index, true).Set(value);
        }

        /// <summary>Does what the indexer's setter does, but needs no variable to hold the view.</summary>
        public void Set(int index, T item) => this[index] = item;

        /// <summary>Adds an element at the end.</summary>
        public void Add(T item) => Insert(Count, item);

        /// <summary>Adds an element before the one at an index.</summary>
        public void Insert(int index, T item)
        {
            _place.Insert(index);
            this[index] = item;
        }

        /// <summary>Removes the element at an index.</summary>
        public void RemoveAt(int index) => _place.RemoveAt(index);

        /// <summary>Sets the number of elements. New ones start at their defaults.</summary>
        public void Resize(int count) => _place.Resize(count);

        /// <summary>Removes every element.</summary>
        public void Clear() => _place.Resize(0);

        /// <summary>Replaces the elements with copies of others. An array is copied in one piece.</summary>
        public void Assign(IReadOnlyList<T> items)
        {
            int count = (items ?? throw new ArgumentNullException(nameof(items))).Count;
            Resize(count);
            if (items is T[] array) _place.CopyElements(array, 0, count, write: true);
            else for (int i = 0; i < count; ++i) this[i] = items[i];
        }

        /// <summary>Copies every element into an array, in one piece, from <paramref name="index"/> on.</summary>
        public void CopyTo(T[] array, int index = 0)
        {
            if (array == null) throw new ArgumentNullException(nameof(array));
            int count = Count;
            if (index < 0 || count > array.Length - index)
                throw new ArgumentOutOfRangeException(nameof(index), $"The array has no room for {count} elements.");
            _place.CopyElements(array, index, count, write: false);
        }

        /// <summary>Returns a copy that may be kept.</summary>
        public T[] ToArray()
        {
            T[] array = Count == 0 ? Array.Empty<T>() : new T[Count];
            CopyTo(array);
            return array;
        }

        /// <summary>For <c>foreach</c>.</summary>
        public ViewEnumerator<VectorView<T>, T> GetEnumerator() => new ViewEnumerator<VectorView<T>, T>(this);

        T IIndexedCollection<T>.At(int index) => this[index];

        IEnumerator<T> IEnumerable<T>.GetEnumerator() => GetEnumerator();

        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();
    }
}
