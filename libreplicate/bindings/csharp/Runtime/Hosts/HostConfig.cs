// The options of a host, which copies them when it is created.
using System;

namespace Replicate
{
    /// <summary>The axes along which a host measures the distance from a viewpoint to an object.</summary>
    public enum Axes
    {
        /// <summary>All three.</summary>
        XYZ = 0,
        /// <summary>The height z is ignored.</summary>
        XY = 1,
        /// <summary>The height y is ignored.</summary>
        XZ = 2,
    }

    /// <summary>
    /// The options of a host. Zero stands for an option's default. A client that passes one of the limits is dropped,
    /// and is told why.
    /// </summary>
    public sealed class HostConfig
    {
        /// <summary>Steps a second, from 1 to 1,000.</summary>
        public int TickRate { get; set; } = 30;
        /// <summary>How many times a second state is sent. By default it is sent in every tick.</summary>
        public int SendRate { get; set; }
        /// <summary>The most clients at once.</summary>
        public int MaxConnections { get; set; } = 64;
        /// <summary>Bytes of payload that each client may be sent a tick. It is at least 32.</summary>
        public int Budget { get; set; } = 1200;
        /// <summary>Switches congestion control off, so that the whole budget may always be spent.</summary>
        public bool FixedBudget { get; set; }
        /// <summary>The axes along which distances are measured.</summary>
        public Axes Axes { get; set; }
        /// <summary>If this is set, the host admits only clients that give the same text.</summary>
        public string? BuildId { get; set; }
        /// <summary>A client that is silent for this long is dropped.</summary>
        public TimeSpan Timeout { get; set; } = TimeSpan.FromSeconds(10);
        /// <summary>How long the game may take to answer a message.</summary>
        public TimeSpan VerdictTimeout { get; set; } = TimeSpan.FromSeconds(10);
        /// <summary>How long a connection whose link has broken is kept for resuming, up to 24 hours.</summary>
        public TimeSpan Grace { get; set; }
        /// <summary>The furthest that a rewind goes back, up to 60 s.</summary>
        public TimeSpan MaxRewind { get; set; } = TimeSpan.FromSeconds(0.5);
        /// <summary>The tick of the first step, unless the world is loaded from a save. It is below 2^52.</summary>
        public ulong FirstTick { get; set; } = 1;
        /// <summary>Keeps what a user owns for them when they leave, in place of destroying it.</summary>
        public bool KeepOwned { get; set; }
        /// <summary>Stops the host from using instructions that only some processors have.</summary>
        public bool Portable { get; set; }
        /// <summary>
        /// Gets each line of the log, from within the call that caused it. Without this, the lines are lost.
        /// </summary>
        public Action<LogLevel, string>? Log { get; set; }
        /// <summary>The most bytes in one message, or in one update of an object or group, up to 256 MiB.</summary>
        public int MaxSize { get; set; } = 1 << 20;
        /// <summary>Requests and commands a second from one client.</summary>
        public int MaxMessageRate { get; set; } = 1000;
        /// <summary>Packets of any kind a second from one client.</summary>
        public int MaxPacketRate { get; set; } = 4000;
        /// <summary>Requests for a full update a second from one client.</summary>
        public int MaxResyncRate { get; set; } = 16000;
        /// <summary>One client's messages that await the game's answer.</summary>
        public int MaxOpenMessages { get; set; } = 4096;
        /// <summary>
        /// Bytes of reliable messages that a client has yet to read. The default is 8 times <see cref="MaxSize"/>, and
        /// at least 8 MiB.
        /// </summary>
        public int MaxQueuedBytes { get; set; }
        /// <summary>Connections from one IP address. The default is 256, and does not apply to loopback.</summary>
        public int MaxConnectionsPerAddress { get; set; }
        /// <summary>Unfinished handshakes from one IP address. Past this many, the oldest is dropped.</summary>
        public int MaxHandshakesPerAddress { get; set; }
        /// <summary>How long each stage of the handshake may take. The default is <see cref="Timeout"/>.</summary>
        public TimeSpan HandshakeTimeout { get; set; }

        // The host adds the build id and the log.
        internal unsafe rep_host_config ToNative()
        {
            Require.Member((int)Axes, (int)Axes.XZ, nameof(Axes));
            Require.Range(FirstTick < 1UL << 52, nameof(FirstTick), "below 2^52");
            return new rep_host_config
            {
                size = (uint)sizeof(rep_host_config),
                tick_rate = Require.Count(TickRate, nameof(TickRate)),
                send_rate = Require.Count(SendRate, nameof(SendRate)),
                max_connections = Require.Count(MaxConnections, nameof(MaxConnections)),
                budget = Require.Count(Budget, nameof(Budget)),
                fixed_budget = Native.Bool(FixedBudget),
                axes = Axes,
                timeout = Require.Duration(Timeout, nameof(Timeout)),
                verdict_timeout = Require.Duration(VerdictTimeout, nameof(VerdictTimeout)),
                grace = Require.Duration(Grace, nameof(Grace)),
                max_rewind = Require.Duration(MaxRewind, nameof(MaxRewind)),
                first_tick = FirstTick,
                keep_owned = Native.Bool(KeepOwned),
                portable = Native.Bool(Portable),
                max_size = Require.Count(MaxSize, nameof(MaxSize)),
                max_message_rate = Require.Count(MaxMessageRate, nameof(MaxMessageRate)),
                max_packet_rate = Require.Count(MaxPacketRate, nameof(MaxPacketRate)),
                max_resync_rate = Require.Count(MaxResyncRate, nameof(MaxResyncRate)),
                max_open_messages = Require.Count(MaxOpenMessages, nameof(MaxOpenMessages)),
                max_queued_bytes = Require.Count(MaxQueuedBytes, nameof(MaxQueuedBytes)),
                max_connections_per_address = Require.Count(MaxConnectionsPerAddress, nameof(MaxConnectionsPerAddress)),
                max_handshakes_per_address = Require.Count(MaxHandshakesPerAddress, nameof(MaxHandshakesPerAddress)),
                handshake_timeout = Require.Duration(HandshakeTimeout, nameof(HandshakeTimeout)),
            };
        }
    }
}
