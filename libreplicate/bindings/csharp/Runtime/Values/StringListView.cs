// The view of a vector of strings, however the library stores it.
using System;
using System.Collections;
using System.Collections.Generic;
using System.ComponentModel;
using Replicate.Generated;

namespace Replicate
{
    /// <summary>
    /// A list of strings in the library's memory. It lasts as long as the view that it came from, and can be written if
    /// that can. Growing it past <see cref="MaxCount"/> throws, and so does a string that is too long.
    /// </summary>
    public readonly struct StringListView : IReadOnlyList<string>, IIndexedCollection<string>
    {
        private readonly Place _place;

        /// <summary>For generated code.</summary>
        [EditorBrowsable(EditorBrowsableState.Never)]
        public StringListView(Place place) => _place = place;

        /// <summary>The number of strings.</summary>
        public int Count => _place.Count;

        /// <summary>The field's <c>max_length</c>.</summary>
        public int MaxCount => _place.MaxCount;

        /// <summary>The string at an index.</summary>
        public string this[int index]
        {
            get => _place.Element(index, false).GetString();
            set => _place.Element(index, true).SetString(value);
        }

        /// <summary>Does what the indexer's setter does, but needs no variable to hold the view.</summary>
        public void Set(int index, string item) => this[index] = item;

        /// <summary>Adds a string at the end.</summary>
        public void Add(string item) => Insert(Count, item);

        /// <summary>Adds a string before the one at an index. If it throws, the list is as it was.</summary>
        public void Insert(int index, string item)
        {
            _place.Insert(index);
            try
            {
                this[index] = item;
            }
            catch (ArgumentException)
            {
                RemoveAt(index);
                throw;
            }
        }

        /// <summary>Removes the string at an index.</summary>
        public void RemoveAt(int index) => _place.RemoveAt(index);

        /// <summary>Removes every string.</summary>
        public void Clear() => _place.Resize(0);

        /// <summary>Replaces the strings with others.</summary>
        public void Assign(IReadOnlyList<string> items)
        {
            int count = (items ?? throw new ArgumentNullException(nameof(items))).Count;
            _place.Resize(count);
            for (int i = 0; i < count; ++i) this[i] = items[i];
        }

        /// <summary>Returns a copy that may be kept.</summary>
        public string[] ToArray()
        {
            string[] array = Count == 0 ? Array.Empty<string>() : new string[Count];
            for (int i = 0; i < array.Length; ++i) array[i] = this[i];
            return array;
        }

        /// <summary>For <c>foreach</c>.</summary>
        public ViewEnumerator<StringListView, string> GetEnumerator() =>
            new ViewEnumerator<StringListView, string>(this);

        string IIndexedCollection<string>.At(int index) => this[index];

        IEnumerator<string> IEnumerable<string>.GetEnumerator() => GetEnumerator();

        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();
    }
}
