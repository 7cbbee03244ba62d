// The counters of a client.
using System;

namespace Replicate
{
    /// <summary>
    /// A client's counters. The first four describe the present, and the rest are totals since the client was created.
    /// </summary>
    public readonly struct ClientStats
    {
        private readonly rep_client_stats _raw;

        internal ClientStats(in rep_client_stats raw) => _raw = raw;

        /// <summary>The replicas that the client holds.</summary>
        public int Objects => (int)_raw.objects;
        /// <summary>The recent share of state packets that were lost, from 0 to 1.</summary>
        public float Loss => _raw.loss;
        /// <summary>A smoothed average of the round trip.</summary>
        public TimeSpan RoundTrip => Nanoseconds.ToTimeSpan(_raw.round_trip);
        /// <summary>How long a typical update waits before it is shown.</summary>
        public TimeSpan InterpolationDelay => Nanoseconds.ToTimeSpan(_raw.interpolation_delay);
        /// <summary>Updates that carried a whole object.</summary>
        public long FullUpdates => (long)_raw.full_updates;
        /// <summary>Updates that carried only what had changed.</summary>
        public long DeltaUpdates => (long)_raw.delta_updates;
        /// <summary>Objects that left the view or were destroyed.</summary>
        public long Removals => (long)_raw.removals;
        /// <summary>Full updates that the client asked for.</summary>
        public long Resyncs => (long)_raw.resyncs;
        /// <summary>Requests and commands that were accepted.</summary>
        public long Accepted => (long)_raw.accepted;
        /// <summary>Requests and commands with any outcome but Accepted or Unknown.</summary>
        public long Refused => (long)_raw.refused;
        /// <summary>Requests and commands with the outcome Unknown.</summary>
        public long Unknown => (long)_raw.unknown;
        /// <summary>Payload that was received, without the transport's headers.</summary>
        public long BytesIn => (long)_raw.bytes_in;
        /// <summary>Payload that was sent, without the transport's headers.</summary>
        public long BytesOut => (long)_raw.bytes_out;
        /// <summary>Steps that were run, without replays.</summary>
        public long Steps => (long)_raw.steps;
        /// <summary>Times that the host's state differed from the prediction.</summary>
        public long Corrections => (long)_raw.corrections;
        /// <summary>
        /// Reads of a shown object that lay between two updates. An object counts at most once a frame.
        /// </summary>
        public long Interpolated => (long)_raw.interpolated;
        /// <summary>
        /// Reads of a shown object that was moving and had run past its last update, counted likewise.
        /// </summary>
        public long Extrapolated => (long)_raw.extrapolated;
        /// <summary>Times that the client resumed its connection.</summary>
        public long Resumed => (long)_raw.resumed;
    }
}
