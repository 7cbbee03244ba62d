// The log goes to standard error, which leaves standard output for results.
#pragma once

#include <string>
#include <string_view>

#include <replicate/base.h>

namespace replicate::cli {

// With control characters and invalid UTF-8 replaced, since a line may quote a player or a server.
std::string one_line(std::string_view text);

// From now on each line is a JSON object with `time`, `level` and `message`.
void set_json_log(bool json);
// Bare, or as an error in a JSON log.
void write_line(std::string_view line);
// With the time of day, and the level unless it is plain information.
void log(std::string_view line, rep_log_level level = REP_LOG_INFO);
// The same, for the library and game modules to write to.
Log log_sink();

// What `log` would write, with its line end.
std::string log_entry(std::string_view line, rep_log_level level);
// From now on entries go to `output`, which any thread may call.
void set_log_output(void (*output)(std::string entry));

}  // namespace replicate::cli
