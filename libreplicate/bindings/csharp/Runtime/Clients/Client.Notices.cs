// The part of Client that passes notices to the game's handlers. The handlers run between calls to the library, so they
// may send, connect, disconnect, dispose and throw.
using System;
using System.Collections.Generic;
using Kind = Replicate.rep_client_notice_kind;

namespace Replicate
{
    public sealed unsafe partial class Client
    {
        // A change replaces the array, so that a handler may subscribe and unsubscribe.
        private readonly Dictionary<ulong, Subscription[]> _subscriptions = new Dictionary<ulong, Subscription[]>();

        /// <summary>The host has let this client in.</summary>
        public event Action? Connected;
        /// <summary>The client holds every object in its space whose audience is everyone.</summary>
        public event Action? Ready;
        /// <summary>The host has moved this client to a space. Ready comes again when that is loaded.</summary>
        public event Action<Space>? Traveled;
        /// <summary>The link is down, and the host has a grace period. Resumed or Disconnected follows.</summary>
        public event Action<Ending>? Interrupted;
        /// <summary>The connection carries on after Interrupted.</summary>
        public event Action? Resumed;
        /// <summary>The last notice of a connection, or of an attempt that failed.</summary>
        public event Action<Ending>? Disconnected;

        /// <summary>Adds a handler for an event or an effect. Dispose the result to remove it.</summary>
        /// <typeparam name="T">The table's struct, or its View, which reads lists without copying them.</typeparam>
        public IDisposable On<T>(Action<T> handler) where T : struct, IReadable<T>, IHostMessage =>
            Subscribe<T, T>(Kind.REP_CLIENT_NOTICE_MESSAGE, handler, notice => Read<T>(notice.value));

        /// <summary>Adds a handler for the one answer to each hello, request or command of a type.</summary>
        public IDisposable OnOutcome<T>(Action<Outcome<T>> handler) where T : struct, IWritable
        {
            Require.Answerable(TableType.Of<T>());
            return Subscribe<T, Outcome<T>>(Kind.REP_CLIENT_NOTICE_OUTCOME, handler, notice => new Outcome<T>(notice));
        }

        /// <summary>Adds a handler for each replica of a type that the client gains.</summary>
        public IDisposable OnAppeared<T>(Action<Appeared<T>> handler) where T : struct, IObject<T> =>
            Subscribe<T, Appeared<T>>(Kind.REP_CLIENT_NOTICE_APPEARED, handler,
                notice => new Appeared<T>(notice, Read<T>(notice.value)));

        /// <summary>Adds a handler for changes. If the table marks fields <c>notify</c>, only those count.</summary>
        public IDisposable OnChanged<T>(Action<Changed<T>> handler) where T : struct, IObject<T> =>
            Subscribe<T, Changed<T>>(Kind.REP_CLIENT_NOTICE_CHANGED, handler,
                notice => new Changed<T>(notice, Read<T>(notice.value), Read<T>(notice.before), Fields(notice)));

        /// <summary>Adds a handler for each replica of a type that the client loses.</summary>
        public IDisposable OnVanished<T>(Action<Vanished<T>> handler) where T : struct, IObject<T> =>
            Subscribe<T, Vanished<T>>(Kind.REP_CLIENT_NOTICE_VANISHED, handler,
                notice => new Vanished<T>(notice, Read<T>(notice.value)));

        /// <summary>Adds a handler for when an object that one of this type refers to appears or vanishes.</summary>
        public IDisposable OnRebound<T>(Action<Rebound<T>> handler) where T : struct, IObject<T> =>
            Subscribe<T, Rebound<T>>(Kind.REP_CLIENT_NOTICE_REBOUND, handler,
                notice => new Rebound<T>(notice, Read<T>(notice.value)));

        /// <summary>Adds a handler for each wrong prediction of an object of a type.</summary>
        public IDisposable OnCorrected<T>(Action<Corrected<T>> handler) where T : struct, IObject<T> =>
            Subscribe<T, Corrected<T>>(Kind.REP_CLIENT_NOTICE_CORRECTED, handler,
                notice => new Corrected<T>(notice, Read<T>(notice.value), Read<T>(notice.before), Fields(notice)));

        /// <summary>
        /// Passes each notice that is due to its handlers, and drops those that have none. Call it after each Receive.
        /// If a handler throws, the later notices wait for the next call.
        /// </summary>
        public void Dispatch()
        {
            _state.BeginDispatch();
            try
            {
                while (!_state.Disposed && Poll(out rep_client_notice notice)) Deliver(notice);
            }
            finally
            {
                _state.EndDispatch();
            }
        }

        private static ulong KeyOf(Kind kind, uint type) => (ulong)kind << 32 | type;

        private T Read<T>(void* value) where T : struct, IReadable<T> => _state.NoticeViews.Read<T>((IntPtr)value);

        private FieldMask Fields(in rep_client_notice notice) => new FieldMask(_state, notice.fields);

        private Subscription Subscribe<T, TNotice>(
            Kind kind, Action<TNotice> handler, Func<rep_client_notice, TNotice> read) where T : struct, ITable
        {
            Require.NotNull(handler, nameof(handler));
            uint type = _state.TypeOf<T>();
            ulong key = KeyOf(kind, type);
            // The fingerprint leaves `notify` out, so the client's schema may differ in it from T's own.
            bool needsNotify = kind == Kind.REP_CLIENT_NOTICE_CHANGED && _state.Schema.Find(type)!.HasNotify;
            var added = new Subscription(this, key, notice =>
            {
                if (!needsNotify || notice.notify != 0) handler(read(notice));
            });
            using Call call = _state.Enter();
            Subscription[]? all = _subscriptions.TryGetValue(key, out Subscription[]? found) ? found : null;
            Array.Resize(ref all, 1 + (all?.Length ?? 0));
            all[all.Length - 1] = added;
            _subscriptions[key] = all;
            return added;
        }

        private bool Poll(out rep_client_notice notice)
        {
            notice = new rep_client_notice { size = (uint)sizeof(rep_client_notice) };
            using Call call = _state.Enter();
            _state.EndNotice();
            fixed (rep_client_notice* pinned = &notice) return Native.rep_client_poll(call.Pointer, pinned) != 0;
        }

        private void Deliver(in rep_client_notice notice)
        {
            switch (notice.kind)
            {
                case Kind.REP_CLIENT_NOTICE_CONNECTED:
                    Connected?.Invoke();
                    break;
                case Kind.REP_CLIENT_NOTICE_READY:
                    Ready?.Invoke();
                    break;
                case Kind.REP_CLIENT_NOTICE_TRAVELED:
                    Traveled?.Invoke(new Space(notice.space));
                    break;
                case Kind.REP_CLIENT_NOTICE_INTERRUPTED:
                    Interrupted?.Invoke(new Ending(notice.code, notice.reason));
                    break;
                case Kind.REP_CLIENT_NOTICE_RESUMED:
                    Resumed?.Invoke();
                    break;
                case Kind.REP_CLIENT_NOTICE_DISCONNECTED:
                    Disconnected?.Invoke(new Ending(notice.code, notice.reason));
                    break;
                default:
                    DeliverToSubscribers(notice);
                    break;
            }
        }

        private void DeliverToSubscribers(in rep_client_notice notice)
        {
            if (!_subscriptions.TryGetValue(KeyOf(notice.kind, notice.type), out Subscription[]? all)) return;
            long hostVersion = _inPlaceHost?.Version ?? 0;
            foreach (Subscription subscription in all)
            {
                // An earlier handler may have freed what the notice points to.
                if (_state.Disposed || hostVersion != (_inPlaceHost?.Version ?? 0)) return;
                subscription.Handler?.Invoke(notice);
            }
        }

        private sealed class Subscription : IDisposable
        {
            private readonly Client _client;
            private readonly ulong _key;

            internal Subscription(Client client, ulong key, Action<rep_client_notice> handler)
            {
                _client = client;
                _key = key;
                Handler = handler;
            }

            internal Action<rep_client_notice>? Handler { get; private set; }

            public void Dispose()
            {
                if (Handler == null || _client._state.Disposed) return;
                using Call call = _client._state.Enter();
                Handler = null;
                _client._subscriptions[_key] = Array.FindAll(_client._subscriptions[_key], each => each != this);
            }
        }
    }
}
