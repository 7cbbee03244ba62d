// Converts between .NET's strings and the library's UTF-8. What is not valid in one becomes U+FFFD in the other.
using System;
using System.Text;

namespace Replicate
{
    internal static unsafe class Utf8
    {
        internal static string Decode(byte* data, int size) => size == 0 ? "" : Encoding.UTF8.GetString(data, size);

        internal static string Decode(rep_text text) => Decode(text.data, checked((int)text.size));

        internal static string DecodeTerminated(byte* data)
        {
            int size = 0;
            while (data != null && data[size] != 0) ++size;
            return Decode(data, size);
        }

        // Returns the text with a zero byte after it. Null counts as empty.
        internal static byte[] Terminated(string? text) => Encoding.UTF8.GetBytes(text + "\0");

        // Describes the pinned result of `Terminated`, without its zero.
        internal static rep_text Text(byte* pinned, byte[] terminated) =>
            new rep_text { data = pinned, size = (UIntPtr)(terminated.Length - 1) };
    }
}
