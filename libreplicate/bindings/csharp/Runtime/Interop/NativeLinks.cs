// The mirror of replicate/c/simulator.h and replicate/c/transport.h.
using System;
using System.Runtime.InteropServices;

namespace Replicate
{
    [StructLayout(LayoutKind.Sequential)]
    internal struct rep_conditions
    {
        public uint size;
        public long latency;
        public long jitter;
        public double loss;
        public double duplicates;
        public ulong bandwidth;
        public long queue;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct rep_simulator_stats
    {
        public uint size;
        public ulong packets;
        public ulong bytes;
        public ulong delivered;
        public ulong lost;
        public ulong overflowed;
        public ulong duplicated;
        public long queueing_delay;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct rep_transport_event
    {
        public uint size;
        public TransportEventKind kind;
        public ulong peer;
        public Traffic traffic;
        public byte* data;
        public UIntPtr length;
        public Code code;
        public rep_text reason;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct rep_transport
    {
        public uint size;
        public IntPtr user;
        public IntPtr poll;
        public IntPtr send;
        public IntPtr flush;
        public IntPtr close;
        public IntPtr closing;
        public IntPtr backlog;
        public IntPtr address;
        public IntPtr destroy;
        public IntPtr max_packet_size;
        public IntPtr handshake_counts;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct rep_transport_options
    {
        public uint size;
        public byte listen;
        public uint max_peers;
        public long timeout;
        public long handshake_timeout;
        public uint handshakes_per_address;
        public rep_log log;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct rep_transport_opener
    {
        public uint size;
        public IntPtr user;
        public rep_text name;
        public IntPtr open;
        public IntPtr destroy;
    }

    internal static unsafe partial class Native
    {
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern IntPtr rep_simulator_create(ulong seed);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern void rep_simulator_destroy(IntPtr simulator);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern IntPtr rep_simulator_endpoint(IntPtr simulator, IntPtr target);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern void rep_simulator_set_conditions(
            IntPtr simulator, Direction direction, rep_conditions* conditions);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern void rep_simulator_get_stats(
            IntPtr simulator, Direction direction, rep_simulator_stats* stats);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern IntPtr rep_transport_endpoint(rep_transport_opener* opener);
    }
}
