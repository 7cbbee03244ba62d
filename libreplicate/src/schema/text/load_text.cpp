#include "schema/text/load_text.h"

#include <map>

#include "schema/declarations.h"
#include "schema/names.h"
#include "schema/rules/build.h"
#include "schema/text/lint.h"
#include "schema/text/parser.h"
#include "schema/text/sources.h"

namespace replicate::impl {
namespace {

void locate(Declaration& declaration, const std::string& file, std::uint32_t line,
            std::span<const SourceMap::Attribute> written) {
  declaration.location.file = file;
  declaration.location.line = line;
  for (Attribute& attribute : declaration.attributes) {
    attribute.location = declaration.location;
    for (const SourceMap::Attribute& candidate : written) {
      if (candidate.name.text == attribute.name) attribute.location.line = candidate.name.line;
    }
  }
}

template <class T>
std::map<std::string_view, T*> by_name(std::vector<T>& declarations) {
  std::map<std::string_view, T*> found;
  for (T& declaration : declarations) found.emplace(declaration.name, &declaration);
  return found;
}

void locate(RecordDeclaration& record, const std::string& file, const SourceMap::Definition& definition) {
  locate(record, file, definition.line, definition.attributes);
  const auto fields = by_name(record.fields);
  for (const SourceMap::Member& member : definition.members) {
    const auto found = fields.find(member.name.text);
    if (found == fields.end()) continue;
    FieldDeclaration& field = *found->second;
    locate(field, file, member.name.line, member.attributes);
    field.explicit_default = member.has_default && !field.vector && !field.optional;
  }
}

// A binary schema has no files or lines. This restores them from the source maps, so that errors can name them.
void locate(Declarations& declarations, std::span<const Source> sources) {
  const auto enums = by_name(declarations.enums);
  const auto records = by_name(declarations.records);
  for (const Source& source : sources) {
    for (const SourceMap::Definition& definition : source.source_map.definitions) {
      if (const auto found = enums.find(definition.name); found != enums.end()) {
        locate(*found->second, source.name, definition.line, definition.attributes);
        for (FieldDeclaration& member : found->second->fields) member.location = found->second->location;
      }
      if (const auto found = records.find(definition.name); found != records.end()) {
        locate(*found->second, source.name, definition);
      }
    }
  }
}

LoadedSchema failure(const Diagnostics& diagnostics) {
  LoadedSchema loaded;
  loaded.error = diagnostics.error();
  return loaded;
}

LoadedSchema load_sources(std::span<const Source> sources, const std::string& first_root, Diagnostics& diagnostics) {
  // If a file is missing or unreadable, most further errors would only be about the types that it declares.
  if (!diagnostics.empty()) return failure(diagnostics);
  const std::vector<std::string> texts = lint(sources, diagnostics);
  if (texts.empty()) return failure(diagnostics);
  LoadedSchema loaded;
  loaded.binary = parse(sources, texts, loaded.comments, diagnostics);
  if (loaded.binary.empty()) return failure(diagnostics);
  auto declarations = read_declarations(loaded.binary, diagnostics);
  if (!declarations) return failure(diagnostics);
  locate(*declarations, sources);
  for (const Source& source : sources) {
    if (!source.path.empty()) loaded.files.push_back(source.path);
  }
  loaded.model = build_schema(*declarations, loaded.binary, diagnostics);
  if (loaded.model && loaded.model->types.empty()) {
    diagnostics.add({first_root, 0, {}},
                    "the schema has no table with a kind; give one a kind, as in `table Player (object) {{ ... }}`");
  }
  if (!diagnostics.empty()) return failure(diagnostics);
  for (const Source& source : sources) {
    if (!source.source_map.definitions.empty())
      loaded.root_namespace = namespace_of(source.source_map.definitions.back().name);
    if (source.name == first_root) break;
  }
  return loaded;
}

}  // namespace

LoadedSchema load_schema_files(std::span<const std::string> paths, std::span<const std::string> include_dirs,
                               const SchemaFiles& files) {
  Diagnostics diagnostics;
  if (paths.empty()) {
    diagnostics.add({}, "no schema was given; name a .fbs file");
    return failure(diagnostics);
  }
  const std::vector<Source> sources = read_sources(paths, include_dirs, files, diagnostics);
  return load_sources(sources, paths.front(), diagnostics);
}

LoadedSchema load_schema_text(std::string_view text, const std::string& name, std::span<const std::string> include_dirs,
                              const SchemaFiles& files) {
  Diagnostics diagnostics;
  const std::vector<Source> sources = read_sources(text, name, include_dirs, files, diagnostics);
  return load_sources(sources, name, diagnostics);
}

}  // namespace replicate::impl
