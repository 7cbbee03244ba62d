// Owns a native host, client, simulated link or save, and makes every use of it safe.
//
// The pointer is reached only through a Call, which holds the handle's Gate. The release takes that gate too, so it
// may come from Dispose or from the finalizer's thread, at any moment and in any order.
//
// The library calls back only from within a call, and on the same thread. So a callback finds its managed objects
// through `Current`. No GCHandle keeps them alive, and none is left dangling when Unity unloads its scripts.
using System;
using System.Collections.Generic;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;

namespace Replicate
{
    internal sealed class Handle : SafeHandle
    {
        [ThreadStatic]
        private static Handle? s_current;

        private readonly string _name;
        private readonly Action<IntPtr> _destroy;
        private readonly Dictionary<long, object> _targets = new Dictionary<long, object>();
        private long _lastTarget;
        private ExceptionDispatchInfo? _thrown;
        private bool _released;

        // `name` is that of the public class, for exceptions.
        internal Handle(string name, Action<IntPtr> destroy) : base(IntPtr.Zero, true)
        {
            _name = name;
            _destroy = destroy;
        }

        // The handle whose call this thread is in. Only a callback may read it.
        internal static Handle Current => s_current!;

        internal Gate Gate { get; } = new Gate();

        // Whether the finalizer is releasing the handle. The game's objects may be finalized already, and do not expect
        // that thread, so callbacks then leave them alone.
        internal bool Finalizing { get; private set; }

        public override bool IsInvalid => handle == IntPtr.Zero;

        // Read this only while holding the gate.
        internal IntPtr Pointer => _released ? throw new ObjectDisposedException(_name) : handle;

        internal static void RefuseInCallback()
        {
            if (s_current != null)
            {
                throw new InvalidOperationException(
                    "A log, clock or transport must not use a host, client, view, simulated link or save.");
            }
        }

        // A host or client checks this before each call, and a view before each access.
        internal void RequireThread()
        {
            RefuseInCallback();
            Gate.Claim();
        }

        internal void Adopt(IntPtr pointer) => SetHandle(pointer);

        internal Call Enter()
        {
            RefuseInCallback();
            Gate held = Gate.Enter();
            if (_released)
            {
                held.Exit();
                throw new ObjectDisposedException(_name);
            }
            s_current = this;
            return new Call(this, held, handle);
        }

        internal void Exit(Gate held)
        {
            ExceptionDispatchInfo? thrown = _thrown;
            _thrown = null;
            s_current = null;
            held.Exit();
            thrown?.Throw();
        }

        // The public classes' Dispose.
        internal void Release()
        {
            RefuseInCallback();
            Dispose();
            Exit(Gate.Enter());
        }

        // Keeps an object for callbacks, and returns the number that the library is to pass them as `user`.
        internal IntPtr Register(object target)
        {
            _targets.Add(++_lastTarget, target);
            return (IntPtr)_lastTarget;
        }

        internal T Find<T>(IntPtr user) => (T)_targets[(long)user];

        internal void Unregister(IntPtr user) => _targets.Remove((long)user);

        // An exception must not unwind native frames. The first that a callback throws waits here until the call ends.
        internal void ThrowLater(Exception exception) => _thrown ??= ExceptionDispatchInfo.Capture(exception);

        protected override void Dispose(bool disposing)
        {
            Finalizing = !disposing;
            base.Dispose(disposing);
        }

        protected override bool ReleaseHandle()
        {
            Gate held = Gate.Enter();
            s_current = this;
            _released = true;
            _destroy(handle);
            _targets.Clear();
            s_current = null;
            held.Exit();
            return true;
        }
    }

    // One use of a handle: `using Call call = handle.Enter();`.
    internal readonly ref struct Call
    {
        private readonly Handle _handle;
        private readonly Gate _held;

        internal Call(Handle handle, Gate held, IntPtr pointer)
        {
            _handle = handle;
            _held = held;
            Pointer = pointer;
        }

        internal IntPtr Pointer { get; }

        public void Dispose() => _handle.Exit(_held);
    }
}
