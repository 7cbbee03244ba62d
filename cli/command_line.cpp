#include "cli/command_line.h"

#include <algorithm>
#include <iostream>

#include <fmt/core.h>
#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>

#include "cli/log.h"
#include "cli/system.h"
#include "cli/text.h"
#include "libreplicate/src/common/unicode.h"

namespace replicate::cli {
namespace {

namespace po = boost::program_options;

constexpr unsigned kHelpWidth = 100;

// Boost's own conversion is not used, because it accepts -1 as an unsigned number.
template <class T>
T read_number(std::string_view text, T least, T most) {
  const std::optional<T> value = parse_number<T>(text);
  if (value && *value >= least && *value <= most) return *value;
  throw UsageError(fmt::format("needs a {} from {} to {}, not '{}'", std::is_integral_v<T> ? "whole number" : "number",
                               least, most, text));
}

bool read_switch(const std::string& text) {
  if (const std::optional<bool> value = switch_value(text)) return *value;
  throw UsageError(fmt::format("needs true or false, not '{}'", text));
}

// The value may be a secret, so the message does not repeat it.
void require_utf8(std::string_view value) {
  const std::size_t index = common::valid_utf8_prefix(value, value.size());
  if (index == value.size()) return;
  throw UsageError(fmt::format("is not UTF-8: byte {} of its value is 0x{:02X}; save or type it as UTF-8", index + 1,
                               static_cast<unsigned char>(value[index])));
}

po::options_description describe_flags(std::span<const Option> options, bool configurable) {
  po::options_description description("Options", kHelpWidth);
  for (const Option& option : options) {
    if (option.refused) continue;
    if (option.value_name.empty()) {
      description.add_options()(option.name.c_str(), option.help.c_str());
    } else {
      description.add_options()(option.name.c_str(), po::value<std::string>()->value_name(option.value_name),
                                option.help.c_str());
    }
  }
  if (configurable) description.add_options()("print-config", "print the settings in force, as a config file");
  description.add_options()("help,h", "print this help")("version", "print the version");
  return description;
}

// Returns the option that "--name" or "--name=value" names, or null.
const Option* option_in(std::string_view word, std::span<const Option> options) {
  if (!word.starts_with("--")) return nullptr;
  const auto found = std::ranges::find(options, word.substr(2, word.find('=') - 2), &Option::name);
  return found != options.end() ? &*found : nullptr;
}

Setting setting_of(const po::option& given, std::span<const Option> options) {
  if (!given.unregistered) return {given.string_key, given.value.empty() ? "true" : given.value.front()};
  const std::string& word = given.original_tokens.front();
  const std::string typed = word.substr(0, word.find('='));
  throw UsageError(fmt::format("unrecognised option '{}'; the nearest is --{}", typed, nearest(typed, options).name));
}

std::vector<po::option> parse_words(const std::vector<std::string>& words, const po::options_description& description) {
  // An abbreviation that works today would break when a later version adds an option.
  constexpr int kStyle = po::command_line_style::unix_style & ~po::command_line_style::allow_guessing;
  try {
    return po::command_line_parser(words).options(description).style(kStyle).allow_unregistered().run().options;
  } catch (const po::error& error) {
    throw UsageError(error.what());
  }
}

bool take(std::vector<Setting>& settings, std::string_view name) {
  return std::erase_if(settings, [&](const Setting& setting) { return setting.name == name; }) != 0;
}

}  // namespace

void CommandLine::add(Option option, Setter setter) {
  options_.push_back(std::move(option));
  setters_.push_back(std::move(setter));
}

void CommandLine::flag(std::string name, std::string help, bool& target) {
  add({std::move(name), "", std::move(help)}, [&target](const std::string& value) { target = read_switch(value); });
}

void CommandLine::text(Option option, std::optional<std::string>& target) {
  add(std::move(option), [&target](const std::string& value) { target = value; });
}

void CommandLine::texts(Option option, std::vector<std::string>& target) {
  option.repeats = true;
  add(std::move(option), [&target](const std::string& value) { target.push_back(value); });
}

void CommandLine::count(Option option, std::optional<std::uint64_t>& target, std::uint64_t least, std::uint64_t most) {
  add(std::move(option), [=, &target](const std::string& value) { target = read_number(value, least, most); });
}

void CommandLine::number(Option option, double& target, double least, double most) {
  add(std::move(option), [=, &target](const std::string& value) { target = read_number(value, least, most); });
}

void CommandLine::duration(Option option, std::optional<Time>& target, Time unit, Time most) {
  add(std::move(option), [=, &target](std::string_view value) {
    const std::string_view suffix = unit == std::chrono::seconds(1) ? "s" : "ms";
    const std::size_t digits = value.find_last_of("0123456789") + 1;
    if (trimmed(value.substr(digits)) == suffix) value = value.substr(0, digits);
    target = std::chrono::round<Time>(read_number(value, 0.0, static_cast<double>(most / unit)) * unit);
  });
}

void CommandLine::refuse(std::string name, const std::string& why) {
  add({.name = std::move(name), .value_name = "", .help = why, .repeats = true, .refused = true},
      [why](const std::string&) { throw UsageError(why); });
}

void CommandLine::log_format() {
  add({"log-format", "FORMAT", "text, or json for an object a line (default: text)"}, [](const std::string& value) {
    const std::string word = normalised_name(value);
    if (word != "text" && word != "json") throw UsageError(fmt::format("needs text or json, not '{}'", value));
    set_json_log(word == "json");
  });
}

void CommandLine::pass_through(Option option, std::vector<std::string>& target) {
  pass_through_ = option.name;
  add(std::move(option), [&target](const std::string& value) { target = split_words(value); });
}

void CommandLine::allow_config() {
  configurable_ = true;
  add({"config", "FILE", "an INI file whose keys are named as these options"}, [](const std::string&) {});
}

void CommandLine::operand(std::string name, std::string& target) { operands_.push_back({std::move(name), &target}); }

// Handles the first of `words` in the cases where Boost would misread it, or would give a poor message. Returns false
// if the word should be left to Boost.
bool CommandLine::read_ahead(Arguments words, std::vector<Setting>& settings) const {
  const std::string& word = words.front();
  const Option* option = option_in(word, options_);
  if (option == nullptr) return false;
  if (option->refused) throw UsageError(fmt::format("--{} {}", option->name, option->help));
  const std::size_t equals = word.find('=');
  if (option->value_name.empty()) {
    // Boost does not let a flag have a value, but --plain=false is needed to override a config file.
    if (equals != std::string::npos) settings.push_back({option->name, word.substr(equals + 1)});
    return equals != std::string::npos;
  }
  if (equals != std::string::npos && equals + 1 != word.size()) return false;
  if (equals != std::string::npos || words.size() == 1) {
    throw UsageError(fmt::format("--{0} needs a value, as in --{0} {1}", option->name, option->value_name));
  }
  // The game's own arguments may well begin with dashes.
  if (option->name == pass_through_ ? option_in(words[1], options_) == nullptr : !words[1].starts_with("--")) {
    return false;
  }
  throw UsageError(
      fmt::format("{0} needs a value before the next option; if that is its value, write {0}=VALUE", word));
}

// Turns the command line into settings. A positional argument becomes a setting with an empty name.
std::vector<Setting> CommandLine::read_flags(Arguments arguments, Diagnostics& diagnostics) const {
  std::vector<Setting> settings;
  const auto divider = pass_through_.empty() ? arguments.end() : std::ranges::find(arguments, "--");
  if (divider != arguments.end()) settings.push_back({pass_through_, join_words({divider + 1, arguments.end()})});

  std::vector<std::string> words;
  for (Arguments rest(arguments.begin(), divider); !rest.empty(); rest = rest.subspan(1)) {
    diagnostics.attempt([&] {
      if (!read_ahead(rest, settings)) words.push_back(rest.front());
    });
  }
  std::vector<po::option> given;
  diagnostics.attempt([&] { given = parse_words(words, describe_flags(options_, configurable_)); });
  for (const po::option& one : given) diagnostics.attempt([&] { settings.push_back(setting_of(one, options_)); });
  return settings;
}

void CommandLine::check_once(std::span<const Setting> settings) const {
  for (const Option& option : options_) {
    if (option.repeats || std::ranges::count(settings, option.name, &Setting::name) <= 1) continue;
    throw UsageError(fmt::format("--{} is given more than once", option.name));
  }
}

// Gathers the settings from all sources, and then applies them. An error is held back until the end, because a later
// setting may be --log-format, which says how to print it.
bool CommandLine::parse(Arguments arguments) const {
  Diagnostics diagnostics;
  std::vector<Setting> settings = read_flags(arguments, diagnostics);
  if (take(settings, "help")) {
    std::cout << usage_ << "\n\n" << describe_flags(options_, configurable_);
    return false;
  }
  if (take(settings, "version")) {
    std::cout << program_ << ' ' << version() << '\n';
    return false;
  }
  const bool printing = take(settings, "print-config");
  std::vector<std::string> operands;
  for (const Setting& setting : settings) {
    if (setting.name.empty()) operands.push_back(setting.value);
  }
  take(settings, "");
  diagnostics.attempt([&] { set_operands(operands); });
  diagnostics.attempt([&] { check_once(settings); });

  if (configurable_) {
    add_environment(options_, settings, diagnostics);
    const auto file = std::ranges::find(settings, "config", &Setting::name);
    if (file != settings.end()) add_config_file(std::string(file->value), options_, settings, diagnostics);
  }
  for (const Setting& setting : settings) diagnostics.attempt([&] { apply(setting); });
  if (diagnostics.first_error) std::rethrow_exception(diagnostics.first_error);
  for (const std::string& warning : diagnostics.warnings) log(warning, REP_LOG_WARNING);
  if (printing) std::cout << describe(options_, settings);
  return !printing;
}

void CommandLine::apply(const Setting& setting) const {
  const auto option = std::ranges::find(options_, setting.name, &Option::name);
  // The game's arguments may be paths, so on the command line they pass as the shell gave them.
  const bool any_bytes = option->takes_path() || (option->name == pass_through_ && setting.origin.empty());
  try {
    if (!any_bytes || !system::kPathsAreBytes) require_utf8(setting.value);
    setters_[option - options_.begin()](setting.value);
  } catch (const UsageError& error) {
    const std::string where = setting.origin.empty() ? "--" : setting.origin + ": ";
    throw UsageError(fmt::format("{}{} {}", where, setting.name, error.what()));
  }
}

void CommandLine::set_operands(Arguments given) const {
  const std::size_t most = operands_.size() + (optional_operand_ != nullptr ? 1 : 0);
  if (given.size() > most) throw UsageError(fmt::format("unexpected argument '{}'", given[most]));
  if (given.size() < operands_.size()) throw UsageError(fmt::format("{} is missing", operands_[given.size()].name));
  for (std::size_t i = 0; i < operands_.size(); ++i) *operands_[i].target = given[i];
  if (optional_operand_ != nullptr && given.size() == most) *optional_operand_ = given.back();
}

}  // namespace replicate::cli
