// Stands behind a native rep_transport, and passes its calls on to the game's Transport.
//
// The library relies on rules for peers: none is 0, none is reused, and none is named after it has closed. The adapter
// keeps them whatever the game does, by giving the library numbers of its own.
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Replicate
{
    internal sealed unsafe class TransportAdapter
    {
        // A packet that is too large is cut to this, which is still too large.
        private const int BufferSize = Transport.MaxPacketSize + 1;

        private static readonly PollCallback s_poll = Poll;
        private static readonly SendCallback s_send = Send;
        private static readonly FlushCallback s_flush = Flush;
        private static readonly CloseCallback s_close = Close;
        private static readonly ClosingCallback s_closing = Closing;
        private static readonly BacklogCallback s_backlog = Backlog;
        private static readonly MaxPacketSizeCallback s_maxPacketSize = MaxPacketSize;
        private static readonly AddressCallback s_address = Address;
        private static readonly DestroyCallback s_destroy = Destroy;

        private readonly Transport _transport;
        private readonly bool _listens;
        private readonly Dictionary<ulong, ulong> _oursByTheirs = new Dictionary<ulong, ulong>();
        private readonly Dictionary<ulong, ulong> _theirsByOurs = new Dictionary<ulong, ulong>();
        private readonly byte[] _outgoing = new byte[BufferSize];
        private readonly IntPtr _incoming = Marshal.AllocHGlobal(BufferSize);
        private readonly LentText _reason = new LentText();
        private readonly LentText _address = new LentText();
        private ulong _lastPeer;

        private TransportAdapter(Transport transport, bool listens)
        {
            _transport = transport;
            _listens = listens;
        }

        [UnmanagedFunctionPointer(Native.Cdecl)]
        private delegate byte PollCallback(IntPtr user, long now, rep_transport_event* arrival);
        [UnmanagedFunctionPointer(Native.Cdecl)]
        private delegate void SendCallback(IntPtr user, ulong peer, Traffic traffic, byte* data, UIntPtr length);
        [UnmanagedFunctionPointer(Native.Cdecl)]
        private delegate void FlushCallback(IntPtr user, long now);
        [UnmanagedFunctionPointer(Native.Cdecl)]
        private delegate void CloseCallback(IntPtr user, ulong peer, Code code);
        [UnmanagedFunctionPointer(Native.Cdecl)]
        private delegate byte ClosingCallback(IntPtr user);
        [UnmanagedFunctionPointer(Native.Cdecl)]
        private delegate UIntPtr BacklogCallback(IntPtr user, ulong peer);
        [UnmanagedFunctionPointer(Native.Cdecl)]
        private delegate UIntPtr MaxPacketSizeCallback(IntPtr user, ulong peer);
        [UnmanagedFunctionPointer(Native.Cdecl)]
        private delegate rep_text AddressCallback(IntPtr user, ulong peer);
        [UnmanagedFunctionPointer(Native.Cdecl)]
        private delegate void DestroyCallback(IntPtr user);

        internal static rep_transport Register(Transport transport, bool listens) => new rep_transport
        {
            size = (uint)sizeof(rep_transport),
            user = Handle.Current.Register(new TransportAdapter(transport, listens)),
            poll = Marshal.GetFunctionPointerForDelegate(s_poll),
            send = Marshal.GetFunctionPointerForDelegate(s_send),
            flush = Marshal.GetFunctionPointerForDelegate(s_flush),
            close = Marshal.GetFunctionPointerForDelegate(s_close),
            closing = Marshal.GetFunctionPointerForDelegate(s_closing),
            backlog = Marshal.GetFunctionPointerForDelegate(s_backlog),
            address = Marshal.GetFunctionPointerForDelegate(s_address),
            destroy = Marshal.GetFunctionPointerForDelegate(s_destroy),
            max_packet_size = Marshal.GetFunctionPointerForDelegate(s_maxPacketSize),
        };

        // A code may have come from the other side, so one that is unknown is no reason to throw.
        internal static Code Known(Code code, Code otherwise) =>
            code > Code.Ok && code <= Code.BadToken ? code : otherwise;

        // Runs the part of a callback that calls the game. The lambdas are static, so this makes no garbage.
        private static TResult Guard<TArguments, TResult>(
            IntPtr user, TArguments arguments, Func<TransportAdapter, TArguments, TResult> run) where TResult : struct
        {
            Handle handle = Handle.Current;
            try
            {
                return handle.Finalizing ? default : run(handle.Find<TransportAdapter>(user), arguments);
            }
            catch (Exception exception)
            {
                handle.ThrowLater(exception);
                return default;
            }
        }

        [MonoPInvokeCallback(typeof(PollCallback))]
        private static byte Poll(IntPtr user, long now, rep_transport_event* arrival) =>
            Native.Bool(Guard(user, (now, raw: (IntPtr)arrival), static (self, given) =>
            {
                while (self._transport.Poll(Nanoseconds.ToTimeSpan(given.now), out TransportEvent next))
                {
                    if (self.Translate(next, (rep_transport_event*)given.raw)) return true;
                }
                return false;
            }));

        [MonoPInvokeCallback(typeof(SendCallback))]
        private static void Send(IntPtr user, ulong peer, Traffic traffic, byte* data, UIntPtr length) =>
            Guard(user, (peer, traffic, data: (IntPtr)data, length: (int)length), static (self, given) =>
            {
                if (!self._theirsByOurs.TryGetValue(given.peer, out ulong theirs)) return false;
                if (given.length != 0) Marshal.Copy(given.data, self._outgoing, 0, given.length);
                self._transport.Send(theirs, given.traffic, new ArraySegment<byte>(self._outgoing, 0, given.length));
                return true;
            });

        [MonoPInvokeCallback(typeof(FlushCallback))]
        private static void Flush(IntPtr user, long now) =>
            Guard(user, now, static (self, time) =>
            {
                self._transport.Flush(Nanoseconds.ToTimeSpan(time));
                return true;
            });

        [MonoPInvokeCallback(typeof(CloseCallback))]
        private static void Close(IntPtr user, ulong peer, Code code) =>
            Guard(user, (peer, code), static (self, given) =>
            {
                if (!self._theirsByOurs.TryGetValue(given.peer, out ulong theirs)) return false;
                self.Forget(given.peer, theirs);
                self._transport.Close(theirs, given.code);
                return true;
            });

        [MonoPInvokeCallback(typeof(ClosingCallback))]
        private static byte Closing(IntPtr user) =>
            Native.Bool(Guard(user, 0, static (self, _) => self._transport.IsClosing));

        [MonoPInvokeCallback(typeof(BacklogCallback))]
        private static UIntPtr Backlog(IntPtr user, ulong peer) =>
            (UIntPtr)Guard(user, peer, static (self, ours) =>
                self._theirsByOurs.TryGetValue(ours, out ulong theirs)
                    ? (uint)Math.Max(0, self._transport.GetBacklog(theirs))
                    : 0);

        [MonoPInvokeCallback(typeof(MaxPacketSizeCallback))]
        private static UIntPtr MaxPacketSize(IntPtr user, ulong peer) =>
            (UIntPtr)Guard(user, peer, static (self, ours) =>
                self._theirsByOurs.TryGetValue(ours, out ulong theirs)
                    ? (uint)Math.Max(0, self._transport.GetMaxPacketSize(theirs))
                    : 0);

        [MonoPInvokeCallback(typeof(AddressCallback))]
        private static rep_text Address(IntPtr user, ulong peer) =>
            Guard(user, peer, static (self, ours) => self._address.Lend(
                self._theirsByOurs.TryGetValue(ours, out ulong theirs) ? self._transport.GetAddress(theirs)
                : ours == 0 ? self._transport.LocalAddress
                : null));

        [MonoPInvokeCallback(typeof(DestroyCallback))]
        private static void Destroy(IntPtr user)
        {
            Guard(user, 0, static (self, _) =>
            {
                self._transport.Shutdown();
                return true;
            });
            TransportAdapter adapter = Handle.Current.Find<TransportAdapter>(user);
            Marshal.FreeHGlobal(adapter._incoming);
            adapter._reason.Free();
            adapter._address.Free();
            Handle.Current.Unregister(user);
        }

        // Returns false for an event that the library is not to hear of.
        private bool Translate(in TransportEvent arrival, rep_transport_event* raw)
        {
            bool open = _oursByTheirs.TryGetValue(arrival.Peer, out ulong ours);
            bool connecting = !_listens && _lastPeer == 0;
            switch (arrival.Kind)
            {
                case TransportEventKind.Opened when open || !(_listens || connecting):
                    throw new InvalidOperationException(
                        $"A transport opened peer {arrival.Peer}, which is open already or is a client's second.");
                case TransportEventKind.Opened:
                    ours = ++_lastPeer;
                    _oursByTheirs.Add(arrival.Peer, ours);
                    _theirsByOurs.Add(ours, arrival.Peer);
                    break;
                case TransportEventKind.Packet when open:
                    int length = Math.Min(arrival.Data.Count, BufferSize);
                    if (length != 0) Marshal.Copy(arrival.Data.Array!, arrival.Data.Offset, _incoming, length);
                    raw->traffic = (Traffic)Math.Min((uint)arrival.Traffic, int.MaxValue);
                    raw->data = (byte*)_incoming;
                    raw->length = (UIntPtr)length;
                    break;
                case TransportEventKind.Closed when open || connecting:
                    if (!open) ours = ++_lastPeer;
                    Forget(ours, arrival.Peer);
                    raw->code = Known(arrival.Code, Code.Left);
                    raw->reason = _reason.Lend(arrival.Reason);
                    break;
                default:
                    return false;
            }
            raw->kind = arrival.Kind;
            raw->peer = ours;
            return true;
        }

        private void Forget(ulong ours, ulong theirs)
        {
            _theirsByOurs.Remove(ours);
            _oursByTheirs.Remove(theirs);
        }
    }
}
