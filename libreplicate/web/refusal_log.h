// Writes to the log that the library gave a transport. Lines that a stranger can cause go through a RefusalLog.
#pragma once

#include <string>
#include <string_view>

#include <replicate/base.h>

#include "common/line_limit.h"
#include "socket_address.h"
#include "url.h"

namespace replicate::web_impl {

inline void write_line(const Log& log, LogLevel level, const std::string& line) {
  if (log.write != nullptr) log.write(log.user, static_cast<rep_log_level>(level), line.c_str());
}

// Writes at most five lines in ten seconds, and drops the rest.
class RefusalLog {
 public:
  explicit RefusalLog(const Log& log) : log_(log) {}

  // The reason may hold the peer's own text.
  void refused(Time now, const SocketAddress& peer, std::string_view reason) {
    warn(now, "refused " + peer.text() + ": " + printable(reason));
  }

  void warn(Time now, std::string line) {
    if (limit_.admit(now.count(), line)) write_line(log_, LogLevel::Warning, line);
  }

 private:
  Log log_;
  common::LineLimit limit_;
};

}  // namespace replicate::web_impl
