// Hands the paths and texts of a schema's files to the library.
using System;
using System.Collections.Generic;
using System.Linq;

namespace Replicate
{
    internal static unsafe class SchemaText
    {
        // Returns a rep_schema. The file system is read only if `files` is null.
        internal static IntPtr Load(
            IEnumerable<string> paths, IEnumerable<string>? folders, List<KeyValuePair<string, string>>? files)
        {
            string[] roots = paths?.ToArray() ?? throw new ArgumentNullException(nameof(paths));
            string[] includeFolders = folders?.ToArray() ?? Array.Empty<string>();
            using var arena = new Arena();
            var options = new rep_schema_options
            {
                size = (uint)sizeof(rep_schema_options),
                include_dirs = Paths(includeFolders, arena),
                include_dir_count = (UIntPtr)includeFolders.Length,
            };
            if (files != null)
            {
                options.files = (rep_schema_file*)arena.Allocate((long)files.Count * sizeof(rep_schema_file));
                options.file_count = (UIntPtr)files.Count;
                for (int i = 0; i < files.Count; ++i)
                {
                    string text = files[i].Value ?? throw new ArgumentException($"The text of {files[i].Key} is null.");
                    options.files[i].path = Path(files[i].Key, arena);
                    options.files[i].text = arena.Copy(text);
                }
            }
            IntPtr loaded;
            Native.Check(Native.rep_schema_load(Paths(roots, arena), (UIntPtr)roots.Length, &options, &loaded));
            return loaded;
        }

        private static byte** Paths(string[] paths, Arena arena)
        {
            var list = (byte**)arena.Allocate((long)paths.Length * sizeof(byte*));
            for (int i = 0; i < paths.Length; ++i) list[i] = Path(paths[i], arena);
            return list;
        }

        private static byte* Path(string path, Arena arena)
        {
            if (path == null || path.Contains("\0")) throw new ArgumentException("A path is null, or holds U+0000.");
            return arena.Copy(path + "\0").data;
        }
    }
}
