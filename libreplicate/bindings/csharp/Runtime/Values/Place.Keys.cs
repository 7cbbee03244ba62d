// The part of Place for maps, which finds and adds entries by their keys.
using System;
using System.ComponentModel;

namespace Replicate.Generated
{
    /// <summary>For generated code. The plain value of a table that has a key.</summary>
    [EditorBrowsable(EditorBrowsableState.Never)]
    public interface IKeyed<TKey>
    {
        /// <summary>The value of the key field.</summary>
        TKey Key { get; }

        /// <summary>Calls <c>IndexOf</c> on a map with this type of key. It ignores the instance.</summary>
        int IndexOf(Place map, TKey key, bool add);
    }

    public readonly unsafe partial struct Place
    {
        private Variable Key => Elements.Key ?? throw Slot.Mismatch();

        /// <summary>The index of a map's entry. If it is missing, this adds it or returns -1.</summary>
        public int IndexOf<T>(T key, bool add) where T : unmanaged =>
            Key.IsPlain && Key.Bytes == sizeof(T) ? IndexOf((byte*)&key, sizeof(T), add) : throw Slot.Mismatch();

        /// <summary>The same for a map whose keys are strings.</summary>
        public int IndexOf(string key, bool add)
        {
            if (key == null) throw new ArgumentNullException(nameof(key));
            if (!Key.IsString) throw Slot.Mismatch();
            Readable();
            // The library would cut a key that is too long, and so might find another entry.
            if (!add && (key.Length > Key.MaxLength || Strings.Measure(key) > Key.MaxLength)) return -1;
            int size = Measure(Key, key);
            fixed (byte* data = Strings.Encode(key, size)) return IndexOf(data, size, add);
        }

        private int IndexOf(byte* key, int size, bool add)
        {
            IntPtr* field = add ? WritableField() : (IntPtr*)ReadableField();
            int count = Count;
            int index = (int)Native.rep_collection_find(*field, key, (UIntPtr)size);
            if (index == count && add)
            {
                CheckRoom(count++);
                Native.rep_collection_emplace(field, Elements.Element.Handle, key, (UIntPtr)size);
                index = (int)Native.rep_collection_find(*field, key, (UIntPtr)size);
            }
            GC.KeepAlive(_lifetime);
            return index < count ? index : -1;
        }
    }
}
