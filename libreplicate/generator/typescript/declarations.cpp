// Writes GAME.net.d.ts. It reaches the package through `$` and Map through `globalThis`, which no name in a schema can
// hide.
#include "code_writer.h"
#include "portable_text.h"
#include "schema/names.h"
#include "typescript/module.h"

namespace replicate::generator::typescript {
namespace {

std::string jsdoc_line(std::string_view comment) {
  std::string text = one_line(comment);
  for (std::size_t at = text.find("*/"); at != std::string::npos; at = text.find("*/", at)) text.insert(++at, "\\");
  return text.empty() || text.starts_with(' ') ? text : " " + text;
}

class DeclarationWriter : CodeWriter {
 public:
  DeclarationWriter(const impl::LoadedSchema& loaded, const Names& names) : loaded_(loaded), names_(names) {}

  std::string write(const std::string& origin) {
    const impl::Schema& schema = *loaded_.model;
    line("{}", opening_comment(schema, origin));
    line("import type * as $ from \"@replicate/client\";");
    for (const auto& enumeration : schema.enums) write_enum(*enumeration);
    for (const Record& record : names_.records()) write_record(record);
    for (const auto& variant : schema.unions) write_union(*variant);
    line("\n/** The objects, inputs and messages, by name. */");
    line("export type {} = {{", names_.tables());
    for (const auto& table : schema.types) write_table_entry(*table);
    line("}};");
    line("\n/** What a client is created with. */");
    line("export declare const schema: $.Schema<{}>;", names_.tables());
    return std::move(text_);
  }

 private:
  // Writes the `///` comment that the schema has for a type, or for one of its members.
  void document(std::string_view qualified_name, std::string_view member = {}) {
    const auto found = loaded_.comments.find({std::string(qualified_name), std::string(member)});
    if (found == loaded_.comments.end()) return;
    const std::vector<std::string>& lines = found->second;
    const std::string_view indent = member.empty() ? "" : "  ";
    // tsc obeys a directive such as @ts-expect-error if it is on a comment's last line.
    if (lines.size() == 1 && lines.front().find('@') == std::string::npos)
      return line("{}/**{} */", indent, jsdoc_line(lines.front()));
    line("{}/**", indent);
    for (const std::string& text : lines) line("{} *{}", indent, jsdoc_line(text));
    line("{} */", indent);
  }

  void write_enum(const impl::Enum& enumeration) {
    const std::string& name = names_.of(enumeration.name);
    line("");
    document(enumeration.name);
    if (enumeration.flags) {
      line("export type {} = {};", name, is_bigint(enumeration.scalar) ? "bigint" : "number");
    } else {
      line("export type {0} = (typeof {0})[keyof typeof {0}];", name);
    }
    document(enumeration.name);
    line("export declare const {}: {{", name);
    for (const impl::Enum::Member& member : enumeration.members) {
      document(enumeration.name, member.name);
      line("  readonly {}: {};", member.name, member_literal(enumeration, member));
    }
    line("}};");
  }

  void write_record(const Record& record) {
    const std::string& name = names_.of(record.declared_name);
    line("");
    document(record.declared_name);
    line("export interface {} {{", name);
    for (const Record::Property& property : record.properties) {
      document(record.declared_name, property.declared_name);
      line("  {}: {};", property.name, field_type(property.shape));
    }
    line("}}");
    if (record.kind == impl::Kind::Value) return;
    document(record.declared_name);
    line("export declare const {0}: \"{0}\";", name);
  }

  void write_union(const impl::Union& variant) {
    line("");
    document(variant.name);
    line("export type {} ={}", names_.of(variant.name), variant.members.empty() ? " never;" : "");
    for (const impl::Field& member : variant.members) {
      document(variant.name, member.name);
      line("  | $.Member<\"{}\", {}>{}", member.name, single_type(member.shape),
           &member == &variant.members.back() ? ";" : "");
    }
  }

  void write_table_entry(const impl::Type& table) {
    std::string more;
    if (table.input != nullptr) more += "; input: " + names_.of(table.input->name);
    if (table.refusal != nullptr) more += "; refusal: " + names_.of(table.refusal->name);
    line("  {0}: {{ kind: \"{1}\"; value: {0}{2} }};", names_.of(table.name), impl::name_of(table.kind), more);
  }

  // The type of one value of this shape, ignoring any vector, array or null around it.
  std::string single_type(const impl::Shape& shape) const {
    if (const std::string* compound = names_.compound(shape)) return *compound;
    if (shape.form == impl::Shape::Form::String) return "string";
    if (shape.enumeration != nullptr) return names_.of(shape.enumeration->name);
    if (shape.reference && shape.target == 0) return "$.Id";
    if (shape.reference) return fmt::format("$.Id<\"{}\">", names_.of(loaded_.model->find(shape.target)->name));
    return shape.scalar == impl::Scalar::Bool ? "boolean" : is_bigint(shape.scalar) ? "bigint" : "number";
  }

  std::string field_type(const impl::Shape& shape) const {
    const bool nullable = shape.optional || shape.boxed || shape.reference || shape.variant != nullptr;
    std::string one = single_type(shape) + (nullable ? " | null" : "");
    if (!shape.vector && shape.array_length == 0) return one;
    if (shape.table == nullptr || shape.table->key_field < 0) return nullable ? "(" + one + ")[]" : one + "[]";
    const impl::Field& key = shape.table->fields[static_cast<std::size_t>(shape.table->key_field)];
    return fmt::format("globalThis.Map<{}, {}>", field_type(key.shape), one);
  }

  const impl::LoadedSchema& loaded_;
  const Names& names_;
};

}  // namespace

std::string write_declarations(const impl::LoadedSchema& loaded, const Names& names, const std::string& origin) {
  return DeclarationWriter(loaded, names).write(origin);
}

}  // namespace replicate::generator::typescript
