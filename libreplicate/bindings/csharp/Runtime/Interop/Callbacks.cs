// The callbacks for logs and for the clock of connect tokens. Every callback of the binding is a static method with
// the attribute below, has its delegate in a static field so that it is never collected, and catches everything.
using System;
using System.Runtime.InteropServices;

namespace Replicate
{
    // Compilers that work ahead of time, such as Unity's IL2CPP, know this attribute by its name alone.
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type) => Type = type;

        public Type Type { get; }
    }

    internal static unsafe class Callbacks
    {
        private static readonly WriteCallback s_write = Write;
        private static readonly UnixTimeCallback s_unixTime = UnixTime;

        [UnmanagedFunctionPointer(Native.Cdecl)]
        private delegate void WriteCallback(IntPtr user, LogLevel level, byte* line);
        [UnmanagedFunctionPointer(Native.Cdecl)]
        private delegate long UnixTimeCallback(IntPtr user);

        internal static IntPtr UnixTimePointer => Marshal.GetFunctionPointerForDelegate(s_unixTime);

        internal static rep_log Log(Handle handle, Action<LogLevel, string>? log) =>
            log == null
                ? default
                : new rep_log { write = Marshal.GetFunctionPointerForDelegate(s_write), user = handle.Register(log) };

        [MonoPInvokeCallback(typeof(WriteCallback))]
        private static void Write(IntPtr user, LogLevel level, byte* line)
        {
            Handle handle = Handle.Current;
            try
            {
                if (!handle.Finalizing) handle.Find<Action<LogLevel, string>>(user)(level, Utf8.DecodeTerminated(line));
            }
            catch (Exception exception)
            {
                handle.ThrowLater(exception);
            }
        }

        [MonoPInvokeCallback(typeof(UnixTimeCallback))]
        private static long UnixTime(IntPtr user)
        {
            try
            {
                return Handle.Current.Find<Func<DateTimeOffset>>(user)().ToUnixTimeSeconds();
            }
            catch (Exception exception)
            {
                Handle.Current.ThrowLater(exception);
                // Tokens have expired by then, so a broken clock lets nobody in.
                return DateTimeOffset.MaxValue.ToUnixTimeSeconds();
            }
        }
    }
}
