#include "cli/log.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdio>
#include <ctime>
#include <utility>

#include <fmt/chrono.h>
#include <boost/json/serialize.hpp>

#include "cli/system.h"
#include "libreplicate/src/common/unicode.h"

namespace replicate::cli {
namespace {

std::atomic<bool> json_log{false};
std::atomic<void (*)(std::string)> log_output{nullptr};

void put(std::string entry) {
  if (const auto output = log_output.load()) return output(std::move(entry));
  std::fputs(entry.c_str(), stderr);
}

std::string as_json(std::string_view line, std::string_view level) {
  // Boost copies bytes that are not UTF-8 as they are, so the JSON is valid only because `one_line` replaces those.
  const std::string message = boost::json::serialize(boost::json::string_view(one_line(line)));
  const auto ms = std::chrono::system_clock::now().time_since_epoch() / std::chrono::milliseconds(1);
  return fmt::format(R"({{"time":"{:%Y-%m-%dT%H:%M:%S}.{:03}Z","level":"{}","message":{}}})",
                     system::utc_calendar(static_cast<std::time_t>(ms / 1000)), ms % 1000, level, message);
}

}  // namespace

std::string one_line(std::string_view text) {
  std::string line;
  while (!text.empty()) {
    const auto [point, length] = common::first_character(text);
    if (length == 0 || common::is_control(point)) {
      line += point == '\n' ? ' ' : '?';
    } else {
      line += text.substr(0, length);
    }
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return line;
}

void set_json_log(bool json) { json_log = json; }

void set_log_output(void (*output)(std::string entry)) { log_output = output; }

void write_line(std::string_view line) { put((json_log ? as_json(line, "error") : one_line(line)) + '\n'); }

void log(std::string_view line, rep_log_level level) { put(log_entry(line, level)); }

std::string log_entry(std::string_view line, rep_log_level level) {
  std::string_view name = "info";
  if (level == REP_LOG_WARNING) name = "warning";
  if (level == REP_LOG_ERROR) name = "error";
  if (json_log) return as_json(line, name) + '\n';
  const std::string label = level == REP_LOG_INFO ? "" : fmt::format("{}: ", name);
  return fmt::format("{:%H:%M:%S} {}{}\n", system::local_calendar(std::time(nullptr)), label, one_line(line));
}

Log log_sink() {
  return {[](void*, rep_log_level level, const char* line) { log(line, level); }, nullptr};
}

}  // namespace replicate::cli
