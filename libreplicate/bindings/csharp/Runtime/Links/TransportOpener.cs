// Stands behind a native rep_transport_opener, and asks the game for a Transport whenever the endpoint is used.
using System;
using System.Runtime.InteropServices;

namespace Replicate
{
    internal sealed unsafe class TransportOpener
    {
        private static readonly OpenCallback s_open = Open;
        private static readonly DestroyCallback s_destroy = Destroy;

        private readonly Func<TransportOptions, Transport> _open;
        private readonly LentText _message = new LentText();

        private TransportOpener(Func<TransportOptions, Transport> open) => _open = open;

        [UnmanagedFunctionPointer(Native.Cdecl)]
        private delegate Code OpenCallback(
            IntPtr user, rep_transport_options* options, rep_transport* transport, rep_text* message);
        [UnmanagedFunctionPointer(Native.Cdecl)]
        private delegate void DestroyCallback(IntPtr user);

        // Call this within a call of the host or client that is to use the endpoint.
        internal static IntPtr MakeEndpoint(string name, Func<TransportOptions, Transport> open)
        {
            byte[] text = Utf8.Terminated(name);
            fixed (byte* pinned = text)
            {
                var opener = new rep_transport_opener
                {
                    size = (uint)sizeof(rep_transport_opener),
                    user = Handle.Current.Register(new TransportOpener(open)),
                    name = Utf8.Text(pinned, text),
                    open = Marshal.GetFunctionPointerForDelegate(s_open),
                    destroy = Marshal.GetFunctionPointerForDelegate(s_destroy),
                };
                return Native.rep_transport_endpoint(&opener);
            }
        }

        [MonoPInvokeCallback(typeof(OpenCallback))]
        private static Code Open(
            IntPtr user, rep_transport_options* options, rep_transport* transport, rep_text* message)
        {
            TransportOpener opener = Handle.Current.Find<TransportOpener>(user);
            try
            {
                Transport opened = opener._open(new TransportOptions(*options))
                    ?? throw new InvalidOperationException("An endpoint's function returned no transport.");
                *transport = TransportAdapter.Register(opened, options->listen != 0);
                return Code.Ok;
            }
            catch (ReplicateException failure)
            {
                *message = opener._message.Lend(failure.Message);
                return TransportAdapter.Known(failure.Code, Code.System);
            }
            catch (Exception exception)
            {
                Handle.Current.ThrowLater(exception);
                *message = opener._message.Lend("the game's transport threw an exception");
                return Code.System;
            }
        }

        [MonoPInvokeCallback(typeof(DestroyCallback))]
        private static void Destroy(IntPtr user)
        {
            Handle.Current.Find<TransportOpener>(user)._message.Free();
            Handle.Current.Unregister(user);
        }
    }

    // A text that the library reads after the callback that gave it has returned. It lasts until the next is lent.
    internal sealed unsafe class LentText
    {
        private IntPtr _memory;

        internal rep_text Lend(string? text)
        {
            Free();
            byte[] bytes = Utf8.Terminated(text);
            _memory = Marshal.AllocHGlobal(bytes.Length);
            Marshal.Copy(bytes, 0, _memory, bytes.Length);
            return Utf8.Text((byte*)_memory, bytes);
        }

        internal void Free()
        {
            Marshal.FreeHGlobal(_memory);
            _memory = IntPtr.Zero;
        }
    }
}
