// Runs every public static method that is marked [Test]. Each argument selects the tests whose "Class.Method" contains
// it. The status is 0 only if at least one test ran and none failed.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;

namespace Replicate.Tests
{
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class TestAttribute : Attribute
    {
    }

    internal static class Runner
    {
        private static int Main(string[] filters)
        {
            var tests = typeof(Runner).Assembly.GetTypes()
                .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static))
                .Where(method => method.IsDefined(typeof(TestAttribute), false))
                .Select(method => (Name: $"{method.DeclaringType!.Name}.{method.Name}", Method: method))
                .Where(test => filters.Length == 0 || filters.Any(test.Name.Contains))
                .OrderBy(test => test.Name, StringComparer.Ordinal)
                .ToList();
            int failed = 0;
            foreach (var (name, method) in tests)
            {
                // The name comes first, so that the output shows which test it was if the process dies.
                Console.WriteLine(name);
                try
                {
                    method.Invoke(null, null);
                }
                catch (TargetInvocationException failure)
                {
                    ++failed;
                    Console.WriteLine($"FAILED {name}: {failure.InnerException}");
                }
            }
            Console.WriteLine($"{tests.Count - failed} passed, {failed} failed");
            return tests.Count > 0 && failed == 0 ? 0 : 1;
        }
    }

    internal sealed class CheckFailedException : Exception
    {
        public CheckFailedException(string message) : base(message)
        {
        }
    }

    internal static class Check
    {
        public static void True(bool condition, string what = "the condition")
        {
            if (!condition) throw new CheckFailedException($"{what} is false");
        }

        public static void Equal<T>(T expected, T actual)
        {
            if (!EqualityComparer<T>.Default.Equals(expected, actual))
                throw new CheckFailedException($"expected <{expected}>, but got <{actual}>");
        }

        public static void Contains(string part, string text) =>
            True(text.IndexOf(part, StringComparison.Ordinal) >= 0, $"that <{text}> contains <{part}>");

        // Any other exception fails the test by passing through.
        public static TException Throws<TException>(Action action) where TException : Exception
        {
            try
            {
                action();
            }
            catch (TException exception)
            {
                return exception;
            }
            throw new CheckFailedException($"expected {typeof(TException).Name}, but nothing was thrown");
        }

        // The bytes that this thread has allocated so far. .NET Standard 2.0 does not declare the method, but both
        // runtimes have it.
        public static readonly Func<long> AllocatedBytes = (Func<long>)Delegate.CreateDelegate(
            typeof(Func<long>), typeof(GC).GetMethod("GetAllocatedBytesForCurrentThread")!);
    }
}
