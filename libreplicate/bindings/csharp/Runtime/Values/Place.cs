// The only code that touches the memory of a table. Every view is a Place, and every access checks that the memory is
// still there, that it may be written, and that the slot holds what is asked for. This part has numbers, structs,
// tables, unions and optional values.
//
// Each access ends with GC.KeepAlive, so that a host which the game has dropped is not finalised in the middle of it.
using System;
using System.ComponentModel;

namespace Replicate.Generated
{
    /// <summary>For generated code. A table or union that can be made from a <see cref="Place"/>.</summary>
    [EditorBrowsable(EditorBrowsableState.Never)]
    public interface IPlaceReader<T>
    {
        /// <summary>Returns a view of the place, or a copy of its value. It ignores the instance.</summary>
        T Read(Place place);
    }

    /// <summary>For generated code. A table or union that can be stored in a <see cref="Place"/>.</summary>
    [EditorBrowsable(EditorBrowsableState.Never)]
    public interface IPlaceWriter
    {
        /// <summary>Overwrites all of the place's value.</summary>
        void Write(Place place);
    }

    /// <summary>For generated code. A checked reference to one value in the library's memory.</summary>
    [EditorBrowsable(EditorBrowsableState.Never)]
    public readonly unsafe partial struct Place
    {
        private readonly Lifetime _lifetime;
        private readonly Slot _slot;
        // The object, message or entry in which the slot lies.
        private readonly byte* _start;
        private readonly long _stamp;
        // How many collections lie around it.
        private readonly byte _depth;
        private readonly bool _writable;

        internal Place(Lifetime lifetime, Slot slot, byte* start, int depth, bool writable)
        {
            _lifetime = lifetime;
            _slot = slot;
            _start = start;
            _stamp = lifetime.Now;
            _depth = (byte)depth;
            _writable = writable;
        }

        private Place(in Place outer, Slot slot, bool writable)
        {
            this = outer;
            _slot = slot;
            _writable = writable;
        }

        /// <summary>Which member a union holds, counting from 1. It is 0 for none.</summary>
        public byte Tag
        {
            get
            {
                byte tag = Readable()[_slot.Selector.Offset];
                GC.KeepAlive(_lifetime);
                return tag;
            }
        }

        private Slot Slot => _slot ?? throw new InvalidOperationException(
            "This view was made with `new` or `default`, so it refers to nothing. Get one from a world or a client.");

        /// <summary>A field of a table, or a member of a union.</summary>
        public Place this[int index] => Slot.Members is Slot[] members && (uint)index < (uint)members.Length
            ? new Place(this, members[index], _writable)
            : throw Slot.Mismatch();

        /// <summary>Says that the place holds the table <typeparamref name="T"/>.</summary>
        public Place AsTable<T>() where T : struct, ITable
        {
            if (Slot.Members == null) _slot.OpenTable(TableType.Of<T>());
            return this;
        }

        /// <summary>Says that the place holds a union with this many members.</summary>
        public Place AsUnion(byte members)
        {
            if (Slot.Members == null) _slot.OpenUnion(members);
            return this;
        }

        /// <summary>The same place, for reading only.</summary>
        public Place AsReadOnly() => new Place(this, Slot, false);

        /// <summary>Reads a number, an enum, an id or a struct.</summary>
        public T Get<T>() where T : unmanaged
        {
            T value = *(T*)Plain(Readable(), sizeof(T));
            GC.KeepAlive(_lifetime);
            return value;
        }

        /// <summary>Writes a number, an enum, an id or a struct.</summary>
        public void Set<T>(T value) where T : unmanaged
        {
            byte* at = Plain(Writable(), sizeof(T));
            if (!_slot.IsMapKey) *(T*)at = value;
            else if (!IsSameKey(at, (byte*)&value, sizeof(T))) throw KeyChanged();
            GC.KeepAlive(_lifetime);
        }

        /// <summary>Reads a table or a union, as a view or as a copy.</summary>
        public T Read<T>() where T : struct, IPlaceReader<T>
        {
            Readable();
            return default(T).Read(this);
        }

        /// <summary>Writes a table or a union.</summary>
        public void Write<T>(in T value) where T : struct, IPlaceWriter
        {
            Writable();
            value.Write(this);
        }

        /// <summary>The value of an optional field or of a union's member, or null if that is not there.</summary>
        public Place? Option() => Tag == Slot.Selected ? new Place(this, _slot.Option, _writable) : (Place?)null;

        /// <summary>Makes an optional field or a union's member present, and returns its value.</summary>
        public Place Emplace()
        {
            byte* start = Writable();
            if (_slot.Selected > _slot.Selector.HighestTag) throw Slot.Mismatch();
            if (Tag != _slot.Selected) Reset();
            start[_slot.Selector.Offset] = _slot.Selected;
            return new Place(this, _slot.Option, true);
        }

        /// <summary>Restores the defaults. That makes an optional field absent, and a union or a list empty.</summary>
        public void Reset()
        {
            byte* start = Writable();
            Layout layout = _slot.Layout;
            for (int i = _slot.First; i < _slot.End; ++i)
            {
                Variable variable = layout.ByOffset[i];
                byte* initial = layout.Defaults + variable.Offset;
                bool owns = variable.Coding >= Coding.Vector && !variable.Borrowed;
                if (owns && *(IntPtr*)(start + variable.Offset) != IntPtr.Zero) _lifetime.NoteStorageChange();
                if (variable.Coding == Coding.DynamicString)
                {
                    // The text is copied, since the object may outlive the schema that holds the default.
                    Native.rep_string_assign((IntPtr*)(start + variable.Offset), TextOf(variable, initial));
                    continue;
                }
                if (variable.Coding == Coding.Collection) EraseViews(variable, start);
                if (owns) Release(variable, start);
                Buffer.MemoryCopy(initial, start + variable.Offset, variable.Bytes, variable.Bytes);
            }
            GC.KeepAlive(_lifetime);
        }

        // Frees what one of a layout's owning variables points to.
        internal static void Release(Variable variable, byte* start)
        {
            var field = (IntPtr*)(start + variable.Offset);
            if (*field == IntPtr.Zero) return;
            if (variable.Coding == Coding.DynamicString) Native.rep_string_assign(field, default);
            else if (variable.Coding == Coding.Vector) Native.rep_vector_free(field);
            else Native.rep_collection_assign(field, IntPtr.Zero);
        }

        // These two return the start of the layout.
        private byte* Readable()
        {
            Variable? guard = Slot.Guard;
            _lifetime.Check(_stamp);
            if (_depth != 0) _lifetime.CheckEntry(_start, _stamp);
            if (guard == null || _start[guard.Offset] == _slot.GuardValue) return _start;
            throw new InvalidOperationException($"{guard.Path} no longer holds the value that this view refers to.");
        }

        private byte* Writable()
        {
            byte* start = Readable();
            return _writable ? start : throw new InvalidOperationException(
                "This view is read-only. Only an object that a host edits, or that a client predicts, can be written.");
        }

        // A field whose pointer is about to be followed.
        private byte* ReadableField()
        {
            byte* field = Readable() + _slot.Offset;
            _lifetime.CheckStorage(_stamp);
            return field;
        }

        // The field of a vector or collection that is about to change.
        private IntPtr* WritableField()
        {
            var field = (IntPtr*)(Writable() + _slot.Offset);
            _lifetime.NoteStorageChange();
            return field;
        }

        private byte* Plain(byte* start, int bytes) =>
            bytes <= _slot.PlainBytes ? start + _slot.Offset : throw Slot.Mismatch();

        // A map takes -0 and 0 for the same key.
        private bool IsSameKey(byte* a, byte* b, int bytes)
        {
            Scalar scalar = _slot.Variable!.Scalar;
            if (scalar == Scalar.F32 && bytes == sizeof(float)) return ((float*)a)->Equals(*(float*)b);
            if (scalar == Scalar.F64 && bytes == sizeof(double)) return ((double*)a)->Equals(*(double*)b);
            return AreSame(a, b, bytes);
        }

        private static bool AreSame(byte* a, byte* b, int bytes)
        {
            for (int i = 0; i < bytes; ++i)
            {
                if (a[i] != b[i]) return false;
            }
            return true;
        }

        private InvalidOperationException KeyChanged() => new InvalidOperationException(
            $"{_slot.Variable!.Path} is the key of a map's entry. To change it, remove the entry and add it again.");
    }
}
