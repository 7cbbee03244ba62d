// The system calls that the programs share. system_posix.cpp and system_windows.cpp each define them all.
//
// Arguments, variables and paths are narrow strings on every system. On Windows they are UTF-8, because the manifest
// of each program makes that its code page.
#pragma once

#include <cstdint>
#include <ctime>

#include <replicate/base.h>

namespace replicate::cli::system {

// The environment variable that names the user's home folder.
extern const char* const kHomeVariable;
// Whether a path may hold bytes that are not UTF-8.
extern const bool kPathsAreBytes;

// Makes standard output and standard error carry UTF-8 unchanged, to a file or to a console.
void prepare_output();

// Raises the limit on open files as far as the system lets this process.
void allow_many_sockets();

// Sleeps for at least this long, and on an idle machine for about a millisecond more at most.
void sleep_for(Time span);

std::tm local_calendar(std::time_t time);
std::tm utc_calendar(std::time_t time);

enum class StopSignal : std::uint8_t {
  Interrupt,  // SIGINT. On Windows: Ctrl+C, closing the console, signing out or shutting down.
  Terminate,  // SIGTERM. On Windows: Ctrl+Break.
};

// Runs in a signal handler or on a thread of its own. If it returns false, the signal kills the process.
using StopHandler = bool (*)(StopSignal signal);

void catch_stop_signals(StopHandler handler);
// Makes the loss of the terminal count as an Interrupt, unless it is ignored, as under nohup. On Windows it always
// counts.
void catch_hangup(StopHandler handler);

}  // namespace replicate::cli::system
