// How a simulated link behaves, and what it has done.
using System;

namespace Replicate
{
    /// <summary>One of the two directions of a simulated link.</summary>
    public enum Direction
    {
        /// <summary>From the client to the host.</summary>
        ToHost = 0,
        /// <summary>From the host to the client.</summary>
        ToClient = 1,
    }

    /// <summary>How one direction of a simulated link behaves. The default is a perfect link.</summary>
    public sealed class LinkConditions
    {
        /// <summary>The delay in this direction, which is half of the round trip.</summary>
        public TimeSpan Latency { get; set; }
        /// <summary>Each packet is delayed by a further random time of up to this much.</summary>
        public TimeSpan Jitter { get; set; }
        /// <summary>The chance that a packet is lost, from 0 to 1. At 1 the link is cut.</summary>
        public double Loss { get; set; }
        /// <summary>The chance that an unreliable packet arrives twice, from 0 to 1.</summary>
        public double Duplicates { get; set; }
        /// <summary>Bytes a second, counting 38 bytes of headers for each packet. 0 is no limit.</summary>
        public int Bandwidth { get; set; }
        /// <summary>With a bandwidth, a packet that would wait longer than this is dropped.</summary>
        public TimeSpan Queue { get; set; } = TimeSpan.FromSeconds(1);

        internal unsafe rep_conditions ToNative()
        {
            Require.Range(Loss >= 0 && Loss <= 1, nameof(Loss), "from 0 to 1");
            Require.Range(Duplicates >= 0 && Duplicates <= 1, nameof(Duplicates), "from 0 to 1");
            return new rep_conditions
            {
                size = (uint)sizeof(rep_conditions),
                latency = Require.Duration(Latency, nameof(Latency)),
                jitter = Require.Duration(Jitter, nameof(Jitter)),
                loss = Loss,
                duplicates = Duplicates,
                bandwidth = Require.Count(Bandwidth, nameof(Bandwidth)),
                queue = Require.Duration(Queue, nameof(Queue)),
            };
        }
    }

    /// <summary>The counters of one direction of a simulated link. All but the last are totals.</summary>
    public readonly struct LinkStats
    {
        private readonly rep_simulator_stats _raw;

        internal LinkStats(in rep_simulator_stats raw) => _raw = raw;

        /// <summary>Packets that were given to the link, without repeats.</summary>
        public long Packets => (long)_raw.packets;
        /// <summary>The payload of those packets.</summary>
        public long Bytes => (long)_raw.bytes;
        /// <summary>Packets that arrived.</summary>
        public long Delivered => (long)_raw.delivered;
        /// <summary>Attempts that chance dropped.</summary>
        public long Lost => (long)_raw.lost;
        /// <summary>Attempts that found the queue full.</summary>
        public long Overflowed => (long)_raw.overflowed;
        /// <summary>Packets that were sent twice.</summary>
        public long Duplicated => (long)_raw.duplicated;
        /// <summary>How long a packet that is sent now would wait for bandwidth.</summary>
        public TimeSpan QueueingDelay => Nanoseconds.ToTimeSpan(_raw.queueing_delay);
    }
}
