// The options of a client, which copies them when it is given them.
using System;

namespace Replicate
{
    /// <summary>The options of a client. Zero stands for an option's default.</summary>
    public sealed class ClientConfig
    {
        /// <summary>The form in which the client asks to be sent objects.</summary>
        public WireEncoding Encoding { get; set; }
        /// <summary>If the host has a build id, this must be the same text.</summary>
        public string? BuildId { get; set; }
        /// <summary>How long to wait for the host's first answer.</summary>
        public TimeSpan ConnectTimeout { get; set; } = TimeSpan.FromSeconds(8);
        /// <summary>The client gives up on a host that is silent for this long.</summary>
        public TimeSpan Timeout { get; set; } = TimeSpan.FromSeconds(10);
        /// <summary>
        /// If the host has a grace period and is silent for this long, the client tries to resume over a new link.
        /// </summary>
        public TimeSpan ResumeAfter { get; set; } = TimeSpan.FromSeconds(3);
        /// <summary>The most bytes in one message, or in one update of an object or group.</summary>
        public int MaxSize { get; set; } = 1 << 20;
        /// <summary>The most replicas that a host may make this client hold.</summary>
        public int MaxObjects { get; set; } = 1 << 18;
        /// <summary>The highest wire level that the client offers. The default is the highest that it speaks.</summary>
        public int WireLevel { get; set; }
        /// <summary>
        /// Gets each line of the log, from within the call that caused it. Without this, the lines are lost.
        /// </summary>
        public Action<LogLevel, string>? Log { get; set; }

        // The client adds the build id and the log.
        internal unsafe rep_client_config ToNative()
        {
            Require.Member((int)Encoding, (int)WireEncoding.InPlace, nameof(Encoding));
            return new rep_client_config
            {
                size = (uint)sizeof(rep_client_config),
                encoding = Encoding,
                connect_timeout = Require.Duration(ConnectTimeout, nameof(ConnectTimeout)),
                timeout = Require.Duration(Timeout, nameof(Timeout)),
                resume_after = Require.Duration(ResumeAfter, nameof(ResumeAfter)),
                max_size = Require.Count(MaxSize, nameof(MaxSize)),
                max_objects = Require.Count(MaxObjects, nameof(MaxObjects)),
                wire_level = Require.Count(WireLevel, nameof(WireLevel)),
            };
        }
    }

    /// <summary>What a client does when the host's state differs from its prediction.</summary>
    public sealed class CorrectionConfig
    {
        /// <summary>After this long, about a third of a correction is still hidden on the screen.</summary>
        public TimeSpan EaseTime { get; set; } = TimeSpan.FromSeconds(0.1);
        /// <summary>
        /// An object that would be drawn further than this from its corrected place jumps there. 0 is no limit.
        /// </summary>
        public float SnapDistance { get; set; }
        /// <summary>Writes a line to the client's log for each correction, with the fields and both values.</summary>
        public bool Log { get; set; }

        internal unsafe rep_correction_config ToNative() => new rep_correction_config
        {
            size = (uint)sizeof(rep_correction_config),
            // The library takes 0 for its default, and one nanosecond is as good as none.
            ease_time = Math.Max(1, Require.Duration(EaseTime, nameof(EaseTime))),
            snap_distance = Require.NotNegative(SnapDistance, nameof(SnapDistance)),
            log = Native.Bool(Log),
        };
    }
}
