// The loop over a host's objects or a client's replicas.
using System;
using System.Collections;
using System.Collections.Generic;

namespace Replicate
{
    /// <summary>
    /// Objects of one type with their ids: <c>foreach (var (id, player) in world.All&lt;Player&gt;())</c>. Such a loop
    /// makes no garbage, although LINQ does. It throws if it is continued after the next Receive, step or Flush.
    /// </summary>
    public readonly struct ObjectLoop<T> : IEnumerable<(Id<T> Id, T Value)> where T : struct, IObject<T>
    {
        private readonly Enumerator _start;

        internal ObjectLoop(FrameState state, in rep_cursor cursor, Lifetime views, bool writable) =>
            _start = new Enumerator(state, cursor, views, writable);

        /// <summary>Starts at the first object.</summary>
        public Enumerator GetEnumerator() => _start;

        IEnumerator<(Id<T> Id, T Value)> IEnumerable<(Id<T> Id, T Value)>.GetEnumerator() => _start;

        IEnumerator IEnumerable.GetEnumerator() => _start;

        /// <summary>The position of a loop.</summary>
        public struct Enumerator : IEnumerator<(Id<T> Id, T Value)>
        {
            private readonly FrameState? _state;
            private readonly Lifetime _views;
            private readonly long _version;
            private readonly bool _writable;
            private rep_cursor _cursor;

            internal Enumerator(FrameState state, in rep_cursor cursor, Lifetime views, bool writable) : this()
            {
                _state = state;
                _views = views;
                _version = state.Version;
                _writable = writable;
                _cursor = cursor;
            }

            /// <summary>The present object.</summary>
            public (Id<T> Id, T Value) Current { readonly get; private set; }

            readonly object IEnumerator.Current => Current;

            /// <summary>Moves to the first object, or to the next. Returns false at the end.</summary>
            public unsafe bool MoveNext()
            {
                if (_state == null || !_state.MoveCursor(ref _cursor, _version)) return false;
                Current = (new Id<T>(_cursor.id), _views.Read<T>((IntPtr)_cursor.value, _writable));
                return true;
            }

            readonly void IEnumerator.Reset() => throw new NotSupportedException();

            /// <summary>Does nothing.</summary>
            public readonly void Dispose()
            {
            }
        }
    }
}
