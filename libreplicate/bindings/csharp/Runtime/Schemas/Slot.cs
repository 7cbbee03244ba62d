// A position in a layout: a field at any depth, a union's member, or the whole. Generated code says how it wants to
// read a slot, and the slot knows from the layout's variables which ways are safe. So even wrong calls cannot harm a
// pointer, a length or a selector.
using System;

namespace Replicate
{
    internal sealed class Slot
    {
        private readonly Variable? _mapKey;
        private Slot? _option;

        internal Slot(Layout layout, Variable? mapKey)
        {
            Layout = layout;
            _mapKey = mapKey;
            Bytes = layout.Bytes;
            End = layout.ByOffset.Length;
            PlainBytes = layout.PlainEnds[0];
            Variable = End > 0 && layout.ByOffset[0].Offset == 0 ? layout.ByOffset[0] : null;
        }

        private Slot(Slot outer, int offset, int bytes, Variable? guard, byte guardValue, byte selected = 1)
        {
            Layout = outer.Layout;
            _mapKey = outer._mapKey;
            Offset = offset;
            Bytes = bytes;
            Guard = guard;
            GuardValue = guardValue;
            Selected = selected;
            First = Layout.FirstFrom(offset);
            End = Layout.FirstFrom(offset + bytes);
            if (First == Layout.ByOffset.Length || Layout.ByOffset[First].Offset != offset) return;
            Variable = Layout.ByOffset[First];
            PlainBytes = Layout.PlainEnds[First] - offset;
        }

        internal readonly Layout Layout;
        internal readonly int Offset, Bytes;
        // The slot's variables are those of Layout.ByOffset from First up to End.
        internal readonly int First, End;
        // The variable that starts here, if any.
        internal readonly Variable? Variable;
        // How many bytes from here on may be read and written freely.
        internal readonly int PlainBytes;
        // The innermost selector around the slot, and the value that it has while the slot is there.
        internal readonly Variable? Guard;
        internal readonly byte GuardValue;
        // For an optional field or a union's member, the value of Selector that makes it present.
        internal readonly byte Selected;

        // The fields of a table or the members of a union, once generated code has said which the slot holds.
        internal Slot[]? Members;

        internal bool IsMapKey => _mapKey != null && Variable == _mapKey;

        // A selector lies after all that it selects.
        internal Variable Selector => End > First && Layout.ByOffset[End - 1].Selects
            ? Layout.ByOffset[End - 1]
            : throw Mismatch();

        // The value inside an optional field or a union's member. It starts at its first variable.
        internal Slot Option => _option ??= FindOption();

        internal static InvalidOperationException Mismatch() =>
            new InvalidOperationException("The generated code does not match its schema. Run replicate-gen again.");

        internal void OpenTable(TableType type)
        {
            // The library does not say where a union's member starts, so the table is placed by its first variable.
            Variable[] own = type.Layout.ByOffset;
            bool hasVariables = own.Length > 0 && First < Layout.ByOffset.Length;
            int start = hasVariables ? Layout.ByOffset[First].Offset - own[0].Offset : Offset;
            Members = Array.ConvertAll(
                type.Extents, field => new Slot(this, start + field.Offset, field.Bytes, Guard, GuardValue));
        }

        internal void OpenUnion(byte count)
        {
            var members = new Slot[count];
            for (int i = 0; i < count; ++i)
                members[i] = new Slot(this, Offset, Bytes, Guard, GuardValue, (byte)(i + 1));
            Members = members;
        }

        private Slot FindOption()
        {
            Variable selector = Selector;
            int index = First;
            while (index < End - 1 && !IsSelected(Layout.ByOffset[index], selector)) ++index;
            return new Slot(this, Layout.ByOffset[index].Offset, 0, selector, Selected);
        }

        private bool IsSelected(Variable variable, Variable selector)
        {
            for (; variable.SelectorIndex >= 0; variable = Layout.ByIndex[variable.SelectorIndex])
            {
                if (Layout.ByIndex[variable.SelectorIndex] == selector) return variable.Selected == Selected;
            }
            return false;
        }
    }
}
