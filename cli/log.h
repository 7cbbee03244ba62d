// The programs' log, as text or as JSON. It goes to standard error, which leaves standard output for results.
#pragma once

#include <string>
#include <string_view>

#include <replicate/base.h>

namespace replicate::cli {

// Replaces control characters and invalid UTF-8. A log line may quote a player or a server, which must not be able to
// forge lines or control the terminal.
std::string one_line(std::string_view text);

// If set, each later line is a JSON object with `time`, `level` and `message`.
void set_json_log(bool json);
// Writes a line with no time or level. In a JSON log it becomes an entry at the level `error`.
void write_line(std::string_view line);
// Writes a line with the time of day. In a text log, the level is shown only for warnings and errors.
void log(std::string_view line, rep_log_level level = REP_LOG_INFO);
// A callback that writes to this log, to give to the library and to game modules.
Log log_sink();

// Returns what `log` would write, including the line break.
std::string log_entry(std::string_view line, rep_log_level level);
// Sends later entries to `output` in place of standard error. It may be called from any thread.
void set_log_output(void (*output)(std::string entry));

}  // namespace replicate::cli
