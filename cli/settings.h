// Options that come from the environment and a config file as well as from the command line.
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
  bool refused = false;  // No option, but a name that people try. `help` says what to do instead.

  // Whether the value may be a path, which is bytes and need not be UTF-8. The value's name tells.
  bool takes_path() const;
};

struct Setting {
  std::string name;
  std::string value;
  std::string origin = {};  // "REPLICATE_LISTEN" or "server.ini line 3". Empty for the command line.
};

// What is wrong with the settings. Reading goes on after an error, since a later setting may say how to log it.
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
// The option that `typed` was most likely meant to be.
Suggestion nearest(std::string_view typed, std::span<const Option> options);

// These add the settings that are not yet in `settings`, so the source that is read first wins.
void add_environment(std::span<const Option> options, std::vector<Setting>& settings, Diagnostics& diagnostics);
void add_config_file(const std::string& path, std::span<const Option> options, std::vector<Setting>& settings,
                     Diagnostics& diagnostics);

// A config file that has every option, with where its value came from. Throws UsageError for a value that no such file
// can hold.
std::string describe(std::span<const Option> options, std::span<const Setting> settings);

}  // namespace replicate::cli
