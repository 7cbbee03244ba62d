#include "schema/text/source_map.h"

#include <algorithm>

#include "base/utf8.h"
#include "schema/characters.h"
#include "schema/names.h"

namespace replicate::impl {
namespace {

bool in_word(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' || c == '.' ||
         c == '-' || c == '+';
}

bool is_printable_ascii(char c) { return c >= ' ' && c <= '~'; }

// A tolerant recursive-descent parser with one token of lookahead, `next_`.
class Scanner {
 public:
  Scanner(std::string_view text, const std::string& file, LimitCounter& limits, Diagnostics& diagnostics)
      : text_(text),
        location_{file, 0, {}},
        limits_(limits),
        diagnostics_(diagnostics),
        strays_(text, file, diagnostics) {
    advance();
  }

  SourceMap run() {
    while (!done()) statement();
    return std::move(source_map_);
  }

 private:
  bool done() const { return next_.begin >= text_.size(); }
  bool at(std::string_view text) const { return !next_.quoted && next_.text == text; }

  const Location& location_of(const Token& token) {
    location_.line = token.line;
    return location_;
  }

  void count(const Limit& limit, const Token& token) { limits_.add(limit, 1, location_of(token)); }

  void move_to(std::size_t position) {
    position = std::min(position, text_.size());
    line_ += static_cast<std::uint32_t>(std::ranges::count(text_.substr(cursor_, position - cursor_), '\n'));
    cursor_ = position;
  }

  void note_unfinished(std::string what, std::uint32_t line) {
    if (source_map_.unfinished.line == 0) source_map_.unfinished = {.text = std::move(what), .line = line};
  }

  // Skips white space and comments. It also skips any character that is not printable ASCII, and reports it.
  void skip_blanks() {
    for (;;) {
      move_to(text_.find_first_not_of(" \t\r\n", cursor_));
      if (text_.substr(cursor_).starts_with("//")) {
        move_to(text_.find('\n', cursor_));
      } else if (text_.substr(cursor_).starts_with("/*")) {
        const std::size_t close = text_.find("*/", cursor_ + 2);
        if (close == std::string_view::npos) note_unfinished("*/", line_);
        move_to(close == std::string_view::npos ? close : close + 2);
      } else if (cursor_ < text_.size() && !is_printable_ascii(text_[cursor_]) && !diagnostics_.full()) {
        cursor_ += strays_.report(cursor_, line_);
      } else {
        return;
      }
    }
  }

  void read_string() {
    const char quote = text_[cursor_];
    std::size_t end = cursor_ + 1;
    while (end < text_.size() && text_[end] != quote && text_[end] != '\n') {
      if (text_[end] == '\\' && end + 1 < text_.size()) ++end;
      next_.text += text_[end++];
    }
    if (end == text_.size() || text_[end] != quote) {
      note_unfinished({quote}, line_);
      strays_.report_quotes(cursor_, line_);
    }
    // An included path need not be UTF-8, since a file's name is any bytes and FlatBuffers never sees it.
    const std::string_view written = text_.substr(cursor_, end - cursor_);
    if (!is_utf8(written) && !previous_.text.ends_with("include")) {
      strays_.report(cursor_ + valid_utf8_prefix(written, written.size()), line_);
    }
    next_.quoted = true;
    move_to(end + 1);
  }

  // Reads the next token. After too many errors, or once a limit is exceeded, it jumps to the end of the file.
  void advance() {
    previous_ = std::move(next_);
    if (limits_.exceeded() || diagnostics_.full()) cursor_ = text_.size();
    skip_blanks();
    next_ = {.text = {}, .begin = cursor_, .end = cursor_, .line = line_};
    if (done()) return;
    if (text_[cursor_] == '"' || text_[cursor_] == '\'') {
      read_string();
    } else {
      std::size_t end = cursor_ + 1;
      while (in_word(text_[cursor_]) && end < text_.size() && in_word(text_[end])) ++end;
      if (limits_.check(limit::kNameBytes, end - cursor_, location_of(next_))) {
        next_.text = text_.substr(cursor_, end - cursor_);
      }
      move_to(end);
    }
    next_.end = cursor_;
  }

  Token take() {
    advance();
    return previous_;
  }

  // Takes a name that may have a namespace. FlatBuffers allows blanks round its dots.
  Token take_name() {
    Token name = take();
    while (!done() && !next_.quoted && in_word(text_[next_.begin]) &&
           (name.text.ends_with('.') || next_.text.starts_with('.')) &&
           limits_.check(limit::kNameBytes, name.text.size() + next_.text.size(), location_of(name))) {
      name.text += next_.text;
      name.end = take().end;
    }
    return name;
  }

  // Notes everything from the offset `begin` to the last token that was taken.
  void note_newer_syntax(std::size_t begin) {
    source_map_.newer_syntax.push_back({.text = {}, .begin = begin, .end = previous_.end});
  }

  bool skip(std::string_view text) {
    if (!at(text)) return false;
    advance();
    return true;
  }

  void statement() {
    const Token first = take();
    if (first.quoted) return;
    if ((first.text == "include" || first.text == "native_include") && next_.quoted) {
      count(limit::kIncludes, first);
      Token path = take();
      path.begin = first.begin;
      if (at(";")) path.end = take().end;
      (first.text == "include" ? source_map_.includes : source_map_.native_includes).push_back(path);
    } else if (first.text == "attribute") {
      count(limit::kAttributes, first);
      source_map_.declared_attributes.push_back(take().text);
    } else if (first.text == "namespace") {
      count(limit::kNamespaces, first);
      namespace_ = at(";") ? "" : take_name().text;
    } else if (first.text == "table" || first.text == "struct" || first.text == "enum" || first.text == "union") {
      definition(first);
    } else if (first.text == "{") {
      // This may be the body of an `rpc_service`. Its calls cost FlatBuffers as much as fields do, so they count too.
      while (!done() && !skip("}")) {
        if (take().text == ":") count(limit::kFields, previous_);
      }
    }
  }

  void definition(const Token& keyword) {
    SourceMap::Definition found{keyword.text, qualify(namespace_, take().text), keyword.line, {}, {}};
    const bool has_members = keyword.text == "table" || keyword.text == "struct";
    count(!has_members ? limit::kEnums : keyword.text == "table" ? limit::kTables : limit::kStructs, keyword);
    limits_.check(limit::kNameBytes, found.name.size(), location_of(keyword));
    const bool wide_union = skip_underlying_type(keyword);
    found.attributes = attributes();
    if (skip("{")) {
      if (has_members) {
        found.members = members();
      } else {
        read_values(wide_union);
      }
      if (!skip("}")) note_unfinished("}", keyword.line);
    }
    source_map_.definitions.push_back(std::move(found));
  }

  std::vector<SourceMap::Member> members() {
    std::vector<SourceMap::Member> found;
    while (!done() && !at("}")) {
      const Token name = take();
      if (!skip(":")) continue;
      found.push_back(member(name));
      limits_.check(limit::kFieldsOfOne, found.size(), location_of(name));
      count(limit::kFields, name);
    }
    return found;
  }

  // Returns whether it was that of a union, and is not the byte that a union has by default.
  bool skip_underlying_type(const Token& keyword) {
    const std::size_t colon = next_.begin;
    if (!skip(":")) return false;
    const Token type = take();
    if (keyword.text != "union") return false;
    note_newer_syntax(colon);
    return type.text != "ubyte" && type.text != "uint8";
  }

  void read_values(bool wide_union) {
    while (!done() && !at("}")) {
      count(limit::kEnumValues, next_);
      while (!done() && !at("}") && !skip(",")) read_part_of_value(wide_union);
    }
  }

  void read_part_of_value(bool wide_union) {
    const std::size_t begin = next_.begin;
    if (at("(")) {
      attributes();
      if (previous_.text == ")") note_newer_syntax(begin);
    } else if (take().text == "=" && wide_union && !at("}") && !at(",")) {
      advance();
      note_newer_syntax(begin);
    }
  }

  SourceMap::Member member(const Token& name) {
    SourceMap::Member found;
    found.name = name;
    std::size_t brackets = 0;
    while (skip("[")) ++brackets;
    if (at(";") || at("}")) return found;
    found.brackets = brackets > 0;
    found.type = take_name();
    while (brackets > 0 && !done() && !at(";") && !at("}")) brackets -= take().text == "]" ? 1 : 0;
    found.has_default = skip("=");
    if (found.has_default && take().text == "[") skip("]");
    found.attributes = attributes();
    if (at(",")) {
      found.missing_semicolon = take();
    } else if (at("}") || (!at(";") && next_.line != previous_.line)) {
      found.missing_semicolon = {.text = {}, .begin = previous_.end, .end = previous_.end, .line = previous_.line};
    }
    return found;
  }

  std::vector<SourceMap::Attribute> attributes() {
    std::vector<SourceMap::Attribute> found;
    if (!skip("(")) return found;
    const auto at_end = [&] { return done() || at(")") || at(";") || at("{") || at("}"); };
    while (!at_end()) {
      count(limit::kAttributes, next_);
      SourceMap::Attribute attribute{take(), {}};
      if (skip(":") && !at_end() && !at(",")) {
        attribute.value = take();
        // Joins a range written as `0 .. 10`.
        while (!attribute.value.quoted && !at_end() &&
               (next_.text.starts_with('.') || attribute.value.text.ends_with('.')) && !at(",")) {
          attribute.value.text += next_.text;
          attribute.value.end = take().end;
        }
      }
      found.push_back(std::move(attribute));
      if (!skip(",")) break;
    }
    skip(")");
    return found;
  }

  std::string_view text_;
  Location location_;
  LimitCounter& limits_;
  Diagnostics& diagnostics_;
  StrayCharacters strays_;
  std::size_t cursor_ = 0;
  std::uint32_t line_ = 1;
  Token previous_;
  Token next_;
  std::string namespace_;
  SourceMap source_map_;
};

}  // namespace

SourceMap scan_source(std::string_view text, const std::string& file, LimitCounter& limits, Diagnostics& diagnostics) {
  return Scanner(text, file, limits, diagnostics).run();
}

}  // namespace replicate::impl
