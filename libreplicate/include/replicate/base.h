// The types that every other C++ header uses: times, steps, errors and the log. A game passes a Time to `receive` at
// the start of each frame, and gets Steps back. c/base.h has the conventions that hold for the whole API.
#pragma once

#include <chrono>
#include <cstdint>
#include <cstdio>
#include <string>
#include <string_view>
#include <utility>

#include <replicate/c/base.h>

namespace replicate {

// A moment on any clock that never runs backward, or a span of time. The library reads no clock of its own.
using Time = std::chrono::nanoseconds;
using Tick = rep_tick;
// One fixed step of the simulation, with its `tick`, its length `dt` in seconds, and whether it is a `replay`.
using Step = rep_step;
using Log = rep_log;

enum class LogLevel { Info = REP_LOG_INFO, Warning = REP_LOG_WARNING, Error = REP_LOG_ERROR };

// A log that prints to standard error, for a config's `log`. The library warns there of mistakes in the game. Without a
// log it prints nothing.
inline constexpr Log log_to_stderr{[](void* /*user*/, rep_log_level level, const char* line) {
                                     std::fprintf(stderr, "replicate: %s%s\n",
                                                  level == REP_LOG_INFO ? "" : "warning: ", line);
                                   },
                                   nullptr};

// Why something failed, or why a connection ended. c/base.h describes each.
enum class Code {
  Ok = REP_OK,
  Invalid = REP_INVALID,
  BadSchema = REP_BAD_SCHEMA,
  System = REP_SYSTEM,
  Unreachable = REP_UNREACHABLE,
  ProtocolMismatch = REP_PROTOCOL_MISMATCH,
  SchemaMismatch = REP_SCHEMA_MISMATCH,
  BuildMismatch = REP_BUILD_MISMATCH,
  Full = REP_FULL,
  Refused = REP_REFUSED,
  TimedOut = REP_TIMED_OUT,
  Kicked = REP_KICKED,
  HostClosed = REP_HOST_CLOSED,
  Left = REP_LEFT,
  BadPacket = REP_BAD_PACKET,
  OverLimit = REP_OVER_LIMIT,
  Interrupted = REP_INTERRUPTED,
  KeyMismatch = REP_KEY_MISMATCH,
  EncryptionMismatch = REP_ENCRYPTION_MISMATCH,
  BadToken = REP_BAD_TOKEN,
};

// The result of a call that can fail. It is true if the call failed: `if (Error error = host.listen(...))`.
class [[nodiscard]] Error {
 public:
  Error() = default;
  Error(Code code, std::string message) : code_(code), message_(std::move(message)) {}
  // Copies the error that a C function returned, and frees it. Null means success.
  explicit Error(rep_error* error) {
    if (error == nullptr) return;
    code_ = static_cast<Code>(rep_error_code(error));
    message_ = rep_error_message(error);
    rep_error_free(error);
  }

  explicit operator bool() const { return code_ != Code::Ok; }
  Code code() const { return code_; }
  const std::string& message() const { return message_; }

 private:
  Code code_ = Code::Ok;
  std::string message_;
};

inline std::string_view version() { return rep_version(); }

namespace detail {

// A zeroed option or result struct of the C API, with its size filled in.
template <class T>
// Returns one of the C API's option or result structs, zeroed and with its `size` filled in.
constexpr T sized() {
  T value{};
  value.size = sizeof(T);
  return value;
}

// Converts a span for which zero is a sensible value. The C API would read 0 as "use the default", so zero becomes 1
// ns.
constexpr rep_time not_default(Time span) { return span != Time{} ? span.count() : 1; }

inline std::string_view view(rep_text text) { return {text.data, text.size}; }
inline rep_text text(std::string_view view) { return {view.data(), view.size()}; }

// Lets a std::unique_ptr own a handle of the C API.
template <auto free>
struct Deleter {
  template <class T>
  void operator()(T* handle) const {
    free(handle);
  }
};

}  // namespace detail
}  // namespace replicate
