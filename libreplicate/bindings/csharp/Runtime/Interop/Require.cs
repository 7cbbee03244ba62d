// Checks of arguments. The native library aborts the process on a bad argument, so each is checked here first.
using System;

namespace Replicate
{
    internal static class Require
    {
        // These leave room in 64 bits of nanoseconds for the sums and small multiples that the library forms.
        private static readonly TimeSpan s_latestTime = TimeSpan.FromDays(36525);
        private static readonly TimeSpan s_longestDuration = TimeSpan.FromDays(365);

        internal static T NotNull<T>(T? value, string name) where T : class =>
            value ?? throw new ArgumentNullException(name);

        internal static void Range(bool valid, string name, string rule)
        {
            if (!valid) throw new ArgumentOutOfRangeException(name, $"It must be {rule}.");
        }

        internal static uint Count(int value, string name)
        {
            Range(value >= 0, name, "0 or more");
            return (uint)value;
        }

        // NaN fails the comparison too.
        internal static float NotNegative(float value, string name)
        {
            Range(value >= 0, name, "a number, and not negative");
            return value;
        }

        // For an enum whose members count from 0.
        internal static void Member(int value, int last, string name) =>
            Range(value >= 0 && value <= last, name, "a member of its enum");

        // Returns nanoseconds.
        internal static long Time(TimeSpan now)
        {
            Range(now >= TimeSpan.Zero && now <= s_latestTime, nameof(now),
                "from 0 to 100 years, as a Stopwatch's Elapsed is");
            return now.Ticks * 100;
        }

        // Returns nanoseconds.
        internal static long Duration(TimeSpan duration, string name)
        {
            Range(duration >= TimeSpan.Zero && duration <= s_longestDuration, name, "from 0 to 365 days");
            return duration.Ticks * 100;
        }

        // For text that the library takes with a terminator, and so would silently cut short.
        internal static byte[] Terminated(string? text, string name) =>
            (text ?? "").IndexOf('\0') < 0
                ? Utf8.Terminated(text)
                : throw new ArgumentException("It must not contain a zero character.", name);

        internal static bool IsAnswerable(TableType type) =>
            type.Kind is TableKind.Hello or TableKind.Request or TableKind.Command;

        internal static void Answerable(TableType type)
        {
            if (!IsAnswerable(type)) throw new ArgumentException($"{type.Name} is no hello, request or command.");
        }

        // For the library's own check of a config, whose failure is the caller's bug.
        internal static void Config(IntPtr error, string name)
        {
            try
            {
                Native.Check(error);
            }
            catch (ReplicateException failure)
            {
                throw new ArgumentException(failure.Message, name, failure);
            }
        }
    }

    internal static class Nanoseconds
    {
        // Rounds up, so that a step is due at the time that Host.NextStepTime gives.
        internal static TimeSpan ToTimeSpan(long nanoseconds) => new TimeSpan((nanoseconds + 99) / 100);
    }
}
