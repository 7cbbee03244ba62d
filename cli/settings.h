// Reads options from environment variables and from a config file, and prints them back for --print-config.
// CommandLine::parse calls these after it has read the command line.
#pragma once

#include <exception>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace replicate::cli {

struct Option {
  std::string name;
  std::string value_name;  // Empty for a flag.
  std::string help;        // May end with "(default: ...)".
  bool repeats = false;
  bool refused = false;  // True for a name that people try but that is no option. `help` then says what to do instead.

  // Whether the value may be a path, going by `value_name`. A path is any bytes, and need not be UTF-8.
  bool takes_path() const;
};

// One value that was given for an option.
struct Setting {
  std::string name;
  std::string value;
  std::string origin = {};  // "REPLICATE_LISTEN" or "server.ini line 3". Empty for the command line.
};

// The warnings and the first error in the settings. Reading goes on after an error, since a later setting may say how
// to log it.
struct Diagnostics {
  std::vector<std::string> warnings;
  std::exception_ptr first_error;

  template <class Action>
  void attempt(Action action) {
    try {
      action();
    } catch (const std::exception&) {
      if (!first_error) first_error = std::current_exception();
    }
  }
};

struct Suggestion {
  std::string name;
  std::size_t edits = 0;
};
// Returns the option that `typed` was most likely meant to be, and its edit distance from `typed`.
Suggestion nearest(std::string_view typed, std::span<const Option> options);

// These two add only the options that `settings` does not have yet, so the source that is read first wins.
void add_environment(std::span<const Option> options, std::vector<Setting>& settings, Diagnostics& diagnostics);
void add_config_file(const std::string& path, std::span<const Option> options, std::vector<Setting>& settings,
                     Diagnostics& diagnostics);

// Writes a config file that lists every option, with a comment on where its value came from. Throws UsageError for a
// value that a config file cannot hold.
std::string describe(std::span<const Option> options, std::span<const Setting> settings);

}  // namespace replicate::cli
