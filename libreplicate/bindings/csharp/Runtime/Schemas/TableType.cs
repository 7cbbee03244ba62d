// The description of one table, and how it is found for a generated type without reflection.
using System;
using System.Collections.Generic;

namespace Replicate
{
    /// <summary>In which direction a table travels, and how it is delivered.</summary>
    public enum TableKind
    {
        /// <summary>State that the host replicates.</summary>
#pragma warning disable CA1720 // It is the schema's own word, and does not mean System.Object.
        Object,
#pragma warning restore CA1720
        /// <summary>What a client sends in each tick to steer an object.</summary>
        Input,
        /// <summary>What a client sends once, when it joins.</summary>
        Hello,
        /// <summary>An unreliable message from a client.</summary>
        Request,
        /// <summary>A reliable message from a client.</summary>
        Command,
        /// <summary>An unreliable message from the host.</summary>
        Effect,
        /// <summary>A reliable message from the host.</summary>
        Event,
        /// <summary>A table without a kind, which travels only inside others.</summary>
        Value,
    }

    /// <summary>Describes one table of a schema.</summary>
    public sealed unsafe class TableType
    {
        private readonly IntPtr _nativeLayout;
        private readonly long[]? _refusals;
        private readonly bool _refusalsAreFlags;
        private Layout? _layout;

        internal TableType(Schema schema, in rep_type_info info)
        {
            Schema = schema;
            Id = info.type;
            Name = Utf8.DecodeTerminated(info.name);
            Kind = info.kind;
            InputId = info.input;
            HasHistory = info.history != 0;
            HasPosition = info.position_variable_count != 0;
            _nativeLayout = info.layout;
            if (info.refusal != IntPtr.Zero) _refusals = MembersOf(info.refusal, out _refusalsAreFlags);
            var names = new string[info.field_count];
            Extents = new (int, int)[names.Length];
            for (int i = 0; i < names.Length; ++i)
            {
                var field = new rep_field_info { size = (uint)sizeof(rep_field_info) };
                Native.rep_schema_field(schema.Handle, Id, (UIntPtr)i, &field);
                names[i] = Utf8.DecodeTerminated(field.name);
                Extents[i] = ((int)field.offset, (int)field.bytes);
                HasNotify |= field.notify != 0;
            }
            FieldNames = Array.AsReadOnly(names);
        }

        /// <summary>The schema that declares the table.</summary>
        public Schema Schema { get; }

        /// <summary>The number by which the library knows the table. It is a hash of <see cref="Name"/>.</summary>
        public uint Id { get; }

        /// <summary>The qualified name as the schema spells it, such as "coop.Player".</summary>
        public string Name { get; }

        /// <summary>How the table travels.</summary>
        public TableKind Kind { get; }

        /// <summary>The fields' names in the schema, in the order of <see cref="Field{T}.Index"/>.</summary>
        public IReadOnlyList<string> FieldNames { get; }

        internal int FieldCount => Extents.Length;

        // The id of the table that `controlled_by` names, or 0.
        internal uint InputId { get; }

        internal bool HasHistory { get; }

        internal bool HasPosition { get; }

        internal bool HasNotify { get; }

        // Where each field lies in the table's native struct.
        internal (int Offset, int Bytes)[] Extents { get; }

        internal Layout Layout => _layout ??= Schema.LayoutOf(_nativeLayout);

        /// <summary>Describes a generated type.</summary>
        public static TableType Of<T>() where T : struct, ITable => Cache<T>.Type ??= Generated(default(T).Type);

        /// <summary>Returns <see cref="Name"/>.</summary>
        public override string ToString() => Name;

        // Whether a client would take this number as the reason for a refusal.
        internal bool AllowsRefusal(long value)
        {
            if (_refusals == null) return true;
            long flags = 0;
            foreach (long member in _refusals)
            {
                if (member == value) return true;
                flags |= member;
            }
            return _refusalsAreFlags && (value & ~flags) == 0;
        }

        private static long[] MembersOf(IntPtr enumeration, out bool flags)
        {
            var info = new rep_enum_info { size = (uint)sizeof(rep_enum_info) };
            Native.rep_enum_describe(enumeration, &info);
            flags = info.flags != 0;
            var members = new long[info.member_count];
            fixed (long* values = members)
            {
                for (int i = 0; i < members.Length; ++i) Native.rep_enum_member(enumeration, (UIntPtr)i, values + i);
            }
            return members;
        }

        private static TableType Generated(TableType? type) => type != null && type.Schema.IsEmbedded
            ? type
            : throw new ArgumentException("Only the types that replicate-gen writes may implement ITable.");

        private static class Cache<T>
        {
            internal static TableType? Type;
        }
    }
}
