// The host's world, as the game's logic sees it. This part has its objects. replicate/c/world.h has the full contract
// of each call.
using System;

namespace Replicate
{
    /// <summary>
    /// A host's objects, who sees them, its connections and their messages. A view of an object lasts until the step
    /// ends. Ids may come from the network, so every method accepts an id or connection that is dead or made up, and
    /// then does nothing.
    /// </summary>
    public sealed unsafe partial class World
    {
        private readonly FrameState _state;
        private readonly IntPtr _world;
        private readonly Lifetime _rewoundViews;
        private (Connection, Ticket) _rewoundFor;

        internal World(FrameState state, IntPtr world)
        {
            _state = state;
            _world = world;
            _rewoundViews = new Lifetime(state.Handle, "the step ended, or another message was rewound", state.Views)
            {
                HoldsShallowCopies = true,
            };
        }

        /// <summary>The tick of the step in progress, or else of the last step.</summary>
        public ulong Tick
        {
            get
            {
                using (_state.Enter()) return Native.rep_world_tick(_world);
            }
        }

        /// <summary>
        /// Creates an object as a copy of a value. Generated code adds a form that needs no type arguments.
        /// </summary>
        public Id<T> Spawn<T, TData>(in TData value, in SpawnOptions options = default)
            where T : struct, IObject<T> where TData : struct, IObjectData<T>
        {
            rep_spawn_options raw = options.ToNative();
            uint type = _state.TypeOf<T, TData>();
            using NativeValue native = NativeValue.From(value);
            using Call call = _state.Enter();
            ulong id = Native.rep_world_spawn(_world, type, (void*)native.Pointer, &raw);
            if (options.Space is Space space) Native.rep_world_set_space(_world, id, space.Value);
            return new Id<T>(id);
        }

        /// <summary>Destroys an object. Returns false if there was none.</summary>
        public bool Destroy(AnyId id)
        {
            using (_state.Enter()) return Native.rep_world_destroy_object(_world, id.Value) != 0;
        }

        /// <summary>An object's table, or null if it is not alive.</summary>
        public TableType? TypeOf(AnyId id)
        {
            using (_state.Enter()) return _state.Schema.Find(Native.rep_world_type_of(_world, id.Value));
        }

        /// <summary>An object for reading, or null unless it is alive and of this type.</summary>
        public T? Find<T>(Id<T> id) where T : struct, IObject<T>
        {
            uint type = _state.TypeOf<T>(TableKind.Object);
            void* value;
            using (_state.Enter()) value = Native.rep_world_find(_world, id.Value, type);
            return FrameState.Read<T>(_state.Views, value);
        }

        /// <summary>Like <see cref="Find"/>, but for writing. What differs when the step ends is sent.</summary>
        public T? Edit<T>(Id<T> id) where T : struct, IObject<T>
        {
            uint type = _state.TypeOf<T>(TableKind.Object);
            void* value;
            using (_state.Enter()) value = Native.rep_world_edit(_world, id.Value, type);
            return FrameState.Read<T>(_state.Views, value, writable: true);
        }

        /// <summary>
        /// The objects of a type, for reading. The loop skips those that are destroyed during it, and does not visit
        /// those that are spawned.
        /// </summary>
        public ObjectLoop<T> All<T>() where T : struct, IObject<T> => Loop<T>(0, false);

        /// <summary>Like <see cref="All"/>, but for writing.</summary>
        public ObjectLoop<T> EditAll<T>() where T : struct, IObject<T> => Loop<T>(0, true);

        /// <summary>The objects of a type that a connection owns, for reading.</summary>
        public ObjectLoop<T> Owned<T>(Connection owner) where T : struct, IObject<T> => Loop<T>(Only(owner), false);

        /// <summary>Counts the objects of a type.</summary>
        public int Count<T>() where T : struct, IObject<T>
        {
            uint type = _state.TypeOf<T>(TableKind.Object);
            using (_state.Enter()) return (int)Native.rep_world_count(_world, type);
        }

        /// <summary>This step's input from an object's owner, or a neutral input if there is none.</summary>
        public TInput Input<TInput>(AnyId id) where TInput : struct, IReadable<TInput>, IWritable, IInput
        {
            uint type = _state.TypeOf<TInput>(TableKind.Input);
            void* value;
            using (_state.Enter()) value = Native.rep_world_input(_world, id.Value, type);
            return _state.Views.Read<TInput>((IntPtr)value);
        }

        /// <summary>Marks an object's changes in this step as a jump, which clients do not interpolate.</summary>
        public void Teleport(AnyId id)
        {
            using (_state.Enter()) Native.rep_world_teleport(_world, id.Value);
        }

        /// <summary>
        /// For lag compensation. Returns an object as the sender of an unanswered message saw it, or null if it is gone
        /// or was not in view. The view lasts until the step ends, or until a rewind for another message. Its
        /// vectors, lists, maps and strings without a <c>max_length</c> are the present ones, and can be read only
        /// until the game writes any such field.
        /// </summary>
        /// <exception cref="ArgumentException">The object's table is not marked <c>history</c>.</exception>
        public T? Rewind<TMessage, T>(Pending<TMessage> message, Id<T> id)
            where TMessage : struct, ITable where T : struct, IObject<T>
        {
            uint type = _state.TypeOf<T>(TableKind.Object);
            // The fingerprint leaves `history` out, so the host's schema may differ in it from T's own.
            TableType table = _state.Schema.Find(type)!;
            if (!table.HasHistory) throw new ArgumentException($"{table.Name} is not marked `history`.", nameof(id));
            void* value;
            using (_state.Enter())
            {
                if (!_rewoundFor.Equals((message.Sender, message.Ticket))) _rewoundViews.Expire();
                _rewoundFor = (message.Sender, message.Ticket);
                value = Native.rep_world_rewind(_world, message.Sender.Value, message.Ticket.Value, id.Value, type);
            }
            return FrameState.Read<T>(_rewoundViews, value);
        }

        /// <summary>An object's fields as JSON, rounded as for the wire. It is empty for a dead id.</summary>
        public string ToJson(AnyId id)
        {
            using (_state.Enter()) return Utf8.Decode(Native.rep_world_json(_world, id.Value));
        }

        /// <summary>
        /// Copies the whole world, as if the step ended here. Views that were made before this call are over.
        /// </summary>
        public Save Save()
        {
            using Call call = _state.Enter();
            _state.Views.Expire();
            return new Save(Native.rep_world_save(_world));
        }

        /// <summary>Whether the world came from a save.</summary>
        public bool IsLoaded
        {
            get
            {
                using (_state.Enter()) return Native.rep_world_loaded(_world) != 0;
            }
        }

        /// <summary>Copies bytes of the game's own into the world. Every later save holds them.</summary>
        public void SetSaveData(byte[] data)
        {
            Require.NotNull(data, nameof(data));
            using Call call = _state.Enter();
            fixed (byte* pinned = data) Native.rep_world_set_save_data(_world, pinned, (UIntPtr)data.Length);
        }

        /// <summary>A copy of the bytes that were last set or loaded.</summary>
        public byte[] GetSaveData()
        {
            using (_state.Enter()) return Replicate.Save.Copy(Native.rep_world_save_data(_world));
        }

        // In some calls the library takes connection 0 for all connections. This makes it one that does not exist.
        private static ulong Only(Connection connection) => connection.Value != 0 ? connection.Value : ulong.MaxValue;

        private ObjectLoop<T> Loop<T>(ulong owner, bool edit) where T : struct, IObject<T>
        {
            uint type = _state.TypeOf<T>(TableKind.Object);
            rep_cursor cursor;
            using (_state.Enter()) Native.rep_world_begin(_world, type, owner, Native.Bool(edit), &cursor);
            return new ObjectLoop<T>(_state, cursor, _state.Views, edit);
        }
    }
}
