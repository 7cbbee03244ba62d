// The mirror of replicate/c/schema.h.
using System;
using System.Runtime.InteropServices;

namespace Replicate
{
    internal enum Coding
    {
        Integer, Exact, Quantised, Angle, Quaternion, Reference, String, Vector, DynamicString, Collection,
    }

    internal enum Scalar
    {
        Bool, I8, U8, I16, U16, I32, U32, I64, U64, F32, F64,
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct rep_schema_file
    {
        public byte* path;
        public rep_text text;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct rep_schema_options
    {
        public uint size;
        public byte** include_dirs;
        public UIntPtr include_dir_count;
        public rep_schema_file* files;
        public UIntPtr file_count;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct rep_type_info
    {
        public uint size;
        public uint type;
        public byte* name;
        public TableKind kind;
        public int audience;
        public uint input;
        public IntPtr refusal;
        public IntPtr layout;
        public uint field_count;
        public int position_field;
        public int parent_field;
        public float priority;
        public float radius;
        public float max_rate;
        public byte atomic;
        public byte history;
        public uint* position_variables;
        public uint position_variable_count;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct rep_field_info
    {
        public uint size;
        public byte* name;
        public uint id;
        public uint offset;
        public uint bytes;
        public uint first_variable;
        public uint variable_count;
        public int audience;
        public byte notify;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct rep_layout_info
    {
        public uint size;
        public uint bytes;
        public uint alignment;
        public uint variable_count;
        public byte* defaults;
        public byte borrowed;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct rep_variable_info
    {
        public uint size;
        public byte* path;
        public Coding coding;
        public Scalar scalar;
        public uint field;
        public uint offset;
        public uint bytes;
        public uint bits;
        public long lowest;
        public long highest;
        public double minimum;
        public double maximum;
        public double step;
        public uint max_length;
        public uint real_part;
        public uint target;
        public IntPtr enumeration;
        public IntPtr element;
        public byte smooth;
        public byte predicted;
        public byte press;
        public ulong entry_type;
        public int key;
        public int selector;
        public uint selected;
        public int audience;
        public byte selects;
        public byte borrowed;
        public byte boxed;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct rep_enum_info
    {
        public uint size;
        public byte* name;
        public Scalar scalar;
        public uint member_count;
        public byte flags;
    }

    internal sealed class SchemaHandle : SafeHandle
    {
        public SchemaHandle(IntPtr schema) : base(IntPtr.Zero, true) => SetHandle(schema);

        public override bool IsInvalid => handle == IntPtr.Zero;

        protected override bool ReleaseHandle()
        {
            Native.rep_schema_free(handle);
            return true;
        }
    }

    internal static unsafe partial class Native
    {
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern IntPtr rep_schema_load(
            byte** paths, UIntPtr count, rep_schema_options* options, IntPtr* schema);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern IntPtr rep_schema_from_binary(void* data, UIntPtr size, IntPtr* schema);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern IntPtr rep_schema_copy(SchemaHandle schema);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern void rep_schema_free(IntPtr schema);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern IntPtr rep_schema_accept(SchemaHandle schema, SchemaHandle older, IntPtr* accepting);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern ulong rep_schema_fingerprint(SchemaHandle schema);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern UIntPtr rep_schema_type_count(SchemaHandle schema);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern uint rep_schema_type_at(SchemaHandle schema, UIntPtr index);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern uint rep_schema_find_type(SchemaHandle schema, rep_text name);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern uint rep_schema_hello(SchemaHandle schema);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern byte rep_schema_type(SchemaHandle schema, uint type, rep_type_info* info);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern void rep_schema_field(
            SchemaHandle schema, uint type, UIntPtr index, rep_field_info* info);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern void rep_layout_describe(IntPtr layout, rep_layout_info* info);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern void rep_layout_variable(IntPtr layout, UIntPtr index, rep_variable_info* info);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern void rep_enum_describe(IntPtr enumeration, rep_enum_info* info);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern byte* rep_enum_member(IntPtr enumeration, UIntPtr index, long* value);
    }
}
