// The view of a list: a vector of unions, or of tables that have no key.
using System;
using System.Collections;
using System.Collections.Generic;
using System.ComponentModel;
using Replicate.Generated;

namespace Replicate
{
    /// <summary>
    /// A list in the library's memory. It lasts as long as the view that it came from, and can be written if that can.
    /// Each entry that is taken from a writable list is compared when the step ends, so read a long one through
    /// <see cref="AsReadOnly"/>. Growing it past <see cref="MaxCount"/> throws.
    /// </summary>
    /// <typeparam name="TView">The view of an entry, which lasts until the entry is removed.</typeparam>
    /// <typeparam name="TValue">The plain value of an entry.</typeparam>
    public readonly struct ListView<TView, TValue> : IReadOnlyList<TView>, IIndexedCollection<TView>
        where TView : struct, IPlaceReader<TView>
        where TValue : struct, IPlaceReader<TValue>, IPlaceWriter
    {
        private readonly Place _place;

        /// <summary>For generated code.</summary>
        [EditorBrowsable(EditorBrowsableState.Never)]
        public ListView(Place place) => _place = place;

        /// <summary>The number of entries.</summary>
        public int Count => _place.Count;

        /// <summary>The field's <c>max_length</c>.</summary>
        public int MaxCount => _place.MaxCount;

        /// <summary>The entry at an index.</summary>
        public TView this[int index] => _place.Entry(index).Read<TView>();

        /// <summary>The same list, for reading only.</summary>
        public ListView<TView, TValue> AsReadOnly() => new ListView<TView, TValue>(_place.AsReadOnly());

        /// <summary>Adds an entry at the end, and returns its view.</summary>
        public TView Add(in TValue item) => Insert(Count, item);

        /// <summary>
        /// Adds an entry before the one at an index, and returns its view. If the value is not valid, the list stays as
        /// it was.
        /// </summary>
        public TView Insert(int index, in TValue item)
        {
            _place.Insert(index);
            try
            {
                _place.Entry(index).Write(item);
            }
            catch (ArgumentException)
            {
                RemoveAt(index);
                throw;
            }
            return this[index];
        }

        /// <summary>Removes the entry at an index.</summary>
        public void RemoveAt(int index) => _place.RemoveAt(index);

        /// <summary>Removes each entry that matches, and returns how many there were.</summary>
        public int RemoveAll(Predicate<TView> match)
        {
            if (match == null) throw new ArgumentNullException(nameof(match));
            int before = Count;
            for (int i = before - 1; i >= 0; --i)
            {
                if (match(AsReadOnly()[i])) RemoveAt(i);
            }
            return before - Count;
        }

        /// <summary>Removes every entry.</summary>
        public void Clear() => _place.Reset();

        /// <summary>Makes the list equal to another, by overwriting its entries in order.</summary>
        public void Assign(IReadOnlyList<TValue> items)
        {
            int count = (items ?? throw new ArgumentNullException(nameof(items))).Count;
            _place.Resize(count);
            for (int i = 0; i < count; ++i)
            {
                TValue item = items[i];
                _place.Entry(i).Write(item);
            }
        }

        /// <summary>Returns a copy that may be kept.</summary>
        public TValue[] ToArray()
        {
            TValue[] array = Count == 0 ? Array.Empty<TValue>() : new TValue[Count];
            for (int i = 0; i < array.Length; ++i) array[i] = _place.AsReadOnly().Entry(i).Read<TValue>();
            return array;
        }

        /// <summary>
        /// Fills <paramref name="changes"/> with the entries that differ from an earlier state, matched by index. For
        /// the two states in a notice, the time follows the number of differences and not the size.
        /// </summary>
        public void GetChanges(ListView<TView, TValue> earlier, List<EntryChange<TView>> changes) =>
            _place.GetChanges(earlier._place, changes);

        /// <summary>For <c>foreach</c>.</summary>
        public ViewEnumerator<ListView<TView, TValue>, TView> GetEnumerator() =>
            new ViewEnumerator<ListView<TView, TValue>, TView>(this);

        TView IIndexedCollection<TView>.At(int index) => this[index];

        IEnumerator<TView> IEnumerable<TView>.GetEnumerator() => GetEnumerator();

        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();
    }
}
