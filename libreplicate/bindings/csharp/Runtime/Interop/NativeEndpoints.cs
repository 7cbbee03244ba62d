// The mirror of the C headers for endpoints, UDP, encryption and connect tokens.
using System;
using System.Runtime.InteropServices;

namespace Replicate
{
    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct rep_secret_key
    {
        public fixed byte bytes[32];
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct rep_public_key
    {
        public fixed byte bytes[32];
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct rep_key_text
    {
        public fixed byte text[79];
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct rep_encryption
    {
        public uint size;
        public rep_secret_key* key;
        public rep_public_key* server_key;
        public byte plain;
        public rep_text match_key;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct rep_token_options
    {
        public uint size;
        public rep_text public_key;
        public rep_text audience;
        public IntPtr unix_time;
        public IntPtr user;
        public int leeway_seconds;
        public uint max_remembered;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct rep_token_keys
    {
        public fixed byte secret_key[128];
        public fixed byte public_key[128];
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct rep_token_claims
    {
        public uint size;
        public rep_text user;
        public rep_text audience;
        public long expires;
        public rep_text extra;
    }

    internal static unsafe partial class Native
    {
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern void rep_endpoint_free(IntPtr endpoint);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern IntPtr rep_udp(rep_text address, rep_encryption* options);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern rep_secret_key rep_secret_key_generate();
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern rep_public_key rep_public_key_of(rep_secret_key* key);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern rep_key_text rep_secret_key_text(rep_secret_key* key);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern rep_key_text rep_public_key_text(rep_public_key* key);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern IntPtr rep_secret_key_parse(rep_text text, rep_secret_key* key);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern IntPtr rep_public_key_parse(rep_text text, rep_public_key* key);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern IntPtr rep_encrypted(IntPtr endpoint, rep_encryption* options);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern void rep_token_make_keys(rep_token_keys* keys);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern IntPtr rep_token_mint(rep_text secret_key, rep_token_claims* claims, byte* @out);
    }
}
