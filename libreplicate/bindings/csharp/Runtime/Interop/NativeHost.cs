// The mirror of replicate/c/host.h and replicate/c/save.h.
using System;
using System.Runtime.InteropServices;

namespace Replicate
{
    [StructLayout(LayoutKind.Sequential)]
    internal struct rep_executor
    {
        public IntPtr run;
        public IntPtr user;
        public uint workers;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct rep_host_config
    {
        public uint size;
        public uint tick_rate;
        public uint send_rate;
        public uint max_connections;
        public uint budget;
        public Axes axes;
        public byte* build_id;
        public long timeout;
        public long verdict_timeout;
        public uint max_size;
        public byte check_edits;
        public ulong first_tick;
        public rep_log log;
        public long max_rewind;
        public byte fixed_budget;
        public rep_executor executor;
        public byte portable;
        public long grace;
        public uint max_message_rate;
        public uint max_packet_rate;
        public uint max_resync_rate;
        public uint max_open_messages;
        public uint max_queued_bytes;
        public uint max_connections_per_address;
        public uint max_handshakes_per_address;
        public long handshake_timeout;
        public byte keep_owned;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct rep_host_stats
    {
        public uint size;
        public uint connections;
        public ulong objects;
        public ulong ticks;
        public ulong skipped_ticks;
        public ulong joined;
        public ulong dropped;
        public ulong full_updates;
        public ulong delta_updates;
        public ulong removals;
        public ulong resyncs;
        public ulong lost_packets;
        public ulong accepted;
        public ulong refused;
        public ulong dropped_effects;
        public ulong bytes_out;
        public ulong bytes_in;
        public ulong corrected_values;
        public ulong resumed;
        public ulong bad_packets;
        public ulong bad_tokens;
        public ulong undecryptable_packets;
        public ulong over_size;
        public ulong over_message_rate;
        public ulong over_packet_rate;
        public ulong over_resync_rate;
        public ulong over_open_messages;
        public ulong over_queued_bytes;
        public ulong over_connections_per_address;
        public ulong over_handshakes_per_address;
        public ulong over_handshake_timeout;
        public ulong settled_packets;
    }

    internal static unsafe partial class Native
    {
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern IntPtr rep_host_check_config(rep_host_config* config);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern IntPtr rep_host_create(SafeHandle schema, rep_host_config* config);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern void rep_host_destroy(IntPtr host);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern IntPtr rep_host_world(IntPtr host);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern IntPtr rep_host_require_tokens(IntPtr host, rep_token_options* options);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern IntPtr rep_host_listen(IntPtr host, IntPtr endpoint);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern byte* rep_host_address(IntPtr host);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern IntPtr rep_host_local(IntPtr host);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern void rep_host_receive(IntPtr host, long now);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern byte rep_host_next_step(IntPtr host, rep_step* step);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern void rep_host_flush(IntPtr host);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern long rep_host_next_step_time(IntPtr host);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern void rep_host_set_paused(IntPtr host, byte paused);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern void rep_host_refuse_joins(IntPtr host, rep_text reason);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern void rep_host_allow_joins(IntPtr host);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern void rep_host_close(IntPtr host, rep_text reason);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern byte rep_host_closed(IntPtr host);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern void rep_host_get_stats(IntPtr host, rep_host_stats* stats);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern IntPtr rep_world_save(IntPtr world);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern void rep_save_free(IntPtr save);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern IntPtr rep_save_write(IntPtr save, byte* path);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern rep_list rep_save_bytes(IntPtr save);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern IntPtr rep_host_load(IntPtr host, byte* path);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern IntPtr rep_host_load_bytes(IntPtr host, void* bytes, UIntPtr size);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern byte rep_world_loaded(IntPtr world);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern void rep_world_set_save_data(IntPtr world, void* bytes, UIntPtr size);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern rep_list rep_world_save_data(IntPtr world);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern byte rep_world_set_user(IntPtr world, ulong connection, rep_text key);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern rep_text rep_world_object_user(IntPtr world, ulong id);
    }
}
