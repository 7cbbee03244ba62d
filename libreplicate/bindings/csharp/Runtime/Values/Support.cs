// Small functions that generated structs call, so that a game's own assembly needs no unsafe code.
using System;
using System.Collections.Generic;
using System.ComponentModel;

namespace Replicate.Generated
{
    /// <summary>For generated code.</summary>
    [EditorBrowsable(EditorBrowsableState.Never)]
    public static unsafe class Support
    {
        /// <summary>Reads an element of a struct that is a fixed array.</summary>
        public static T GetElement<TArray, T>(in TArray array, int index) where TArray : unmanaged where T : unmanaged
        {
            if ((uint)index >= (uint)(sizeof(TArray) / sizeof(T))) throw new ArgumentOutOfRangeException(nameof(index));
            fixed (TArray* start = &array) return ((T*)start)[index];
        }

        /// <summary>Writes an element of a struct that is a fixed array.</summary>
        public static void SetElement<TArray, T>(ref TArray array, int index, T value)
            where TArray : unmanaged where T : unmanaged
        {
            if ((uint)index >= (uint)(sizeof(TArray) / sizeof(T))) throw new ArgumentOutOfRangeException(nameof(index));
            fixed (TArray* start = &array) ((T*)start)[index] = value;
        }

        /// <summary>Whether two lists have equal elements.</summary>
        public static bool AreEqual<T>(IReadOnlyList<T> first, IReadOnlyList<T> second)
        {
            if (ReferenceEquals(first, second)) return true;
            if (first == null || second == null || first.Count != second.Count) return false;
            using var level = Level.Enter();
            for (int i = 0; i < first.Count; ++i)
            {
                if (!EqualityComparer<T>.Default.Equals(first[i], second[i])) return false;
            }
            return true;
        }

        /// <summary>Whether two tables that may hold their own type are equal.</summary>
        public static bool AreEqual<T>(T? first, T? second) where T : struct, IEquatable<T>
        {
            if (first == null || second == null) return first.HasValue == second.HasValue;
            using var level = Level.Enter();
            return first.Value.Equals(second.Value);
        }

        // Counts how deep a comparison is. A list that holds itself would otherwise overflow the stack, which ends the
        // process. No value that can be sent comes near the limit.
        private readonly struct Level : IDisposable
        {
            private const int Most = 64;

            [ThreadStatic]
            private static int s_depth;

            internal static Level Enter()
            {
                if (s_depth == Most) throw new ArgumentException($"The values are more than {Most} levels deep.");
                ++s_depth;
                return default;
            }

            public void Dispose() => --s_depth;
        }
    }
}
