// The part of World that sends messages, and that passes notices to the game's handlers. The handlers run between calls
// to the library, so they may spawn, destroy, send, kick and throw.
using System;
using System.Collections.Generic;

namespace Replicate
{
    public sealed unsafe partial class World
    {
        private readonly Dictionary<uint, Action<rep_world_notice>> _handlers =
            new Dictionary<uint, Action<rep_world_notice>>();
        private bool _hasAllHandlers;

        /// <summary>A connection's hello was accepted, or the schema has none.</summary>
        public event Action<Connection>? Joined;
        /// <summary>A client holds every object in its space whose audience is everyone.</summary>
        public event Action<Connection>? Loaded;
        /// <summary>A connection's link is down, and the host has a grace period. Returned or Left follows.</summary>
        public event Action<Connection, Ending>? Away;
        /// <summary>A connection that was away has resumed.</summary>
        public event Action<Connection>? Returned;
        /// <summary>A connection has ended. What it still owns when this step ends is destroyed, or kept.</summary>
        public event Action<Connection, Ending>? Left;

        /// <summary>Copies an event or an effect, and sends it. Returns false if it is too large.</summary>
        /// <exception cref="ArgumentException">It is for those nearby, and has no position field.</exception>
        public bool Send<T>(Recipients to, in T message) where T : struct, IWritable, IHostMessage
        {
            uint type = _state.TypeOf<T>(TableKind.Event, TableKind.Effect);
            if (to.NeedsPosition && !TableType.Of<T>().HasPosition)
            {
                throw new ArgumentException(
                    $"{TableType.Of<T>().Name} has no position field, so it cannot go to those nearby.", nameof(to));
            }
            rep_recipients raw = to.Raw;
            using NativeValue native = NativeValue.From(message);
            using (_state.Enter()) return Native.rep_world_send(_world, &raw, type, (void*)native.Pointer) != 0;
        }

        /// <summary>
        /// Sets the one handler of a hello, request or command, in place of any that it had. The message was checked
        /// against the schema's ranges and lengths, and the rules of the game are the handler's to check.
        /// </summary>
        /// <typeparam name="T">The table's struct, or its View, which reads lists without copying them.</typeparam>
        public void On<T>(Func<From<T>, Verdict> handler) where T : struct, IReadable<T>
        {
            Require.NotNull(handler, nameof(handler));
            uint type = _state.TypeOf<T>();
            Require.Answerable(TableType.Of<T>());
            using Call call = _state.Enter();
            _handlers[type] = notice =>
            {
                var pending = new Pending<T>(new Connection(notice.connection), new Ticket(notice.ticket));
                Verdict verdict = handler(new From<T>(pending, _state.NoticeViews.Read<T>((IntPtr)notice.message)));
                if (!_state.Disposed) Answer(pending, verdict);
            };
        }

        /// <summary>
        /// Answers a message whose handler returned <see cref="Verdict.Defer"/>. Returns false if it no longer awaits
        /// an answer.
        /// </summary>
        /// <exception cref="ArgumentException">The refusal is not in the message's refusal enum.</exception>
        public bool Answer<T>(Pending<T> message, Verdict verdict) where T : struct, ITable
        {
            _state.TypeOf<T>();
            if (verdict.Kind == VerdictKind.Refuse && !TableType.Of<T>().AllowsRefusal(verdict.Refusal))
            {
                throw new ArgumentException(
                    $"{verdict.Refusal} is not in the refusal enum of {TableType.Of<T>().Name}.", nameof(verdict));
            }
            using Call call = _state.Enter();
            return verdict.Kind != VerdictKind.Defer && Native.rep_world_answer(
                _world, message.Sender.Value, message.Ticket.Value, Native.Bool(verdict.Kind == VerdictKind.Accept),
                verdict.Refusal) != 0;
        }

        /// <summary>
        /// Passes each waiting message to its handler, and raises the events. Call it in each step. If a handler
        /// throws, its message stays unanswered, and the rest wait for the next call.
        /// </summary>
        /// <exception cref="InvalidOperationException">A hello, request or command has no handler.</exception>
        public void Dispatch()
        {
            _state.BeginDispatch();
            try
            {
                RequireAllHandlers();
                while (!_state.Disposed && Poll(out rep_world_notice notice)) Deliver(notice);
            }
            finally
            {
                _state.EndDispatch();
            }
        }

        // A missing handler is reported at once. Otherwise it would be up to a client when the host throws.
        private void RequireAllHandlers()
        {
            if (_hasAllHandlers) return;
            foreach (TableType type in _state.Schema.Types)
            {
                if (Require.IsAnswerable(type) && !_handlers.ContainsKey(type.Id))
                {
                    throw new InvalidOperationException($"{type.Name} has no handler. Give it one with World.On.");
                }
            }
            _hasAllHandlers = true;
        }

        private bool Poll(out rep_world_notice notice)
        {
            notice = new rep_world_notice { size = (uint)sizeof(rep_world_notice) };
            using Call call = _state.Enter();
            _state.EndNotice();
            fixed (rep_world_notice* pinned = &notice) return Native.rep_world_poll(_world, pinned) != 0;
        }

        // The kinds that a later library adds are skipped.
        private void Deliver(in rep_world_notice notice)
        {
            var connection = new Connection(notice.connection);
            switch (notice.kind)
            {
                case rep_world_notice_kind.REP_WORLD_NOTICE_MESSAGE:
                    _handlers[notice.type](notice);
                    break;
                case rep_world_notice_kind.REP_WORLD_NOTICE_JOINED:
                    Joined?.Invoke(connection);
                    break;
                case rep_world_notice_kind.REP_WORLD_NOTICE_LOADED:
                    Loaded?.Invoke(connection);
                    break;
                case rep_world_notice_kind.REP_WORLD_NOTICE_AWAY:
                    Away?.Invoke(connection, new Ending(notice.code, notice.reason));
                    break;
                case rep_world_notice_kind.REP_WORLD_NOTICE_RETURNED:
                    Returned?.Invoke(connection);
                    break;
                case rep_world_notice_kind.REP_WORLD_NOTICE_LEFT:
                    Left?.Invoke(connection, new Ending(notice.code, notice.reason));
                    break;
            }
        }
    }
}
