#include "schema/text/lint.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "schema/names.h"
#include "schema/text/parser.h"

namespace replicate::impl {
namespace {

bool contains(std::span<const std::string> names, const std::string& name) {
  return std::ranges::find(names, name) != names.end();
}

bool is_word(const Token& token) {
  const char first = token.text.empty() || token.quoted ? ' ' : token.text.front();
  return (first >= 'a' && first <= 'z') || (first >= 'A' && first <= 'Z') || first == '_';
}

// Whether FlatBuffers accepts this as an attribute's value without quotes.
bool is_integer(std::string_view text) {
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  if (text.starts_with("0x")) return true;
  return text.size() < 10 && text.find_first_not_of("0123456789") == std::string_view::npos;
}

// The attributes that later versions of FlatBuffers have built in. None of them means anything to Replicate.
constexpr std::array<std::string_view, 2> kNewerAttributes{"offset64", "vector64"};

class Linter {
 public:
  Linter(std::span<const Source> sources, Diagnostics& diagnostics) : diagnostics_(diagnostics) {
    for (std::string& name : flatbuffers_attributes()) attributes_.insert(std::move(name));
    for (const Source& source : sources) {
      for (const SourceMap::Definition& definition : source.source_map.definitions) {
        types_.push_back(definition.name);
        if (definition.keyword == "table") defined_.insert(definition.name);
        if (definition.keyword == "struct") structs_.insert(definition.name);
      }
    }
    std::ranges::sort(types_);
  }

  bool unrecoverable() const { return unrecoverable_ || diagnostics_.full(); }

  std::string read(const Source& source) {
    const SourceMap& source_map = source.source_map;
    edits_.clear();
    declarations_.clear();
    if (source_map.unfinished.line != 0) {
      unrecoverable_ = true;
      diagnostics_.add({source.name, source_map.unfinished.line, {}}, "what begins here never ends; add the closing {}",
                       source_map.unfinished.text);
      return {};
    }
    for (const Token& include : source_map.includes) replace(include, "");
    for (const Token& include : source_map.native_includes) replace(include, "");
    for (const Token& newer : source_map.newer_syntax) replace(newer, " ");
    attributes_.insert(source_map.declared_attributes.begin(), source_map.declared_attributes.end());
    for (const SourceMap::Definition& definition : source_map.definitions) check_definition(source.name, definition);
    return edited(source.text);
  }

 private:
  void replace(const Token& token, std::string text) { edits_[token.begin] = {token.end, std::move(text)}; }

  // Applies the patches. The line breaks of any replaced text are kept, so that later errors have the right lines.
  std::string edited(std::string_view text) const {
    // The file's own first line may be a documentation comment, which FlatBuffers wants on a line of its own.
    std::string result = declarations_ + '\n';
    std::size_t copied = 0;
    for (const auto& [begin, edit] : edits_) {
      result.append(text.substr(copied, begin - copied)).append(edit.second);
      result.append(std::ranges::count(text.substr(begin, edit.first - begin), '\n'), '\n');
      copied = edit.first;
    }
    return result.append(text.substr(copied));
  }

  void check_definition(const std::string& file, const SourceMap::Definition& definition) {
    const std::string name(last_part(definition.name));
    check_attributes({file, definition.line, name}, definition.attributes);
    for (const SourceMap::Member& member : definition.members) {
      const Location location{file, member.name.line, name + "." + member.name.text};
      check_type(location, definition, member.type);
      check_attributes(location, member.attributes);
      drop_newer_key(definition, member);
      if (member.missing_semicolon.line != 0) {
        diagnostics_.add({file, member.missing_semicolon.line, location.subject},
                         "the field is not closed; end it with `;`");
        replace(member.missing_semicolon, ";");
      }
    }
    defined_.insert(definition.name);
  }

  void check_type(const Location& location, const SourceMap::Definition& owner, const Token& type) {
    if (diagnostics_.full() || !is_word(type) || contains(scalars_, type.text)) return;
    const std::string found = resolve(type.text, namespace_of(owner.name), types_);
    if (found.empty()) {
      std::vector<std::string> known = types_;
      known.insert(known.end(), scalars_.begin(), scalars_.end());
      diagnostics_.add(location, "there is no type `{}`; {}", type.text,
                       suggest(type.text, known, "declare it, or include the file that does"));
      unrecoverable_ = true;
    } else if (found == owner.name && owner.keyword == "struct") {
      diagnostics_.add(location, "a struct cannot hold itself; remove this member");
      unrecoverable_ = true;
    } else if (!defined_.contains(found) && (owner.keyword == "struct" || !structs_.contains(found))) {
      diagnostics_.add(location, "`{}` is used before it is declared; move it above this {}, or include its file",
                       type.text, owner.keyword);
      unrecoverable_ = true;
    }
  }

  // Later versions of FlatBuffers allow a key that is a struct or an array. No map has such a key, so it is replaced
  // with an attribute that does nothing.
  void drop_newer_key(const SourceMap::Definition& owner, const SourceMap::Member& member) {
    for (const auto& [name, value] : member.attributes) {
      if (name.text != "key") continue;
      const bool is_struct = structs_.contains(resolve(member.type.text, namespace_of(owner.name), types_));
      if (!(member.brackets ? owner.keyword == "struct" : is_struct)) continue;
      replace(name, "replicate_ignored");
      declare("replicate_ignored");
    }
  }

  void check_attributes(Location location, std::span<const SourceMap::Attribute> attributes) {
    std::set<std::string_view> seen;
    for (const auto& [name, value] : attributes) {
      if (diagnostics_.full()) return;
      if (!is_word(name)) continue;
      location.line = name.line;
      if (!seen.insert(name.text).second) diagnostics_.add(location, "`{}` is given twice; remove one", name.text);
      if (!attributes_.contains(name.text)) report_unknown(location, name);
      if (value.end == 0 || value.quoted || is_integer(value.text)) continue;
      if (value.text == "true" || value.text == "false") {
        diagnostics_.add(location, "`{0}` cannot be {1}; write `{0}` alone to turn it on, or leave it out", name.text,
                         value.text);
        replace(value, "0");
      } else {
        diagnostics_.add(location, "FlatBuffers takes only small whole numbers without quotes; write {}: \"{}\"",
                         name.text, value.text);
        replace(value, fmt::format("\"{}\"", value.text));
      }
    }
  }

  // Reports an undeclared attribute, then declares it so that FlatBuffers accepts it. A misspelling of one of ours is
  // corrected, so that it does not cause further errors about a missing attribute.
  void report_unknown(const Location& location, const Token& name) {
    if (std::ranges::count(kNewerAttributes, name.text) != 0) {
      attributes_.insert(name.text);
      return declare(name.text);
    }
    if (contains(built_in_attributes_, name.text)) {
      diagnostics_.add(location, "`{}` is not declared; add `include \"replicate.fbs\";` at the top of the file",
                       name.text);
      attributes_.insert(built_in_attributes_.begin(), built_in_attributes_.end());
      for (const std::string& attribute : built_in_attributes_) declare(attribute);
      return;
    }
    std::vector<std::string> known = built_in_attributes_;
    known.insert(known.end(), attributes_.begin(), attributes_.end());
    const std::string meant = nearest(name.text, known);
    diagnostics_.add(location, "there is no attribute `{}`; {}", name.text,
                     suggest(name.text, known,
                             fmt::format("remove it, or if it is your own declare it: attribute \"{}\";", name.text)));
    if (contains(built_in_attributes_, meant)) replace(name, meant);
    declare(contains(built_in_attributes_, meant) ? meant : name.text);
  }

  void declare(const std::string& attribute) { declarations_ += fmt::format("attribute \"{}\"; ", attribute); }

  Diagnostics& diagnostics_;
  const std::vector<std::string> built_in_attributes_ = built_in_source().source_map.declared_attributes;
  const std::vector<std::string> scalars_{"bool",   "byte",  "ubyte",  "short",   "ushort",  "int",   "uint",   "long",
                                          "ulong",  "float", "double", "int8",    "uint8",   "int16", "uint16", "int32",
                                          "uint32", "int64", "uint64", "float32", "float64", "string"};
  std::set<std::string> attributes_;  // The attributes that have been declared so far.
  std::vector<std::string> types_;    // Sorted.
  std::set<std::string> structs_;
  std::set<std::string> defined_;  // The types that may be used at this point.
  // The current file's patches. Each maps a start offset to an end offset and the new text.
  std::map<std::size_t, std::pair<std::size_t, std::string>> edits_;
  std::string declarations_;  // Attribute declarations to put before the current file's first line.
  bool unrecoverable_ = false;
};

}  // namespace

std::vector<std::string> lint(std::span<const Source> sources, Diagnostics& diagnostics) {
  Linter linter(sources, diagnostics);
  std::vector<std::string> texts;
  for (const Source& source : sources) texts.push_back(linter.read(source));
  if (linter.unrecoverable()) texts.clear();
  return texts;
}

}  // namespace replicate::impl
