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

  // Numbers are finite and in range, enums are members, quaternions have length 1, and strings, vectors and
  // collections fit. A map's keys rise, and what is absent holds its default. That last does not hold for an
  // object's own variables, since a selector and its value may come in different updates.
  void check(rep_type type, const void* value) const;

 private:
  struct Layout;

  struct Variable : rep::VariableInfo {
    bool flags = false;
    std::vector<rep::EnumMember> members = {};
    const Layout* elements = nullptr;
  };

  struct Layout : rep::LayoutInfo {
    std::vector<Variable> variables = {};
    bool object = false;
  };

  const Layout* describe(const rep_layout* layout);
  // `depth` counts the collections around the value.
  static void check_all(const Layout& layout, const void* value, unsigned depth);
  static void check_absent(const Layout& layout, const Variable& variable, const char* at);
  static void check_integer(const Variable& variable, const char* at);
  static void check_vector(const Variable& variable, const char* at);
  static void check_collection(const Variable& variable, const char* at, unsigned depth);

  std::unordered_map<const rep_layout*, Layout> layouts_;
  std::unordered_map<rep_type, const Layout*> types_;
};

void check_utf8(std::string_view text, std::string_view what);
// Checks that the text is valid UTF-8 with no control character.
void check_printable(std::string_view text, std::string_view what);
// A log that checks that each line is printable.
rep::Log checking_log();

}  // namespace fuzz
