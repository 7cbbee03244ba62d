// A client connects to a host, and holds replicas of the objects that it may see. This part has its connection and its
// frame. replicate/c/client.h has the full contract of each call.
using System;

namespace Replicate
{
    /// <summary>
    /// One player's connection to a host. In each frame, call <see cref="Receive"/> and <see cref="Dispatch"/>, run
    /// each of the <see cref="Steps"/>, and call <see cref="Flush"/>. A view of a replica lasts until the next Receive,
    /// step, Flush, Connect or Disconnect. A client belongs to the first thread that uses it.
    /// </summary>
    public sealed unsafe partial class Client : IDisposable
    {
        private const string Until = "the client's next Receive, step, Flush, Connect or Disconnect";

        private readonly FrameState _state;
        private readonly bool _inPlace;
        private FrameState? _inPlaceHost;

        /// <summary>Creates a client that is not connected. It keeps its own reference to the schema.</summary>
        /// <exception cref="ArgumentException">An option is outside its limits.</exception>
        public Client(Schema schema, ClientConfig? config = null)
        {
            Require.NotNull(schema, nameof(schema));
            config ??= new ClientConfig();
            rep_client_config raw = config.ToNative();
            Require.Config(Native.rep_client_check_config(&raw), nameof(config));
            _inPlace = raw.encoding == WireEncoding.InPlace;

            var handle = new Handle(nameof(Client), Native.rep_client_destroy);
            _state = new FrameState(handle, schema, Until, Native.rep_client_next_step, Native.rep_client_next);
            fixed (byte* buildId = Require.Terminated(config.BuildId, nameof(config.BuildId)))
            {
                using Call call = handle.Enter();
                raw.build_id = buildId;
                raw.log = Callbacks.Log(handle, config.Log);
                handle.Adopt(Native.rep_client_create(_state.Schema.Handle, &raw));
            }
        }

        /// <summary>Sets the connect token that later connects will give the host.</summary>
        public void SetToken(string? token)
        {
            byte[] text = Utf8.Terminated(token);
            using Call call = _state.Enter();
            fixed (byte* pinned = text) Native.rep_client_set_token(call.Pointer, Utf8.Text(pinned, text));
        }

        /// <summary>
        /// Leaves the present host, if there is one, and starts to join another. It does not wait, and every failure
        /// arrives later as <see cref="Disconnected"/>. If the schema has a hello, its defaults are sent.
        /// </summary>
        public void Connect(Endpoint endpoint) => Connect(endpoint, IntPtr.Zero);

        /// <summary>Starts to join a host with a hello, whose answer is an outcome with ticket 0.</summary>
        public void Connect<T>(Endpoint endpoint, in T hello) where T : struct, IWritable, IHello
        {
            _state.TypeOf<T>(TableKind.Hello);
            using NativeValue native = NativeValue.From(hello);
            Connect(endpoint, native.Pointer);
        }

        /// <summary>
        /// Leaves the host. Every replica vanishes, and <see cref="Disconnected"/> follows. Keep running frames until
        /// <see cref="IsClosed"/>, so that the last commands and the goodbye get through on a lossy link.
        /// </summary>
        public void Disconnect()
        {
            using Call call = _state.EnterToChange();
            Native.rep_client_disconnect(call.Pointer);
        }

        /// <summary>Begins a frame. It takes in packets, and moves the client's clocks on.</summary>
        /// <param name="now">The time on any clock that never runs backward, such as a Stopwatch's Elapsed.</param>
        public void Receive(TimeSpan now)
        {
            long time = Require.Time(now);
            using Call call = _state.EnterToAdvance();
            Native.rep_client_receive(call.Pointer, time);
        }

        /// <summary>
        /// The steps that are due: <c>foreach (Step step in client.Steps())</c>. After a correction, the steps to
        /// replay come first. Each new step sends one input for every object that this client steers.
        /// </summary>
        public StepLoop Steps() => new StepLoop(_state);

        /// <summary>Ends a frame, and sends the inputs, messages and acknowledgements that are waiting.</summary>
        public void Flush()
        {
            using Call call = _state.EnterToAdvance();
            Native.rep_client_flush(call.Pointer);
        }

        /// <summary>Switches prediction and interpolation on or off. Both are on at first.</summary>
        public void SetSmoothing(bool prediction, bool interpolation)
        {
            using Call call = _state.EnterToChange();
            Native.rep_client_set_smoothing(call.Pointer, Native.Bool(prediction), Native.Bool(interpolation));
        }

        /// <summary>Says how a correction looks, and whether it is logged.</summary>
        public void SetCorrections(CorrectionConfig config)
        {
            rep_correction_config raw = Require.NotNull(config, nameof(config)).ToNative();
            using Call call = _state.Enter();
            Native.rep_client_set_corrections(call.Pointer, &raw);
        }

        /// <summary>
        /// Copies a request or a command, and sends it. Exactly one outcome will carry the ticket that is returned.
        /// </summary>
        public Ticket Send<T>(in T message) where T : struct, IWritable, IClientMessage
        {
            uint type = _state.TypeOf<T>(TableKind.Request, TableKind.Command);
            using NativeValue native = NativeValue.From(message);
            using Call call = _state.Enter();
            return new Ticket(Native.rep_client_send(call.Pointer, type, (void*)native.Pointer));
        }

        /// <summary>Hands the client, with a local host, to whichever thread uses one of them next.</summary>
        public void ReleaseThread() => _state.ReleaseThread();

        /// <summary>Disconnects the client and frees it. What it still has to send is sent once.</summary>
        public void Dispose() => _state.Dispose();

        private void Connect(Endpoint endpoint, IntPtr hello)
        {
            Require.NotNull(endpoint, nameof(endpoint)).ShareGateWith(_state.Handle);
            using Call call = _state.EnterToChange();
            if (_inPlace && endpoint.LocalHost != null) ReadInPlace(endpoint.LocalHost);
            IntPtr native = endpoint.Make();
            Native.rep_client_connect(call.Pointer, native, (void*)hello);
            Native.rep_endpoint_free(native);
        }

        // The replicas will be the host's own objects, so their views must end when the host's do. A notice that waits
        // has only an id, which would name an object of another type in another host.
        private void ReadInPlace(FrameState host)
        {
            if (_inPlaceHost == host) return;
            if (_inPlaceHost != null)
            {
                throw new InvalidOperationException("A client that reads in place can only ever connect to one host.");
            }
            _inPlaceHost = host;
            _state.SetViews(new Lifetime(_state.Handle, $"the host's step ended, or {Until}", host.Views));
        }
    }
}
