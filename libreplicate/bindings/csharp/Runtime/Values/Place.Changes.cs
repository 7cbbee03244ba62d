// The part of Place that lists the entries in which two states of a list or map differ.
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Replicate
{
    /// <summary>One difference between two states of a list or map. It lasts as long as their views do.</summary>
    public readonly struct EntryChange<TView> where TView : struct
    {
        internal EntryChange(int index, TView? before, TView? after)
        {
            Index = index;
            Before = before;
            After = after;
        }

        /// <summary>The entry's index in the later state, or in the earlier one if it was removed.</summary>
        public int Index { get; }

        /// <summary>The entry as it was, or null if it was added.</summary>
        public TView? Before { get; }

        /// <summary>The entry as it is, or null if it was removed.</summary>
        public TView? After { get; }
    }
}

namespace Replicate.Generated
{
    public readonly unsafe partial struct Place
    {
        internal void GetChanges<TView>(Place earlier, List<EntryChange<TView>> changes)
            where TView : struct, IPlaceReader<TView>
        {
            if (changes == null) throw new ArgumentNullException(nameof(changes));
            IntPtr before = earlier.Collection, after = Collection;
            if (earlier.Elements.Element != Elements.Element) throw Slot.Mismatch();
            changes.Clear();
            foreach (var (index, from, to) in Differences.Between(before, after))
                changes.Add(new EntryChange<TView>(index, earlier.ViewOf<TView>(from), ViewOf<TView>(to)));
            GC.KeepAlive(earlier._lifetime);
            GC.KeepAlive(_lifetime);
        }

        private IntPtr Collection =>
            Elements.Coding == Coding.Collection ? *(IntPtr*)ReadableField() : throw Slot.Mismatch();

        private TView? ViewOf<TView>(IntPtr entry) where TView : struct, IPlaceReader<TView> => entry != IntPtr.Zero
            ? new Place(_lifetime, Elements.ElementSlot, (byte*)entry, _depth + 1, false).Read<TView>()
            : (TView?)null;
    }

    internal static class Differences
    {
        private static readonly VisitCallback s_visit = Visit;
        private static readonly IntPtr s_visitPointer = Marshal.GetFunctionPointerForDelegate(s_visit);

        [ThreadStatic]
        private static List<(int, IntPtr, IntPtr)>? s_found;
        [ThreadStatic]
        private static OutOfMemoryException? s_failure;

        [UnmanagedFunctionPointer(Native.Cdecl)]
        private delegate void VisitCallback(IntPtr user, UIntPtr index, IntPtr before, IntPtr after);

        // The list lasts until the thread's next call.
        internal static List<(int Index, IntPtr Before, IntPtr After)> Between(IntPtr earlier, IntPtr later)
        {
            (s_found ??= new List<(int, IntPtr, IntPtr)>()).Clear();
            s_failure = null;
            Native.rep_collection_compare(earlier, later, s_visitPointer, IntPtr.Zero);
            return s_failure == null ? s_found : throw s_failure;
        }

        [MonoPInvokeCallback(typeof(VisitCallback))]
        private static void Visit(IntPtr user, UIntPtr index, IntPtr before, IntPtr after)
        {
            try
            {
                s_found!.Add(((int)index, before, after));
            }
            catch (OutOfMemoryException failure)
            {
                s_failure = failure;
            }
        }
    }
}
