#include "cli/log.h"

#include <atomic>
#include <chrono>
#include <cstdio>
#include <ctime>
#include <utility>

#include <fmt/chrono.h>
#include <boost/locale/utf.hpp>

namespace replicate::cli {
namespace {

std::atomic<bool> json_log{false};
std::atomic<void (*)(std::string)> log_output{nullptr};

void put(std::string entry) {
  if (const auto output = log_output.load()) return output(std::move(entry));
  std::fputs(entry.c_str(), stderr);
}

std::tm calendar(std::time_t time, bool local) {
  std::tm result{};
#ifdef _WIN32
  local ? localtime_s(&result, &time) : gmtime_s(&result, &time);
#else
  local ? localtime_r(&time, &result) : gmtime_r(&time, &result);
#endif
  return result;
}

std::string as_json(std::string_view line, std::string_view level) {
  std::string message;
  for (const char letter : one_line(line)) message.append(letter == '"' || letter == '\\' ? 1 : 0, '\\') += letter;
  const auto ms = std::chrono::system_clock::now().time_since_epoch() / std::chrono::milliseconds(1);
  return fmt::format(R"({{"time":"{:%Y-%m-%dT%H:%M:%S}.{:03}Z","level":"{}","message":"{}"}})",
                     calendar(ms / 1000, false), ms % 1000, level, message);
}

}  // namespace

std::string one_line(std::string_view text) {
  namespace utf = boost::locale::utf;
  std::string line;
  const char* const end = text.data() + text.size();
  for (const char* next = text.data(); next != end;) {
    const char* const start = next;
    const utf::code_point code = utf::utf_traits<char>::decode(next, end);
    if (code == utf::illegal || code == utf::incomplete) {
      line += '?';
      next = start + 1;
    } else if (code < 0x20 || (code >= 0x7f && code < 0xa0)) {
      line += code == '\n' ? ' ' : '?';
    } else {
      line.append(start, next);
    }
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
  return fmt::format("{:%H:%M:%S} {}{}\n", calendar(std::time(nullptr), true), label, one_line(line));
}

Log log_sink() {
  return {[](void*, rep_log_level level, const char* line) { log(line, level); }, nullptr};
}

}  // namespace replicate::cli
