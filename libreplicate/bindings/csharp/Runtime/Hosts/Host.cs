// A host owns a world of objects, and replicates it to clients. replicate/c/host.h has the full contract of each call.
using System;

namespace Replicate
{
    /// <summary>
    /// The authority over a <see cref="Replicate.World"/>. In each frame, call <see cref="Receive"/>, run each of the
    /// <see cref="Steps"/>, and call <see cref="Flush"/>. A host belongs to the first thread that uses it.
    /// </summary>
    public sealed unsafe class Host : IDisposable
    {
        private readonly FrameState _state;

        /// <summary>Creates a host with an empty world. It keeps its own reference to the schema.</summary>
        /// <exception cref="ArgumentException">An option is outside its limits.</exception>
        public Host(Schema schema, HostConfig? config = null)
        {
            Require.NotNull(schema, nameof(schema));
            config ??= new HostConfig();
            rep_host_config raw = config.ToNative();
            Require.Config(Native.rep_host_check_config(&raw), nameof(config));

            var handle = new Handle(nameof(Host), Native.rep_host_destroy);
            _state = new FrameState(handle, schema, "the step ended", Native.rep_host_next_step,
                (host, cursor) => Native.rep_world_next(Native.rep_host_world(host), cursor));
            fixed (byte* buildId = Require.Terminated(config.BuildId, nameof(config.BuildId)))
            {
                using Call call = handle.Enter();
                raw.build_id = buildId;
                raw.log = Callbacks.Log(handle, config.Log);
                handle.Adopt(Native.rep_host_create(_state.Schema.Handle, &raw));
                World = new World(_state, Native.rep_host_world(handle.Pointer));
            }
            Local = new Endpoint(null, handle, _ => Native.rep_host_local(handle.Pointer)) { LocalHost = _state };
        }

        /// <summary>The objects, connections and messages that the game works with in its steps.</summary>
        public World World { get; }

        /// <summary>The endpoint through which clients on the host's thread reach it, with no socket.</summary>
        public Endpoint Local { get; }

        /// <summary>The address of the last listen that succeeded, with the port that the system chose.</summary>
        public string Address
        {
            get
            {
                using Call call = _state.Enter();
                return Utf8.DecodeTerminated(Native.rep_host_address(call.Pointer));
            }
        }

        /// <summary>When the next step falls due, on the clock of <see cref="Receive"/>. Sleep until then.</summary>
        public TimeSpan NextStepTime
        {
            get
            {
                using Call call = _state.Enter();
                return Nanoseconds.ToTimeSpan(Native.rep_host_next_step_time(call.Pointer));
            }
        }

        /// <summary>Whether the shutdown that <see cref="Close"/> began is over.</summary>
        public bool IsClosed
        {
            get
            {
                using Call call = _state.Enter();
                return Native.rep_host_closed(call.Pointer) != 0;
            }
        }

        /// <summary>Starts to take connections at an endpoint. A host may listen at several.</summary>
        /// <exception cref="ReplicateException">The address is bad, or the port is busy.</exception>
        public void Listen(Endpoint endpoint)
        {
            Require.NotNull(endpoint, nameof(endpoint)).ShareGateWith(_state.Handle);
            using Call call = _state.Enter();
            IntPtr native = endpoint.Make();
            IntPtr error = Native.rep_host_listen(call.Pointer, native);
            Native.rep_endpoint_free(native);
            Native.Check(error);
        }

        /// <summary>From now on, admits only clients with a valid connect token that was not used before.</summary>
        /// <exception cref="ReplicateException">A key cannot be read.</exception>
        public void RequireTokens(TokenOptions options)
        {
            using Call call = _state.Enter();
            Require.NotNull(options, nameof(options)).ApplyTo(call.Pointer);
        }

        /// <summary>Begins a frame. It takes in packets, and works out how many steps are due.</summary>
        /// <param name="now">The time on any clock that never runs backward, such as a Stopwatch's Elapsed.</param>
        public void Receive(TimeSpan now)
        {
            long time = Require.Time(now);
            using Call call = _state.EnterToAdvance();
            Native.rep_host_receive(call.Pointer, time);
        }

        /// <summary>The steps that are due: <c>foreach (Step step in host.Steps())</c>.</summary>
        public StepLoop Steps() => new StepLoop(_state);

        /// <summary>Ends a frame, and sends each client what has changed.</summary>
        public void Flush()
        {
            using Call call = _state.EnterToAdvance();
            Native.rep_host_flush(call.Pointer);
        }

        /// <summary>
        /// Pauses the world, or lets it go on. While it is paused, steps have a length of 0, inputs are neutral, and
        /// requests and commands are refused.
        /// </summary>
        public void SetPaused(bool paused)
        {
            using Call call = _state.Enter();
            Native.rep_host_set_paused(call.Pointer, Native.Bool(paused));
        }

        /// <summary>Turns new clients away with this reason. Those that have joined play on.</summary>
        public void RefuseJoins(string? reason = null)
        {
            byte[] text = Utf8.Terminated(reason);
            using Call call = _state.Enter();
            fixed (byte* pinned = text) Native.rep_host_refuse_joins(call.Pointer, Utf8.Text(pinned, text));
        }

        /// <summary>Undoes <see cref="RefuseJoins"/>.</summary>
        public void AllowJoins()
        {
            using Call call = _state.Enter();
            Native.rep_host_allow_joins(call.Pointer);
        }

        /// <summary>
        /// Begins to shut down in good order. Keep running frames until <see cref="IsClosed"/>, which takes at most
        /// 5 s, so that the clients get the last state and this reason.
        /// </summary>
        public void Close(string? reason = null)
        {
            byte[] text = Utf8.Terminated(reason);
            using Call call = _state.Enter();
            fixed (byte* pinned = text) Native.rep_host_close(call.Pointer, Utf8.Text(pinned, text));
        }

        /// <summary>Fills the world from a save's file, before the host's first step, object or client.</summary>
        /// <exception cref="ReplicateException">It failed, and nothing has changed.</exception>
        public void Load(string path)
        {
            byte[] text = Require.Terminated(Require.NotNull(path, nameof(path)), nameof(path));
            using Call call = _state.EnterToChange();
            fixed (byte* pinned = text) Native.Check(Native.rep_host_load(call.Pointer, pinned));
        }

        /// <summary>Fills the world from a save's bytes, before the host's first step, object or client.</summary>
        /// <exception cref="ReplicateException">It failed, and nothing has changed.</exception>
        public void Load(byte[] save)
        {
            Require.NotNull(save, nameof(save));
            using Call call = _state.EnterToChange();
            fixed (byte* pinned = save)
            {
                Native.Check(Native.rep_host_load_bytes(call.Pointer, pinned, (UIntPtr)save.Length));
            }
        }

        /// <summary>The host's counters.</summary>
        public HostStats GetStats()
        {
            var raw = new rep_host_stats { size = (uint)sizeof(rep_host_stats) };
            using Call call = _state.Enter();
            Native.rep_host_get_stats(call.Pointer, &raw);
            return new HostStats(raw);
        }

        /// <summary>Hands the host, with its local clients, to whichever thread uses one of them next.</summary>
        public void ReleaseThread() => _state.ReleaseThread();

        /// <summary>Closes the host and frees it, without waiting for the clients to hear of that.</summary>
        public void Dispose() => _state.Dispose();
    }
}
