// The enums of a client's config, state and notices.

namespace Replicate
{
    /// <summary>The form in which a client asks to be sent objects.</summary>
    public enum WireEncoding
    {
        /// <summary>Each value takes only the bits that the schema says it needs.</summary>
        Packed = 0,
        /// <summary>FlatBuffers, which are much larger.</summary>
        Tables = 1,
        /// <summary>
        /// The client keeps no copies and reads the host's own objects, so it sees every field. It must connect to <see
        /// cref="Host.Local"/>.
        /// </summary>
        InPlace = 2,
    }

    /// <summary>How far a client has come with joining.</summary>
    public enum ClientState
    {
        /// <summary>The client has no connection.</summary>
        Disconnected = 0,
        /// <summary>The host has not let the client in yet.</summary>
        Connecting = 1,
        /// <summary>The client has joined or is travelling, and lacks objects whose audience is everyone.</summary>
        Loading = 2,
        /// <summary>The client holds all of those objects.</summary>
        Ready = 3,
    }

    internal enum Timeline
    {
        Latest = 0,
        Shown = 1,
        Predicted = 2,
    }

    /// <summary>Why a client lost a replica.</summary>
    public enum VanishCause
    {
        /// <summary>The host destroyed the object.</summary>
        Destroyed = 0,
        /// <summary>The client no longer sees the object.</summary>
        OutOfView = 1,
        /// <summary>The connection ended.</summary>
        Disconnected = 2,
        /// <summary>A predicted spawn gave way to the host's object.</summary>
        Matched = 3,
        /// <summary>A predicted spawn ended, and no object came from the host to replace it.</summary>
        Unmatched = 4,
    }

    /// <summary>How a hello, request or command ended.</summary>
    public enum OutcomeStatus
    {
        /// <summary>The game accepted it.</summary>
        Accepted = 0,
        /// <summary>The game refused it.</summary>
        Refused = 1,
        /// <summary>No answer came. The host may or may not have run it.</summary>
        Unknown = 2,
        /// <summary>The host was paused, and refused it without showing it to the game.</summary>
        Paused = 3,
        /// <summary>The host refused it, because the game gave no verdict in time.</summary>
        Unanswered = 4,
        /// <summary>
        /// The client never sent it. It is too large, or has an integer, enum or length that the schema does not allow.
        /// </summary>
        Invalid = 5,
    }
}
