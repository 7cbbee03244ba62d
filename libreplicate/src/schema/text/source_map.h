// Records where each definition, field and attribute stands in a .fbs file, as the file is read. FlatBuffers' parser
// decides what a schema means, but it keeps no line numbers and stops at its first error. This scanner supplies the
// lines for our errors and for the linter. It skips whatever it does not understand.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "schema/diagnostics.h"
#include "schema/size_limits.h"

namespace replicate::impl {

// A word, number, string or symbol. `begin` and `end` are byte offsets. For a string they include the quotes, but
// `text` does not.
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
    Token value;  // Its `end` is 0 if the attribute has no value.
  };

  struct Member {
    Token name;
    Token type;             // For a vector or an array, this is the element's type.
    bool brackets = false;  // It is a vector or an array.
    bool has_default = false;
    // Where a semicolon is missing, or the comma that was typed in its place. Its line is 0 if none is missing.
    Token missing_semicolon;
    std::vector<Attribute> attributes;
  };

  struct Definition {
    std::string keyword;  // "table", "struct", "enum" or "union".
    std::string name;     // With its namespace.
    std::uint32_t line = 0;
    std::vector<Attribute> attributes;
    std::vector<Member> members;  // Empty for an enum or a union.
  };

  // Each token's text is the path, but its offsets cover the whole statement.
  std::vector<Token> includes;
  std::vector<Token> native_includes;
  // What later versions of FlatBuffers accept and 2.0 does not, and which means nothing to Replicate: the attributes of
  // an enum's or a union's members, and a union's underlying type. A union of a wider type than a byte loses its
  // members' values too, so they are numbered in order. Only the tokens' offsets are set.
  std::vector<Token> newer_syntax;
  std::vector<std::string> declared_attributes;
  std::vector<Definition> definitions;
  // A comment, string or definition that is never closed. The text is what would close it. The line is 0 if there is no
  // such thing.
  Token unfinished;
};

// Also reports the characters that are not allowed in a schema. It counts what the file declares, and stops at the
// first limit that is exceeded. After either kind of error, the map is not reliable.
SourceMap scan_source(std::string_view text, const std::string& file, LimitCounter& limits, Diagnostics& diagnostics);

}  // namespace replicate::impl
