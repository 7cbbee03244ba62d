// Declares and parses a program's options. Each program fills in a CommandLine and calls `parse` as it starts.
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

// Each option is tied to the variable that it sets. --help and --version are added automatically.
class CommandLine {
 public:
  // `usage` is printed at the top of the help.
  CommandLine(std::string program, std::string usage) : program_(std::move(program)), usage_(std::move(usage)) {}

  void flag(std::string name, std::string help, bool& target);
  void text(Option option, std::optional<std::string>& target);
  // An option that may be given more than once.
  void texts(Option option, std::vector<std::string>& target);
  void count(Option option, std::optional<std::uint64_t>& target, std::uint64_t least, std::uint64_t most);
  void number(Option option, double& target, double least, double most);
  // The value is a number of `unit`s, and may have a fraction.
  void duration(Option option, std::optional<Time>& target, Time unit, Time most);
  // Declares a name that is not an option, but that people try. Using it is an error that gives the name and then
  // `why`.
  void refuse(std::string name, const std::string& why);
  // Adds --log-format. The format also applies to errors in the other options.
  void log_format();
  // Collects arguments for someone else, such as a game module. They are the words after `--`, or else the words of
  // this option's value.
  void pass_through(Option option, std::vector<std::string>& target);
  // Adds --config and --print-config, and reads options from REPLICATE_* variables and the config file too. The command
  // line overrides the variables, which override the file.
  void allow_config();
  // A required positional argument.
  void operand(std::string name, std::string& target);
  // A last positional argument, which may be left out.
  void optional_operand(std::optional<std::string>& target) { optional_operand_ = &target; }

  // Returns false if it printed the help, the version or the config, and the program should exit. Throws UsageError.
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
  std::string pass_through_;     // The name of the pass-through option, if any.
  bool configurable_ = false;
  std::vector<Operand> operands_;
  std::optional<std::string>* optional_operand_ = nullptr;
};

}  // namespace replicate::cli
