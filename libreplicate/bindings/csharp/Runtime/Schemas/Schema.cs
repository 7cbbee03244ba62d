// A game's schema. A host or client is created with one, before the first frame.
using System;
using System.Collections.Generic;
using System.ComponentModel;
using System.Linq;

namespace Replicate
{
    /// <summary>
    /// Describes a game's objects and messages. A game gets its schema from generated code, and a tool loads one from
    /// .fbs files. A schema never changes, so any thread may use it. Each way to load one throws a
    /// <see cref="ReplicateException"/> with <see cref="Code.BadSchema"/>, whose message has a line for each mistake.
    /// </summary>
    public sealed unsafe class Schema : IDisposable
    {
        private readonly Dictionary<uint, TableType> _tables = new Dictionary<uint, TableType>();
        private readonly Dictionary<IntPtr, Layout> _layouts = new Dictionary<IntPtr, Layout>();
        private IReadOnlyList<TableType>? _types;
        // The generated schema that was last found to have the same layouts as this one.
        private Schema? _matched;

        private Schema(IntPtr handle, bool embedded = false)
        {
            Handle = new SchemaHandle(handle);
            IsEmbedded = embedded;
            Fingerprint = Native.rep_schema_fingerprint(Handle);
            if (embedded) _matched = this;
        }

        /// <summary>A host takes a client whose schema has its own fingerprint, or that of one it accepts.</summary>
        public ulong Fingerprint { get; }

        /// <summary>The tables that have a kind, in order of name.</summary>
        public IReadOnlyList<TableType> Types => _types ??= Enumerable
            .Range(0, (int)Native.rep_schema_type_count(Handle))
            .Select(index => Find(Native.rep_schema_type_at(Handle, (UIntPtr)index))!).ToList().AsReadOnly();

        /// <summary>The hello table, or null if the schema has none.</summary>
        public TableType? Hello => Find(Native.rep_schema_hello(Handle));

        internal SchemaHandle Handle { get; }

        // Generated code holds it. It is never disposed of, so views may point into its layouts.
        internal bool IsEmbedded { get; }

        /// <summary>Loads .fbs files from the file system. Several files combine into one schema.</summary>
        /// <param name="paths">The files, in any order.</param>
        /// <param name="includeFolders">Where else to look for included files.</param>
        public static Schema Load(IEnumerable<string> paths, IEnumerable<string>? includeFolders = null) =>
            new Schema(SchemaText.Load(paths, includeFolders, null));

        /// <summary>Parses the text of a .fbs file. It never reads the file system.</summary>
        /// <param name="text">The file's text.</param>
        /// <param name="includes">
        /// The text of each file that is included at any depth, by its path, such as "shared/items.fbs".
        /// "replicate.fbs" is built in.
        /// </param>
        /// <param name="path">The file's own path. It appears in messages, and includes are relative to it.</param>
        public static Schema Parse(
            string text, IEnumerable<KeyValuePair<string, string>>? includes = null, string path = "schema.fbs")
        {
            var files = new List<KeyValuePair<string, string>> { new KeyValuePair<string, string>(path, text) };
            if (includes != null) files.AddRange(includes);
            return new Schema(SchemaText.Load(new[] { path }, null, files));
        }

        /// <summary>Loads a binary schema (.bfbs) that was made with FlatBuffers' built-in attributes kept.</summary>
        public static Schema FromBinary(byte[] binary) => new Schema(LoadBinary(binary));

        /// <summary>For generated code. Loads a binary schema and those that it accepts, all in Base64.</summary>
        [EditorBrowsable(EditorBrowsableState.Never)]
        public static Schema Embedded(string binary, params string[] accepted)
        {
            if (accepted == null) throw new ArgumentNullException(nameof(accepted));
            Schema schema = FromBinary(Convert.FromBase64String(binary));
            foreach (string each in accepted)
            {
                using Schema newer = schema, older = FromBinary(Convert.FromBase64String(each));
                schema = newer.Accept(older);
            }
            using (schema) return new Schema(Native.rep_schema_copy(schema.Handle), embedded: true);
        }

        /// <summary>
        /// Returns a copy with which a host also takes clients that have an older schema. It throws a
        /// <see cref="ReplicateException"/> with a line for each change that would break such a client.
        /// </summary>
        public Schema Accept(Schema older)
        {
            if (older == null) throw new ArgumentNullException(nameof(older));
            IntPtr accepting;
            Native.Check(Native.rep_schema_accept(Handle, older.Handle, &accepting));
            return new Schema(accepting) { _matched = _matched };
        }

        /// <summary>
        /// Finds a table that has a kind by its qualified name, or by the last part of that name if no other table
        /// shares it. Returns null if there is none.
        /// </summary>
        public TableType? Find(string name)
        {
            byte[] bytes = Utf8.Terminated(name ?? throw new ArgumentNullException(nameof(name)));
            fixed (byte* pinned = bytes) return Find(Native.rep_schema_find_type(Handle, Utf8.Text(pinned, bytes)));
        }

        /// <summary>Finds a table by its <see cref="TableType.Id"/>. Returns null if there is none.</summary>
        public TableType? Find(uint id)
        {
            lock (_tables)
            {
                if (_tables.TryGetValue(id, out TableType? found)) return found;
                var info = new rep_type_info { size = (uint)sizeof(rep_type_info) };
                if (id == 0 || Native.rep_schema_type(Handle, id, &info) == 0) return null;
                return _tables[id] = new TableType(this, info);
            }
        }

        /// <summary>
        /// Frees the schema. The hosts and clients that were made with it keep their own copies. On the schema of
        /// generated code this does nothing.
        /// </summary>
        public void Dispose()
        {
            // The lock keeps the native descriptions alive while another thread copies them.
            lock (_tables)
            {
                if (!IsEmbedded) Handle.Dispose();
            }
        }

        // Returns a copy for a host or client to keep, and to dispose of.
        internal Schema Share() =>
            IsEmbedded ? this : new Schema(Native.rep_schema_copy(Handle)) { _matched = _matched };

        // Returns the id by which the library knows T. It throws unless the library lays T out as T's own code expects.
        internal uint Require<T>() where T : struct, ITable
        {
            TableType type = TableType.Of<T>();
            if (type.Kind == TableKind.Value) throw new ArgumentException($"{type} has no kind, so it cannot travel.");
            if (type.Schema == _matched) return type.Id;
            if (type.Schema.Fingerprint != Fingerprint || !Layout.Same(Layouts(), type.Schema.Layouts()))
                throw new ArgumentException($"{type} was generated from another schema than the one in use.");
            _matched = type.Schema;
            return type.Id;
        }

        internal Layout LayoutOf(IntPtr native)
        {
            lock (_tables)
            {
                if (Handle.IsClosed) throw new ObjectDisposedException(nameof(Schema));
                if (_layouts.TryGetValue(native, out Layout? found)) return found;
                return _layouts[native] = new Layout(this, native);
            }
        }

        private IEnumerable<Layout> Layouts() => Types.Select(type => type.Layout);

        private static IntPtr LoadBinary(byte[] binary)
        {
            if (binary == null) throw new ArgumentNullException(nameof(binary));
            IntPtr loaded;
            fixed (byte* data = binary)
                Native.Check(Native.rep_schema_from_binary(data, (UIntPtr)binary.Length, &loaded));
            return loaded;
        }
    }
}
