// Native memory for the length of one call into the library. Using it again after Dispose makes no garbage.
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Replicate
{
    internal sealed unsafe class Arena : IDisposable
    {
        private const int Alignment = 16;

        private readonly List<IntPtr> _blocks = new List<IntPtr>();

        internal byte* Allocate(long bytes)
        {
            IntPtr block = Marshal.AllocHGlobal(checked((int)(bytes + Alignment)));
            _blocks.Add(block);
            return (byte*)block + (Alignment - (int)((ulong)block % Alignment));
        }

        internal rep_text Copy(string text)
        {
            int size = Strings.Measure(text);
            byte* data = Allocate(size);
            Strings.Encode(text, data, size);
            return new rep_text { data = data, size = (UIntPtr)size };
        }

        public void Dispose()
        {
            foreach (IntPtr block in _blocks) Marshal.FreeHGlobal(block);
            _blocks.Clear();
        }
    }
}
