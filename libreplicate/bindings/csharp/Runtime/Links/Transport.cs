// What a game implements to carry the library's packets itself, as over Steam or a console's own sockets.
using System;

namespace Replicate
{
    /// <summary>The class of a packet, which says how it must be delivered.</summary>
    public enum Traffic
    {
        /// <summary>Joining, events and commands. They must arrive exactly once and in order.</summary>
        Reliable = 0,
        /// <summary>Objects, inputs and acknowledgements. They may be lost, repeated or reordered.</summary>
        State = 1,
        /// <summary>Effects and requests. They may be lost, repeated or reordered.</summary>
        Messages = 2,
    }

    internal enum TransportEventKind
    {
        Opened = 0,
        Packet = 1,
        Closed = 2,
    }

    /// <summary>
    /// Carries packets for one listening host or one connecting client. A <i>peer</i> is any number by which the
    /// transport names the other end of a connection, and may be used again once that has closed.
    /// </summary>
    /// <remarks>
    /// Each method runs inside a call of the host or client, and must not use a host or client. If it throws, that call
    /// finishes its work and then throws the same exception.
    /// </remarks>
    public abstract class Transport
    {
        /// <summary>The most bytes in a packet, including the 19 that encryption adds.</summary>
        public const int MaxPacketSize = 1219;

        /// <summary>Whether any <see cref="Close"/> is still under way.</summary>
        public virtual bool IsClosing => false;

        /// <summary>The address that is listened on. By default it is the endpoint's name.</summary>
        public virtual string? LocalAddress => null;

        /// <summary>
        /// Gives the next event, or returns false if there is none. It is called until it returns false, so it must do
        /// that at some point, even if packets never stop arriving.
        /// </summary>
        public abstract bool Poll(TimeSpan now, out TransportEvent arrival);

        /// <summary>Sends a packet, whose bytes last only for this call.</summary>
        public abstract void Send(ulong peer, Traffic traffic, ArraySegment<byte> packet);

        /// <summary>Ends a connection, after delivering the reliable packets that were already sent.</summary>
        public abstract void Close(ulong peer, Code code);

        /// <summary>Is called after the last <see cref="Send"/> of each frame.</summary>
        public virtual void Flush(TimeSpan now)
        {
        }

        /// <summary>
        /// The reliable bytes that were sent to a peer and are not yet known to be delivered. Without this, a host
        /// cannot notice a peer that reads too slowly.
        /// </summary>
        public virtual int GetBacklog(ulong peer) => 0;

        /// <summary>
        /// The most bytes that one datagram to a peer holds, from 512 up. Unreliable packets are kept to this size,
        /// unless they hold one thing that cannot be split, such as a large request. Reliable ones are not.
        /// </summary>
        public virtual int GetMaxPacketSize(ulong peer) => MaxPacketSize;

        /// <summary>A peer's address, for logs. By default it is the endpoint's name.</summary>
        public virtual string? GetAddress(ulong peer) => null;

        /// <summary>
        /// The last call to the transport. Tell the peers once that it is closing, and do not wait for them. It does
        /// not come if the host or client was left to its finalizer.
        /// </summary>
        public virtual void Shutdown()
        {
        }
    }

    /// <summary>What a new transport is wanted for.</summary>
    public readonly struct TransportOptions
    {
        internal TransportOptions(in rep_transport_options raw)
        {
            Listen = raw.listen != 0;
            MaxPeers = (int)raw.max_peers;
            Timeout = Nanoseconds.ToTimeSpan(raw.timeout);
        }

        /// <summary>True for a host, which takes many peers, and false for a client, which connects to one.</summary>
        public bool Listen { get; }
        /// <summary>Accept a few more peers than this, so that the host can tell them that it is full.</summary>
        public int MaxPeers { get; }
        /// <summary>Do not give up on a silent peer sooner than this.</summary>
        public TimeSpan Timeout { get; }
    }

    /// <summary>Something that a transport reports from its Poll.</summary>
    public readonly struct TransportEvent
    {
        private TransportEvent(TransportEventKind kind, ulong peer) : this()
        {
            Kind = kind;
            Peer = peer;
        }

        private TransportEvent(ulong peer, Traffic traffic, ArraySegment<byte> data)
            : this(TransportEventKind.Packet, peer)
        {
            Traffic = traffic;
            Data = data;
        }

        private TransportEvent(ulong peer, Code code, string? reason) : this(TransportEventKind.Closed, peer)
        {
            Code = code;
            Reason = reason;
        }

        internal TransportEventKind Kind { get; }
        internal ulong Peer { get; }
        internal Traffic Traffic { get; }
        internal ArraySegment<byte> Data { get; }
        internal Code Code { get; }
        internal string? Reason { get; }

        /// <summary>A connection has opened. Packets from a peer that is not open are ignored.</summary>
        public static TransportEvent Opened(ulong peer) => new TransportEvent(TransportEventKind.Opened, peer);

        /// <summary>
        /// A packet has arrived. Its bytes are copied when Poll returns. One that is too large, or has an unknown
        /// class, gets its sender dropped.
        /// </summary>
        public static TransportEvent Packet(ulong peer, Traffic traffic, ArraySegment<byte> packet) =>
            new TransportEvent(peer, traffic, packet);

        /// <summary>
        /// A connection has closed, or an attempt to connect has failed. The code is the one that the other side gave
        /// to its Close, or the cause that the transport found itself.
        /// </summary>
        public static TransportEvent Closed(ulong peer, Code code, string? reason = null) =>
            new TransportEvent(peer, code, reason);
    }
}
