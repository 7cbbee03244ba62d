#include "schema/text/parser.h"

#include <algorithm>
#include <charconv>

#include <flatbuffers/idl.h>

#include "schema/characters.h"
#include "schema/names.h"
#include "schema/rules/attributes.h"

namespace replicate::impl {
namespace {

struct ParserError {
  std::uint32_t line = 0;
  std::string text;
};

// Finds the error in the parser's log. It follows any warnings, as "LINE: COLUMN: error: TEXT" or, on Windows, as
// "(LINE, COLUMN): error: TEXT".
ParserError find_error(std::string_view log) {
  constexpr std::string_view kMark = "error: ";
  const std::size_t mark = log.find(kMark);
  if (mark == std::string_view::npos) return {0, std::string(log)};
  ParserError error{0, std::string(log.substr(mark + kMark.size()))};
  while (error.text.ends_with('\n') || error.text.ends_with('.')) error.text.pop_back();
  const std::size_t digit = std::min(mark, log.find_first_of("0123456789", log.rfind('\n', mark) + 1));
  std::from_chars(log.data() + digit, log.data() + mark, error.line);
  return error;
}

std::string_view fix_for(std::string_view error) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 11> kFixes{{
      {"same as table/struct name", "rename the field, in lower case by custom"},
      {"expecting: ; ", "end the statement before it with a semicolon"},
      {"is not part of enum", "give the field one of its members as a default, or give the enum a member that is 0"},
      {"already exists", "rename one of the two, or remove it"},
      {"may contain only scalar or struct", "move strings and vectors to the table"},
      {"fixed-length array in table", "put the array in a struct, or make it a vector with max_length"},
      {"length of fixed-length array", "give a length from 1 to the limit of 65535, or use a vector in the table"},
      {"nested vector", "use a vector of structs that each hold a fixed array"},
      {"default values are not supported for struct", "remove the default"},
      {"underlying integer type", "write it as `enum Name : ubyte`"},
      {"does not fit", "use a smaller value or a wider type"},
  }};
  for (const auto& [symptom, fix] : kFixes) {
    if (error.find(symptom) != std::string_view::npos) return fix;
  }
  return "check this line against FlatBuffers' schema syntax";
}

// The name of the last definition or member that begins on or before `line`.
std::string subject_at(const SourceMap& source_map, std::uint32_t line) {
  std::string subject;
  for (const SourceMap::Definition& definition : source_map.definitions) {
    if (definition.line > line) break;
    subject = last_part(definition.name);
    for (const SourceMap::Member& member : definition.members) {
      if (member.name.line <= line) subject = qualify(last_part(definition.name), member.name.text);
    }
  }
  return subject;
}

// FlatBuffers' last check refuses a struct or a string in a union, unless it is told of a language that has those. But
// each such language lacks another feature. So the language is named only afterwards, and the last checks run again.
bool parse_for_any_language(flatbuffers::Parser& parser, const std::string& text) {
  if (parser.Parse(text.c_str())) return true;
  if (!find_error(parser.error_).text.starts_with("only tables can be union elements")) return false;
  parser.opts.lang_to_generate = flatbuffers::IDLOptions::kCpp;
  return parser.Parse("namespace;");
}

// A binary schema holds defaults as signed numbers, and FlatBuffers writes 0 for a ulong default that is too large for
// one. This rewrites each such default as the signed number with the same bits.
void keep_large_defaults(flatbuffers::Parser& parser) {
  for (const flatbuffers::StructDef* table : parser.structs_.vec) {
    for (flatbuffers::FieldDef* field : table->fields.vec) {
      if (field->value.type.base_type != flatbuffers::BASE_TYPE_ULONG) continue;
      const std::uint64_t value = flatbuffers::StringToUInt(field->value.constant.c_str());
      field->value.constant = std::to_string(static_cast<std::int64_t>(value));
    }
  }
}

// FlatBuffers cannot tell the default "0" from none, so the source maps say which strings have one.
void keep_string_defaults(flatbuffers::Parser& parser, std::span<const Source> sources) {
  const std::string name(kDefaultAttribute);
  parser.known_attributes_.emplace(name, false);
  const auto keep = [&](const SourceMap::Definition& definition, const SourceMap::Member& member) {
    const flatbuffers::StructDef* table = parser.structs_.Lookup(definition.name);
    flatbuffers::FieldDef* field = table != nullptr ? table->fields.Lookup(member.name.text) : nullptr;
    if (field == nullptr || field->value.type.base_type != flatbuffers::BASE_TYPE_STRING) return;
    auto* text = new flatbuffers::Value();
    text->constant = field->value.constant;
    field->attributes.Add(name, text);
  };
  for (const Source& source : sources) {
    for (const SourceMap::Definition& definition : source.source_map.definitions) {
      for (const SourceMap::Member& member : definition.members) {
        if (member.has_default) keep(definition, member);
      }
    }
  }
}

// Gives each later attribute its reserved name, unless one of the game's files declares it as the game's own.
void reserve_names(flatbuffers::Parser& parser, std::span<const Source> sources) {
  for (const LaterAttribute& later : kLaterAttributes) {
    const std::string name(later.name);
    const std::string reserved(later.reserved);
    const auto declares_its_own = [&](const Source& source) {
      const std::vector<std::string>& declared = source.source_map.declared_attributes;
      return std::ranges::count(declared, name) != 0 && std::ranges::count(declared, reserved) == 0;
    };
    if (std::ranges::any_of(sources, declares_its_own)) continue;
    parser.known_attributes_.emplace(reserved, false);
    const auto rename = [&](flatbuffers::Definition& definition) {
      if (definition.attributes.Lookup(name) != nullptr) definition.attributes.Move(name, reserved);
    };
    for (flatbuffers::EnumDef* enumeration : parser.enums_.vec) rename(*enumeration);
    for (flatbuffers::StructDef* record : parser.structs_.vec) {
      rename(*record);
      // On a field, `shared` is FlatBuffers' own attribute, which pools equal strings and needs no declaration.
      if (name == "shared") continue;
      for (flatbuffers::FieldDef* field : record->fields.vec) rename(*field);
    }
  }
}

// Comments are for generated code. They stay out of the binary schema, which games ship.
Comments comments_of(const flatbuffers::Parser& parser) {
  Comments comments;
  const auto add = [&](const std::string& type, const std::string& member, const std::vector<std::string>& lines) {
    if (!lines.empty()) comments[{type, member}] = lines;
  };
  for (const auto& [name, record] : parser.structs_.dict) {
    add(name, "", record->doc_comment);
    for (const flatbuffers::FieldDef* field : record->fields.vec) add(name, field->name, field->doc_comment);
  }
  for (const auto& [name, enumeration] : parser.enums_.dict) {
    add(name, "", enumeration->doc_comment);
    for (const flatbuffers::EnumVal* value : enumeration->Vals()) add(name, value->name, value->doc_comment);
  }
  return comments;
}

}  // namespace

std::vector<std::string> flatbuffers_attributes() {
  const flatbuffers::Parser parser;
  std::vector<std::string> names;
  names.reserve(parser.known_attributes_.size());
  for (const auto& known : parser.known_attributes_) names.push_back(known.first);
  return names;
}

// FlatBuffers would read included files from disk itself, through hooks that are global to the process. So the files
// are joined into one text, and an error's line is mapped back to its file. An empty `namespace` statement before each
// file stops the previous file's namespace from carrying over.
Buffer parse(std::span<const Source> sources, std::span<const std::string> texts, Comments& comments,
             Diagnostics& diagnostics) {
  std::string whole;
  std::vector<std::uint32_t> lines_before;
  std::uint32_t lines = 0;
  for (const std::string& text : texts) {
    lines_before.push_back(lines);
    lines += 1 + static_cast<std::uint32_t>(std::ranges::count(text, '\n'));
    whole.append("namespace; ").append(text).append("\n");
  }
  flatbuffers::IDLOptions options;
  options.binary_schema_builtins = true;
  options.no_warnings = true;
  flatbuffers::Parser parser(options);
  if (!parse_for_any_language(parser, whole)) {
    const ParserError error = find_error(parser.error_);
    std::size_t index = 0;
    while (index + 1 < sources.size() && lines_before[index + 1] < error.line) ++index;
    const std::uint32_t line = std::max(error.line, lines_before[index] + 2) - lines_before[index] - 1;
    diagnostics.add({sources[index].name, line, subject_at(sources[index].source_map, line)}, "{}",
                    explain_text(error.text, error.text, fix_for(error.text)));
    return {};
  }
  comments = comments_of(parser);
  keep_large_defaults(parser);
  keep_string_defaults(parser, sources);
  reserve_names(parser, sources);
  parser.Serialize();
  return {parser.builder_.GetBufferPointer(), parser.builder_.GetBufferPointer() + parser.builder_.GetSize()};
}

}  // namespace replicate::impl
