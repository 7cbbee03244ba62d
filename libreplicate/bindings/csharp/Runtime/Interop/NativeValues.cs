// The mirror of replicate/c/collection.h, dynamic_string.h, vector.h and value.h.
using System;
using System.Runtime.InteropServices;

namespace Replicate
{
    internal static unsafe partial class Native
    {
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern UIntPtr rep_collection_size(IntPtr collection);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern byte* rep_collection_at(IntPtr collection, UIntPtr index);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern UIntPtr rep_collection_find(IntPtr map, void* key, UIntPtr key_size);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern byte* rep_collection_edit(IntPtr* field, UIntPtr index);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern byte* rep_collection_insert(IntPtr* field, IntPtr element, UIntPtr index);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern byte* rep_collection_emplace(IntPtr* field, IntPtr element, void* key, UIntPtr key_size);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern void rep_collection_erase(IntPtr* field, UIntPtr index);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern void rep_collection_assign(IntPtr* field, IntPtr from);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern void rep_collection_compare(IntPtr earlier, IntPtr later, IntPtr visit, IntPtr user);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern void rep_string_assign(IntPtr* field, rep_text text);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern void rep_vector_resize(IntPtr* field, UIntPtr element_size, UIntPtr size);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern byte* rep_vector_edit(IntPtr* field, UIntPtr first, UIntPtr count);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern void rep_vector_free(IntPtr* field);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern UIntPtr rep_json(
            SchemaHandle schema, uint type, IntPtr value, byte* @out, UIntPtr capacity);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern IntPtr rep_value_create(SchemaHandle schema, uint type);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern void rep_value_destroy(IntPtr value);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern IntPtr rep_value_data(IntPtr value);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern IntPtr rep_value_parse(IntPtr value, rep_text json);
    }
}
