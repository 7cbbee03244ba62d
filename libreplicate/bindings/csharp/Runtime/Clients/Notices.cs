// The notices that a client passes to its handlers. The views in them last until the handler returns.
using System;

namespace Replicate
{
    /// <summary>The client has gained a replica. For any one object, Appeared and Vanished alternate.</summary>
    public readonly struct Appeared<T> where T : struct, IObject<T>
    {
        internal Appeared(in rep_client_notice raw, T value)
        {
            Id = new Id<T>(raw.id);
            Value = value;
        }

        /// <summary>The object's id.</summary>
        public Id<T> Id { get; }
        /// <summary>Its first state.</summary>
        public T Value { get; }
    }

    /// <summary>Fields of an object have changed.</summary>
    public readonly struct Changed<T> where T : struct, IObject<T>
    {
        private readonly FieldMask _fields;

        internal Changed(in rep_client_notice raw, T value, T before, FieldMask fields)
        {
            Id = new Id<T>(raw.id);
            Value = value;
            Before = before;
            _fields = fields;
        }

        /// <summary>The object's id.</summary>
        public Id<T> Id { get; }
        /// <summary>Its new state.</summary>
        public T Value { get; }
        /// <summary>Its state before the change. A client that reads in place has only the new one.</summary>
        public T Before { get; }

        /// <summary>Whether one field has changed, as in <c>changed.Has(Chest.Fields.Gold)</c>.</summary>
        public bool Has(Field<T> field) => _fields.Has(field);
    }

    /// <summary>The client has lost a replica.</summary>
    public readonly struct Vanished<T> where T : struct, IObject<T>
    {
        internal Vanished(in rep_client_notice raw, T value)
        {
            Id = new Id<T>(raw.id);
            Value = value;
            Cause = raw.cause;
            Successor = new Id<T>(raw.target);
        }

        /// <summary>The object's id.</summary>
        public Id<T> Id { get; }
        /// <summary>Its last state.</summary>
        public T Value { get; }
        /// <summary>Why it was lost.</summary>
        public VanishCause Cause { get; }
        /// <summary>If the cause is Matched, the host's object, whose Appeared comes next.</summary>
        public Id<T> Successor { get; }
    }

    /// <summary>An object that this one refers to has appeared or vanished.</summary>
    public readonly struct Rebound<T> where T : struct, IObject<T>
    {
        internal Rebound(in rep_client_notice raw, T value)
        {
            Id = new Id<T>(raw.id);
            Value = value;
            Target = new AnyId(raw.target);
            IsPresent = raw.present != 0;
        }

        /// <summary>The object's id.</summary>
        public Id<T> Id { get; }
        /// <summary>The object that has the reference.</summary>
        public T Value { get; }
        /// <summary>The object that it refers to.</summary>
        public AnyId Target { get; }
        /// <summary>Whether the target has appeared, as opposed to vanished.</summary>
        public bool IsPresent { get; }
    }

    /// <summary>The host's state of an object differs from the prediction. The steps since are replayed.</summary>
    public readonly struct Corrected<T> where T : struct, IObject<T>
    {
        private readonly FieldMask _fields;

        internal Corrected(in rep_client_notice raw, T value, T predicted, FieldMask fields)
        {
            Id = new Id<T>(raw.id);
            Tick = raw.tick;
            Value = value;
            Predicted = predicted;
            _fields = fields;
        }

        /// <summary>The object's id.</summary>
        public Id<T> Id { get; }
        /// <summary>The tick that was predicted wrongly.</summary>
        public ulong Tick { get; }
        /// <summary>The host's state in that tick.</summary>
        public T Value { get; }
        /// <summary>What the client had predicted for it.</summary>
        public T Predicted { get; }

        /// <summary>Whether one field was predicted wrongly.</summary>
        public bool Differs(Field<T> field) => _fields.Has(field);
    }

    /// <summary>
    /// The one answer to a hello, request or command. <see cref="Refusals.IsRefused"/> gives the reason for a refusal.
    /// </summary>
    public readonly struct Outcome<T> where T : struct, ITable
    {
        internal Outcome(in rep_client_notice raw)
        {
            Ticket = new Ticket(raw.ticket);
            Status = raw.status;
            Refusal = raw.refusal;
        }

        /// <summary>The ticket that Send returned, or 0 for the hello.</summary>
        public Ticket Ticket { get; }
        /// <summary>How the message ended.</summary>
        public OutcomeStatus Status { get; }

        internal long Refusal { get; }
    }

    // The bits of a native notice that say which fields differ.
    internal readonly unsafe struct FieldMask
    {
        private readonly FrameState? _state;
        private readonly long _notice;
        private readonly ulong* _bits;

        internal FieldMask(FrameState state, ulong* bits)
        {
            _state = state;
            _notice = state.Notice;
            _bits = bits;
        }

        internal bool Has<T>(Field<T> field) where T : struct, IObject<T>
        {
            if (_state == null) return false;
            Require.Range(field.Index >= 0 && field.Index < TableType.Of<T>().FieldCount, nameof(field), "a field");
            using Call call = _state.Enter();
            if (_notice != _state.Notice) throw new InvalidOperationException("A notice ends with its handler.");
            return (_bits[field.Index / 64] >> field.Index % 64 & 1) != 0;
        }
    }
}
