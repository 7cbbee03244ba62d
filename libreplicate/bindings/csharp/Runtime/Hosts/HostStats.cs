// The counters of a host, and of each of its connections.
using System;

namespace Replicate
{
    /// <summary>A host's counters. All but the first two are totals since the host was created.</summary>
    public readonly struct HostStats
    {
        private readonly rep_host_stats _raw;

        internal HostStats(in rep_host_stats raw) => _raw = raw;

        /// <summary>The connections that are in the game now.</summary>
        public int Connections => (int)_raw.connections;
        /// <summary>The objects that are alive now.</summary>
        public long Objects => (long)_raw.objects;
        /// <summary>Steps that were run.</summary>
        public long Ticks => (long)_raw.ticks;
        /// <summary>Steps that were skipped, and not caught up on, after a stall.</summary>
        public long SkippedTicks => (long)_raw.skipped_ticks;
        /// <summary>Clients that have joined.</summary>
        public long Joined => (long)_raw.joined;
        /// <summary>Connections that were ended for a bad packet, a limit or silence.</summary>
        public long Dropped => (long)_raw.dropped;
        /// <summary>Times that a client resumed its connection.</summary>
        public long Resumed => (long)_raw.resumed;
        /// <summary>Updates that carried a whole object.</summary>
        public long FullUpdates => (long)_raw.full_updates;
        /// <summary>Updates that carried only what had changed.</summary>
        public long DeltaUpdates => (long)_raw.delta_updates;
        /// <summary>Removals of objects from clients' views.</summary>
        public long Removals => (long)_raw.removals;
        /// <summary>Full updates that clients asked for, and were granted.</summary>
        public long Resyncs => (long)_raw.resyncs;
        /// <summary>State packets that are known to be delivered or lost.</summary>
        public long SettledPackets => (long)_raw.settled_packets;
        /// <summary>State packets that were taken for lost.</summary>
        public long LostPackets => (long)_raw.lost_packets;
        /// <summary>Requests and commands that were accepted.</summary>
        public long Accepted => (long)_raw.accepted;
        /// <summary>Requests and commands that were refused.</summary>
        public long Refused => (long)_raw.refused;
        /// <summary>Effects that were too large for a client's budget or its wire.</summary>
        public long DroppedEffects => (long)_raw.dropped_effects;
        /// <summary>Payload that was sent, without the transport's headers.</summary>
        public long BytesOut => (long)_raw.bytes_out;
        /// <summary>Payload that was received, without the transport's headers.</summary>
        public long BytesIn => (long)_raw.bytes_in;
        /// <summary>Values that were out of range and so clamped, or were NaN and so not sent.</summary>
        public long CorrectedValues => (long)_raw.corrected_values;
        /// <summary>Clients that were dropped for a malformed or misplaced packet.</summary>
        public long BadPackets => (long)_raw.bad_packets;
        /// <summary>Clients that were turned away for their connect token.</summary>
        public long BadTokens => (long)_raw.bad_tokens;
        /// <summary>Packets that were changed, forged or replayed on the way.</summary>
        public long UndecryptablePackets => (long)_raw.undecryptable_packets;
        /// <summary>Clients that passed <see cref="HostConfig.MaxSize"/>.</summary>
        public long OverSize => (long)_raw.over_size;
        /// <summary>Clients that passed <see cref="HostConfig.MaxMessageRate"/>.</summary>
        public long OverMessageRate => (long)_raw.over_message_rate;
        /// <summary>Clients that passed <see cref="HostConfig.MaxPacketRate"/>.</summary>
        public long OverPacketRate => (long)_raw.over_packet_rate;
        /// <summary>Clients that passed <see cref="HostConfig.MaxResyncRate"/>.</summary>
        public long OverResyncRate => (long)_raw.over_resync_rate;
        /// <summary>Clients that passed <see cref="HostConfig.MaxOpenMessages"/>.</summary>
        public long OverOpenMessages => (long)_raw.over_open_messages;
        /// <summary>Clients that passed <see cref="HostConfig.MaxQueuedBytes"/>.</summary>
        public long OverQueuedBytes => (long)_raw.over_queued_bytes;
        /// <summary>Clients that passed <see cref="HostConfig.MaxConnectionsPerAddress"/>.</summary>
        public long OverConnectionsPerAddress => (long)_raw.over_connections_per_address;
        /// <summary>Clients that passed <see cref="HostConfig.MaxHandshakesPerAddress"/>.</summary>
        public long OverHandshakesPerAddress => (long)_raw.over_handshakes_per_address;
        /// <summary>Clients that passed <see cref="HostConfig.HandshakeTimeout"/>.</summary>
        public long OverHandshakeTimeout => (long)_raw.over_handshake_timeout;
    }

    /// <summary>How one connection is doing.</summary>
    public readonly struct ConnectionStats
    {
        private readonly rep_connection_stats _raw;

        internal ConnectionStats(in rep_connection_stats raw) => _raw = raw;

        /// <summary>Whether the client holds every object in its space whose audience is everyone.</summary>
        public bool Ready => _raw.ready != 0;
        /// <summary>Whether its link is down, and it may yet be resumed.</summary>
        public bool Away => _raw.away != 0;
        /// <summary>Bytes a tick that it may be sent, after congestion control.</summary>
        public long Budget => (long)_raw.budget;
        /// <summary>Objects in its view.</summary>
        public int Relevant => (int)_raw.relevant;
        /// <summary>The recent share of state packets that were lost, from 0 to 1.</summary>
        public float Loss => _raw.loss;
        /// <summary>A smoothed average of the round trip.</summary>
        public TimeSpan RoundTrip => Nanoseconds.ToTimeSpan(_raw.round_trip);
        /// <summary>Payload that it was sent, without the transport's headers.</summary>
        public long BytesOut => (long)_raw.bytes_out;
        /// <summary>Payload that it sent, without the transport's headers.</summary>
        public long BytesIn => (long)_raw.bytes_in;
        /// <summary>Bytes of reliable messages that are not yet delivered.</summary>
        public long QueuedBytes => (long)_raw.queued_bytes;
        /// <summary>Frames of input that have arrived and await their step.</summary>
        public int InputsWaiting => (int)_raw.inputs_waiting;
        /// <summary>Ticks whose input had not arrived, so that the host repeated or made up one.</summary>
        public long InputsSmeared => (long)_raw.inputs_smeared;
        /// <summary>Frames of input that the host discarded, because too many were waiting.</summary>
        public long InputsDitched => (long)_raw.inputs_ditched;

        /// <summary>The client's address. Each read makes a new string.</summary>
        public unsafe string Address
        {
            get
            {
                rep_connection_stats raw = _raw;
                return Utf8.DecodeTerminated(raw.address);
            }
        }
    }
}
