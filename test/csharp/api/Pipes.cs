// A game's own transport, which joins one listener to its clients through queues.
using System;
using System.Collections.Generic;

namespace Replicate.Tests
{
    internal sealed class Pipes
    {
        private readonly Dictionary<ulong, End> _clients = new Dictionary<ulong, End>();

        public Pipes() => Endpoint = Endpoint.Custom("pipes", Open);

        public Endpoint Endpoint { get; }
        public End? Listener { get; private set; }
        // Is called at the start of each method of a transport, with its name.
        public Action<string>? Called { get; set; }

        private End Open(TransportOptions options)
        {
            Called?.Invoke(nameof(Open));
            if (options.Listen) return Listener = new End(this);
            if (Listener == null) throw new ReplicateException(Code.Unreachable, "nobody listens");
            // As with some real transports, numbers start at 0 and are used again.
            ulong peer = 0;
            while (_clients.ContainsKey(peer)) ++peer;
            End client = _clients[peer] = new End(this);
            Listener.Arrivals.Enqueue(TransportEvent.Opened(peer));
            client.Arrivals.Enqueue(TransportEvent.Opened(peer));
            return client;
        }

        internal sealed class End : Transport
        {
            private readonly Pipes _pipes;
            // Packets are laid end to end, and long gone when their place is used again.
            private readonly byte[] _bytes = new byte[1 << 18];
            private int _used;

            public End(Pipes pipes) => _pipes = pipes;

            public Queue<TransportEvent> Arrivals { get; } = new Queue<TransportEvent>(256);
            public override string LocalAddress => Note("the pipes");
            public override bool IsClosing => Note(false);

            public override bool Poll(TimeSpan now, out TransportEvent arrival)
            {
                bool any = Note(Arrivals.Count != 0);
                arrival = any ? Arrivals.Dequeue() : default;
                return any;
            }

            public override void Send(ulong peer, Traffic traffic, ArraySegment<byte> packet)
            {
                if (Note(_used + packet.Count > _bytes.Length)) _used = 0;
                Array.Copy(packet.Array!, packet.Offset, _bytes, _used, packet.Count);
                var copy = new ArraySegment<byte>(_bytes, _used, packet.Count);
                _used += packet.Count;
                Other(peer)?.Arrivals.Enqueue(TransportEvent.Packet(peer, traffic, copy));
            }

            public override void Close(ulong peer, Code code)
            {
                Note(Other(peer))?.Arrivals.Enqueue(TransportEvent.Closed(peer, code));
                _pipes._clients.Remove(peer);
            }

            public override void Flush(TimeSpan now) => Note(0);
            public override int GetBacklog(ulong peer) => Note(0);
            public override string GetAddress(ulong peer) => Note($"pipe {peer}");
            public override void Shutdown() => Note(0);

            private End? Other(ulong peer) =>
                !_pipes._clients.TryGetValue(peer, out End? client) ? null : this == client ? _pipes.Listener : client;

            private T Note<T>(T result, [System.Runtime.CompilerServices.CallerMemberName] string method = "")
            {
                _pipes.Called?.Invoke(method);
                return result;
            }
        }
    }
}
