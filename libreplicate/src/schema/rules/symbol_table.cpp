#include "schema/rules/symbol_table.h"

#include <algorithm>

#include "common/sort.h"
#include "schema/names.h"
#include "schema/rules/attributes.h"
#include "schema/rules/member_order.h"
#include "schema/rules/variables.h"

namespace replicate::impl {

SymbolTable::SymbolTable(const Declarations& declarations, Schema& schema, Diagnostics& diagnostics)
    : declarations_(declarations),
      schema_(schema),
      diagnostics_(diagnostics),
      structs_(declarations.records.size()),
      tables_(declarations.records.size()) {
  for (const RecordDeclaration& record : declarations.records) {
    if (!record.is_struct && record.find("object") != nullptr) objects_.push_back(record.name);
    if (!record.is_struct && record.find("input") != nullptr) inputs_.push_back(record.name);
  }
  common::sort_by(objects_);
  common::sort_by(inputs_);
  for (const EnumDeclaration& enumeration : declarations.enums) add_enum(enumeration);
  for (const auto& named : enums_by_name_) enum_names_.push_back(named.first);
  for (std::size_t index = 0; index < structs_.size(); ++index) add_struct(index);
}

Shape SymbolTable::shape_of(const FieldDeclaration& field, const Declaration& owner) const {
  using Form = FieldDeclaration::Form;
  Shape shape{.scalar = field.scalar, .vector = field.vector, .array_length = field.array_length};
  if (field.form == Form::Enum) shape.enumeration = enums_[field.index];
  if (field.form == Form::String) shape.form = Shape::Form::String;
  shape.optional = field.optional;
  if (field.form == Form::Union) {
    shape.form = Shape::Form::Union;
    shape.variant = unions_[field.index];
  } else if (field.form == Form::Record && record(field.index).is_struct) {
    shape.form = Shape::Form::Struct;
    shape.structure = structs_[field.index];
  } else if (field.form == Form::Record) {
    shape.form = Shape::Form::Table;
    shape.table = tables_[field.index];
    shape.boxed = field.boxed;
    shape.optional = !field.vector && !field.boxed && !field.required;
  }
  const Attribute* ref = field.find("ref");
  if (ref == nullptr) return shape;
  if (field.form != Form::Scalar || field.scalar != Scalar::U64) {
    diagnostics_.add(ref->location, "a reference is a 64-bit id; make its type `ulong`, or `[ulong]` for several");
    return shape;
  }
  shape.reference = true;
  if (!has_value(*ref)) return shape;
  if (const auto target = read_name(*ref, owner.name, objects_, "an object table", diagnostics_)) {
    shape.target = key_of(*target);
  }
  return shape;
}

const std::vector<FieldDeclaration>& SymbolTable::members_of(const FieldDeclaration& field) const {
  return field.form == FieldDeclaration::Form::Union ? declarations_.enums[field.index].fields
                                                     : record(field.index).fields;
}

Type* SymbolTable::bare_type(const Union* variant) const {
  const auto found = bare_unions_.find(variant);
  return found != bare_unions_.end() ? found->second : nullptr;
}

Type& SymbolTable::add_bare_type(const Union* variant) {
  if (Type* known = bare_type(variant)) return *known;
  Type& bare = *schema_.bare_types.emplace_back(std::make_unique<Type>());
  bare.kind = Kind::Value;
  bare.bare = true;
  bare.schema = &schema_;
  bare.layout.type = &bare;
  if (variant == nullptr) return bare;
  bare.name = variant->name;
  bare.key = key_of(bare.name);
  bare_unions_[variant] = &bare;
  return bare;
}

const StringStorage& SymbolTable::keep_default(const std::string& text) {
  const StringStorage*& kept = default_strings_[text];
  if (kept == nullptr) kept = &schema_.default_strings.emplace_front(text, StringStorage::kUncounted);
  return *kept;
}

std::optional<rep_type> SymbolTable::read_input(const Attribute& attribute, std::string_view owner) const {
  const auto name = read_name(attribute, owner, inputs_, "an input table", diagnostics_);
  return name ? std::optional(key_of(*name)) : std::nullopt;
}

const Enum* SymbolTable::read_enum(const Attribute& attribute, std::string_view owner) const {
  const auto name = read_name(attribute, owner, enum_names_, "an enum", diagnostics_);
  return name ? enums_by_name_.at(*name) : nullptr;
}

void SymbolTable::add_enum(const EnumDeclaration& declaration) {
  enums_.push_back(nullptr);
  unions_.push_back(nullptr);
  if (declaration.is_union) return add_union(declaration);
  check_placement(declaration, Site::Enum, {}, diagnostics_);
  Enum made{declaration.name, declaration.scalar, declaration.find("bit_flags") != nullptr, declaration.members,
            declaration.location};
  sort_members(made);
  enums_.back() = schema_.enums.emplace_back(std::make_unique<Enum>(std::move(made))).get();
  enums_by_name_.emplace(declaration.name, enums_.back());
}

void SymbolTable::add_union(const EnumDeclaration& declaration) {
  if (!declaration.reached) return;
  check_placement(declaration, Site::Enum, {}, diagnostics_);
  Union& made = *schema_.unions.emplace_back(std::make_unique<Union>());
  made.name = declaration.name;
  made.tags = {declaration.name, Scalar::U8, false, {{"NONE", 0}}, declaration.location};
  for (const FieldDeclaration& member : declaration.fields) {
    made.tags.members.push_back({member.name, std::ssize(made.tags.members)});
  }
  unions_.back() = &made;
  add_bare_type(&made);
}

// Adds the structs that this one contains first, since its defaults are built from theirs.
void SymbolTable::add_struct(std::size_t index) {
  const RecordDeclaration& declaration = record(index);
  if (!declaration.is_struct || structs_[index] != nullptr) return;
  check_placement(declaration, Site::Struct, {}, diagnostics_);
  if (declaration.alignment > kMostAlignment) {
    diagnostics_.add(declaration.location, "values are aligned to {} bytes at most; lower or remove `force_align`",
                     kMostAlignment);
  }
  auto made = std::make_unique<Struct>(Struct{declaration.name, declaration.size, declaration.alignment, {}, {}});
  for (const FieldDeclaration& member : declaration.fields) {
    if (member.form == FieldDeclaration::Form::Record) add_struct(member.index);
    check_placement(member, Site::Member, {}, diagnostics_);
    made->members.push_back({member.name, shape_of(member, declaration), member.offset});
  }
  made->defaults = defaults_of(declaration, *made, *this);
  structs_[index] = schema_.structs.emplace_back(std::move(made)).get();
}

}  // namespace replicate::impl
