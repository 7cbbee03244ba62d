// Writes GAME.net.js. Its `definitions` say only how values nest and what their properties are called. The package
// takes every offset and limit from the binary schema, and bindings/js/src/values/definitions.ts describes the format.
#include "typescript/module.h"

#include "code_writer.h"
#include "portable_text.h"

namespace replicate::generator::typescript {
namespace {

class ModuleWriter : CodeWriter {
 public:
  ModuleWriter(const impl::LoadedSchema& loaded, const Names& names) : loaded_(loaded), names_(names) {}

  std::string write(const std::string& origin) {
    const impl::Schema& schema = *loaded_.model;
    line("{}", opening_comment(schema, origin));
    for (const auto& table : schema.types) line("export const {0} = \"{0}\";", names_.of(table->name));
    for (const auto& enumeration : schema.enums) write_enum(*enumeration);
    line("\nexport const schema = {{");
    line("  format: 1,");
    line("  definitions: {{");
    for (const Record& record : names_.records()) write_record(record);
    for (const auto& variant : schema.unions) write_union(*variant);
    line("  }},");
    line("  binary: `");
    for (const std::string& digits : base64_lines(loaded_.binary)) line("{}", digits);
    line("`,\n}};");
    return std::move(text_);
  }

 private:
  void write_enum(const impl::Enum& enumeration) {
    line("\nexport const {} = {{", names_.of(enumeration.name));
    for (const impl::Enum::Member& member : enumeration.members) {
      // Without the brackets, this one name would set the object's prototype.
      line("  {}: {},", member.name == "__proto__" ? "[\"__proto__\"]" : member.name,
           member_literal(enumeration, member));
    }
    line("}};");
  }

  void write_record(const Record& record) {
    line("    {}: {{", names_.of(record.declared_name));
    if (record.kind != impl::Kind::Value) line("      table: \"{}\",", record.declared_name);
    line("      fields: {{");
    for (const Record::Property& property : record.properties)
      line("        {}: {},", property.name, shape_of(property.shape));
    line("      }},\n    }},");
  }

  void write_union(const impl::Union& variant) {
    line("    {}: {{\n      members: [", names_.of(variant.name));
    for (const impl::Field& member : variant.members)
      line("        [\"{}\", {}],", member.name, shape_of(member.shape));
    line("      ],\n    }},");
  }

  std::string shape_of(const impl::Shape& shape) const {
    const std::string* compound = names_.compound(shape);
    std::string one = compound != nullptr ? '"' + *compound + '"' : "null";
    if (shape.vector || shape.boxed) return fmt::format("{{ elements: {} }}", one);
    if (shape.optional) return fmt::format("{{ optional: {} }}", one);
    if (shape.array_length != 0) return fmt::format("{{ array: {}, length: {} }}", one, shape.array_length);
    return one;
  }

  const impl::LoadedSchema& loaded_;
  const Names& names_;
};

}  // namespace

std::string write_module(const impl::LoadedSchema& loaded, const Names& names, const std::string& origin) {
  return ModuleWriter(loaded, names).write(origin);
}

std::string opening_comment(const impl::Schema& schema, const std::string& origin) {
  return fmt::format(
      "// Written by replicate-gen from {}. Edits will be lost.\n// Fingerprint {:016x}.\n/* eslint-disable */\n",
      one_line(origin), schema.fingerprint);
}

bool is_bigint(impl::Scalar scalar) { return scalar == impl::Scalar::I64 || scalar == impl::Scalar::U64; }

std::string member_literal(const impl::Enum& enumeration, const impl::Enum::Member& member) {
  if (!enumeration.flags) return '"' + member.name + '"';
  if (enumeration.scalar == impl::Scalar::U64) return fmt::format("{}n", static_cast<std::uint64_t>(member.value));
  return fmt::format("{}{}", member.value, is_bigint(enumeration.scalar) ? "n" : "");
}

}  // namespace replicate::generator::typescript
