#include "cli/settings.h"

#include <algorithm>
#include <filesystem>

#include <fmt/core.h>
#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>

#include "cli/config_file.h"
#include "cli/log.h"
#include "cli/process.h"
#include "cli/text.h"

namespace replicate::cli {
namespace {

namespace po = boost::program_options;

constexpr std::string_view kPrefix = "REPLICATE_";
constexpr std::size_t kLongestKey = 40;

const Option* find_option(std::span<const Option> options, std::string_view key) {
  const std::string name = squashed(key.starts_with(kPrefix) ? key.substr(kPrefix.size()) : key);
  const auto found = std::ranges::find(options, name, [](const Option& option) { return squashed(option.name); });
  return found != options.end() ? &*found : nullptr;
}

void add_new(std::span<const Setting> given, std::vector<Setting>& settings) {
  const std::vector<Setting> earlier = settings;
  for (const Setting& setting : given) {
    const bool overridden = std::ranges::find(earlier, setting.name, &Setting::name) != earlier.end();
    if (!overridden && !setting.value.empty()) settings.push_back(setting);
  }
}

Setting read_setting(const ConfigLine& line, const std::string& path, std::span<const Option> options) {
  const std::string origin = fmt::format("{} line {}", path, line.number);
  // Such a line may well be a secret, from a file that was named by mistake.
  if (line.key.size() > kLongestKey || squashed(line.key).empty()) throw UsageError(origin + ": expected KEY = VALUE");
  const Option* option = find_option(options, line.key);
  if (option == nullptr) {
    throw UsageError(
        fmt::format("{}: unknown key '{}'; the nearest is '{}'", origin, line.key, nearest(line.key, options).name));
  }
  if (option->name == "config") throw UsageError(origin + ": a config file cannot name another");
  if (line.bare && !option->value_name.empty()) {
    throw UsageError(
        fmt::format("{}: {} needs a value, as in {} = {}", origin, line.key, option->name, option->value_name));
  }
  Setting setting{option->name, line.bare ? "true" : line.value, origin};
  if (!line.value.empty() && (option->value_name == "FILE" || option->value_name == "MODULE")) {
    setting.value = (std::filesystem::absolute(path).parent_path() / line.value).lexically_normal().string();
  }
  return setting;
}

}  // namespace

Likeness nearest(std::string_view typed, std::span<const Option> options) {
  const std::string wanted = squashed(typed);
  Likeness best{"", SIZE_MAX};
  for (const Option& option : options) {
    const std::string known = squashed(option.name);
    // A name that was cut short or added to is as good a guess as one with three slips.
    const bool part = known.find(wanted) != std::string::npos || wanted.find(known) != std::string::npos;
    const std::size_t edits = std::min(edits_between(wanted, known), part ? std::size_t{3} : SIZE_MAX);
    if (edits < best.edits) best = {option.name, edits};
  }
  return best;
}

void add_environment(std::span<const Option> options, std::vector<Setting>& settings,
                     std::vector<std::string>& warnings) {
  const auto ours = [](const std::string& name) { return name.starts_with(kPrefix) ? name : std::string(); };
  const po::options_description any;
  std::vector<Setting> given;
  for (const po::option& variable :
       po::parse_environment(any, boost::function1<std::string, std::string>(ours)).options) {
    const std::string& name = variable.string_key;
    if (const Option* option = find_option(options, name)) {
      given.push_back({option->name, std::string(trimmed(variable.value.front())), name});
    } else if (const Likeness like = nearest(name.substr(kPrefix.size()), options); like.edits <= 2) {
      // No error, since others use the prefix too: Kubernetes does, for a service that is named after us.
      warnings.push_back(fmt::format("{} sets nothing; the nearest option is --{}", name, like.name));
    }
  }
  add_new(given, settings);
}

void add_config_file(const std::string& path, std::span<const Option> options, std::vector<Setting>& settings) {
  std::vector<Setting> given;
  for (const ConfigLine& line : read_config_file(path)) {
    Setting setting = read_setting(line, path, options);
    if (setting.value.empty()) continue;
    const auto twin = std::ranges::find(given, setting.name, &Setting::name);
    if (twin == given.end() || find_option(options, setting.name)->repeats) {
      given.push_back(std::move(setting));
    } else if (twin->value != setting.value) {
      throw UsageError(
          fmt::format("{}: {} has another value at {}; keep one", setting.origin, setting.name, twin->origin));
    }
  }
  add_new(given, settings);
}

std::string describe(std::span<const Option> options, std::span<const Setting> settings) {
  std::string text;
  for (const Option& option : options) {
    if (option.name == "config") continue;
    const std::size_t before = text.size();
    for (const Setting& setting : settings) {
      if (setting.name != option.name) continue;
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
