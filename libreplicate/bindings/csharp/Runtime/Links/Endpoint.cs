// An endpoint says where to listen or connect. It only describes the place: each listen or connect makes a native
// endpoint from it and frees that at once, so there is nothing to dispose.
using System;

namespace Replicate
{
    /// <summary>
    /// A place to listen on or connect to. It opens nothing by itself, never changes, and may be used many times. See
    /// also <see cref="Host.Local"/> and <see cref="SimulatedLink.To"/>.
    /// </summary>
    public sealed unsafe class Endpoint
    {
        // Each layer adds native stack frames to every packet.
        private const int MostLayers = 16;

        private readonly Endpoint? _inner;
        private readonly Handle? _source;
        private readonly Func<IntPtr, IntPtr> _make;
        private readonly int _layers;

        // `make` is given the native form of `inner`. `source` is the host or simulated link whose memory the user of
        // the endpoint will share.
        internal Endpoint(Endpoint? inner, Handle? source, Func<IntPtr, IntPtr> make)
        {
            _inner = inner;
            _source = source;
            _make = make;
            LocalHost = inner?.LocalHost;
            _layers = 1 + (inner?._layers ?? 0);
            if (_layers > MostLayers) throw new ArgumentException($"An endpoint has at most {MostLayers} layers.");
        }

        // The host in this process that the endpoint leads to, if it does.
        internal FrameState? LocalHost { get; set; }

        /// <summary>
        /// The UDP endpoint at "HOST:PORT", where HOST is an IPv4 address or a name. It is encrypted unless both ends
        /// ask for plain text. A bad address is reported by the listen or connect that uses it. Listen on
        /// "0.0.0.0:PORT" to be reached from other machines, and on port 0 to have the system choose a port.
        /// </summary>
        public static Endpoint Udp(string address, Encryption? encryption = null)
        {
            byte[] text = Require.Terminated(Require.NotNull(address, nameof(address)), nameof(address));
            Encryption options = Encryption.CopyOf(encryption);
            return new Endpoint(null, null, _ => options.With(raw =>
            {
                fixed (byte* pinned = text) return Native.rep_udp(Utf8.Text(pinned, text), raw);
            }));
        }

        /// <summary>
        /// An endpoint that uses the game's own transport. Each listen, connect and attempt to resume calls
        /// <paramref name="open"/> for a new transport. To report a failure, throw a <see cref="ReplicateException"/>
        /// from it. Nothing is encrypted unless both ends use <see cref="Encrypted"/>.
        /// </summary>
        /// <param name="name">What errors and logs call the endpoint.</param>
        /// <param name="open">Makes a transport that listens or connects, as its argument says.</param>
        public static Endpoint Custom(string name, Func<TransportOptions, Transport> open)
        {
            Require.NotNull(name, nameof(name));
            Require.NotNull(open, nameof(open));
            return new Endpoint(null, null, _ => TransportOpener.MakeEndpoint(name, open));
        }

        /// <summary>Adds encryption to an endpoint that has none of its own. Both ends must do so.</summary>
        public Endpoint Encrypted(Encryption? encryption = null)
        {
            Encryption options = Encryption.CopyOf(encryption);
            return new Endpoint(this, null, inner => options.With(raw => Native.rep_encrypted(inner, raw)));
        }

        // Call this before entering the call in which to use `Make`.
        internal void ShareGateWith(Handle user)
        {
            if (_source != null) user.Gate.MergeInto(_source.Gate);
            _inner?.ShareGateWith(user);
        }

        // The caller frees the result.
        internal IntPtr Make()
        {
            IntPtr inner = _inner?.Make() ?? IntPtr.Zero;
            try
            {
                return _make(inner);
            }
            finally
            {
                Native.rep_endpoint_free(inner);
            }
        }
    }
}
