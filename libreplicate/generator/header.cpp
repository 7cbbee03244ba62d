#include "header.h"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "schema/diagnostics.h"
#include "schema/names.h"

namespace replicate::generator {
namespace {

using impl::Enum;
using impl::last_part;
using impl::Struct;
using impl::Type;

constexpr std::array<std::string_view, 7> kKinds{"Object", "Input", "Hello", "Request", "Command", "Effect", "Event"};

// Some 32-bit targets align 8-byte numbers to 4 bytes. The library's layout never does, so the header forces 8.
std::string_view alignment_of(const impl::Shape& shape) {
  const bool wide = shape.form == impl::Shape::Form::Scalar && !shape.vector && impl::size_of(shape.scalar) == 8;
  return wide ? "alignas(8) " : "";
}

class HeaderWriter {
 public:
  HeaderWriter(const impl::LoadedSchema& loaded, const Spelling& spelling)
      : loaded_(loaded),
        schema_(*loaded.model),
        spelling_(spelling),
        root_namespace_(spelling.space(loaded.root_namespace)) {}

  std::string write(const std::string& origin) {
    line("// Written by replicate-gen from {}. Edits will be lost.", origin);
    line("// Fingerprint {:016x}.\n#pragma once\n", schema_.fingerprint);
    for (const char* name : {"array", "cstddef", "cstdint", "string_view"}) line("#include <{}>", name);
    line("");
    for (const char* name : {"dispatch", "id", "schema", "text", "traits", "vector"})
      line("#include <replicate/{}.h>", name);
    for (const auto& type : schema_.types) line("struct {};", declare(type->name));
    for (const auto& enumeration : schema_.enums) write_enum(*enumeration);
    for (const auto& structure : schema_.structs) write_struct(*structure);
    for (const auto& type : schema_.types) write_table(*type);
    write_schema();
    enter("replicate");
    for (const auto& type : schema_.types) write_traits(*type);
    write_dispatch();
    enter("");
    write_layout_checks();
    return std::move(text_);
  }

 private:
  template <class... Args>
  void line(fmt::format_string<Args...> format, Args&&... args) {
    text_ += fmt::format(format, std::forward<Args>(args)...);
    text_ += '\n';
  }

  // Closes the namespace that is open and opens another, unless they are the same.
  void enter(const std::string& space) {
    if (space == space_) return;
    if (!space_.empty()) line("\n}}  // namespace {}", space_);
    if (!space.empty()) line("\nnamespace {} {{", space);
    space_ = space;
  }

  // Opens the type's namespace, and returns the type's name within it.
  std::string declare(const std::string& qualified_name) {
    enter(spelling_.space(impl::namespace_of(qualified_name)));
    return identifier(last_part(qualified_name));
  }

  void write_enum(const Enum& enumeration) {
    const std::string type = spelling_.type(enumeration.name);
    line("\nenum class {} : {} {{", declare(enumeration.name), scalar_type(enumeration.scalar));
    for (const Enum::Member& member : enumeration.members) {
      line("  {} = {},", identifier(member.name), integer_literal(enumeration.scalar, member.value));
    }
    line("}};\n\n// Empty unless the value is exactly one member.");
    line("constexpr ::std::string_view name({} value) {{", type);
    // The switch is on the number. On the enum, one warning would object to a default case and another to its absence.
    line("  switch (static_cast<{}>(value)) {{", scalar_type(enumeration.scalar));
    for (const Enum::Member& member : enumeration.members) {
      // If two members have the same value, the first one's name is used.
      if (impl::find_member(enumeration, member.value) != &member) continue;
      line("    case {}: return \"{}\";", integer_literal(enumeration.scalar, member.value), member.name);
    }
    line("    default: return \"\";\n  }}\n}}");
    if (enumeration.flags) write_flag_operators(enumeration, type);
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

  void write_member(const impl::Shape& shape, const std::string& type, const std::string& name,
                    const std::uint8_t* at) {
    line("  {}{} {} = {};", alignment_of(shape), type, identifier(name), spelling_.value(shape, at));
  }

  void close_struct(const std::string& qualified_name) {
    line("\n  bool operator==(const {}&) const = default;\n}};", spelling_.type(qualified_name));
  }

  void write_struct(const Struct& structure) {
    line("\nstruct alignas({}) {} {{", structure.alignment, declare(structure.name));
    for (const Struct::Member& member : structure.members) {
      write_member(member.shape, spelling_.type(member.shape), member.name, &structure.defaults[member.offset]);
    }
    close_struct(structure.name);
  }

  void write_table(const Type& type) {
    line("\nstruct {} {{", declare(type.name));
    for (const impl::Field& field : type.fields) {
      write_member(field.shape, spelling_.type(type, field), field.name, &type.layout.defaults[field.offset]);
    }
    close_struct(type.name);
  }

  void write_schema() {
    constexpr std::size_t kBytesPerLine = 28;
    enter(root_namespace_);
    line("\ninline const ::replicate::Schema& schema() {{");
    text_ += "  static constexpr unsigned char binary[] = {";
    std::array<std::string, 256> numbers;
    for (std::size_t byte = 0; byte < numbers.size(); ++byte) numbers[byte] = fmt::format("{},", byte);
    for (std::size_t i = 0; i < loaded_.binary.size(); ++i) {
      if (i % kBytesPerLine == 0) text_ += "\n      ";
      text_ += numbers[loaded_.binary[i]];
    }
    line("\n  }};\n  static const ::replicate::Schema loaded = ::replicate::Schema::embedded(binary);");
    line("  return loaded;\n}}");
  }

  void write_traits(const Type& type) {
    const std::string name = spelling_.type(type.name);
    line("\ntemplate <>\nstruct Traits<{}> {{", name);
    line("  static constexpr rep_type type = {:#010x}U;", type.key);
    line("  static constexpr Kind kind = Kind::{};", kKinds[static_cast<std::size_t>(type.kind)]);
    line("  static constexpr const char* name = \"{}\";", type.name);
    line("  static constexpr bool notify = {};", std::ranges::any_of(type.fields, &impl::Field::notify));
    line("  static constexpr ::std::array<::std::size_t, {}> offsets = {{", type.fields.size());
    for (const impl::Field& field : type.fields) line("      offsetof({}, {}),", name, identifier(field.name));
    line("  }};\n  using Input = {};", type.input != nullptr ? spelling_.type(type.input->name) : "void");
    line("  using Refusal = {};", type.refusal != nullptr ? spelling_.type(type.refusal->name) : "void");
    line("  static const Schema& schema() {{ return ::{}::schema(); }}\n}};", root_namespace_);
  }

  void write_dispatch() {
    enter(root_namespace_);
    std::string list;
    for (const auto& type : schema_.types) list += (list.empty() ? "\n    " : ",\n    ") + spelling_.type(type->name);
    line("\nusing Types = ::replicate::TypeList<{}>;", list);
    line("\n// Each polls until nothing is left, and calls `handler.on(...)` with every message and notice.");
    for (const auto& [type, name] : {std::pair{"World", "world"}, std::pair{"Client&", "client"}}) {
      line("template <class Handler>\nvoid dispatch(::replicate::{} {}, Handler& handler) {{", type, name);
      line("  ::replicate::detail::dispatch(Types{{}}, {}, handler);\n}}", name);
    }
  }

  template <class Members>
  void write_layout_check(const std::string& qualified_name, std::uint32_t size, const Members& members) {
    const std::string name = spelling_.type(qualified_name);
    line("static_assert(sizeof({}) == {});", name, size);
    for (const auto& member : members) {
      line("static_assert(offsetof({}, {}) == {});", name, identifier(member.name), member.offset);
    }
  }

  void write_layout_checks() {
    line(
        "\n// The library works out the same layout from the schema. A failure here means a #pragma pack or the like.");
    line("#if UINTPTR_MAX == UINT{}_MAX", 8 * sizeof(void*));
    for (const auto& structure : schema_.structs)
      write_layout_check(structure->name, structure->size, structure->members);
    for (const auto& type : schema_.types) write_layout_check(type->name, type->layout.size, type->fields);
    line("#endif");
  }

  const impl::LoadedSchema& loaded_;
  const impl::Schema& schema_;
  const Spelling& spelling_;
  std::string root_namespace_;  // The namespace of `schema` and `dispatch`.
  std::string space_;           // The namespace that is open.
  std::string text_;
};

}  // namespace

impl::Error check_names(const impl::Schema& schema, const Spelling& spelling) {
  impl::Diagnostics diagnostics;
  std::map<std::string, std::string> owners;
  const auto claim = [&](const std::string& spelt, const std::string& name) {
    const auto [first, fresh] = owners.emplace(spelt, name);
    if (!fresh)
      diagnostics.add({{}, 0, name}, "this and {} are both {} in C++; rename one of the two", first->second, spelt);
    return fresh;
  };
  const auto claim_all = [&](const std::string& name, const auto& members) {
    const std::string type = spelling.type(name);
    if (!claim(type, name)) return;
    for (const auto& member : members) claim(type + "::" + identifier(member.name), impl::qualify(name, member.name));
  };
  for (const auto& enumeration : schema.enums) claim_all(enumeration->name, enumeration->members);
  for (const auto& structure : schema.structs) claim_all(structure->name, structure->members);
  for (const auto& type : schema.types) claim_all(type->name, type->fields);
  return diagnostics.error();
}

std::string write_header(const impl::LoadedSchema& loaded, const Spelling& spelling, const std::string& origin) {
  return HeaderWriter(loaded, spelling).write(origin);
}

}  // namespace replicate::generator
