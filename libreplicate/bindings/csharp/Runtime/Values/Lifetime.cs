// Decides whether a view may still touch its memory. Each view carries a stamp from a counter, and is checked against
// it on every access, so a view that is kept too long throws.
//
// All views of the same memory must come from one Lifetime, or from its descendants, since they share the record of the
// entries that have been erased.
using System;
using System.Collections.Generic;
using Replicate.Generated;

namespace Replicate
{
    internal sealed unsafe class Lifetime
    {
        // What frees the memory. Views keep it from being finalised.
        private readonly Handle? _owner;
        private readonly Lifetime? _parent;
        private readonly Lifetime _root;
        private readonly string _until;
        private long _validFrom;

        // The rest are used only in the root. The dictionary has the stamp at which each address was last erased.
        private readonly Dictionary<long, long> _erased = new Dictionary<long, long>();
        private long _now;
        private long _lastErasure;
        private long _lastStorageChange;

        // `until` ends the sentence "This view lasted only until". The views also expire whenever those of `parent` do.
        internal Lifetime(Handle? owner, string until, Lifetime? parent = null)
        {
            _owner = owner;
            _until = until;
            _parent = parent;
            _root = parent?._root ?? this;
        }

        // Set if the structs may be byte-for-byte copies of others that the game can write, as a client's shown objects
        // are of its predicted ones, and a host's rewound objects of its present ones. What their pointers lead to
        // then expires whenever a string, vector or list may have been freed.
        internal bool HoldsShallowCopies { get; set; }

        // Set if the memory is the binding's own. It holds what a message borrows.
        internal Arena? Arena { get; set; }

        internal long Now => _root._now;

        // Ends every view that has been made so far. Call it before the library may free, move or share their memory.
        internal void Expire()
        {
            _validFrom = ++_root._now;
            _erased.Clear();
        }

        // The caller must have checked that `value` is a struct of T's table.
        internal T Read<T>(IntPtr value, bool writable = false) where T : struct, IReadable<T> =>
            default(T).Read(new Place(this, TableType.Of<T>().Layout.Root, (byte*)value, 0, writable));

        internal void Check(long stamp)
        {
            _owner?.RequireThread();
            for (Lifetime? each = this; each != null; each = each._parent)
            {
                if (stamp < each._validFrom) throw Expired(each._until);
            }
        }

        // Call this as well before following a pointer in a struct.
        internal void CheckStorage(long stamp)
        {
            if (HoldsShallowCopies && stamp < _root._lastStorageChange)
                throw Expired("the game wrote to a vector, a list, a map, or a string that has no max_length");
        }

        internal void CheckEntry(byte* entry, long stamp)
        {
            CheckStorage(stamp);
            if (stamp < _root._lastErasure && _root._erased.TryGetValue((long)entry, out long at) && stamp < at)
                throw Expired("its entry was removed, or was edited through another view");
        }

        // Ends the views of one entry of a list or map.
        internal void Erase(byte* entry) => _root._erased[(long)entry] = _root._lastErasure = ++_root._now;

        internal void NoteStorageChange() => _root._lastStorageChange = ++_root._now;

        private static InvalidOperationException Expired(string until) => new InvalidOperationException(
            $"This view lasted only until {until}. Look it up again, or keep a copy from ToValue().");
    }
}
