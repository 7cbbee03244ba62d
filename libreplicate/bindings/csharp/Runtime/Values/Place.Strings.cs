// The part of Place for strings. A string lies in its struct if it has a max_length, behind a pointer if it has none,
// and wherever its sender keeps it if it is a message's own.
using System;

namespace Replicate.Generated
{
    public readonly unsafe partial struct Place
    {
        private Variable StringVariable => _slot.Variable is { IsString: true } found ? found : throw Slot.Mismatch();

        // Only a message that the binding is building may borrow.
        private Arena Arena => _lifetime.Arena ?? throw Slot.Mismatch();

        /// <summary>Reads a string.</summary>
        public string GetString()
        {
            byte* start = Readable();
            if (StringVariable.Coding == Coding.DynamicString) _lifetime.CheckStorage(_stamp);
            rep_text text = TextOf(StringVariable, start + _slot.Offset);
            string value = Strings.Decode(text.data, (int)text.size);
            GC.KeepAlive(_lifetime);
            return value;
        }

        /// <summary>Writes a string. Null counts as empty.</summary>
        public void SetString(string? value)
        {
            byte* at = Writable() + _slot.Offset;
            Variable variable = StringVariable;
            value ??= "";
            int size = Measure(variable, value);
            fixed (byte* data = Strings.Encode(value, size))
                Store(variable, at, new rep_text { data = data, size = (UIntPtr)size });
            GC.KeepAlive(_lifetime);
        }

        // Returns the text's size in bytes, or throws if the variable cannot hold it.
        private static int Measure(Variable variable, string value)
        {
            int size = value.Length <= variable.MaxLength ? Strings.Measure(value) : value.Length;
            return size <= variable.MaxLength ? size : throw new ArgumentException(
                $"{variable.Path} holds at most {variable.MaxLength} bytes of UTF-8, and this text is longer.",
                nameof(value));
        }

        private static rep_text TextOf(Variable variable, byte* at)
        {
            if (variable.Borrowed) return *(rep_text*)at;
            if (variable.Coding == Coding.DynamicString) return *(rep_text**)at != null ? **(rep_text**)at : default;
            uint size = Math.Min(*(uint*)at, (uint)variable.MaxLength);
            return new rep_text { data = at + sizeof(uint), size = (UIntPtr)size };
        }

        private void Store(Variable variable, byte* at, rep_text text)
        {
            rep_text before = TextOf(variable, at);
            int size = (int)text.size;
            if (before.size == text.size && AreSame(before.data, text.data, size)) return;
            if (_slot.IsMapKey) throw KeyChanged();
            if (variable.Coding == Coding.DynamicString)
            {
                _lifetime.NoteStorageChange();
                Native.rep_string_assign((IntPtr*)at, text);
                return;
            }
            byte* to = variable.Borrowed ? Arena.Allocate(size) : at + sizeof(uint);
            Buffer.MemoryCopy(text.data, to, size, size);
            if (variable.Borrowed)
            {
                *(rep_text*)at = new rep_text { data = to, size = text.size };
                return;
            }
            *(uint*)at = (uint)size;
            for (int i = Math.Max(size, (int)before.size); i >= size; --i) to[i] = 0;
        }
    }
}
