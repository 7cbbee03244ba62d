// The messages that a host's handlers are given, and the verdicts that they return.

namespace Replicate
{
    /// <summary>Names a hello, request or command that awaits its verdict. Keep it to answer later.</summary>
    public readonly struct Pending<T> where T : struct, ITable
    {
        internal Pending(Connection sender, Ticket ticket)
        {
            Sender = sender;
            Ticket = ticket;
        }

        /// <summary>The connection that sent the message.</summary>
        public Connection Sender { get; }
        /// <summary>The number that the sender gave the message.</summary>
        public Ticket Ticket { get; }
    }

    /// <summary>A hello, request or command, with its sender.</summary>
    public readonly struct From<T> where T : struct, ITable
    {
        internal From(Pending<T> pending, T message)
        {
            Pending = pending;
            Message = message;
        }

        /// <summary>The message. If it is a View, it lasts until the handler returns.</summary>
        public T Message { get; }
        /// <summary>Names the message for <see cref="World.Answer"/> and <see cref="World.Rewind"/>.</summary>
        public Pending<T> Pending { get; }
        /// <summary>The connection that sent the message.</summary>
        public Connection Sender => Pending.Sender;
        /// <summary>The number that the sender gave the message.</summary>
        public Ticket Ticket => Pending.Ticket;
    }

    internal enum VerdictKind
    {
        Refuse,
        Accept,
        Defer,
    }

    /// <summary>
    /// The answer to a hello, request or command. To refuse with a reason, call <c>Refuse</c> on the message.
    /// </summary>
    public readonly struct Verdict
    {
        internal Verdict(VerdictKind kind, long refusal = 0)
        {
            Kind = kind;
            Refusal = refusal;
        }

        /// <summary>Accepts the message.</summary>
        public static Verdict Accept => new Verdict(VerdictKind.Accept);
        /// <summary>Refuses a message whose table names no refusal enum.</summary>
        public static Verdict Refuse => new Verdict(VerdictKind.Refuse);
        /// <summary>Says that the game will call <see cref="World.Answer"/> within the verdict time-out.</summary>
        public static Verdict Defer => new Verdict(VerdictKind.Defer);

        internal VerdictKind Kind { get; }
        internal long Refusal { get; }
    }

    /// <summary>Gives and reads the reasons of refusals. The compiler checks that the enum is the message's.</summary>
    public static class Refusals
    {
        /// <summary>The verdict that refuses a message for a reason.</summary>
        public static Verdict Refuse<T, TRefusal>(this From<T> message, TRefusal reason)
            where T : struct, IRefusable<TRefusal> =>
            message.Pending.Refuse(reason);

        /// <summary>The verdict that refuses a deferred message for a reason.</summary>
        public static Verdict Refuse<T, TRefusal>(this Pending<T> message, TRefusal reason)
            where T : struct, IRefusable<TRefusal> =>
            new Verdict(VerdictKind.Refuse, default(T).ToNumber(reason));

        /// <summary>Whether the host's game refused the message, and for which reason.</summary>
        public static bool IsRefused<T, TRefusal>(this Outcome<T> outcome, out TRefusal reason)
            where T : struct, IRefusable<TRefusal>
        {
            reason = default(T).FromNumber(outcome.Refusal);
            return outcome.Status == OutcomeStatus.Refused;
        }
    }
}
