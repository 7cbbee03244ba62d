// Checks that a value or text from the library is one that a game may rely on. The fuzzed games call it for all that
// they receive. It uses only the schema's public description, and each check aborts when it fails.
#pragma once

#include <cstdint>
#include <string_view>
#include <unordered_map>
#include <vector>

#include <replicate/schema.h>

namespace fuzz {

namespace rep = replicate;

class Validator {
 public:
  explicit Validator(const rep::Schema& schema);

  // Numbers are finite and in range, enums are members, quaternions have length 1, and strings and vectors fit.
  void check(rep_type type, const void* value) const;

 private:
  struct Variable : rep::VariableInfo {
    bool borrowed = false;
    bool flags = false;
    std::vector<rep::EnumMember> members = {};
    std::uint32_t element_bytes = 0;
    std::vector<Variable> elements = {};
  };

  static std::vector<Variable> describe(const rep_layout* layout);
  static void check_all(const std::vector<Variable>& variables, const void* value);
  static void check_integer(const Variable& variable, const char* at);
  static void check_vector(const Variable& variable, const char* at);

  std::unordered_map<rep_type, std::vector<Variable>> types_;
};

void check_utf8(std::string_view text, std::string_view what);
// Checks that the text is valid UTF-8 with no control character.
void check_printable(std::string_view text, std::string_view what);
// A log that checks that each line is printable.
rep::Log checking_log();

}  // namespace fuzz
