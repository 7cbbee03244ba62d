// What the notices of a host and of a client say when a connection or its link ends.

namespace Replicate
{
    /// <summary>Why a connection ended, or why its link is down.</summary>
    public sealed class Ending
    {
        internal Ending(Code code, rep_text reason)
        {
            Code = code;
            Reason = Utf8.Decode(reason);
        }

        /// <summary>The kind of cause.</summary>
        public Code Code { get; }
        /// <summary>The cause, for a person to read. It may have come from the other side.</summary>
        public string Reason { get; }

        /// <summary>The reason.</summary>
        public override string ToString() => Reason;
    }
}
