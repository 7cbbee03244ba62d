#include "schema/load.h"

#include <map>

#include "schema/build.h"
#include "schema/declarations.h"
#include "schema/names.h"
#include "schema/parser.h"
#include "schema/proofread.h"
#include "schema/sources.h"

namespace replicate::impl {
namespace {

void locate(Declaration& declaration, const std::string& file, std::uint32_t line,
            std::span<const Outline::Attribute> written) {
  declaration.place.file = file;
  declaration.place.line = line;
  for (Attribute& attribute : declaration.attributes) {
    attribute.place = declaration.place;
    for (const Outline::Attribute& candidate : written) {
      if (candidate.name.text == attribute.name) attribute.place.line = candidate.name.line;
    }
  }
}

template <class T>
std::map<std::string_view, T*> by_name(std::vector<T>& declarations) {
  std::map<std::string_view, T*> found;
  for (T& declaration : declarations) found.emplace(declaration.name, &declaration);
  return found;
}

void locate(RecordDeclaration& record, const std::string& file, const Outline::Definition& definition) {
  locate(record, file, definition.line, definition.attributes);
  const auto fields = by_name(record.fields);
  for (const Outline::Member& member : definition.members) {
    const auto found = fields.find(member.name.text);
    if (found == fields.end()) continue;
    FieldDeclaration& field = *found->second;
    locate(field, file, member.name.line, member.attributes);
    field.explicit_default = member.has_default && !field.vector;
  }
}

// Gives each declaration the file and line that its binary form has lost.
void locate(Declarations& declarations, std::span<const Source> sources) {
  const auto enums = by_name(declarations.enums);
  const auto records = by_name(declarations.records);
  for (const Source& source : sources) {
    for (const Outline::Definition& definition : source.outline.definitions) {
      if (const auto found = enums.find(definition.name); found != enums.end()) {
        locate(*found->second, source.name, definition.line, definition.attributes);
      }
      if (const auto found = records.find(definition.name); found != records.end()) {
        locate(*found->second, source.name, definition);
      }
    }
  }
}

LoadedSchema failure(const Mistakes& mistakes) {
  LoadedSchema loaded;
  loaded.error = mistakes.error();
  return loaded;
}

LoadedSchema load_sources(std::span<const Source> sources, const std::string& first_root, Mistakes& mistakes) {
  // With a file missing or not understood, most further complaints would be about what it declares.
  if (!mistakes.empty()) return failure(mistakes);
  const std::vector<std::string> texts = proofread(sources, mistakes);
  if (texts.empty()) return failure(mistakes);
  LoadedSchema loaded;
  loaded.binary = parse(sources, texts, mistakes);
  if (loaded.binary.empty()) return failure(mistakes);
  auto declarations = read_declarations(loaded.binary, mistakes);
  if (!declarations) return failure(mistakes);
  locate(*declarations, sources);
  for (const Source& source : sources) {
    if (!source.path.empty()) loaded.files.push_back(source.path);
  }
  loaded.model = build_schema(*declarations, mistakes);
  if (loaded.model && loaded.model->types.empty()) {
    mistakes.add({first_root, 0, {}},
                 "the schema has no tables; declare one, such as `table Player (object) {{ ... }}`");
  }
  if (!mistakes.empty()) return failure(mistakes);
  for (const Source& source : sources) {
    if (!source.outline.definitions.empty()) loaded.home = namespace_of(source.outline.definitions.back().name);
    if (source.name == first_root) break;
  }
  return loaded;
}

}  // namespace

LoadedSchema load_schema_files(std::span<const std::string> paths, std::span<const std::string> include_dirs) {
  Mistakes mistakes;
  if (paths.empty()) {
    mistakes.add({}, "no schema was given; name a .fbs file");
    return failure(mistakes);
  }
  const std::vector<Source> sources = read_sources(paths, include_dirs, mistakes);
  return load_sources(sources, paths.front(), mistakes);
}

LoadedSchema load_schema_text(std::string_view text, const std::string& name,
                              std::span<const std::string> include_dirs) {
  Mistakes mistakes;
  const std::vector<Source> sources = read_sources(text, name, include_dirs, mistakes);
  return load_sources(sources, name, mistakes);
}

LoadedSchema load_schema_binary(Bytes binary) {
  Mistakes mistakes;
  LoadedSchema loaded;
  if (const auto declarations = read_declarations(binary, mistakes))
    loaded.model = build_schema(*declarations, mistakes);
  loaded.error = mistakes.error();
  return loaded;
}

}  // namespace replicate::impl
