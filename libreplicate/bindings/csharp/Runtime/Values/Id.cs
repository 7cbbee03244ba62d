// The ids of objects, which are also the type of `ref` fields.
using System;
using System.Globalization;

namespace Replicate
{
    /// <summary>
    /// Names an object of any type. An id is the same on every machine, and is never given to a second object, so it
    /// may be kept for ever. The default names no object.
    /// </summary>
    public readonly struct AnyId : IEquatable<AnyId>
    {
        /// <summary>Makes an id from its number.</summary>
        public AnyId(ulong value) => Value = value;

        /// <summary>The id's number, which is 0 for no object.</summary>
        public ulong Value { get; }

        /// <summary>Whether it names no object.</summary>
        public bool IsNull => Value == 0;

        /// <summary>Whether both name the same object.</summary>
        public static bool operator ==(AnyId left, AnyId right) => left.Value == right.Value;

        /// <summary>Whether they name different objects.</summary>
        public static bool operator !=(AnyId left, AnyId right) => left.Value != right.Value;

        /// <summary>The same id with a type. If the object has another type, the result finds nothing.</summary>
        public Id<T> As<T>() => new Id<T>(Value);

        /// <inheritdoc/>
        public bool Equals(AnyId other) => Value == other.Value;

        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is AnyId other && Equals(other);

        /// <inheritdoc/>
        public override int GetHashCode() => Value.GetHashCode();

        /// <summary>The number in decimal.</summary>
        public override string ToString() => Value.ToString(CultureInfo.InvariantCulture);
    }

    /// <summary>An <see cref="AnyId"/> that names an object of the type <typeparamref name="T"/>.</summary>
    public readonly struct Id<T> : IEquatable<Id<T>>
    {
        /// <summary>Makes an id from its number.</summary>
        public Id(ulong value) => Value = value;

        /// <summary>The id's number, which is 0 for no object.</summary>
        public ulong Value { get; }

        /// <summary>Whether it names no object.</summary>
        public bool IsNull => Value == 0;

        /// <summary>Forgets the type.</summary>
        public static implicit operator AnyId(Id<T> id) => new AnyId(id.Value);

        /// <summary>Whether both name the same object.</summary>
        public static bool operator ==(Id<T> left, Id<T> right) => left.Value == right.Value;

        /// <summary>Whether they name different objects.</summary>
        public static bool operator !=(Id<T> left, Id<T> right) => left.Value != right.Value;

        /// <inheritdoc/>
        public bool Equals(Id<T> other) => Value == other.Value;

        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is Id<T> other && Equals(other);

        /// <inheritdoc/>
        public override int GetHashCode() => Value.GetHashCode();

        /// <summary>The number in decimal.</summary>
        public override string ToString() => Value.ToString(CultureInfo.InvariantCulture);
    }
}
