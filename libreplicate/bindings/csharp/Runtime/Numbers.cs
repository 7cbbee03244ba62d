// The numbers that name connections, messages, teams and spaces. Each has a type of its own, so they cannot be mixed.
using System;

namespace Replicate
{
    /// <summary>Names one client's connection to a host, which never reuses it. The default is no connection.</summary>
    public readonly struct Connection : IEquatable<Connection>
    {
        /// <summary>Wraps a number.</summary>
        public Connection(ulong value) => Value = value;

        /// <summary>The number itself.</summary>
        public ulong Value { get; }

        /// <summary>Whether both have the same number.</summary>
        public static bool operator ==(Connection left, Connection right) => left.Equals(right);
        /// <summary>Whether the numbers differ.</summary>
        public static bool operator !=(Connection left, Connection right) => !left.Equals(right);
        /// <inheritdoc/>
        public bool Equals(Connection other) => Value == other.Value;
        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is Connection other && Equals(other);
        /// <inheritdoc/>
        public override int GetHashCode() => Value.GetHashCode();
        /// <inheritdoc/>
        public override string ToString() => $"connection {Value}";
    }

    /// <summary>Names a request or command. The message's outcome has the same ticket, and a hello's has 0.</summary>
    public readonly struct Ticket : IEquatable<Ticket>
    {
        /// <summary>Wraps a number.</summary>
        public Ticket(ulong value) => Value = value;

        /// <summary>The number itself.</summary>
        public ulong Value { get; }

        /// <summary>Whether both have the same number.</summary>
        public static bool operator ==(Ticket left, Ticket right) => left.Equals(right);
        /// <summary>Whether the numbers differ.</summary>
        public static bool operator !=(Ticket left, Ticket right) => !left.Equals(right);
        /// <inheritdoc/>
        public bool Equals(Ticket other) => Value == other.Value;
        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is Ticket other && Equals(other);
        /// <inheritdoc/>
        public override int GetHashCode() => Value.GetHashCode();
        /// <inheritdoc/>
        public override string ToString() => $"ticket {Value}";
    }

    /// <summary>A number that the game chooses for a team. The default, 0, is no team.</summary>
    public readonly struct Team : IEquatable<Team>
    {
        /// <summary>Wraps a number.</summary>
        public Team(uint value) => Value = value;

        /// <summary>The number itself.</summary>
        public uint Value { get; }

        /// <summary>Whether both have the same number.</summary>
        public static bool operator ==(Team left, Team right) => left.Equals(right);
        /// <summary>Whether the numbers differ.</summary>
        public static bool operator !=(Team left, Team right) => !left.Equals(right);
        /// <inheritdoc/>
        public bool Equals(Team other) => Value == other.Value;
        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is Team other && Equals(other);
        /// <inheritdoc/>
        public override int GetHashCode() => Value.GetHashCode();
        /// <inheritdoc/>
        public override string ToString() => $"team {Value}";
    }

    /// <summary>
    /// A number that the game chooses for a part of the world that is not seen from the others. Objects and connections
    /// start in the default, 0.
    /// </summary>
    public readonly struct Space : IEquatable<Space>
    {
        /// <summary>Wraps a number.</summary>
        public Space(uint value) => Value = value;

        /// <summary>An object that is in all spaces can be seen from each of them.</summary>
        public static Space All => new Space(uint.MaxValue);

        /// <summary>The number itself.</summary>
        public uint Value { get; }

        /// <summary>Whether both have the same number.</summary>
        public static bool operator ==(Space left, Space right) => left.Equals(right);
        /// <summary>Whether the numbers differ.</summary>
        public static bool operator !=(Space left, Space right) => !left.Equals(right);
        /// <inheritdoc/>
        public bool Equals(Space other) => Value == other.Value;
        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is Space other && Equals(other);
        /// <inheritdoc/>
        public override int GetHashCode() => Value.GetHashCode();
        /// <inheritdoc/>
        public override string ToString() => $"space {Value}";
    }
}
