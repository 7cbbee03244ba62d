#include "schema/rules/layout.h"

#include <algorithm>
#include <bit>

#include "schema/names.h"
#include "schema/rules/attributes.h"
#include "schema/rules/flattener.h"
#include "schema/size_limits.h"

namespace replicate::impl {
namespace {

constexpr std::uint32_t kLargestValue = 1U << 24U;

struct Extent {
  std::uint32_t size = 0;
  std::uint32_t alignment = 1;
};

struct Lengths {
  std::uint32_t vector = 0;
  std::uint32_t string = 0;
};

std::uint32_t padded(std::uint32_t size, std::uint32_t alignment) {
  return static_cast<std::uint32_t>(round_up(size, alignment));
}

std::uint32_t read_length(const FieldDeclaration& field, std::string_view name, std::uint32_t most,
                          std::string_view unit, Diagnostics& diagnostics) {
  if (const Attribute* length = field.find(name)) return read_count(*length, 1, most, diagnostics).value_or(1);
  diagnostics.add(field.location, "nothing limits how many {} there are; add a limit such as {}: 32", unit, name);
  return 1;
}

Lengths read_lengths(const FieldDeclaration& field, Diagnostics& diagnostics) {
  const bool string = field.form == FieldDeclaration::Form::String;
  Lengths lengths;
  if (field.vector) lengths.vector = read_length(field, "max_length", kLongestVector, "elements", diagnostics);
  if (string) {
    lengths.string =
        read_length(field, field.vector ? "max_item_length" : "max_length", kLongestString, "bytes", diagnostics);
  }
  if (const Attribute* length = field.find("max_length"); length != nullptr && !string && !field.vector) {
    diagnostics.add(length->location, "`max_length` needs a string or a vector; limit a number with `range`");
  }
  if (const Attribute* length = field.find("max_item_length"); length != nullptr && !(string && field.vector)) {
    diagnostics.add(length->location, "`max_item_length` needs a vector of strings; remove it");
  }
  return lengths;
}

// The size and alignment of one value, ignoring any vector around it. An object holds a string inline, as a 4-byte
// length, the bytes and a terminating zero. A message only points to it.
Extent element_extent(const Shape& shape, const Lengths& lengths, bool borrowed) {
  if (shape.structure != nullptr) return {shape.structure->size, shape.structure->alignment};
  if (shape.form != Shape::Form::String) return {size_of(shape.scalar), size_of(shape.scalar)};
  return borrowed ? Extent{sizeof(rep_text), alignof(rep_text)} : Extent{padded(4 + lengths.string + 1, 4), 4};
}

Extent field_extent(const Shape& shape, const Lengths& lengths, bool borrowed) {
  if (!shape.vector) return element_extent(shape, lengths, borrowed);
  return borrowed ? Extent{sizeof(rep_list), alignof(rep_list)} : Extent{sizeof(void*), alignof(void*)};
}

void set_length(Variable& variable, Coding coding, std::uint32_t max_length) {
  variable.coding = coding;
  variable.max_length = max_length;
  variable.bits = static_cast<std::uint8_t>(std::bit_width(max_length));
}

class TableLayout {
 public:
  TableLayout(Type& type, std::span<const FieldDeclaration* const> declared, const SymbolTable& symbols,
              Diagnostics& diagnostics)
      : type_(type), declared_(declared), symbols_(symbols), diagnostics_(diagnostics) {}

  // Gives each field its offset as a C compiler would, so that the generated struct matches. Returns false if the table
  // is too large.
  bool place_fields() {
    Layout& layout = type_.layout;
    layout.borrowed = type_.kind != Kind::Object && type_.kind != Kind::Input;
    for (std::size_t i = 0; i < declared_.size(); ++i) {
      Field& field = type_.fields[i];
      lengths_.push_back(read_lengths(*declared_[i], diagnostics_));
      const Extent extent = field_extent(field.shape, lengths_[i], layout.borrowed);
      if (std::uint64_t{layout.size} + extent.size > kLargestValue) {
        diagnostics_.add(declared_[i]->location,
                         "the table passes the limit of 16 MiB in memory; keep the bulk in a vector");
        return false;
      }
      field.size = extent.size;
      field.alignment = extent.alignment;
      field.offset = padded(layout.size, extent.alignment);
      layout.size = field.offset + field.size;
      layout.alignment = std::max(layout.alignment, extent.alignment);
    }
    layout.size = padded(std::max(layout.size, 1U), layout.alignment);
    layout.defaults.resize(layout.size);
    return true;
  }

  // Adds the variables one access level at a time, so that each viewer sees a prefix of the list.
  void add_variables() {
    Flattener flattener(type_.layout, symbols_, diagnostics_);
    for (const FieldAccess access : {FieldAccess::Public, FieldAccess::Team, FieldAccess::Owner, FieldAccess::Host}) {
      for (std::uint32_t i = 0; i < declared_.size(); ++i) {
        if (type_.fields[i].access == access && count() <= kMostVariables) add_field(flattener, i);
      }
      type_.visible[static_cast<std::size_t>(access)] = count();
    }
  }

 private:
  std::uint32_t count() const { return static_cast<std::uint32_t>(type_.layout.variables.size()); }

  void add_field(Flattener& flattener, std::uint32_t index) {
    Field& field = type_.fields[index];
    Variable prototype;
    prototype.access = field.access;
    prototype.smooth = type_.kind == Kind::Object;
    prototype.predicted = declared_[index]->find("predicted") != nullptr;
    prototype.offset = field.offset;
    prototype.size = field.size;
    prototype.field = index;
    prototype.path = qualify(last_part(type_.name), field.name);
    field.first_variable = count();
    if (field.shape.vector) {
      set_length(prototype, Coding::Vector, lengths_[index].vector);
      prototype.element = lay_out_element(index, prototype);
      flattener.add_string_or_vector(prototype);
    } else {
      add_element(flattener, index, prototype);
    }
    field.variable_count = count() - field.first_variable;
    check_count(type_.layout, index);
  }

  std::shared_ptr<const Layout> lay_out_element(std::uint32_t index, const Variable& vector) {
    const Extent extent = element_extent(type_.fields[index].shape, lengths_[index], type_.layout.borrowed);
    auto element = std::make_shared<Layout>();
    element->size = extent.size;
    element->alignment = extent.alignment;
    element->borrowed = type_.layout.borrowed;
    element->defaults.resize(extent.size);
    Variable prototype;
    prototype.size = extent.size;
    prototype.path = vector.path + "[]";
    Flattener flattener(*element, symbols_, diagnostics_);
    add_element(flattener, index, prototype);
    check_count(*element, index);
    return element;
  }

  void add_element(Flattener& flattener, std::uint32_t index, Variable prototype) {
    const Shape& shape = type_.fields[index].shape;
    if (shape.form != Shape::Form::String) return flattener.add_field(*declared_[index], shape, prototype);
    set_length(prototype, Coding::String, lengths_[index].string);
    prototype.words = type_.layout.borrowed ? 0 : 1 + padded(prototype.max_length, 4) / 4;
    flattener.add_string_or_vector(prototype);
    flattener.report_unused(*declared_[index]);
  }

  void check_count(const Layout& layout, std::uint32_t index) {
    check_limit(limit::kValuesOfOne, layout.variables.size(), declared_[index]->location, diagnostics_);
  }

  Type& type_;
  std::span<const FieldDeclaration* const> declared_;
  const SymbolTable& symbols_;
  Diagnostics& diagnostics_;
  std::vector<Lengths> lengths_;
};

}  // namespace

void lay_out(Type& type, std::span<const FieldDeclaration* const> declared, const SymbolTable& symbols,
             Diagnostics& diagnostics) {
  TableLayout table(type, declared, symbols, diagnostics);
  if (table.place_fields()) table.add_variables();
  type.layout.variables.shrink_to_fit();
}

Buffer defaults_of(const RecordDeclaration& declaration, const Struct& structure, const SymbolTable& symbols) {
  Layout layout;
  layout.defaults.resize(structure.size);
  Diagnostics ignored;
  Flattener(layout, symbols, ignored).add_struct(declaration, structure, {});
  return std::move(layout.defaults);
}

}  // namespace replicate::impl
