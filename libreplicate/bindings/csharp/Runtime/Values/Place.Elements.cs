// The part of Place for fields that have elements. A vector's elements lie side by side and move when it is resized, so
// a Place of one is used at once and never handed out. The entries of a list or map stay where they are, so views of
// them are handed out, and the Lifetime is told of every entry that goes.
using System;

namespace Replicate.Generated
{
    public readonly unsafe partial struct Place
    {
        // The library sends nothing deeper. The limit also ends a plain value that holds itself.
        private const int MostDepth = 32;

        internal int Count
        {
            get
            {
                byte* at = ReadableField();
                Variable list = Elements;
                UIntPtr count = list.Coding == Coding.Vector ? ListOf(list, at).size : SizeOf(*(IntPtr*)at);
                GC.KeepAlive(_lifetime);
                return (int)count;
            }
        }

        internal int MaxCount => Elements.MaxLength;

        private Variable Elements => Slot.Variable is { HasElements: true } found ? found : throw Slot.Mismatch();

        /// <summary>The table in a field that may hold its own table, or null if that is not there.</summary>
        public Place? Box() => Count != 0 ? Entry(0) : (Place?)null;

        /// <summary>Makes a field that may hold its own table present, and returns the table.</summary>
        public Place EmplaceBox()
        {
            Writable();
            if (Count == 0) Insert(0);
            return Entry(0);
        }

        // An entry for a view. If this place is writable, the entry counts as edited.
        internal Place Entry(int index) =>
            Elements.Coding == Coding.Collection ? Element(index, _writable) : throw Slot.Mismatch();

        internal Place Element(int index, bool write)
        {
            CheckIndex(index, Count);
            Variable list = Elements;
            if (list.Coding == Coding.Vector)
                return new Place(_lifetime, list.ElementSlot, Range(index, 1, write), _depth, write);
            IntPtr* field = write ? WritableField() : (IntPtr*)(_start + _slot.Offset);
            byte* entry = Native.rep_collection_at(*field, (UIntPtr)index);
            byte* edited = write ? Native.rep_collection_edit(field, (UIntPtr)index) : entry;
            // An entry that was shared with an earlier state has been copied, and the original may soon be freed.
            if (edited != entry) _lifetime.Erase(entry);
            return new Place(_lifetime, list.ElementSlot, edited, _depth + 1, write);
        }

        // Adds an element with its defaults.
        internal void Insert(int index)
        {
            IntPtr* field = WritableField();
            int count = Count;
            CheckIndex(index, count + 1);
            CheckRoom(count);
            Variable list = Elements;
            if (list.Key != null) throw Slot.Mismatch();
            if (list.Coding == Coding.Collection)
            {
                Native.rep_collection_insert(field, list.Element.Handle, (UIntPtr)index);
            }
            else
            {
                Resize(count + 1);
                long bytes = list.Element.Bytes;
                byte* at = Range(index, count + 1 - index, true);
                for (long i = count - index; i > 0; --i) Copy(at + (i - 1) * bytes, at + i * bytes, bytes);
                Copy(list.Element.Defaults, at, bytes);
            }
            GC.KeepAlive(_lifetime);
        }

        internal void RemoveAt(int index)
        {
            IntPtr* field = WritableField();
            int count = Count;
            CheckIndex(index, count);
            Variable list = Elements;
            if (list.Coding == Coding.Collection)
            {
                EraseViews(list.Element, Native.rep_collection_at(*field, (UIntPtr)index));
                Native.rep_collection_erase(field, (UIntPtr)index);
            }
            else
            {
                long bytes = list.Element.Bytes;
                byte* at = Range(index, count - index, true);
                for (long i = 1; i < count - index; ++i) Copy(at + i * bytes, at + (i - 1) * bytes, bytes);
                Resize(count - 1);
            }
            GC.KeepAlive(_lifetime);
        }

        // New elements start at their defaults.
        internal void Resize(int count)
        {
            var at = (byte*)WritableField();
            CheckCount(count);
            Variable list = Elements;
            int before = Count;
            if (list.Coding == Coding.Collection)
            {
                for (; before > count; --before) RemoveAt(before - 1);
                for (; before < count; ++before) Insert(before);
                return;
            }
            long bytes = list.Element.Bytes;
            if (!list.Borrowed)
            {
                Native.rep_vector_resize((IntPtr*)at, (UIntPtr)bytes, (UIntPtr)count);
            }
            else if (count != before)
            {
                byte* data = Arena.Allocate(count * bytes);
                Copy((byte*)((rep_list*)at)->data, data, Math.Min(count, before) * bytes);
                *(rep_list*)at = new rep_list { data = data, size = (UIntPtr)count };
            }
            if (count > before) Fill(Range(before, count - before, true), count - before, list.Element);
            GC.KeepAlive(_lifetime);
        }

        internal void CheckCount(int count)
        {
            Variable list = Elements;
            // One vector stays under 2 GiB, which any size of pointer can address.
            int most = Math.Min(list.MaxLength, int.MaxValue / list.Element.Bytes - 1);
            if (count < 0 || count > most)
                throw new ArgumentOutOfRangeException(nameof(count), $"{list.Path} holds from 0 to {most} elements.");
        }

        // Copies all of a vector's elements to or from an array, which the caller has checked to be long enough.
        internal void CopyElements<T>(T[] array, int first, int count, bool write) where T : unmanaged
        {
            Variable list = Elements;
            if (list.Coding != Coding.Vector || list.ElementSlot.PlainBytes != sizeof(T)) throw Slot.Mismatch();
            if (list.Element.Bytes != sizeof(T) || count != Count) throw Slot.Mismatch();
            if (count == 0) return;
            byte* elements = Range(0, count, write);
            fixed (T* items = &array[first])
                Copy(write ? (byte*)items : elements, write ? elements : (byte*)items, (long)count * sizeof(T));
            GC.KeepAlive(_lifetime);
        }

        // The first of some elements of a vector. The caller has checked the range.
        private byte* Range(int first, int count, bool write)
        {
            byte* at = write ? (byte*)WritableField() : _start + _slot.Offset;
            Variable list = Elements;
            if (write && !list.Borrowed) return Native.rep_vector_edit((IntPtr*)at, (UIntPtr)first, (UIntPtr)count);
            return (byte*)ListOf(list, at).data + (long)first * list.Element.Bytes;
        }

        private void CheckRoom(int count)
        {
            Variable list = Elements;
            if (count >= list.MaxLength)
                throw new InvalidOperationException($"{list.Path} is full, with {list.MaxLength} elements.");
            if (list.Coding == Coding.Collection && _depth >= MostDepth)
                throw new ArgumentException($"{list.Path} would be nested more than {MostDepth} levels deep.");
        }

        // These two end the views of all entries in a collection, or of one entry and all that it holds.
        private void EraseViews(Variable list, byte* start)
        {
            IntPtr collection = *(IntPtr*)(start + list.Offset);
            for (int i = (int)SizeOf(collection) - 1; i >= 0; --i)
                EraseViews(list.Element, Native.rep_collection_at(collection, (UIntPtr)i));
        }

        private void EraseViews(Layout layout, byte* entry)
        {
            _lifetime.Erase(entry);
            foreach (Variable inner in layout.Owning)
            {
                if (inner.Coding == Coding.Collection) EraseViews(inner, entry);
            }
        }

        private static void CheckIndex(int index, int count)
        {
            if ((uint)index >= (uint)count) throw new ArgumentOutOfRangeException(nameof(index));
        }

        private static rep_list ListOf(Variable list, byte* at) =>
            list.Borrowed ? *(rep_list*)at : *(rep_list**)at != null ? **(rep_list**)at : default;

        private static UIntPtr SizeOf(IntPtr collection) =>
            collection != IntPtr.Zero ? Native.rep_collection_size(collection) : UIntPtr.Zero;

        // Each round doubles the elements that hold the defaults.
        private static void Fill(byte* elements, int count, Layout element)
        {
            Copy(element.Defaults, elements, element.Bytes);
            long all = (long)count * element.Bytes;
            for (long done = element.Bytes; done < all; done *= 2)
                Copy(elements, elements + done, Math.Min(done, all - done));
        }

        // The two ranges must not overlap, which some versions of Mono do not allow for.
        private static void Copy(byte* from, byte* to, long bytes) => Buffer.MemoryCopy(from, to, bytes, bytes);
    }
}
