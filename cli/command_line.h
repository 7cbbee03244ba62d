#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/process.h"
#include "cli/settings.h"

namespace replicate::cli {

// A program's options, each tied to the variable that it sets. It adds --help and --version.
class CommandLine {
 public:
  // `usage` heads the help.
  CommandLine(std::string program, std::string usage) : program_(std::move(program)), usage_(std::move(usage)) {}

  void flag(std::string name, std::string help, bool& target);
  void text(Option option, std::optional<std::string>& target);
  // May be given more than once.
  void texts(Option option, std::vector<std::string>& target);
  void count(Option option, std::optional<std::uint64_t>& target, std::uint64_t least, std::uint64_t most);
  void number(Option option, double& target, double least, double most);
  // A number of `unit`s, fractions allowed.
  void duration(Option option, std::optional<Time>& target, Time unit, Time most);
  // A name that is no option. Wherever it is given, the error is the name and then `why`.
  void refuse(std::string name, const std::string& why);
  // Adds --log-format, which also holds for errors in the other options.
  void log_format();
  // What follows `--`, or else the words of this option's value.
  void pass_through(Option option, std::vector<std::string>& target);
  // Takes the options from REPLICATE_* variables and a file too, in that order. Adds --config and --print-config.
  void allow_config();
  // A required argument that is known by its place.
  void operand(std::string name, std::string& target);

  // False when it has printed the help, the version or the config, and the program is done. Throws UsageError.
  bool parse(Arguments arguments) const;

 private:
  using Setter = std::function<void(const std::string&)>;
  struct Operand {
    std::string name;
    std::string* target;
  };

  void add(Option option, Setter setter);
  std::vector<Setting> read_flags(Arguments arguments, Diagnostics& diagnostics) const;
  bool read_ahead(Arguments words, std::vector<Setting>& settings) const;
  void check_once(std::span<const Setting> settings) const;
  void apply(const Setting& setting) const;
  void set_operands(Arguments given) const;

  std::string program_;
  std::string usage_;
  std::vector<Option> options_;
  std::vector<Setter> setters_;  // One for each option.
  std::string pass_through_;     // The option's name.
  bool configurable_ = false;
  std::vector<Operand> operands_;
};

}  // namespace replicate::cli
