// The system calls that only the server makes. system_posix.cpp and system_windows.cpp each define them all.
#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <system_error>

#include <replicate/base.h>

namespace replicate::server::system {

// Makes a limit on the size of files fail the write, as a full disk does, and not end the process.
void survive_file_limit();
// Makes a pipe whose reader has gone fail the write, and not end the process.
void survive_closed_pipes();

// Calls `action` when the process crashes or aborts, and then lets it end as it would have. The action may run in a
// signal handler. Call this once.
void before_crash(void (*action)());

// Writes to standard error without stdio, and waits for room. A blocked writer would hold stdio's lock, and so block
// the game and exit() too.
void write_to_standard_error(std::string_view text);
// Writes a short text to standard output. Returns false if that fails, or if there is no room for it in time.
bool write_to_standard_output(const std::string& text, Time timeout);

// Takes memory from the system until the result is destroyed. Throws std::system_error if there is too little.
std::shared_ptr<void> hold_memory(std::size_t bytes);

// Returns why this process may not create files in the folder, if the system says so.
std::error_code check_writable(const std::filesystem::path& folder);

// Says why a shared library has just failed to load with this error.
std::string load_failure(const std::error_code& error);

}  // namespace replicate::server::system
