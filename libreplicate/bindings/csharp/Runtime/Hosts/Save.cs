// A copy of a whole world, from which a later host can carry on. replicate/c/save.h has the full contract.
using System;
using System.Runtime.InteropServices;

namespace Replicate
{
    /// <summary>A copy of a world. Any thread may write it, even after the host is gone.</summary>
    public sealed unsafe class Save : IDisposable
    {
        private readonly Handle _handle = new Handle(nameof(Save), Native.rep_save_free);

        internal Save(IntPtr save) => _handle.Adopt(save);

        /// <summary>
        /// Replaces a file in one step, and waits until the disk has it. The save that was there is kept at the same
        /// path followed by ".previous".
        /// </summary>
        /// <exception cref="ReplicateException">It failed, which costs no save.</exception>
        public void Write(string path)
        {
            byte[] text = Require.Terminated(Require.NotNull(path, nameof(path)), nameof(path));
            using Call call = _handle.Enter();
            fixed (byte* pinned = text) Native.Check(Native.rep_save_write(call.Pointer, pinned));
        }

        /// <summary>The bytes that <see cref="Write"/> would put in the file, as for a console's own storage.</summary>
        public byte[] ToArray()
        {
            using Call call = _handle.Enter();
            return Copy(Native.rep_save_bytes(call.Pointer));
        }

        /// <summary>Frees the copy.</summary>
        public void Dispose() => _handle.Release();

        internal static byte[] Copy(rep_list bytes)
        {
            var copy = new byte[checked((int)bytes.size)];
            if (copy.Length != 0) Marshal.Copy((IntPtr)bytes.data, copy, 0, copy.Length);
            return copy;
        }
    }
}
