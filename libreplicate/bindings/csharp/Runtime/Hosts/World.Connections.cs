// The part of World that deals with connections and their users, and that lists what the world holds.
using System;
using System.Collections.Generic;

namespace Replicate
{
    public sealed unsafe partial class World
    {
        private ulong[] _buffer = Array.Empty<ulong>();

        /// <summary>
        /// Lists the connections that have joined, oldest first. It replaces the contents of a list, so that a list
        /// which is reused makes no garbage.
        /// </summary>
        public void GetConnections(List<Connection> results)
        {
            Require.NotNull(results, nameof(results)).Clear();
            using Call call = _state.Enter();
            int count = (int)Native.rep_world_connections(_world, null, UIntPtr.Zero);
            fixed (ulong* buffer = Buffer(count))
            {
                Native.rep_world_connections(_world, buffer, (UIntPtr)count);
                for (int i = 0; i < count; ++i) results.Add(new Connection(buffer[i]));
            }
        }

        /// <summary>
        /// Lists space 0, and each other space that holds an object or a connection, in rising order. It replaces the
        /// contents of a list, so that a list which is reused makes no garbage.
        /// </summary>
        public void GetSpaces(List<Space> results)
        {
            Require.NotNull(results, nameof(results)).Clear();
            using Call call = _state.Enter();
            int count = (int)Native.rep_world_spaces(_world, null, UIntPtr.Zero);
            fixed (ulong* buffer = Buffer(count))
            {
                Native.rep_world_spaces(_world, (uint*)buffer, (UIntPtr)count);
                for (int i = 0; i < count; ++i) results.Add(new Space(((uint*)buffer)[i]));
            }
        }

        /// <summary>
        /// Lists the objects of one space, in rising order of id. It replaces the contents of a list, so that a list
        /// which is reused makes no garbage.
        /// </summary>
        public void GetObjectsIn(Space space, List<AnyId> results)
        {
            Require.NotNull(results, nameof(results)).Clear();
            using Call call = _state.Enter();
            int count = (int)Native.rep_world_objects_in(_world, space.Value, null, UIntPtr.Zero);
            fixed (ulong* buffer = Buffer(count))
            {
                Native.rep_world_objects_in(_world, space.Value, buffer, (UIntPtr)count);
                for (int i = 0; i < count; ++i) results.Add(new AnyId(buffer[i]));
            }
        }

        /// <summary>How a connection is doing, or null if there is no such connection.</summary>
        public ConnectionStats? GetStats(Connection connection)
        {
            var raw = new rep_connection_stats { size = (uint)sizeof(rep_connection_stats) };
            using Call call = _state.Enter();
            if (Native.rep_world_get_connection_stats(_world, connection.Value, &raw) == 0) return null;
            return new ConnectionStats(raw);
        }

        /// <summary>Sets how many bytes a tick a connection may be sent. Less than 32 counts as 32.</summary>
        public void SetBudget(Connection connection, int budget)
        {
            uint bytes = Require.Count(budget, nameof(budget));
            using (_state.Enter()) Native.rep_world_set_budget(_world, connection.Value, bytes);
        }

        /// <summary>Ends a connection, and tells the client why. <see cref="Left"/> follows.</summary>
        public void Kick(Connection connection, string? reason = null)
        {
            byte[] text = Utf8.Terminated(reason);
            using Call call = _state.Enter();
            fixed (byte* pinned = text) Native.rep_world_kick(_world, connection.Value, Utf8.Text(pinned, text));
        }

        /// <summary>
        /// Says which player a connection is, in place of a connect token's <c>sub</c>. The connection gets back what a
        /// save or <see cref="HostConfig.KeepOwned"/> kept for that user. Returns false if the connection has gone, or
        /// the key has more than 4,096 bytes.
        /// </summary>
        public bool SetUser(Connection connection, string user)
        {
            byte[] text = Utf8.Terminated(Require.NotNull(user, nameof(user)));
            using Call call = _state.Enter();
            fixed (byte* pinned = text)
            {
                return Native.rep_world_set_user(_world, connection.Value, Utf8.Text(pinned, text)) != 0;
            }
        }

        /// <summary>A connection's user, from its hello on. It is empty if there is none.</summary>
        public string GetUser(Connection connection)
        {
            using (_state.Enter()) return Utf8.Decode(Native.rep_world_user(_world, connection.Value));
        }

        /// <summary>The user who owns an object, or for whom it is kept. It is empty if there is none.</summary>
        public string GetUser(AnyId id)
        {
            using (_state.Enter()) return Utf8.Decode(Native.rep_world_object_user(_world, id.Value));
        }

        /// <summary>All claims of a connection's token, as a JSON object. It is empty if there is no token.</summary>
        public string GetClaims(Connection connection)
        {
            using (_state.Enter()) return Utf8.Decode(Native.rep_world_claims(_world, connection.Value));
        }

        private ulong[] Buffer(int count)
        {
            if (_buffer.Length < count) _buffer = new ulong[2 * count];
            return _buffer;
        }
    }
}
