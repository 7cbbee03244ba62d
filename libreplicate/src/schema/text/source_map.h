// Where things stand in a .fbs file. FlatBuffers' parser decides what a schema means, but it keeps no lines and stops
// at its first complaint. This forgiving skim supplies the lines, and skips whatever it does not understand.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "schema/diagnostics.h"
#include "schema/size_limits.h"

namespace replicate::impl {

// A word, number, string or symbol. A string's text is without its quotes; its extent is with them.
struct Token {
  std::string text;
  std::size_t begin = 0;
  std::size_t end = 0;
  std::uint32_t line = 0;
  bool quoted = false;
};

struct SourceMap {
  struct Attribute {
    Token name;
    Token value;  // Everything up to the next comma. Has no extent if there is none.
  };

  struct Member {
    Token name;
    Token type;  // Of the element, for a vector or array.
    bool has_default = false;
    Token missing_semicolon;  // Where one belongs, or the comma in its place. On line 0 if nothing is amiss.
    std::vector<Attribute> attributes;
  };

  struct Definition {
    std::string keyword;  // "table", "struct", "enum" or "union".
    std::string name;     // Qualified.
    std::uint32_t line = 0;
    std::vector<Attribute> attributes;
    std::vector<Member> members;  // Of a table or struct.
  };

  // Each is the path, with the extent of the whole statement.
  std::vector<Token> includes;
  std::vector<Token> native_includes;
  std::vector<std::string> declared_attributes;
  std::vector<Definition> definitions;
  Token unfinished;  // A comment, string or definition that the file ends inside. On line 0 if there is none.
};

// Reports the characters that have no place in a schema. Counts what the file declares, and stops at the first limit
// that is passed. After either, the outline is not to be trusted.
SourceMap scan_source(std::string_view text, const std::string& file, LimitCounter& limits, Diagnostics& diagnostics);

}  // namespace replicate::impl
