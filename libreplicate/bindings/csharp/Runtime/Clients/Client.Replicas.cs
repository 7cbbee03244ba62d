// The part of Client that reads replicas, and that steers and predicts them.
using System;

namespace Replicate
{
    public sealed unsafe partial class Client
    {
        /// <summary>The newest state of an object, or null unless the client holds it and it is of this type.</summary>
        public T? Latest<T>(Id<T> id) where T : struct, IObject<T> => Find(Timeline.Latest, id);

        /// <summary>The newest state of each replica of a type.</summary>
        public ObjectLoop<T> Latest<T>() where T : struct, IObject<T> => Loop<T>(Timeline.Latest);

        /// <summary>The newest state of each object of a type that this client owns.</summary>
        public ObjectLoop<T> Owned<T>() where T : struct, IObject<T> => Loop<T>(Timeline.Latest, ownedOnly: true);

        /// <summary>
        /// The state to draw, or null. It is interpolated, or else is predicted with its corrections eased in.
        /// </summary>
        public T? Shown<T>(Id<T> id) where T : struct, IObject<T> => Find(Timeline.Shown, id);

        /// <summary>The state to draw of each replica of a type.</summary>
        public ObjectLoop<T> Shown<T>() where T : struct, IObject<T> => Loop<T>(Timeline.Shown);

        /// <summary>The state that the game writes during its steps, or null unless the object is predicted.</summary>
        public T? Predicted<T>(Id<T> id) where T : struct, IObject<T> => Find(Timeline.Predicted, id);

        /// <summary>
        /// The objects that the game simulates during its steps. They are the client's own that have <c>predicted</c>
        /// fields, those named by <see cref="SetPredicted"/>, and its predicted spawns.
        /// </summary>
        public ObjectLoop<T> Predicted<T>() where T : struct, IObject<T> => Loop<T>(Timeline.Predicted);

        /// <summary>An object's table, or null if it is not on the latest timeline.</summary>
        public TableType? TypeOf(AnyId id)
        {
            using Call call = _state.Enter();
            return _state.Schema.Find(Native.rep_client_type_of(call.Pointer, id.Value));
        }

        /// <summary>Whether this client owns an object.</summary>
        public bool Owns(AnyId id)
        {
            using Call call = _state.Enter();
            return Native.rep_client_owns(call.Pointer, id.Value) != 0;
        }

        /// <summary>An object's latest state as JSON. It is empty if the client does not hold the object.</summary>
        public string ToJson(AnyId id)
        {
            using Call call = _state.Enter();
            return Utf8.Decode(Native.rep_client_json(call.Pointer, id.Value));
        }

        /// <summary>Asks the host for a full update of an object. Lost updates are repaired without this.</summary>
        public void Resync(AnyId id)
        {
            using Call call = _state.Enter();
            Native.rep_client_resync(call.Pointer, id.Value);
        }

        /// <summary>
        /// Sets the input for an object that this client owns. It stays in force until it is set again, except that
        /// <c>press</c> fields count for one step only.
        /// </summary>
        public void SetInput<T, TInput>(Id<T> id, in TInput input)
            where T : struct, IObject<T>, IControlledBy<TInput> where TInput : struct, IWritable, IInput
        {
            uint type = _state.TypeOf<TInput>(TableKind.Input);
            using NativeValue native = NativeValue.From(input);
            using Call call = _state.Enter();
            Native.rep_client_set_input(call.Pointer, id.Value, type, (void*)native.Pointer);
        }

        /// <summary>An object's input for the step in progress, rounded as the host will see it.</summary>
        public TInput Input<TInput>(AnyId id) where TInput : struct, IReadable<TInput>, IWritable, IInput
        {
            uint type = _state.TypeOf<TInput>(TableKind.Input);
            void* value;
            using (Call call = _state.Enter()) value = Native.rep_client_input(call.Pointer, id.Value, type);
            return _state.Views.Read<TInput>((IntPtr)value);
        }

        /// <summary>
        /// Puts an object that this client does not own on the predicted timeline, or takes it off again. Returns false
        /// if the client does not hold the object or cannot predict it.
        /// </summary>
        public bool SetPredicted(AnyId id, bool predicted)
        {
            using Call call = _state.Enter();
            return Native.rep_client_set_predicted(call.Pointer, id.Value, Native.Bool(predicted)) != 0;
        }

        /// <summary>Marks a predicted object's changes in this step as a jump. Call it in replays too.</summary>
        public void Teleport(AnyId id)
        {
            using Call call = _state.Enter();
            Native.rep_client_teleport(call.Pointer, id.Value);
        }

        /// <summary>
        /// Shows an object at once, until the host spawns the real one for the message that has this ticket. Returns
        /// the stand-in's own id, which is null if the ticket already has its outcome. Generated code adds a form that
        /// needs no type arguments.
        /// </summary>
        public Id<T> PredictSpawn<T, TData>(Ticket ticket, in TData value)
            where T : struct, IObject<T> where TData : struct, IObjectData<T>
        {
            uint type = _state.TypeOf<T, TData>();
            using NativeValue native = NativeValue.From(value);
            using Call call = _state.Enter();
            return new Id<T>(Native.rep_client_predict_spawn(call.Pointer, ticket.Value, type, (void*)native.Pointer));
        }

        private Lifetime ViewsOf(Timeline timeline) => timeline == Timeline.Shown ? _state.ShownViews : _state.Views;

        private T? Find<T>(Timeline timeline, Id<T> id) where T : struct, IObject<T>
        {
            uint type = _state.TypeOf<T>(TableKind.Object);
            void* value;
            using (Call call = _state.Enter()) value = Native.rep_client_find(call.Pointer, timeline, id.Value, type);
            return FrameState.Read<T>(ViewsOf(timeline), value, timeline == Timeline.Predicted);
        }

        private ObjectLoop<T> Loop<T>(Timeline timeline, bool ownedOnly = false) where T : struct, IObject<T>
        {
            uint type = _state.TypeOf<T>(TableKind.Object);
            rep_cursor cursor;
            using Call call = _state.Enter();
            Native.rep_client_begin(call.Pointer, timeline, type, Native.Bool(ownedOnly), &cursor);
            return new ObjectLoop<T>(_state, cursor, ViewsOf(timeline), timeline == Timeline.Predicted);
        }
    }
}
