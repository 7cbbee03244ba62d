// The mirror of replicate/c/base.h. Every part of `Native` keeps the names of the C headers, against which a test
// checks it. A C bool is a byte and a size_t is a UIntPtr, so that no call needs marshalling.
using System;
using System.Runtime.InteropServices;

namespace Replicate
{
    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct rep_text
    {
        public byte* data;
        public UIntPtr size;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct rep_list
    {
        public void* data;
        public UIntPtr size;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct rep_log
    {
        public IntPtr write;
        public IntPtr user;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct rep_cursor
    {
        public ulong id;
        public uint type;
        public void* value;
        public fixed ulong hidden[8];
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct rep_step
    {
        public ulong tick;
        public float dt;
        public byte replay;
    }

    internal static unsafe partial class Native
    {
        // iOS and its kin link plug-ins into the program itself. Elsewhere the name has "lib" in it even on Windows,
        // where "replicate.dll" would be the same file as this assembly.
#if (UNITY_IOS || UNITY_TVOS || UNITY_VISIONOS || REPLICATE_STATIC) && !UNITY_EDITOR
        internal const string Library = "__Internal";
#else
        internal const string Library = "libreplicate";
#endif
        internal const CallingConvention Cdecl = CallingConvention.Cdecl;

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Code rep_error_code(IntPtr error);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern byte* rep_error_message(IntPtr error);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern void rep_error_free(IntPtr error);

        // Frees an error and throws it. Null is success.
        internal static void Check(IntPtr error)
        {
            if (error == IntPtr.Zero) return;
            var exception = new ReplicateException(
                rep_error_code(error), Utf8.DecodeTerminated(rep_error_message(error)));
            rep_error_free(error);
            throw exception;
        }

        internal static byte Bool(bool value) => value ? (byte)1 : (byte)0;
    }
}
