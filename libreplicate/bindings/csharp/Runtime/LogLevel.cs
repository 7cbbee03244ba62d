// The levels of the lines that a host or client passes to its config's Log.

namespace Replicate
{
    /// <summary>How serious a line of the log is.</summary>
    public enum LogLevel
    {
        /// <summary>Something happened as it should.</summary>
        Info = 0,
        /// <summary>Something was dropped or changed, and the game goes on.</summary>
        Warning = 1,
        /// <summary>Something failed.</summary>
        Error = 2,
    }
}
