// What a host and a client both keep beside their handle: the schema, and what says whether a view or a loop is stale.
using System;

namespace Replicate
{
    internal sealed unsafe class FrameState
    {
        private readonly NextStep _nextStep;
        private readonly NextObject _nextObject;
        private bool _dispatching;

        // `until` ends the sentence "This view lasted only until", for exceptions.
        internal FrameState(Handle handle, Schema schema, string until, NextStep nextStep, NextObject nextObject)
        {
            Handle = handle;
            Schema = schema.Share();
            _nextStep = nextStep;
            _nextObject = nextObject;
            SetViews(new Lifetime(handle, until));
        }

        internal delegate byte NextStep(IntPtr handle, rep_step* step);
        internal delegate byte NextObject(IntPtr handle, rep_cursor* cursor);

        internal Handle Handle { get; }
        internal Schema Schema { get; }
        internal Lifetime Views { get; private set; } = null!;
        internal Lifetime NoticeViews { get; private set; } = null!;
        // A client's shown struct of a predicted object points into the predicted one, which the game may write.
        internal Lifetime ShownViews { get; private set; } = null!;
        internal bool Disposed { get; private set; }

        // Rises with each call after which a native cursor may be wrong.
        internal long Version { get; private set; }

        // Rises whenever a notice ends.
        internal long Notice { get; private set; }

        internal void SetViews(Lifetime views)
        {
            Views = views;
            NoticeViews = new Lifetime(Handle, "its handler returned", views);
            ShownViews = new Lifetime(Handle, "the client's frame ended", views) { HoldsShallowCopies = true };
        }

        internal Call Enter()
        {
            Handle.RequireThread();
            return Handle.Enter();
        }

        // For a call that may free or move objects. Views and loops from before it throw from then on.
        internal Call EnterToChange()
        {
            Call call = Enter();
            Views.Expire();
            ++Version;
            return call;
        }

        // For Receive, a step and Flush. They would take away the notice that a handler is reading.
        internal Call EnterToAdvance()
        {
            RefuseInHandler();
            return EnterToChange();
        }

        internal void BeginDispatch()
        {
            RefuseInHandler();
            Enter().Dispose();
            _dispatching = true;
        }

        internal void EndDispatch()
        {
            _dispatching = false;
            EndNotice();
        }

        internal void EndNotice()
        {
            NoticeViews.Expire();
            ++Notice;
        }

        // The id of a generated type, which must be of this schema. The schema is gone once the handle is.
        internal uint TypeOf<T>() where T : struct, ITable
        {
            if (Disposed) Enter().Dispose();
            return Schema.Require<T>();
        }

        // The same for a call that takes only some kinds. The interfaces that mark the kinds are not proof enough,
        // because a game can add them to any type.
        internal uint TypeOf<T>(TableKind kind, TableKind? otherKind = null) where T : struct, ITable
        {
            uint id = TypeOf<T>();
            TableType type = TableType.Of<T>();
            return type.Kind == kind || type.Kind == otherKind ? id
                : throw new ArgumentException($"{type} is of the kind {type.Kind}, which this call does not take.");
        }

        // The id of an object's type, for a call that copies the object from a TData.
        internal uint TypeOf<T, TData>() where T : struct, ITable where TData : struct, ITable
        {
            uint id = TypeOf<T>(TableKind.Object);
            return TableType.Of<TData>() == TableType.Of<T>() ? id
                : throw new ArgumentException($"A {TableType.Of<T>()} cannot be made from a {TableType.Of<TData>()}.");
        }

        internal static T? Read<T>(Lifetime views, void* value, bool writable = false) where T : struct, IReadable<T> =>
            value == null ? (T?)null : views.Read<T>((IntPtr)value, writable);

        internal bool TakeStep(out Step step)
        {
            rep_step raw = default;
            using Call call = EnterToAdvance();
            bool due = _nextStep(call.Pointer, &raw) != 0;
            step = new Step(raw);
            return due;
        }

        internal bool MoveCursor(ref rep_cursor cursor, long version)
        {
            using Call call = Enter();
            if (version != Version)
            {
                throw new InvalidOperationException(
                    "A loop over objects must end before the next Receive, step, Flush, Connect or Disconnect.");
            }
            fixed (rep_cursor* pinned = &cursor) return _nextObject(call.Pointer, pinned) != 0;
        }

        internal void ReleaseThread()
        {
            RefuseInHandler();
            using Call call = Enter();
            Handle.Gate.Disown();
        }

        internal void Dispose()
        {
            if (Disposed) return;
            EnterToChange().Dispose();
            Disposed = true;
            Schema.Dispose();
            Handle.Release();
        }

        private void RefuseInHandler()
        {
            if (_dispatching)
            {
                throw new InvalidOperationException(
                    "A handler must not call Receive, Steps, Flush, Dispatch or ReleaseThread on what called it.");
            }
        }
    }
}
