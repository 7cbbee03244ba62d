// A copy of what the library says about the memory of one table or element. All offsets come from here, so generated
// code holds none, and serves any size of pointer.
using System;
using System.Collections.Generic;
using System.Linq;

namespace Replicate
{
    // One number, quaternion, reference, string, vector or collection. rep_variable_info describes the members.
    internal sealed unsafe class Variable
    {
        private readonly Schema _schema;
        private readonly IntPtr _nativeElement;
        private Layout? _element;
        private Slot? _elementSlot;

        internal Variable(Schema schema, in rep_variable_info info)
        {
            _schema = schema;
            _nativeElement = info.element;
            Path = Utf8.DecodeTerminated(info.path);
            Coding = info.coding;
            Scalar = info.scalar;
            Offset = (int)info.offset;
            Bytes = (int)info.bytes;
            MaxLength = (int)info.max_length;
            KeyIndex = info.key;
            SelectorIndex = info.selector;
            Selected = (byte)info.selected;
            HighestTag = (byte)info.highest;
            Selects = info.selects != 0;
            Borrowed = info.borrowed != 0;
        }

        internal readonly string Path;
        internal readonly Coding Coding;
        internal readonly Scalar Scalar;
        internal readonly int Offset, Bytes, MaxLength, KeyIndex, SelectorIndex;
        internal readonly byte Selected;
        // The highest value of a selector.
        internal readonly byte HighestTag;
        internal readonly bool Selects, Borrowed;

        // Any bytes are safe in it. The library deals with values that the schema does not allow.
        internal bool IsPlain => Coding < Coding.String && !Selects;

        internal bool IsString => Coding == Coding.String || Coding == Coding.DynamicString;

        internal bool HasElements => Coding == Coding.Vector || Coding == Coding.Collection;

        // This is found on first use, because a table may hold itself.
        internal Layout Element => _element ??= _schema.LayoutOf(_nativeElement);

        // The key of each entry, or null unless this is a map.
        internal Variable? Key => KeyIndex >= 0 ? Element.ByIndex[KeyIndex] : null;

        internal Slot ElementSlot => _elementSlot ??= new Slot(Element, Key);
    }

    internal sealed unsafe class Layout
    {
        private readonly int[] _offsets;

        internal Layout(Schema schema, IntPtr native)
        {
            var info = new rep_layout_info { size = (uint)sizeof(rep_layout_info) };
            Native.rep_layout_describe(native, &info);
            Handle = native;
            Bytes = (int)info.bytes;
            Defaults = info.defaults;
            ByIndex = new Variable[info.variable_count];
            for (int i = 0; i < ByIndex.Length; ++i)
            {
                var variable = new rep_variable_info { size = (uint)sizeof(rep_variable_info) };
                Native.rep_layout_variable(native, (UIntPtr)i, &variable);
                ByIndex[i] = new Variable(schema, variable);
            }
            ByOffset = ByIndex.OrderBy(variable => variable.Offset).ToArray();
            _offsets = Array.ConvertAll(ByOffset, variable => variable.Offset);
            Owning = Array.FindAll(ByOffset, variable => variable.Coding >= Coding.Vector && !variable.Borrowed);
            PlainEnds = new int[ByOffset.Length + 1];
            PlainEnds[ByOffset.Length] = Bytes;
            for (int i = ByOffset.Length - 1; i >= 0; --i)
                PlainEnds[i] = ByOffset[i].IsPlain ? PlainEnds[i + 1] : ByOffset[i].Offset;
            Root = new Slot(this, null);
        }

        internal readonly IntPtr Handle;
        internal readonly int Bytes;
        internal readonly byte* Defaults;
        internal readonly Variable[] ByIndex, ByOffset;
        // The variables that point to memory which must be freed.
        internal readonly Variable[] Owning;
        // For each index into ByOffset, the offset of the first variable from there on that is not plain.
        internal readonly int[] PlainEnds;
        internal readonly Slot Root;

        // The index into ByOffset of the first variable that starts at this offset or later.
        internal int FirstFrom(int offset)
        {
            int index = Array.BinarySearch(_offsets, offset);
            return index >= 0 ? index : ~index;
        }

        // Whether two lists of layouts, and all that they hold, describe the same memory.
        internal static bool Same(IEnumerable<Layout> first, IEnumerable<Layout> second)
        {
            var pending = new Stack<(Layout, Layout)>(first.Zip(second, (a, b) => (a, b)));
            var seen = new HashSet<(Layout, Layout)>();
            while (pending.Count > 0)
            {
                var (a, b) = pending.Pop();
                if (!seen.Add((a, b))) continue;
                if (a.Bytes != b.Bytes || !a.ByIndex.Select(Shape).SequenceEqual(b.ByIndex.Select(Shape))) return false;
                for (int i = 0; i < a.ByIndex.Length; ++i)
                {
                    if (a.ByIndex[i].HasElements) pending.Push((a.ByIndex[i].Element, b.ByIndex[i].Element));
                }
            }
            return true;
        }

        private static (int, int, int, int, bool) Shape(Variable variable) =>
            (variable.Offset, variable.Bytes, (int)variable.Coding, variable.KeyIndex, variable.Borrowed);
    }
}
