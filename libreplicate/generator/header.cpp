#include "header.h"

#include <array>

#include "code_writer.h"
#include "declared_names.h"
#include "definitions.h"
#include "identifiers.h"
#include "schema/names.h"

namespace replicate::generator {
namespace {

using impl::Type;

constexpr std::array<std::string_view, 8> kKinds{"Object",  "Input",  "Hello", "Request",
                                                 "Command", "Effect", "Event", "Value"};

// The headers that are included only if a definition uses their class, so that other games do not see those names.
constexpr std::array<std::pair<std::string_view, std::string_view>, 6> kOptionalHeaders{{
    {"::std::numeric_limits<", "limits"},
    {"::replicate::Indirect<", "replicate/indirect.h"},
    {"::replicate::Map<", "replicate/map.h"},
    {"::replicate::Optional<", "replicate/optional.h"},
    {"::replicate::Sequence<", "replicate/sequence.h"},
    {"::replicate::Variant<", "replicate/variant.h"},
}};

class HeaderWriter : CodeWriter {
 public:
  HeaderWriter(const impl::LoadedSchema& loaded, std::span<const impl::LoadedSchema> accepted, const Spelling& spelling)
      : loaded_(loaded),
        accepted_(accepted),
        schema_(*loaded.model),
        spelling_(spelling),
        names_(schema_, spelling),
        root_namespace_(spelling.space(loaded.root_namespace)) {}

  std::string write(const std::string& origin) {
    line("// Written by replicate-gen from {}. Edits will be lost.", origin);
    line("// Fingerprint {:016x}.\n#pragma once\n", schema_.fingerprint);
    const std::string definitions = write_definitions(schema_, spelling_, names_);
    write_includes(definitions);
    begin_guards();
    text_ += definitions;
    write_schema();
    enter("replicate");
    for (const Type* type : schema_.tables) write_traits(*type);
    for (const auto& variant : schema_.unions) write_traits(*variant);
    write_dispatch();
    enter("");
    write_layout_checks();
    end_guards();
    return std::move(text_);
  }

 private:
  void write_includes(std::string_view definitions) {
    for (const char* name : {"array", "cstddef", "cstdint", "string_view"}) line("#include <{}>", name);
    line("");
    for (const char* name : {"dispatch", "id", "schema", "text", "traits", "vector"})
      line("#include <replicate/{}.h>", name);
    for (const auto& [use, header] : kOptionalHeaders) {
      if (definitions.find(use) != std::string_view::npos) line("#include <{}>", header);
    }
  }

  void begin_guards() {
    if (names_.guarded().empty()) return;
    line("\n// Some programs have macros with these names. They use the aliases below, which end in an underscore.");
    for (const std::string& name : names_.guarded()) line("#pragma push_macro(\"{0}\")\n#undef {0}", name);
  }

  void end_guards() {
    if (!names_.guarded().empty()) line("");
    for (const std::string& name : names_.guarded()) line("#pragma pop_macro(\"{}\")", name);
  }

  void write_binary(std::string_view name, impl::Bytes binary) {
    constexpr std::size_t kBytesPerLine = 28;
    text_ += fmt::format("  static constexpr unsigned char {}[] = {{", name);
    std::array<std::string, 256> numbers;
    for (std::size_t byte = 0; byte < numbers.size(); ++byte) numbers[byte] = fmt::format("{},", byte);
    for (std::size_t i = 0; i < binary.size(); ++i) {
      if (i % kBytesPerLine == 0) text_ += "\n      ";
      text_ += numbers[binary[i]];
    }
    line("\n  }};");
  }

  void write_schema() {
    enter(root_namespace_);
    line("\ninline const ::replicate::Schema& schema() {{");
    write_binary("binary", loaded_.binary);
    std::string older;
    for (std::size_t i = 0; i < accepted_.size(); ++i) {
      const std::string name = fmt::format("older_binary_{}", i);
      write_binary(name, accepted_[i].binary);
      older += (i != 0 ? ", " : "") + name;
    }
    line("  static const ::replicate::Schema loaded = ::replicate::Schema::embedded(binary{});",
         older.empty() ? "" : ", {" + older + "}");
    line("  return loaded;\n}}");
  }

  void begin_traits(const std::string& qualified_name, impl::Kind kind) {
    line("\ntemplate <>\nstruct Traits<{}> {{", spelling_.type(qualified_name));
    line("  static constexpr rep_type type = {:#010x}U;", impl::key_of(qualified_name));
    line("  static constexpr Kind kind = Kind::{};", kKinds[static_cast<std::size_t>(kind)]);
    line("  static constexpr const char* name = \"{}\";", qualified_name);
  }

  void end_traits() { line("  static const Schema& schema() {{ return ::{}::schema(); }}\n}};", root_namespace_); }

  void write_traits(const impl::Union& variant) {
    begin_traits(variant.name, impl::Kind::Value);
    end_traits();
  }

  void write_traits(const Type& type) {
    const std::string name = spelling_.type(type.name);
    begin_traits(type.name, type.kind);
    line("  static constexpr bool notify = {};", type.contents.notify);
    line("  static constexpr ::std::array<::std::size_t, {}> offsets = {{", type.fields.size());
    for (const impl::Field& field : type.fields) line("      offsetof({}, {}),", name, identifier(field.name));
    line("  }};\n  using Input = {};", type.input != nullptr ? spelling_.type(type.input->name) : "void");
    line("  using Refusal = {};", type.refusal != nullptr ? spelling_.type(type.refusal->name) : "void");
    if (type.key_field >= 0) {
      line("  static constexpr auto key = &{}::{};", name, identifier(type.fields[type.key_field].name));
    }
    end_traits();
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
    for (const Type* type : schema_.tables) write_layout_check(type->name, type->layout.size, type->fields);
    for (const auto& variant : schema_.unions) {
      line("static_assert(sizeof({}) == {});", spelling_.type(variant->name), variant->size);
    }
    line("#endif");
  }

  const impl::LoadedSchema& loaded_;
  std::span<const impl::LoadedSchema> accepted_;
  const impl::Schema& schema_;
  const Spelling& spelling_;
  const DeclaredNames names_;
  std::string root_namespace_;  // The namespace of `schema` and `dispatch`.
};

}  // namespace

impl::Error check_names(const impl::Schema& schema, const Spelling& spelling) {
  return DeclaredNames(schema, spelling).error();
}

std::string write_header(const impl::LoadedSchema& loaded, std::span<const impl::LoadedSchema> accepted,
                         const Spelling& spelling, const std::string& origin) {
  return HeaderWriter(loaded, accepted, spelling).write(origin);
}

}  // namespace replicate::generator
