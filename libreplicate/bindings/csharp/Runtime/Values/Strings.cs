// Converts the strings of fields. Writing refuses text that UTF-8 cannot hold. Reading remembers the strings that it
// has made, so a game that reads the same names in every frame makes no garbage.
using System;
using System.Text;

namespace Replicate
{
    internal sealed unsafe class Strings
    {
        // A thread's table starts afresh once it holds this much, so a stream of new text cannot fill the memory.
        private const int MostStrings = 1 << 14;
        private const int MostCharacters = 1 << 21;
        // Text from the network may be chosen to collide, so a search is cut short.
        private const int MostProbes = 32;

        private static readonly UTF8Encoding s_strict = new UTF8Encoding(false, throwOnInvalidBytes: true);

        [ThreadStatic]
        private static Strings? s_recent;
        [ThreadStatic]
        private static byte[]? s_encoded;

        private readonly string?[] _table = new string?[4 * MostStrings];
        private char[] _decoded = new char[256];
        private int _strings;
        private int _characters;

        // The size in bytes. A lone surrogate throws an EncoderFallbackException, which is an ArgumentException.
        internal static int Measure(string text) => s_strict.GetByteCount(text);

        internal static void Encode(string text, byte* to, int size)
        {
            if (size == 0) return;
            fixed (char* characters = text) s_strict.GetBytes(characters, text.Length, to, size);
        }

        // Returns a buffer that starts with the text's `size` bytes, and lasts until the thread's next call.
        internal static byte[] Encode(string text, int size)
        {
            if (s_encoded == null || s_encoded.Length <= size) s_encoded = new byte[2 * size + 256];
            s_strict.GetBytes(text, 0, text.Length, s_encoded, 0);
            return s_encoded;
        }

        internal static string Decode(byte* data, int size) =>
            size == 0 ? "" : (s_recent ??= new Strings()).Intern(data, size);

        private string Intern(byte* data, int size)
        {
            if (_decoded.Length < size) _decoded = new char[Math.Max(size, 2 * _decoded.Length)];
            int length;
            fixed (char* to = _decoded) length = Encoding.UTF8.GetChars(data, size, to, _decoded.Length);
            uint hash = 2166136261;
            for (int i = 0; i < length; ++i) hash = unchecked((hash ^ _decoded[i]) * 16777619);
            int index = (int)((hash ^ (hash >> 16)) % (uint)_table.Length);
            for (int probes = 1; _table[index] is string known; ++probes)
            {
                if (IsDecoded(known, length)) return known;
                if (probes == MostProbes) break;
                index = (index + 1) % _table.Length;
            }
            if (++_strings > MostStrings || (_characters += length) > MostCharacters)
            {
                Array.Clear(_table, 0, _table.Length);
                _strings = _characters = 0;
            }
            return _table[index] = new string(_decoded, 0, length);
        }

        private bool IsDecoded(string known, int length)
        {
            if (known.Length != length) return false;
            for (int i = 0; i < length; ++i)
            {
                if (known[i] != _decoded[i]) return false;
            }
            return true;
        }
    }
}
