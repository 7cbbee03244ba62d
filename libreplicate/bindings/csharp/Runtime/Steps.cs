// The fixed steps of a host or client, and the loop that yields them in each frame.

namespace Replicate
{
    /// <summary>One fixed step of the simulation, which the game is to run.</summary>
    public readonly struct Step
    {
        internal Step(in rep_step raw)
        {
            Tick = raw.tick;
            DeltaTime = raw.dt;
            IsReplay = raw.replay != 0;
        }

        /// <summary>The step's number. On a client, it is the tick in which the host should use its inputs.</summary>
        public ulong Tick { get; }
        /// <summary>The step's length in seconds. It is 0 while the host is paused.</summary>
        public float DeltaTime { get; }
        /// <summary>Whether a client is running this step again, because the host corrected its prediction.</summary>
        public bool IsReplay { get; }
    }

    /// <summary>The steps that are due, for <c>foreach</c>. Each turn ends the last step and begins the next.</summary>
    public struct StepLoop
    {
        private readonly FrameState? _state;
        private Step _current;

        internal StepLoop(FrameState state) : this() => _state = state;

        /// <summary>The step in progress.</summary>
        public readonly Step Current => _current;

        /// <summary>Lets <c>foreach</c> use the loop.</summary>
        public readonly StepLoop GetEnumerator() => this;

        /// <summary>Ends the step in progress, and begins the next if one is due.</summary>
        public bool MoveNext() => _state != null && _state.TakeStep(out _current);
    }
}
