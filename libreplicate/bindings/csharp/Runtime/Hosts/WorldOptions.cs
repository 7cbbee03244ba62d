// What a host's game passes to its World: how an object starts, who sees it, and who is sent a message.

namespace Replicate
{
    /// <summary>A setting by which the game overrides who sees an object.</summary>
    public enum Visibility
    {
        /// <summary>No override.</summary>
        Automatic = 0,
        /// <summary>Seen at any distance, but never by a connection outside the type's audience.</summary>
        Shown = 1,
        /// <summary>Not seen.</summary>
        Hidden = 2,
    }

    /// <summary>How a new object starts.</summary>
    public struct SpawnOptions
    {
        /// <summary>The connection that owns and steers the object.</summary>
        public Connection Owner { get; set; }
        /// <summary>If this is above 0, the owner sees the objects within this distance of the new one.</summary>
        public float ViewRadius { get; set; }
        /// <summary>The object's team. Without one, it is on its owner's.</summary>
        public Team Team { get; set; }
        /// <summary>The atomic group that the object joins, or 0 for none.</summary>
        public uint Group { get; set; }
        /// <summary>
        /// The ticket of the owner's message that asked for this object. If the owner predicted a spawn with that
        /// ticket, this object takes its place.
        /// </summary>
        public Ticket Ticket { get; set; }
        /// <summary>Without this, the object starts in its owner's space, or in space 0 if it has no owner.</summary>
        public Space? Space { get; set; }

        internal readonly unsafe rep_spawn_options ToNative() => new rep_spawn_options
        {
            size = (uint)sizeof(rep_spawn_options),
            owner = Owner.Value,
            view_radius = Require.NotNegative(ViewRadius, nameof(ViewRadius)),
            team = Team.Value,
            group = Group,
            ticket = Ticket.Value,
        };
    }

    /// <summary>Who is sent an event or an effect. A <see cref="Connection"/> or a <see cref="Team"/> is one.</summary>
    public readonly struct Recipients
    {
        private Recipients(rep_scope scope, ulong target, Connection except = default) =>
            Raw = new rep_recipients { scope = scope, target = target, except = except.Value };

        /// <summary>Every connection in space 0.</summary>
        public static Recipients Everyone => new Recipients(rep_scope.REP_TO_EVERYONE, 0);
        /// <summary>The connections in space 0 that have the message's position field in range.</summary>
        public static Recipients Nearby => new Recipients(rep_scope.REP_TO_NEARBY, 0);

        internal rep_recipients Raw { get; }

        internal bool NeedsPosition =>
            Raw.scope == rep_scope.REP_TO_NEARBY || Raw.scope == rep_scope.REP_TO_NEARBY_IN_SPACE;

        /// <summary>One connection, in whichever space it is.</summary>
        public static implicit operator Recipients(Connection connection) =>
            new Recipients(rep_scope.REP_TO_CONNECTION, connection.Value);

        /// <summary>The connections of a team, in whichever spaces they are.</summary>
        public static implicit operator Recipients(Team team) => new Recipients(rep_scope.REP_TO_TEAM, team.Value);

        /// <summary>The connections that see an object.</summary>
        public static Recipients Watchers(AnyId id) => new Recipients(rep_scope.REP_TO_WATCHERS, id.Value);

        /// <summary>Every connection in a space, which may be <see cref="Space.All"/>.</summary>
        public static Recipients EveryoneIn(Space space) => new Recipients(rep_scope.REP_TO_SPACE, space.Value);

        /// <summary>As <see cref="Nearby"/>, in a space, which may be <see cref="Space.All"/>.</summary>
        public static Recipients NearbyIn(Space space) => new Recipients(rep_scope.REP_TO_NEARBY_IN_SPACE, space.Value);

        /// <summary>The same recipients without one connection.</summary>
        public Recipients Except(Connection connection) => new Recipients(Raw.scope, Raw.target, connection);
    }
}
