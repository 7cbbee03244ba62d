// Converts plain values to and from JSON, for logs, tests and data files.
using System;

namespace Replicate
{
    /// <summary>Converts a table's plain value to and from the JSON that Replicate's tools read and write.</summary>
    public static unsafe class TableJson
    {
        /// <summary>
        /// Returns one JSON object on one line. It throws an <see cref="ArgumentException"/> for a value that its table
        /// cannot hold.
        /// </summary>
        public static string Write<T>(in T value) where T : struct, IWritable
        {
            TableType type = TableType.Of<T>();
            using var native = NativeValue.From(value);
            int size = checked((int)Native.rep_json(type.Schema.Handle, type.Id, native.Pointer, null, UIntPtr.Zero));
            fixed (byte* text = new byte[size + 1])
            {
                Native.rep_json(type.Schema.Handle, type.Id, native.Pointer, text, (UIntPtr)(size + 1));
                return Utf8.Decode(text, size);
            }
        }

        /// <summary>
        /// Reads a JSON object, in which a field that is left out takes its default. It throws a
        /// <see cref="ReplicateException"/> that names the field if a name or a value does not fit the schema.
        /// </summary>
        public static T Parse<T>(string json) where T : struct, IReadable<T>, IWritable
        {
            TableType type = TableType.Of<T>();
            using var arena = new Arena();
            rep_text text = arena.Copy(json ?? throw new ArgumentNullException(nameof(json)));
            var lifetime = new Lifetime(null, "its JSON was read");
            IntPtr value = Native.rep_value_create(type.Schema.Handle, type.Id);
            try
            {
                Native.Check(Native.rep_value_parse(value, text));
                return lifetime.Read<T>(Native.rep_value_data(value));
            }
            finally
            {
                lifetime.Expire();
                Native.rep_value_destroy(value);
            }
        }
    }
}
