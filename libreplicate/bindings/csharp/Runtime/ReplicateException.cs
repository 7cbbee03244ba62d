// How the library reports a failure that is not the caller's bug, and why a connection ended.
using System;

namespace Replicate
{
    /// <summary>Why something failed, or why a connection ended. Later versions may add values.</summary>
    public enum Code
    {
        /// <summary>Nothing failed.</summary>
        Ok = 0,
        /// <summary>An address, option or value makes no sense. Retrying cannot help.</summary>
        Invalid = 1,
        /// <summary>A schema cannot be read or breaks a rule.</summary>
        BadSchema = 2,
        /// <summary>The operating system refused, as with a busy port or a missing file.</summary>
        System = 3,
        /// <summary>Nothing answered at the address.</summary>
        Unreachable = 4,
        /// <summary>The two sides speak different versions of the wire protocol.</summary>
        ProtocolMismatch = 5,
        /// <summary>The two sides have different schemas.</summary>
        SchemaMismatch = 6,
        /// <summary>The two sides have different build ids.</summary>
        BuildMismatch = 7,
        /// <summary>The host has no room. It is worth retrying later.</summary>
        Full = 8,
        /// <summary>The game turned the hello down.</summary>
        Refused = 9,
        /// <summary>The other side fell silent.</summary>
        TimedOut = 10,
        /// <summary>The game ended the connection.</summary>
        Kicked = 11,
        /// <summary>The host shut down.</summary>
        HostClosed = 12,
        /// <summary>The client chose to leave.</summary>
        Left = 13,
        /// <summary>One side sent something malformed or out of place.</summary>
        BadPacket = 14,
        /// <summary>One side sent too much, or read too slowly.</summary>
        OverLimit = 15,
        /// <summary>The link broke, but the connection may be resumed.</summary>
        Interrupted = 16,
        /// <summary>The server's key is not the pinned one, or the match keys differ.</summary>
        KeyMismatch = 17,
        /// <summary>One side encrypts, and the other was told not to.</summary>
        EncryptionMismatch = 18,
        /// <summary>The connect token is missing, forged, expired, used or for another server.</summary>
        BadToken = 19,
    }

    /// <summary>
    /// A failure that a correct program can meet, such as a busy port or a damaged save. A bug in the calling program
    /// throws an <see cref="ArgumentException"/> or an <see cref="InvalidOperationException"/> instead.
    /// </summary>
    public sealed class ReplicateException : Exception
    {
        /// <summary>Makes an exception with a code, and a message for a person to read.</summary>
        public ReplicateException(Code code, string message) : base(message) => Code = code;

        /// <summary>The kind of failure.</summary>
        public Code Code { get; }
    }
}
