#include "schema/proofread.h"

#include <algorithm>
#include <map>
#include <set>

#include "schema/names.h"
#include "schema/parser.h"

namespace replicate::impl {
namespace {

bool contains(std::span<const std::string> names, const std::string& name) {
  return std::ranges::find(names, name) != names.end();
}

bool is_word(const Token& token) {
  const char first = token.text.empty() || token.quoted ? ' ' : token.text.front();
  return (first >= 'a' && first <= 'z') || (first >= 'A' && first <= 'Z') || first == '_';
}

// What FlatBuffers takes without quotes.
bool is_integer(std::string_view text) {
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  if (text.starts_with("0x")) return true;
  return text.size() < 10 && text.find_first_not_of("0123456789") == std::string_view::npos;
}

class Proofreader {
 public:
  Proofreader(std::span<const Source> sources, Mistakes& mistakes) : mistakes_(mistakes) {
    for (std::string& name : flatbuffers_attributes()) attributes_.insert(std::move(name));
    for (const Source& source : sources) {
      for (const Outline::Definition& definition : source.outline.definitions) {
        types_.push_back(definition.name);
        if (definition.keyword == "table") defined_.insert(definition.name);
        if (definition.keyword == "struct") structs_.insert(definition.name);
      }
    }
    std::ranges::sort(types_);
  }

  bool hopeless() const { return hopeless_ || mistakes_.full(); }

  std::string read(const Source& source) {
    const Outline& outline = source.outline;
    edits_.clear();
    declarations_.clear();
    if (outline.unfinished.line != 0) {
      hopeless_ = true;
      mistakes_.add({source.name, outline.unfinished.line, {}}, "what begins here never ends; add the closing {}",
                    outline.unfinished.text);
      return {};
    }
    for (const Token& include : outline.includes) replace(include, "");
    for (const Token& include : outline.native_includes) replace(include, "");
    attributes_.insert(outline.declared_attributes.begin(), outline.declared_attributes.end());
    for (const Outline::Definition& definition : outline.definitions) check_definition(source.name, definition);
    return edited(source.text);
  }

 private:
  void replace(const Token& token, std::string text) { edits_[token.begin] = {token.end, std::move(text)}; }

  std::string edited(std::string_view text) const {
    std::string result = declarations_;
    std::size_t copied = 0;
    for (const auto& [begin, edit] : edits_) {
      result.append(text.substr(copied, begin - copied)).append(edit.second);
      result.append(std::ranges::count(text.substr(begin, edit.first - begin), '\n'), '\n');
      copied = edit.first;
    }
    return result.append(text.substr(copied));
  }

  void check_definition(const std::string& file, const Outline::Definition& definition) {
    const std::string name(last_part(definition.name));
    check_attributes({file, definition.line, name}, definition.attributes);
    for (const Outline::Member& member : definition.members) {
      const Place place{file, member.name.line, name + "." + member.name.text};
      check_type(place, definition, member.type);
      check_attributes(place, member.attributes);
      if (member.missing_semicolon.line != 0) {
        mistakes_.add({file, member.missing_semicolon.line, place.subject}, "the field is not closed; end it with `;`");
        replace(member.missing_semicolon, ";");
      }
    }
    defined_.insert(definition.name);
  }

  void check_type(const Place& place, const Outline::Definition& owner, const Token& type) {
    if (mistakes_.full() || !is_word(type) || contains(scalars_, type.text)) return;
    const std::string found = resolve(type.text, namespace_of(owner.name), types_);
    if (found.empty()) {
      std::vector<std::string> known = types_;
      known.insert(known.end(), scalars_.begin(), scalars_.end());
      mistakes_.add(place, "there is no type `{}`; {}", type.text,
                    suggest(type.text, known, "declare it, or include the file that does"));
      hopeless_ = true;
    } else if (found == owner.name && owner.keyword == "struct") {
      mistakes_.add(place, "a struct cannot hold itself; remove this member");
      hopeless_ = true;
    } else if (!defined_.contains(found) && (owner.keyword == "struct" || !structs_.contains(found))) {
      mistakes_.add(place, "`{}` is used before it is declared; move it above this {}, or include its file", type.text,
                    owner.keyword);
      hopeless_ = true;
    }
  }

  void check_attributes(Place place, std::span<const Outline::Attribute> attributes) {
    std::set<std::string_view> seen;
    for (const auto& [name, value] : attributes) {
      if (mistakes_.full()) return;
      if (!is_word(name)) continue;
      place.line = name.line;
      if (!seen.insert(name.text).second) mistakes_.add(place, "`{}` is given twice; remove one", name.text);
      if (!attributes_.contains(name.text)) report_unknown(place, name);
      if (value.end == 0 || value.quoted || is_integer(value.text)) continue;
      if (value.text == "true" || value.text == "false") {
        mistakes_.add(place, "`{0}` cannot be {1}; write `{0}` alone to turn it on, or leave it out", name.text,
                      value.text);
        replace(value, "0");
      } else {
        mistakes_.add(place, "FlatBuffers takes only small whole numbers without quotes; write {}: \"{}\"", name.text,
                      value.text);
        replace(value, fmt::format("\"{}\"", value.text));
      }
    }
  }

  void report_unknown(const Place& place, const Token& name) {
    if (contains(ours_, name.text)) {
      mistakes_.add(place, "`{}` is not declared; add `include \"replicate.fbs\";` at the top of the file", name.text);
      attributes_.insert(ours_.begin(), ours_.end());
      for (const std::string& attribute : ours_) declare(attribute);
      return;
    }
    std::vector<std::string> known = ours_;
    known.insert(known.end(), attributes_.begin(), attributes_.end());
    const std::string meant = nearest(name.text, known);
    mistakes_.add(place, "there is no attribute `{}`; {}", name.text,
                  suggest(name.text, known,
                          fmt::format("remove it, or if it is your own declare it: attribute \"{}\";", name.text)));
    if (contains(ours_, meant)) replace(name, meant);
    declare(contains(ours_, meant) ? meant : name.text);
  }

  void declare(const std::string& attribute) { declarations_ += fmt::format("attribute \"{}\"; ", attribute); }

  Mistakes& mistakes_;
  const std::vector<std::string> ours_ = built_in_source().outline.declared_attributes;
  const std::vector<std::string> scalars_{"bool",   "byte",  "ubyte",  "short",   "ushort",  "int",   "uint",   "long",
                                          "ulong",  "float", "double", "int8",    "uint8",   "int16", "uint16", "int32",
                                          "uint32", "int64", "uint64", "float32", "float64", "string"};
  std::set<std::string> attributes_;  // Declared so far.
  std::vector<std::string> types_;    // Sorted.
  std::set<std::string> structs_;
  std::set<std::string> defined_;                                     // Types that may be used from here on.
  std::map<std::size_t, std::pair<std::size_t, std::string>> edits_;  // From its beginning, to its end and new text.
  std::string declarations_;
  bool hopeless_ = false;
};

}  // namespace

std::vector<std::string> proofread(std::span<const Source> sources, Mistakes& mistakes) {
  Proofreader reader(sources, mistakes);
  std::vector<std::string> texts;
  for (const Source& source : sources) texts.push_back(reader.read(source));
  if (reader.hopeless()) texts.clear();
  return texts;
}

}  // namespace replicate::impl
