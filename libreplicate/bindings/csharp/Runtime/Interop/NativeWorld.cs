// The mirror of replicate/c/world.h.
using System;
using System.Runtime.InteropServices;

namespace Replicate
{
    internal enum rep_scope
    {
        REP_TO_EVERYONE = 0,
        REP_TO_NEARBY = 1,
        REP_TO_CONNECTION = 2,
        REP_TO_TEAM = 3,
        REP_TO_WATCHERS = 4,
        REP_TO_SPACE = 5,
        REP_TO_NEARBY_IN_SPACE = 6,
    }

    internal enum rep_world_notice_kind
    {
        REP_WORLD_NOTICE_MESSAGE = 0,
        REP_WORLD_NOTICE_JOINED = 1,
        REP_WORLD_NOTICE_LOADED = 2,
        REP_WORLD_NOTICE_LEFT = 3,
        REP_WORLD_NOTICE_AWAY = 4,
        REP_WORLD_NOTICE_RETURNED = 5,
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct rep_spawn_options
    {
        public uint size;
        public uint team;
        public ulong owner;
        public float view_radius;
        public uint group;
        public ulong ticket;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct rep_connection_stats
    {
        public uint size;
        public byte ready;
        public uint budget;
        public uint relevant;
        public float loss;
        public long round_trip;
        public ulong bytes_out;
        public ulong bytes_in;
        public ulong queued_bytes;
        public fixed byte address[64];
        public uint inputs_waiting;
        public ulong inputs_smeared;
        public ulong inputs_ditched;
        public byte away;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct rep_recipients
    {
        public rep_scope scope;
        public ulong target;
        public ulong except;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct rep_world_notice
    {
        public uint size;
        public rep_world_notice_kind kind;
        public ulong connection;
        public uint type;
        public void* message;
        public ulong ticket;
        public Code code;
        public rep_text reason;
    }

    internal static unsafe partial class Native
    {
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern ulong rep_world_tick(IntPtr world);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern ulong rep_world_spawn(IntPtr world, uint type, void* value, rep_spawn_options* options);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern byte rep_world_destroy_object(IntPtr world, ulong id);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern void* rep_world_find(IntPtr world, ulong id, uint type);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern void* rep_world_edit(IntPtr world, ulong id, uint type);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern uint rep_world_type_of(IntPtr world, ulong id);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern UIntPtr rep_world_count(IntPtr world, uint type);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern void rep_world_begin(
            IntPtr world, uint type, ulong owner, byte edit, rep_cursor* cursor);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern byte rep_world_next(IntPtr world, rep_cursor* cursor);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern void* rep_world_input(IntPtr world, ulong id, uint input_type);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern void rep_world_teleport(IntPtr world, ulong id);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern void* rep_world_rewind(IntPtr world, ulong sender, ulong ticket, ulong id, uint type);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern rep_text rep_world_json(IntPtr world, ulong id);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern void rep_world_set_owner(IntPtr world, ulong id, ulong owner);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern ulong rep_world_owner(IntPtr world, ulong id);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern void rep_world_set_team(IntPtr world, ulong id, uint team);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern uint rep_world_team(IntPtr world, ulong id);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern void rep_world_set_connection_team(IntPtr world, ulong connection, uint team);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern uint rep_world_connection_team(IntPtr world, ulong connection);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern void rep_world_set_visibility(
            IntPtr world, ulong id, ulong connection, Visibility visibility);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern void rep_world_set_team_visibility(
            IntPtr world, ulong id, uint team, Visibility visibility);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern void rep_world_set_view_radius(IntPtr world, ulong id, float radius);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern void rep_world_set_viewpoint(
            IntPtr world, ulong connection, uint index, float* position, float radius);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern byte rep_world_sees(IntPtr world, ulong connection, ulong id);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern void rep_world_set_priority(IntPtr world, ulong id, ulong connection, float priority);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern void rep_world_set_group(IntPtr world, ulong id, uint group);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern void rep_world_set_space(IntPtr world, ulong id, uint space);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern uint rep_world_space(IntPtr world, ulong id);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern void rep_world_travel(IntPtr world, ulong connection, uint space);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern uint rep_world_connection_space(IntPtr world, ulong connection);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern UIntPtr rep_world_objects_in(IntPtr world, uint space, ulong* @out, UIntPtr capacity);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern UIntPtr rep_world_spaces(IntPtr world, uint* @out, UIntPtr capacity);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern UIntPtr rep_world_connections(IntPtr world, ulong* @out, UIntPtr capacity);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern byte rep_world_get_connection_stats(
            IntPtr world, ulong connection, rep_connection_stats* stats);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern rep_text rep_world_user(IntPtr world, ulong connection);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern rep_text rep_world_claims(IntPtr world, ulong connection);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern void rep_world_set_budget(IntPtr world, ulong connection, uint budget);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern void rep_world_kick(IntPtr world, ulong connection, rep_text reason);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern byte rep_world_send(IntPtr world, rep_recipients* to, uint type, void* message);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern byte rep_world_poll(IntPtr world, rep_world_notice* notice);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern byte rep_world_answer(
            IntPtr world, ulong connection, ulong ticket, byte accepted, long refusal);
    }
}
