// The part of Client that tells how its connection stands.

namespace Replicate
{
    public sealed unsafe partial class Client
    {
        /// <summary>How far the client has come with joining.</summary>
        public ClientState State
        {
            get
            {
                using Call call = _state.Enter();
                return Native.rep_client_get_state(call.Pointer);
            }
        }

        /// <summary>Whether the client is disconnected and has nothing left to send.</summary>
        public bool IsClosed
        {
            get
            {
                using Call call = _state.Enter();
                return Native.rep_client_closed(call.Pointer) != 0;
            }
        }

        /// <summary>Whether the link is down, and the client is trying to resume the connection.</summary>
        public bool IsInterrupted
        {
            get
            {
                using Call call = _state.Enter();
                return Native.rep_client_interrupted(call.Pointer) != 0;
            }
        }

        /// <summary>Whether the host has paused its world.</summary>
        public bool IsPaused
        {
            get
            {
                using Call call = _state.Enter();
                return Native.rep_client_paused(call.Pointer) != 0;
            }
        }

        /// <summary>How much of the loading is done, from 0 to 1.</summary>
        public float Progress
        {
            get
            {
                using Call call = _state.Enter();
                return Native.rep_client_progress(call.Pointer);
            }
        }

        /// <summary>The id that the host gave this connection, or the default unless it has joined.</summary>
        public Connection Connection
        {
            get
            {
                using Call call = _state.Enter();
                return new Connection(Native.rep_client_connection(call.Pointer));
            }
        }

        /// <summary>The space whose objects the client holds.</summary>
        public Space Space
        {
            get
            {
                using Call call = _state.Enter();
                return new Space(Native.rep_client_space(call.Pointer));
            }
        }

        /// <summary>How many steps the host runs a second, or 0 unless the client has joined.</summary>
        public int TickRate
        {
            get
            {
                using Call call = _state.Enter();
                return (int)Native.rep_client_tick_rate(call.Pointer);
            }
        }

        /// <summary>The host's tick in the newest state received.</summary>
        public ulong Tick
        {
            get
            {
                using Call call = _state.Enter();
                return Native.rep_client_tick(call.Pointer);
            }
        }

        /// <summary>The moment that the shown timeline stands at, in the host's ticks.</summary>
        public double ShownTime
        {
            get
            {
                using Call call = _state.Enter();
                return Native.rep_client_shown_time(call.Pointer);
            }
        }

        /// <summary>An estimate of the host's present time, in ticks.</summary>
        public double HostTime
        {
            get
            {
                using Call call = _state.Enter();
                return Native.rep_client_host_time(call.Pointer);
            }
        }

        /// <summary>The client's counters.</summary>
        public ClientStats GetStats()
        {
            var raw = new rep_client_stats { size = (uint)sizeof(rep_client_stats) };
            using Call call = _state.Enter();
            Native.rep_client_get_stats(call.Pointer, &raw);
            return new ClientStats(raw);
        }
    }
}
