// Moves the writing of the log to a thread of its own, so that a tick never waits for a log that nobody reads. The
// server starts it as soon as it has read its options.
#pragma once

namespace replicate::server {

// From now on the log is written by a thread of its own, and is flushed when the process exits or crashes. When too
// much is waiting the oldest lines are dropped, and a warning stands in their place. Call it once.
// Throws if the thread cannot start.
void start_log_queue();

// Waits until all that was logged has been written, for two seconds at most. A signal handler may call it.
void flush_log();

}  // namespace replicate::server
