#include "cli/settings.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <set>
#include <utility>

#include <fmt/core.h>
#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>

#include "cli/config_file.h"
#include "cli/log.h"
#include "cli/path.h"
#include "cli/process.h"
#include "cli/secret_file.h"
#include "cli/system.h"
#include "cli/text.h"
#include "libreplicate/src/common/edit_distance.h"
#include "libreplicate/src/common/unicode.h"

namespace replicate::cli {
namespace {

namespace po = boost::program_options;

constexpr std::string_view kPrefix = "REPLICATE_";
constexpr std::size_t kLongestKey = 40;
constexpr std::size_t kLongestFaultyFile = 1000;  // After an error, lines beyond this one are not read.

const Option* find_option(std::span<const Option> options, std::string_view key) {
  std::string name = normalised_name(key);
  if (const std::string prefix = normalised_name(kPrefix); name.starts_with(prefix)) name.erase(0, prefix.size());
  const auto found =
      std::ranges::find(options, name, [](const Option& option) { return normalised_name(option.name); });
  return found != options.end() ? &*found : nullptr;
}

bool same_value(const Option& option, const std::string& a, const std::string& b) {
  return a == b || (option.value_name.empty() && switch_value(a) && switch_value(a) == switch_value(b));
}

// Adds a setting to those of one source. Giving an option two different values there is an error, unless the option
// repeats. An empty value counts as not given.
void add_given(const Option& option, Setting setting, std::vector<Setting>& given) {
  if (setting.value.empty()) return;
  const auto twin = std::ranges::find(given, setting.name, &Setting::name);
  if (twin == given.end() || option.repeats) {
    given.push_back(std::move(setting));
  } else if (!same_value(option, twin->value, setting.value)) {
    throw UsageError(fmt::format("{} has another value at {}; keep one", setting.name, twin->origin));
  }
}

// Merges one source into `settings`, skipping the options that an earlier source has set. A value that the source gives
// twice counts once, even for an option that repeats.
void add_new(std::span<const Setting> given, std::vector<Setting>& settings) {
  std::set<std::string> overridden;
  for (const Setting& setting : settings) overridden.insert(setting.name);
  std::set<std::pair<std::string_view, std::string_view>> added;
  for (const Setting& setting : given) {
    if (overridden.contains(setting.name)) continue;
    if (added.emplace(setting.name, setting.value).second) settings.push_back(setting);
  }
}

template <class Action>
void attempt_at(const std::string& origin, Diagnostics& diagnostics, Action action) {
  diagnostics.attempt([&] {
    try {
      action();
    } catch (const UsageError& error) {
      throw UsageError(fmt::format("{}: {}", origin, error.what()));
    }
  });
}

// Makes a path relative to the config file's folder. It also expands ~/, since no shell has seen the value.
std::string resolved(const Option& option, std::string_view value, const std::filesystem::path& folder) {
  if (value.empty() || !option.takes_path()) return std::string(value);
  // Such a path cannot be converted. It is refused when it is applied, as any other value that is not UTF-8 is.
  if (!system::kPathsAreBytes && !common::is_utf8(value)) return std::string(value);
  if (!value.starts_with("~/"))
    return folder.empty() ? std::string(value) : text_of((folder / path_of(value)).lexically_normal());
  const char* home = std::getenv(system::kHomeVariable);
  if (home == nullptr || *home == '\0') {
    throw UsageError(fmt::format("{} begins with ~/, and {} is not set", option.name, system::kHomeVariable));
  }
  return std::string(home).append(value.substr(1));
}

const Option& option_of(const ConfigEntry& entry, std::span<const Option> options) {
  // Such a line may be a secret from a file that was named by mistake, so the error does not quote it.
  if (entry.key.size() > kLongestKey || normalised_name(entry.key).empty()) throw UsageError("expected KEY = VALUE");
  const Option* option = find_option(options, entry.key);
  if (option == nullptr) {
    throw UsageError(fmt::format("unknown key '{}'; the nearest is '{}'", entry.key, nearest(entry.key, options).name));
  }
  if (option->name == "config") throw UsageError("a config file cannot name another");
  if (entry.bare && !option->value_name.empty()) {
    throw UsageError(fmt::format("{} needs a value, as in {} = {}", entry.key, option->name, option->value_name));
  }
  return *option;
}

// What `describe` writes must read back the same.
void check_writable(const Option& option, const Setting& setting) {
  const char* fault = nullptr;
  if (!option.takes_path() && !common::is_utf8(setting.value)) fault = "is not UTF-8";
  if (setting.value.find_first_of("\r\n") != std::string::npos) fault = "has a line break";
  if (fault != nullptr) throw UsageError(fmt::format("a config file cannot hold {}, which {}", option.name, fault));
}

}  // namespace

bool Option::takes_path() const {
  return value_name.starts_with("FILE") || value_name.ends_with(".fbs") || value_name == "MODULE" ||
         value_name == "KEY";
}

Suggestion nearest(std::string_view typed, std::span<const Option> options) {
  const std::string wanted = normalised_name(typed);
  Suggestion best{"help", SIZE_MAX};
  for (const Option& option : options) {
    if (option.refused) continue;
    const std::string known = normalised_name(option.name);
    // A name that was cut short or added to is as good a guess as one that is three edits away.
    const bool part = known.find(wanted) != std::string::npos || wanted.find(known) != std::string::npos;
    const std::size_t distance = common::edit_distance(wanted, known, /*swap_cost=*/2, wanted.size() + known.size());
    const std::size_t edits = std::min(distance, part ? std::size_t{3} : SIZE_MAX);
    if (edits < best.edits) best = {option.name, edits};
  }
  return best;
}

void add_environment(std::span<const Option> options, std::vector<Setting>& settings, Diagnostics& diagnostics) {
  const auto ours = [](const std::string& name) { return name.starts_with(kPrefix) ? name : std::string(); };
  const po::options_description any;
  std::vector<Setting> given;
  for (const po::option& variable :
       po::parse_environment(any, boost::function1<std::string, std::string>(ours)).options) {
    const std::string& name = variable.string_key;
    if (const Option* option = find_option(options, name)) {
      // Docker's --env-file leaves the quotes on.
      const std::string_view value = within_quotes(trimmed(variable.value.front()));
      attempt_at(name, diagnostics, [&] {
        add_given(*option, {option->name, resolved(*option, value, {}), name}, given);
      });
    } else if (const Suggestion suggestion = nearest(name.substr(kPrefix.size()), options); suggestion.edits <= 2) {
      // This is only a warning, since others use the prefix too. Kubernetes does, for a service named "replicate".
      diagnostics.warnings.push_back(fmt::format("{} sets nothing; the nearest option is --{}", name, suggestion.name));
    }
  }
  add_new(given, settings);
}

void add_config_file(const std::string& path, std::span<const Option> options, std::vector<Setting>& settings,
                     Diagnostics& diagnostics) {
  std::vector<ConfigLine> lines;
  diagnostics.attempt([&] { lines = config_lines(read_secret_file("--config", path)); });
  const auto is_key = [&](std::string_view key) { return find_option(options, key) != nullptr; };
  std::vector<Setting> given;
  for (const ConfigLine& line : lines) {
    const std::string origin = fmt::format("{} line {}", path, line.number);
    attempt_at(origin, diagnostics, [&] {
      const ConfigEntry entry = read_entry(line.text, is_key);
      const Option& option = option_of(entry, options);
      const std::filesystem::path folder = std::filesystem::absolute(path_of(path)).parent_path();
      add_given(option, {option.name, entry.bare ? "true" : resolved(option, entry.value, folder), origin}, given);
    });
    // A file that was named by mistake may be huge.
    if (diagnostics.first_error && line.number > kLongestFaultyFile) break;
  }
  add_new(given, settings);
}

std::string describe(std::span<const Option> options, std::span<const Setting> settings) {
  std::string text;
  for (const Option& option : options) {
    if (option.name == "config" || option.refused) continue;
    const std::size_t before = text.size();
    for (const Setting& setting : settings) {
      if (setting.name != option.name) continue;
      check_writable(option, setting);
      text += fmt::format("{:<48} # {}\n", option.name + " = " + config_value(setting.value),
                          setting.origin.empty() ? "command line" : one_line(setting.origin));
    }
    if (text.size() != before) continue;
    const std::size_t usual = option.help.rfind("(default: ");
    const std::string_view otherwise = option.value_name.empty() ? "(default: false)" : "(not set)";
    text += fmt::format("# {} {}\n", option.name,
                        usual != std::string::npos ? std::string_view(option.help).substr(usual) : otherwise);
  }
  return text;
}

}  // namespace replicate::cli
