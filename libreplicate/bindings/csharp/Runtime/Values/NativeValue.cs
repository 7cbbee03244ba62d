// A plain value, copied into a native struct so that it can be passed to the library.
using System;
using System.Collections.Generic;
using Replicate.Generated;

namespace Replicate
{
    internal readonly unsafe struct NativeValue : IDisposable
    {
        // Several can be in use at once, because copying a value calls the game's own lists.
        [ThreadStatic]
        private static Stack<Lifetime>? s_spare;

        private readonly Lifetime _lifetime;
        private readonly Layout _layout;

        private NativeValue(Layout layout)
        {
            s_spare ??= new Stack<Lifetime>();
            _lifetime = s_spare.Count > 0 ? s_spare.Pop() : new Lifetime(null, "its value was sent");
            _lifetime.Arena ??= new Arena();
            _layout = layout;
            Pointer = (IntPtr)_lifetime.Arena.Allocate(layout.Bytes);
            Buffer.MemoryCopy(layout.Defaults, (void*)Pointer, layout.Bytes, layout.Bytes);
        }

        internal IntPtr Pointer { get; }

        // It throws an ArgumentException for a value that its table cannot hold.
        internal static NativeValue From<T>(in T value) where T : struct, IWritable
        {
            var native = new NativeValue(TableType.Of<T>().Layout);
            bool written = false;
            try
            {
                value.Write(new Place(native._lifetime, native._layout.Root, (byte*)native.Pointer, 0, true));
                written = true;
                return native;
            }
            finally
            {
                if (!written) native.Dispose();
            }
        }

        public void Dispose()
        {
            if (_lifetime == null) return;
            _lifetime.Expire();
            foreach (Variable variable in _layout.Owning) Place.Release(variable, (byte*)Pointer);
            _lifetime.Arena!.Dispose();
            s_spare!.Push(_lifetime);
        }
    }
}
