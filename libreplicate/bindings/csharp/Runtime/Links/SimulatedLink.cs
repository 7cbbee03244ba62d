// Puts a bad network between a client and any endpoint, for tests and bots.
using System;

namespace Replicate
{
    /// <summary>
    /// A simulated network. It runs inside its clients' Receive and Flush, on the time that they are given, so the same
    /// seed and the same calls give the same run.
    /// </summary>
    public sealed unsafe class SimulatedLink : IDisposable
    {
        private readonly Handle _handle = new Handle(nameof(SimulatedLink), Native.rep_simulator_destroy);

        /// <summary>Makes a link with these conditions in both directions, or else a perfect one.</summary>
        public SimulatedLink(LinkConditions? conditions = null, ulong seed = 1)
        {
            _handle.Adopt(Native.rep_simulator_create(seed));
            if (conditions != null) SetConditions(conditions);
        }

        /// <summary>An endpoint that reaches the target through this link. A host cannot listen on it.</summary>
        public Endpoint To(Endpoint target) => new Endpoint(
            Require.NotNull(target, nameof(target)), _handle,
            inner => Native.rep_simulator_endpoint(_handle.Pointer, inner));

        /// <summary>Replaces the conditions of both directions. Packets on their way keep their times.</summary>
        public void SetConditions(LinkConditions conditions)
        {
            SetConditions(Direction.ToHost, conditions);
            SetConditions(Direction.ToClient, conditions);
        }

        /// <summary>Replaces the conditions of one direction.</summary>
        public void SetConditions(Direction direction, LinkConditions conditions)
        {
            rep_conditions raw = Require.NotNull(conditions, nameof(conditions)).ToNative();
            using Call call = _handle.Enter();
            Native.rep_simulator_set_conditions(call.Pointer, Checked(direction), &raw);
        }

        /// <summary>The counters of one direction.</summary>
        public LinkStats GetStats(Direction direction)
        {
            var raw = new rep_simulator_stats { size = (uint)sizeof(rep_simulator_stats) };
            using Call call = _handle.Enter();
            Native.rep_simulator_get_stats(call.Pointer, Checked(direction), &raw);
            return new LinkStats(raw);
        }

        /// <summary>Frees the link. Connections that use it carry on under its last conditions.</summary>
        public void Dispose() => _handle.Release();

        private static Direction Checked(Direction direction)
        {
            Require.Member((int)direction, (int)Direction.ToClient, nameof(direction));
            return direction;
        }
    }
}
