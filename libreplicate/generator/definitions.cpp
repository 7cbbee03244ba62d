#include "definitions.h"

#include <algorithm>
#include <set>

#include "base/finite.h"
#include "code_writer.h"
#include "identifiers.h"
#include "schema/names.h"

namespace replicate::generator {
namespace {

using impl::Enum;
using impl::Field;
using impl::Shape;
using impl::Struct;
using impl::Type;
using impl::Union;

// Some 32-bit targets align 8-byte numbers to 4 bytes. The library's layout never does, so the header forces 8.
std::string_view alignment_of(const Shape& shape) {
  const bool plain = shape.form == Shape::Form::Scalar && !shape.vector && !shape.optional;
  return plain && impl::size_of(shape.scalar) == 8 ? "alignas(8) " : "";
}

bool defaults_to_nan(const Type& type, const Field& field) {
  const Shape& shape = field.shape;
  if (shape.form != Shape::Form::Scalar || shape.vector || shape.optional || !impl::is_real(shape.scalar)) return false;
  const std::uint8_t* at = &type.layout.defaults[field.offset];
  return shape.scalar == impl::Scalar::F32 ? impl::is_nan(impl::load<float>(at)) : impl::is_nan(impl::load<double>(at));
}

class DefinitionWriter : CodeWriter {
 public:
  DefinitionWriter(const impl::Schema& schema, const Spelling& spelling, const DeclaredNames& names)
      : schema_(schema), spelling_(spelling), names_(names) {}

  std::string write() {
    for (const auto& type : schema_.types) line("struct {};", declare(type->name));
    for (const auto& type : schema_.values) line("struct {};", declare(type->name));
    for (const auto& variant : schema_.unions) line("struct {};", declare(variant->name));
    for (const auto& enumeration : schema_.enums) write_enum(*enumeration);
    for (const auto& structure : schema_.structs) write_struct(*structure);
    for (const Type* type : schema_.tables) write_table(*type);
    for (const auto& variant : schema_.unions) write_union(*variant);
    write_aliases();
    enter("");
    return std::move(text_);
  }

 private:
  // Opens the type's namespace, and returns the type's name within it.
  std::string declare(const std::string& qualified_name) {
    enter(spelling_.space(impl::namespace_of(qualified_name)));
    return type_identifier(impl::last_part(qualified_name));
  }

  void write_aliases() {
    for (const std::string& type : names_.types()) write_alias("using", type);
    for (const std::string& space : names_.namespaces()) write_alias("namespace", space);
  }

  void write_alias(std::string_view keyword, const std::string& spelt) {
    const std::string scope = spelt.substr(0, spelt.rfind("::"));
    const std::string name = spelt.substr(scope.size() + 2);
    if (!names_.has_alias(scope, name)) return;
    enter(scope.empty() ? scope : scope.substr(2));
    line("{0} {1}_ = {1};", keyword, name);
  }

  // `owner` is the enum or union that the schema declares.
  void write_enumerators(const Enum& enumeration, const std::string& owner, std::string_view indent) {
    for (const Enum::Member& member : enumeration.members) {
      line("{}{} = {},", indent, identifier(member.name), integer_literal(enumeration.scalar, member.value));
    }
    const std::string scope = spelling_.type(owner);
    for (const Enum::Member& member : enumeration.members) {
      if (names_.has_alias(scope, member.name)) line("{0}{1}_ = {1},", indent, member.name);
    }
  }

  void write_enum(const Enum& enumeration) {
    const std::string type = spelling_.type(enumeration.name);
    line("\nenum class {} : {} {{", declare(enumeration.name), scalar_type(enumeration.scalar));
    write_enumerators(enumeration, enumeration.name, "  ");
    line("}};");
    write_name_function(enumeration, type);
    if (enumeration.flags) write_flag_operators(enumeration, type);
  }

  void write_name_function(const Enum& enumeration, const std::string& type) {
    line("\n// Empty unless the value is exactly one member.");
    line("constexpr ::std::string_view name({} value) {{", type);
    // The switch is on the number. On the enum, one warning would object to a default case and another to its absence.
    line("  switch (static_cast<{}>(value)) {{", scalar_type(enumeration.scalar));
    for (const Enum::Member& member : enumeration.members) {
      // If two members have the same value, the first one's name is used.
      if (impl::find_member(enumeration, member.value) != &member) continue;
      line("    case {}: return \"{}\";", integer_literal(enumeration.scalar, member.value), member.name);
    }
    line("    default: return \"\";\n  }}\n}}");
  }

  void write_flag_operators(const Enum& enumeration, const std::string& type) {
    const std::string number = scalar_type(enumeration.scalar);
    for (const char op : {'|', '&', '^'}) {
      line("constexpr {0} operator{1}({0} a, {0} b) {{", type, op);
      line("  return static_cast<{0}>(static_cast<{1}>(a) {2} static_cast<{1}>(b));\n}}", type, number, op);
      line("constexpr {0}& operator{1}=({0}& a, {0} b) {{ return a = a {1} b; }}", type, op);
    }
    std::uint64_t all = 0;
    for (const Enum::Member& member : enumeration.members) all |= static_cast<std::uint64_t>(member.value);
    line("// The other members, so that the result is a valid value.");
    line("constexpr {0} operator~({0} a) {{ return a ^ static_cast<{0}>({1:#x}U); }}", type, all);
    line("constexpr bool operator!({0} a) {{ return a == {0}{{}}; }}", type);
  }

  // A second data member would change the struct, so a field's alias is a function.
  template <class Members>
  void write_field_aliases(const std::string& type, const Members& members) {
    for (const auto& member : members) {
      if (!names_.has_alias(type, member.name)) continue;
      line("  constexpr auto& {0}_() {{ return {0}; }}", member.name);
      line("  constexpr const auto& {0}_() const {{ return {0}; }}", member.name);
    }
  }

  void write_struct(const Struct& structure) {
    const std::string name = spelling_.type(structure.name);
    line("\nstruct alignas({}) {} {{", structure.alignment, declare(structure.name));
    for (const Struct::Member& member : structure.members) {
      line("  {}{} {} = {};", alignment_of(member.shape), spelling_.type(member.shape), identifier(member.name),
           spelling_.value(member.shape, &structure.defaults[member.offset]));
    }
    line("");
    write_field_aliases(name, structure.members);
    line("  bool operator==(const {}&) const = default;\n}};", name);
  }

  void write_table(const Type& type) {
    for (const Field& field : type.fields) {
      if (field.is_inline() && field.shape.variant != nullptr) write_union(*field.shape.variant);
    }
    line("\nstruct {} {{", declare(type.name));
    for (const Field& field : type.fields) {
      line("  {}{} {} = {};", alignment_of(field.shape), spelling_.type(type, field), identifier(field.name),
           spelling_.value(type, field));
    }
    line("");
    write_field_aliases(spelling_.type(type.name), type.fields);
    write_equality(type);
    line("}};");
  }

  void write_equality(const Type& type) {
    const std::string name = spelling_.type(type.name);
    if (std::ranges::none_of(type.fields, [&](const Field& field) { return defaults_to_nan(type, field); })) {
      return line("  bool operator==(const {}&) const = default;", name);
    }
    line("  // In a field whose default is NaN, one NaN equals another.");
    line("  friend bool operator==(const {0}& a, const {0}& b) {{", name);
    for (const Field& field : type.fields) {
      const std::string member = identifier(field.name);
      const std::string unless = fmt::format(" && (a.{0} == a.{0} || b.{0} == b.{0})", member);
      line("    if (a.{0} != b.{0}{1}) return false;", member, defaults_to_nan(type, field) ? unless : "");
    }
    line("    return true;\n  }}");
  }

  // A union is written once, after the tables that lie in it and before the first table in which it lies.
  void write_union(const Union& variant) {
    if (!written_.insert(&variant).second) return;
    std::string members;
    for (const Field& member : variant.members) {
      members += (members.empty() ? "\n    " : ",\n    ") + spelling_.type(member.shape);
    }
    const std::string name = declare(variant.name);
    // No member of a struct may have the struct's own name.
    const std::string tag = name == "Tag" ? "Tag_" : "Tag";
    line("\nstruct {} : ::replicate::Variant<{}> {{", name, members);
    line("  enum class {} : ::std::uint8_t {{", tag);
    write_enumerators(variant.tags, variant.name, "    ");
    line("  }};\n\n  using {}::Variant;", name == "Variant" ? "::replicate::Variant<" + members + ">" : "Variant");
    line("  constexpr {0} {1}() const {{ return static_cast<{0}>(this->Variant::index()); }}\n}};", tag,
         name == "tag" ? "tag_" : "tag");
    write_name_function(variant.tags, spelling_.type(variant.name) + "::" + tag);
  }

  const impl::Schema& schema_;
  const Spelling& spelling_;
  const DeclaredNames& names_;
  std::set<const Union*> written_;
};

}  // namespace

std::string write_definitions(const impl::Schema& schema, const Spelling& spelling, const DeclaredNames& names) {
  return DefinitionWriter(schema, spelling, names).write();
}

}  // namespace replicate::generator
