// The part of World that says who sees what: owners, teams, visibility, viewpoints, priorities and spaces.

namespace Replicate
{
    public sealed unsafe partial class World
    {
        /// <summary>
        /// Gives an object to a connection, or to nobody for the default. An owner sees its object at any distance, is
        /// sent its owner fields, and steers it.
        /// </summary>
        public void SetOwner(AnyId id, Connection owner)
        {
            using (_state.Enter()) Native.rep_world_set_owner(_world, id.Value, owner.Value);
        }

        /// <summary>An object's owner, or the default if it has none.</summary>
        public Connection GetOwner(AnyId id)
        {
            using (_state.Enter()) return new Connection(Native.rep_world_owner(_world, id.Value));
        }

        /// <summary>Puts an object on a team. An object without a team of its own is on its owner's.</summary>
        public void SetTeam(AnyId id, Team team)
        {
            using (_state.Enter()) Native.rep_world_set_team(_world, id.Value, team.Value);
        }

        /// <summary>Puts a connection on a team.</summary>
        public void SetTeam(Connection connection, Team team)
        {
            using (_state.Enter()) Native.rep_world_set_connection_team(_world, connection.Value, team.Value);
        }

        /// <summary>An object's team, or else its owner's.</summary>
        public Team GetTeam(AnyId id)
        {
            using (_state.Enter()) return new Team(Native.rep_world_team(_world, id.Value));
        }

        /// <summary>A connection's team.</summary>
        public Team GetTeam(Connection connection)
        {
            using (_state.Enter()) return new Team(Native.rep_world_connection_team(_world, connection.Value));
        }

        /// <summary>
        /// Sets an object's visibility for all connections that have no setting of their own or their team's.
        /// </summary>
        public void SetVisibility(AnyId id, Visibility visibility)
        {
            using (_state.Enter()) Native.rep_world_set_visibility(_world, id.Value, 0, Checked(visibility));
        }

        /// <summary>
        /// Sets an object's visibility for the connections of a team that have no setting of their own.
        /// </summary>
        public void SetVisibility(AnyId id, Team team, Visibility visibility)
        {
            using Call call = _state.Enter();
            Native.rep_world_set_team_visibility(_world, id.Value, team.Value, Checked(visibility));
        }

        /// <summary>Sets an object's visibility for one connection.</summary>
        public void SetVisibility(AnyId id, Connection connection, Visibility visibility)
        {
            using Call call = _state.Enter();
            Native.rep_world_set_visibility(_world, id.Value, Only(connection), Checked(visibility));
        }

        /// <summary>
        /// Makes an object a viewpoint of its owner, who then sees the objects within this distance of it. A radius of
        /// 0 ends that.
        /// </summary>
        public void SetViewRadius(AnyId id, float radius)
        {
            Require.NotNegative(radius, nameof(radius));
            using (_state.Enter()) Native.rep_world_set_view_radius(_world, id.Value, radius);
        }

        /// <summary>
        /// Gives a connection a viewpoint that follows no object, such as a spectator's camera, or moves one. The game
        /// chooses the index, to tell a connection's viewpoints apart. A radius of 0 removes the viewpoint, and a
        /// position that is not finite is ignored.
        /// </summary>
        public void SetViewpoint(Connection connection, float x, float y, float z, float radius, uint index = 0)
        {
            Require.NotNegative(radius, nameof(radius));
            float* position = stackalloc float[] { x, y, z };
            using (_state.Enter()) Native.rep_world_set_viewpoint(_world, connection.Value, index, position, radius);
        }

        /// <summary>Whether an object was relevant to a connection at the last flush.</summary>
        public bool Sees(Connection connection, AnyId id)
        {
            using (_state.Enter()) return Native.rep_world_sees(_world, connection.Value, id.Value) != 0;
        }

        /// <summary>Sets a factor for an object's priority, for all connections. The default is 1.</summary>
        public void SetPriority(AnyId id, float priority)
        {
            Require.NotNegative(priority, nameof(priority));
            using (_state.Enter()) Native.rep_world_set_priority(_world, id.Value, 0, priority);
        }

        /// <summary>Sets a further factor for an object's priority, for one connection.</summary>
        public void SetPriority(AnyId id, Connection connection, float priority)
        {
            Require.NotNegative(priority, nameof(priority));
            using (_state.Enter()) Native.rep_world_set_priority(_world, id.Value, Only(connection), priority);
        }

        /// <summary>
        /// Puts an object in an atomic group, or in none for 0. A client applies the changes to a group's objects
        /// together or not at all.
        /// </summary>
        public void SetGroup(AnyId id, uint group)
        {
            using (_state.Enter()) Native.rep_world_set_group(_world, id.Value, group);
        }

        /// <summary>Moves an object and its descendants to a space. Its owner stays where it is.</summary>
        public void SetSpace(AnyId id, Space space)
        {
            using (_state.Enter()) Native.rep_world_set_space(_world, id.Value, space.Value);
        }

        /// <summary>The space that an object is in.</summary>
        public Space GetSpace(AnyId id)
        {
            using (_state.Enter()) return new Space(Native.rep_world_space(_world, id.Value));
        }

        /// <summary>The space that a connection is in, or is travelling to.</summary>
        public Space GetSpace(Connection connection)
        {
            using (_state.Enter()) return new Space(Native.rep_world_connection_space(_world, connection.Value));
        }

        /// <summary>
        /// Moves a connection to a space, with the objects that it owns. The client loses the old space and loads the
        /// new one, which ends with <see cref="Loaded"/>.
        /// </summary>
        public void Travel(Connection connection, Space space)
        {
            using (_state.Enter()) Native.rep_world_travel(_world, connection.Value, space.Value);
        }

        private static Visibility Checked(Visibility visibility)
        {
            Require.Member((int)visibility, (int)Visibility.Hidden, nameof(visibility));
            return visibility;
        }
    }
}
