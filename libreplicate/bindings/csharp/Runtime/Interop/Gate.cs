// A lock that lets one thread at a time use native objects that share memory.
//
// Each handle starts with a gate of its own, so separate hosts run in parallel. A client that connects to a host's
// local endpoint, or through a simulated link, shares memory with that. Their gates are then merged for good.
//
// A view reads native memory without the lock. So the gate of a host or client also belongs to one thread, and any
// other is refused. The lock is then left to keep out finalizers, which the views cannot meet.
using System;
using System.Threading;

namespace Replicate
{
    internal sealed class Gate
    {
        private static readonly object s_merging = new object();

        private readonly object _lock = new object();
        private volatile Gate? _mergedInto;
        private volatile Thread? _owner;

        // Returns the gate that was really locked, on which to call Exit.
        internal Gate Enter()
        {
            while (true)
            {
                Gate gate = Root();
                Monitor.Enter(gate._lock);
                if (gate._mergedInto == null) return gate;
                Monitor.Exit(gate._lock);
            }
        }

        internal void Exit() => Monitor.Exit(_lock);

        // Throws unless the gate is this thread's, or is free to become so.
        internal void Claim()
        {
            if (Root()._owner == Thread.CurrentThread) return;
            Gate held = Enter();
            bool claimed = held.TryClaim();
            held.Exit();
            if (!claimed) throw OtherThread();
        }

        // Call this while holding the gate.
        internal void Disown() => Root()._owner = null;

        // Only here does a thread hold two gates, and only one thread is here at a time, so nothing can deadlock.
        internal void MergeInto(Gate other)
        {
            Handle.RefuseInCallback();
            lock (s_merging)
            {
                Gate ours = Enter();
                Gate theirs = other.Enter();
                bool claimed = ours.TryClaim() && theirs.TryClaim();
                if (claimed && ours != theirs) ours._mergedInto = theirs;
                theirs.Exit();
                ours.Exit();
                if (!claimed) throw OtherThread();
            }
        }

        private static InvalidOperationException OtherThread() => new InvalidOperationException(
            "The host or client belongs to another thread, which must call ReleaseThread before this one may use it.");

        private Gate Root()
        {
            Gate gate = this;
            while (gate._mergedInto is Gate next) gate = next;
            // A client that joins one host after another would otherwise walk an ever longer chain.
            if (gate != this && gate != _mergedInto) _mergedInto = gate;
            return gate;
        }

        private bool TryClaim()
        {
            if (_owner == null || !_owner.IsAlive) _owner = Thread.CurrentThread;
            return _owner == Thread.CurrentThread;
        }
    }
}
