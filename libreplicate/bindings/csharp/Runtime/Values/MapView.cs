// The view of a map: a vector of tables that have a key.
using System;
using System.Collections;
using System.Collections.Generic;
using System.ComponentModel;
using Replicate.Generated;

namespace Replicate
{
    /// <summary>
    /// A map in the library's memory, in the order of its keys. It lasts as long as the view that it came from, and can
    /// be written if that can. Each entry that is taken from a writable map is compared when the step ends, so read a
    /// large one through <see cref="AsReadOnly"/>. Growing it past <see cref="MaxCount"/> throws.
    /// </summary>
    /// <typeparam name="TKey">The type of the entries' key field.</typeparam>
    /// <typeparam name="TView">The view of an entry, which lasts until the entry is removed.</typeparam>
    /// <typeparam name="TValue">The plain value of an entry.</typeparam>
    public readonly struct MapView<TKey, TView, TValue> : IIndexedCollection<TView>
        where TView : struct, IPlaceReader<TView>
        where TValue : struct, IPlaceReader<TValue>, IPlaceWriter, IKeyed<TKey>
    {
        private readonly Place _place;

        /// <summary>For generated code.</summary>
        [EditorBrowsable(EditorBrowsableState.Never)]
        public MapView(Place place) => _place = place;

        /// <summary>The number of entries.</summary>
        public int Count => _place.Count;

        /// <summary>The field's <c>max_length</c>.</summary>
        public int MaxCount => _place.MaxCount;

        private ListView<TView, TValue> Entries => new ListView<TView, TValue>(_place);

        /// <summary>The entry with a key. It throws a <see cref="KeyNotFoundException"/> if there is none.</summary>
        public TView this[TKey key] => Find(key) ?? throw new KeyNotFoundException($"The map has no key {key}.");

        /// <summary>The same map, for reading only.</summary>
        public MapView<TKey, TView, TValue> AsReadOnly() => new MapView<TKey, TView, TValue>(_place.AsReadOnly());

        /// <summary>The entry at an index, in the order of the keys.</summary>
        public TView At(int index) => Entries[index];

        /// <summary>Whether an entry has this key.</summary>
        public bool ContainsKey(TKey key) => IndexOf(key, false) >= 0;

        /// <summary>The entry with a key, or null if there is none.</summary>
        public TView? Find(TKey key) => IndexOf(key, false) is >= 0 and int index ? At(index) : (TView?)null;

        /// <summary>The entry with a key. If there is none, it adds one that has its defaults.</summary>
        public TView GetOrAdd(TKey key) => At(IndexOf(key, true));

        /// <summary>
        /// Adds an entry, or overwrites the one that has its key, and returns its view. If the value is not valid, no
        /// entry is added.
        /// </summary>
        public TView Set(in TValue item)
        {
            int before = Count;
            int index = IndexOf(item.Key, true);
            try
            {
                _place.Entry(index).Write(item);
            }
            catch (ArgumentException) when (Count > before)
            {
                Remove(item.Key);
                throw;
            }
            return At(index);
        }

        /// <summary>Removes the entry with a key. Returns whether there was one.</summary>
        public bool Remove(TKey key)
        {
            int index = IndexOf(key, false);
            if (index >= 0) _place.RemoveAt(index);
            return index >= 0;
        }

        /// <summary>Removes each entry that matches, and returns how many there were.</summary>
        public int RemoveAll(Predicate<TView> match) => Entries.RemoveAll(match);

        /// <summary>Removes every entry.</summary>
        public void Clear() => _place.Reset();

        /// <summary>Replaces the entries with others. Of two with the same key, the later one is kept.</summary>
        public void Assign(IReadOnlyList<TValue> items)
        {
            int count = (items ?? throw new ArgumentNullException(nameof(items))).Count;
            _place.CheckCount(count);
            Clear();
            for (int i = 0; i < count; ++i) Set(items[i]);
        }

        /// <summary>Returns a copy that may be kept.</summary>
        public TValue[] ToArray() => Entries.ToArray();

        /// <summary>
        /// Fills <paramref name="changes"/> with the entries that differ from an earlier state, matched by key. For the
        /// two states in a notice, the time follows the number of differences and not the size.
        /// </summary>
        public void GetChanges(MapView<TKey, TView, TValue> earlier, List<EntryChange<TView>> changes) =>
            _place.GetChanges(earlier._place, changes);

        /// <summary>For <c>foreach</c>.</summary>
        public ViewEnumerator<ListView<TView, TValue>, TView> GetEnumerator() => Entries.GetEnumerator();

        IEnumerator<TView> IEnumerable<TView>.GetEnumerator() => GetEnumerator();

        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

        private int IndexOf(TKey key, bool add) => default(TValue).IndexOf(_place, key, add);
    }
}
