#include "schema/rules/variables.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "base/utf8.h"
#include "common/sort.h"
#include "schema/names.h"
#include "schema/rules/layout.h"
#include "schema/rules/quantisation.h"

namespace replicate::impl {
namespace {

void set_length(Variable& variable, Coding coding, std::uint32_t max_length) {
  variable.coding = coding;
  variable.max_length = max_length;
  variable.bits = static_cast<std::uint8_t>(std::bit_width(max_length));
}

// Makes what follows depend on the selector with this index.
void select(Variable& prototype, const Layout& layout, std::int32_t selector, std::size_t selected) {
  prototype.selector = selector;
  prototype.selector_offset = layout.variables[static_cast<std::size_t>(selector)].offset;
  prototype.selected = static_cast<std::uint8_t>(selected);
}

class VariableLister {
 public:
  VariableLister(Type& type, SymbolTable& symbols, Diagnostics& diagnostics)
      : type_(type),
        layout_(type.layout),
        symbols_(symbols),
        diagnostics_(diagnostics),
        flattener_(type.layout, symbols, diagnostics) {
    layout_.defaults.resize(layout_.size);
  }

  // The fields are taken one access level at a time, because the fingerprint depends on the numbers of the clusters.
  std::vector<Flattener::Mark> add_table(const RecordDeclaration& declaration) {
    for (const FieldAccess access : {FieldAccess::Public, FieldAccess::Team, FieldAccess::Owner, FieldAccess::Host}) {
      for (std::uint32_t i = 0; i < type_.fields.size(); ++i) {
        if (type_.fields[i].access != access || count() > kMostVariables) continue;
        Variable prototype;
        prototype.smooth = type_.kind == Kind::Object || type_.kind == Kind::Value;
        prototype.field = i;
        prototype.path = qualify(last_part(type_.name), type_.fields[i].name);
        add_field(type_.fields[i], declaration.fields[i], layout_.borrowed, std::move(prototype));
        check_limit(limit::kValuesOfOne, count(), type_.fields[i].location, diagnostics_);
      }
    }
    return finish();
  }

  // `declared` is the vector, whose attributes apply to its elements.
  void add_element(const FieldDeclaration& declared, const Storage& storage, std::string path) {
    Variable prototype;
    prototype.smooth = type_.fields.front().is_inline();
    prototype.path = std::move(path);
    add_value(type_.fields.front(), declared, storage, std::move(prototype));
    check_limit(limit::kValuesOfOne, count(), declared.location, diagnostics_);
    finish();
  }

 private:
  std::uint32_t count() const { return static_cast<std::uint32_t>(layout_.variables.size()); }

  void add_field(Field& field, const FieldDeclaration& declared, bool borrowed, Variable prototype) {
    // Whoever sends an input knows all of it.
    if (type_.kind == Kind::Input) field.access = FieldAccess::Public;
    prototype.access = field.access;
    prototype.predicted = (prototype.predicted || declared.find("predicted") != nullptr) &&
                          type_.kind == Kind::Object && field.access != FieldAccess::Host;
    add_value(field, declared, storage_of(declared, field.shape, borrowed, diagnostics_), std::move(prototype));
  }

  void add_value(Field& field, const FieldDeclaration& declared, const Storage& storage, Variable prototype) {
    field.first_variable = count();
    if (field.shape.optional) {
      const std::uint32_t offset = field.offset + field.size - field.alignment;
      field.selector = add_selector(prototype, offset, nullptr, declared.find("press") != nullptr);
      select(prototype, layout_, field.selector, 1);
    }
    if (field.is_inline()) {
      flattener_.enter(declared);
      add_members(field, declared, prototype);
      flattener_.leave(declared);
    } else {
      prototype.offset = field.offset;
      prototype.size = field.size;
      prototype.field_first = field.first_variable = count();
      add_leaf(field, declared, storage, std::move(prototype));
      for (std::uint32_t i = field.first_variable; i < count(); ++i) {
        layout_.variables[i].field_count = count() - field.first_variable;
      }
    }
    field.variable_count = count() - field.first_variable;
  }

  std::int32_t add_selector(Variable variable, std::uint32_t offset, const Enum* tags, bool press) {
    variable.selects = true;
    variable.scalar = tags != nullptr ? Scalar::U8 : Scalar::Bool;
    variable.enumeration = tags;
    variable.offset = offset;
    variable.size = 1;
    variable.field_first = count();
    variable.press = press;
    set_integer_coding(variable, nullptr, diagnostics_);
    flattener_.add_selector(std::move(variable));
    return static_cast<std::int32_t>(count() - 1);
  }

  void add_members(Field& field, const FieldDeclaration& declared, const Variable& prototype) {
    const Union* variant = field.shape.variant;
    if (variant != nullptr) {
      field.selector = add_selector(prototype, field.offset + variant->selector_offset, &variant->tags, false);
    }
    const std::vector<FieldDeclaration>& members = symbols_.members_of(declared);
    for (std::size_t i = 0; i < field.members.size() && count() <= kMostVariables; ++i) {
      Variable inner = prototype;
      inner.path += "." + field.members[i].name;
      if (variant != nullptr) select(inner, layout_, field.selector, i + 1);
      add_field(field.members[i], members[i], false, std::move(inner));
    }
    if (variant == nullptr && count() <= kMostVariables) check_defaults(field);
  }

  // A table is one struct wherever it is used, so it can have only one default.
  void check_defaults(const Field& field) {
    const Buffer& own = field.shape.table->layout.defaults;
    if (std::equal(own.begin(), own.end(), &layout_.defaults[field.offset])) return;
    diagnostics_.add(field.location,
                     "the attributes here would change the defaults of `{0}`; write them on the fields of `{0}`",
                     last_part(field.shape.table->name));
  }

  void add_leaf(const Field& field, const FieldDeclaration& declared, const Storage& storage, Variable variable) {
    const Shape& shape = field.shape;
    if (!shape.vector && shape.form < Shape::Form::String) return flattener_.add_field(declared, shape, variable);
    variable.borrowed = storage.borrowed;
    if (shape.vector || shape.boxed) {
      set_length(variable, storage.vector, shape.boxed ? 1 : storage.vector_length);
      variable.entry = shape.table != nullptr ? shape.table : &element_type(field, declared, storage, variable.path);
      variable.element = &variable.entry->layout;
      variable.keyed = shape.vector && variable.entry->key_field >= 0;
    } else {
      set_length(variable, storage.string, storage.string_length);
      if (storage.string == Coding::String && !storage.borrowed) variable.words = 1 + (variable.max_length + 3) / 4;
      write_default_text(variable, declared);
    }
    check_use(variable, field);
    flattener_.add_indirect(declared, std::move(variable), shape.vector && shape.table == nullptr);
  }

  void check_use(const Variable& variable, const Field& field) {
    if (type_.kind == Kind::Input) {
      diagnostics_.add(field.location,
                       "an input is sent every tick, so it holds no strings or vectors; send this in a command");
    } else if (variable.predicted && variable.coding == Coding::DynamicString) {
      diagnostics_.add(field.location, "a string without a `max_length` cannot be predicted; give it one");
    } else if (variable.predicted && variable.indirect()) {
      diagnostics_.add(field.location,
                       "a vector cannot be predicted; remove `predicted`, or use a struct with a fixed array");
    }
  }

  const Type& element_type(const Field& field, const FieldDeclaration& declared, const Storage& storage,
                           const std::string& path) {
    Type& bare = symbols_.add_bare_type(field.shape.variant);
    if (field.shape.variant != nullptr) {
      // All lists of one union share the type, so the attributes of none of them can apply.
      flattener_.report_unused(declared);
      return bare;
    }
    lay_out_element(bare, field, storage);
    VariableLister(bare, symbols_, diagnostics_).add_element(declared, storage, path + "[]");
    return bare;
  }

  void write_default_text(const Variable& variable, const FieldDeclaration& declared) {
    const Attribute* given = declared.find("default");
    if (given == nullptr || given->value.empty()) return;
    if (given->value.size() > variable.max_length || !is_utf8(given->value)) {
      diagnostics_.add(declared.location, "the default is not UTF-8 of at most {} bytes; change it, or its limit",
                       variable.max_length);
      return;
    }
    const StringStorage& text = symbols_.keep_default(given->value);
    std::uint8_t* at = &layout_.defaults[variable.offset];
    if (variable.borrowed) return store(at, rep_text{text.data, text.size});
    if (variable.coding == Coding::DynamicString) return store(at, static_cast<const rep_string*>(&text));
    store(at, static_cast<std::uint32_t>(text.size));
    std::ranges::copy(text.text, at + sizeof(std::uint32_t));
  }

  // A client that predicts a field also predicts whether the parts around it are there.
  void predict_selectors() {
    for (std::size_t i = count(); i-- > 0;) {
      const Variable& each = layout_.variables[i];
      if (each.predicted && each.selector >= 0)
        layout_.variables[static_cast<std::size_t>(each.selector)].predicted = true;
    }
  }

  // Sorts the variables by access, so that each viewer sees a prefix of the list. Only a nested field with an audience
  // of its own is out of order.
  std::vector<Flattener::Mark> finish() {
    predict_selectors();
    std::vector<Variable> listed = std::exchange(layout_.variables, {});
    std::vector<std::uint32_t> order(listed.size());
    std::iota(order.begin(), order.end(), 0);
    common::sort_by(order, [&](std::uint32_t index) { return std::pair(listed[index].access, index); });
    places_.resize(order.size());
    for (std::uint32_t place = 0; place < order.size(); ++place) places_[order[place]] = place;
    if (order.size() <= kMostVariables) renumber(type_.fields, listed);
    layout_.variables.reserve(order.size());
    for (const std::uint32_t index : order) {
      Variable& variable = layout_.variables.emplace_back(std::move(listed[index]));
      variable.word = std::exchange(layout_.words, layout_.words + variable.words);
      variable.field_first = places_[variable.field_first];
      variable.selector = place_of(variable.selector);
      if (variable.indirect() && !variable.borrowed) layout_.owning.push_back(count() - 1);
      std::fill(type_.visible.begin() + static_cast<std::ptrdiff_t>(variable.access), type_.visible.end(), count());
    }
    std::vector<Flattener::Mark> marks = flattener_.marks();
    for (Flattener::Mark& mark : marks) mark.variable = places_[mark.variable];
    return marks;
  }

  std::int32_t place_of(std::int32_t index) const {
    return index < 0 ? index : static_cast<std::int32_t>(places_[static_cast<std::size_t>(index)]);
  }

  void renumber(std::vector<Field>& fields, std::span<const Variable> listed) const {
    for (Field& field : fields) {
      const auto own = listed.subspan(field.first_variable, field.variable_count);
      const auto first = std::ranges::find(own, field.access, &Variable::access);
      field.variable_count = static_cast<std::uint32_t>(std::ranges::count(own, field.access, &Variable::access));
      field.first_variable = first != own.end() ? places_[static_cast<std::size_t>(&*first - listed.data())] : 0;
      field.selector = place_of(field.selector);
      renumber(field.members, listed);
    }
  }

  Type& type_;
  Layout& layout_;
  SymbolTable& symbols_;
  Diagnostics& diagnostics_;
  Flattener flattener_;
  std::vector<std::uint32_t> places_;  // For each variable as it was listed, its index once they are sorted.
};

}  // namespace

std::vector<Flattener::Mark> add_variables(Type& type, const RecordDeclaration& declaration, SymbolTable& symbols,
                                           Diagnostics& diagnostics) {
  return VariableLister(type, symbols, diagnostics).add_table(declaration);
}

void build_union_element(std::size_t index, const Declaration& declaration, SymbolTable& symbols,
                         Diagnostics& diagnostics) {
  Type* bare = symbols.bare_type(symbols.variant(index));
  FieldDeclaration declared;
  declared.form = FieldDeclaration::Form::Union;
  declared.index = index;
  declared.location = declaration.location;
  Field field;
  field.shape = symbols.shape_of(declared, declaration);
  field.location = declaration.location;
  lay_out_element(*bare, field, {});
  VariableLister(*bare, symbols, diagnostics).add_element(declared, {}, std::string(last_part(bare->name)));
}

Buffer defaults_of(const RecordDeclaration& declaration, const Struct& structure, const SymbolTable& symbols) {
  Layout layout;
  layout.defaults.resize(structure.size);
  Diagnostics ignored;
  Flattener(layout, symbols, ignored).add_struct(declaration, structure, {});
  return std::move(layout.defaults);
}

}  // namespace replicate::impl
