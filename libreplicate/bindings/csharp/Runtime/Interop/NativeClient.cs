// The mirror of replicate/c/client.h.
using System;
using System.Runtime.InteropServices;

namespace Replicate
{
    internal enum rep_client_notice_kind
    {
        REP_CLIENT_NOTICE_CONNECTED = 0,
        REP_CLIENT_NOTICE_READY = 1,
        REP_CLIENT_NOTICE_DISCONNECTED = 2,
        REP_CLIENT_NOTICE_MESSAGE = 3,
        REP_CLIENT_NOTICE_OUTCOME = 4,
        REP_CLIENT_NOTICE_APPEARED = 5,
        REP_CLIENT_NOTICE_CHANGED = 6,
        REP_CLIENT_NOTICE_VANISHED = 7,
        REP_CLIENT_NOTICE_REBOUND = 8,
        REP_CLIENT_NOTICE_INTERRUPTED = 9,
        REP_CLIENT_NOTICE_RESUMED = 10,
        REP_CLIENT_NOTICE_CORRECTED = 11,
        REP_CLIENT_NOTICE_TRAVELED = 12,
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct rep_client_config
    {
        public uint size;
        public WireEncoding encoding;
        public byte* build_id;
        public long connect_timeout;
        public long timeout;
        public uint max_size;
        public rep_log log;
        public long resume_after;
        public uint max_objects;
        public ulong wire_level;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct rep_correction_config
    {
        public uint size;
        public long ease_time;
        public float snap_distance;
        public byte log;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct rep_client_notice
    {
        public uint size;
        public rep_client_notice_kind kind;
        public uint type;
        public ulong id;
        public ulong tick;
        public void* value;
        public void* before;
        public ulong* fields;
        public byte notify;
        public byte present;
        public VanishCause cause;
        public ulong target;
        public ulong ticket;
        public OutcomeStatus status;
        public long refusal;
        public Code code;
        public rep_text reason;
        public uint space;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct rep_field_corrections
    {
        public uint type;
        public uint field;
        public byte* name;
        public ulong corrections;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct rep_client_stats
    {
        public uint size;
        public uint objects;
        public float loss;
        public long round_trip;
        public ulong full_updates;
        public ulong delta_updates;
        public ulong removals;
        public ulong resyncs;
        public ulong accepted;
        public ulong refused;
        public ulong unknown;
        public ulong bytes_in;
        public ulong bytes_out;
        public ulong steps;
        public ulong corrections;
        public ulong interpolated;
        public ulong extrapolated;
        public long interpolation_delay;
        public ulong resumed;
        public rep_field_corrections* corrected_fields;
        public UIntPtr corrected_field_count;
    }

    internal static unsafe partial class Native
    {
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern IntPtr rep_client_check_config(rep_client_config* config);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern IntPtr rep_client_create(SafeHandle schema, rep_client_config* config);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern void rep_client_destroy(IntPtr client);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern void rep_client_set_token(IntPtr client, rep_text token);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern void rep_client_connect(IntPtr client, IntPtr endpoint, void* hello);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern void rep_client_disconnect(IntPtr client);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern byte rep_client_closed(IntPtr client);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern ClientState rep_client_get_state(IntPtr client);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern byte rep_client_interrupted(IntPtr client);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern byte rep_client_paused(IntPtr client);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern float rep_client_progress(IntPtr client);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern ulong rep_client_connection(IntPtr client);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern uint rep_client_space(IntPtr client);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern uint rep_client_tick_rate(IntPtr client);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern ulong rep_client_tick(IntPtr client);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern void rep_client_receive(IntPtr client, long now);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern byte rep_client_next_step(IntPtr client, rep_step* step);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern void rep_client_flush(IntPtr client);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern void rep_client_set_smoothing(IntPtr client, byte prediction, byte interpolation);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern void rep_client_set_corrections(IntPtr client, rep_correction_config* config);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern double rep_client_shown_time(IntPtr client);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern double rep_client_host_time(IntPtr client);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern void* rep_client_find(IntPtr client, Timeline timeline, ulong id, uint type);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern uint rep_client_type_of(IntPtr client, ulong id);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern byte rep_client_owns(IntPtr client, ulong id);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern void rep_client_begin(
            IntPtr client, Timeline timeline, uint type, byte owned_only, rep_cursor* cursor);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern byte rep_client_next(IntPtr client, rep_cursor* cursor);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern rep_text rep_client_json(IntPtr client, ulong id);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern void rep_client_resync(IntPtr client, ulong id);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern byte rep_client_set_predicted(IntPtr client, ulong id, byte predicted);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern void rep_client_teleport(IntPtr client, ulong id);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern void rep_client_set_input(IntPtr client, ulong id, uint input_type, void* input);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern void* rep_client_input(IntPtr client, ulong id, uint input_type);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern ulong rep_client_send(IntPtr client, uint type, void* message);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern ulong rep_client_predict_spawn(IntPtr client, ulong ticket, uint type, void* value);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern byte rep_client_poll(IntPtr client, rep_client_notice* notice);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern void rep_client_get_stats(IntPtr client, rep_client_stats* stats);
    }
}
