#include "schema/rules/table_rules.h"

#include <algorithm>

#include "schema/names.h"
#include "schema/rules/attributes.h"
#include "schema/rules/layout.h"

namespace replicate::impl {
namespace {

class TableBuilder {
 public:
  TableBuilder(Type& type, const RecordDeclaration& table, const SymbolTable& symbols, Diagnostics& diagnostics)
      : type_(type), table_(table), symbols_(symbols), diagnostics_(diagnostics) {}

  void build(const Schema& schema) {
    check_placement(table_, Site::Table, type_.kind, diagnostics_);
    read_settings();
    read_input(schema);
    if (const Attribute* refusal = table_.find("refusal")) type_.refusal = symbols_.read_enum(*refusal, type_.name);
    for (const FieldDeclaration& field : table_.fields) {
      check_placement(field, Site::Field, type_.kind, diagnostics_);
      if (is_supported(field)) add_field(field);
    }
    lay_out(type_, declared_, symbols_, diagnostics_);
    if (const auto index = only_field("position")) set_position(*index);
    if (const auto index = only_field("parent")) set_parent(*index);
    if (type_.kind != Kind::Object) return;
    find_rotation();
    if (const auto index = only_field("attached")) set_attached(*index);
    check_visible();
  }

 private:
  void read_settings() {
    const auto read = [&](std::string_view name, float& setting) {
      const Attribute* attribute = table_.find(name);
      if (attribute != nullptr) setting = static_cast<float>(read_positive(*attribute, diagnostics_).value_or(setting));
    };
    read("priority", type_.priority);
    read("radius", type_.radius);
    read("max_rate", type_.max_rate);
    type_.atomic = table_.find("atomic") != nullptr;
    type_.shared = table_.find("shared") != nullptr;
    type_.history = table_.find("history") != nullptr;
    if (const Attribute* audience = table_.find("audience")) {
      const auto choice = read_choice(*audience, {"nearby", "everyone", "team", "owner", "host"}, diagnostics_);
      type_.audience = static_cast<Audience>(choice.value_or(0));
    }
  }

  void read_input(const Schema& schema) {
    const Attribute* attribute = table_.find("controlled_by");
    if (attribute == nullptr) return;
    if (const auto key = symbols_.read_input(*attribute, type_.name)) type_.input = schema.find(*key);
  }

  bool is_supported(const FieldDeclaration& field) {
    using Form = FieldDeclaration::Form;
    if (field.form == Form::Union) {
      diagnostics_.add(field.location,
                       "a union cannot be replicated; use a table for each case, or an enum beside plain fields");
    } else if (field.form == Form::Record && symbols_.structure(field.index) == nullptr) {
      diagnostics_.add(
          field.location,
          "a table cannot hold a table; make `{0}` a struct, or refer to an object with `ulong (ref: \"{0}\")`",
          last_part(symbols_.record(field.index).name));
    } else if (field.optional) {
      diagnostics_.add(field.location,
                       "every field always has a value; remove `= null`, and add a bool if it may be absent");
    } else if (type_.kind == Kind::Input && (field.vector || field.form == Form::String)) {
      diagnostics_.add(field.location,
                       "an input is sent every tick, so it holds no strings or vectors; send this in a command");
    } else {
      return true;
    }
    return false;
  }

  void add_field(const FieldDeclaration& declared) {
    Field field;
    field.name = declared.name;
    field.id = declared.id;
    field.shape = symbols_.shape_of(declared, table_);
    field.notify = table_.find("notify") != nullptr || declared.find("notify") != nullptr;
    if (const Attribute* audience = declared.find("audience")) {
      field.access = static_cast<FieldAccess>(
          read_choice(*audience, {"everyone", "team", "owner", "host"}, diagnostics_).value_or(0));
    }
    if (const Attribute* required = declared.find("required")) {
      diagnostics_.add(required->location,
                       "a field may be left out on the wire, and then has its default; remove `required`");
    }
    const Attribute* predicted = declared.find("predicted");
    if (predicted != nullptr && type_.kind == Kind::Object) check_predicted(field, predicted->location);
    type_.fields.push_back(std::move(field));
    declared_.push_back(&declared);
  }

  void check_predicted(const Field& field, const Location& location) {
    if (field.shape.vector) {
      diagnostics_.add(location,
                       "a vector cannot be predicted; remove `predicted`, or use a struct with a fixed array");
    } else if (field.access == FieldAccess::Host) {
      diagnostics_.add(
          location,
          "no client sees this field, so none can predict it; remove `predicted`, or use audience: \"owner\"");
    }
  }

  // Returns the index of the first field that has this attribute, and reports any further ones.
  std::optional<std::size_t> only_field(std::string_view name) {
    std::optional<std::size_t> first;
    for (std::size_t i = 0; i < declared_.size(); ++i) {
      const Attribute* attribute = declared_[i]->find(name);
      if (attribute == nullptr) continue;
      if (first) {
        diagnostics_.add(attribute->location, "`{0}` is already the table's {1}; remove `{1}` from one of the two",
                         declared_[*first]->name, name);
      } else {
        first = i;
      }
    }
    return first;
  }

  void set_position(std::size_t index) {
    const Field& field = type_.fields[index];
    for (std::uint32_t i = field.first_variable; i < field.first_variable + field.variable_count; ++i) {
      const Coding coding = type_.layout.variables[i].coding;
      if (coding == Coding::Exact || coding == Coding::Quantised) type_.position.push_back(i);
    }
    if (type_.position.size() != field.variable_count || field.variable_count < 2 || field.variable_count > 3) {
      diagnostics_.add(declared_[index]->location,
                       "a position is a struct of two or three floats or doubles; use one such as "
                       "`struct Vec2 {{ x: float; y: float; }}`");
    }
  }

  void set_parent(std::size_t index) {
    const Field& field = type_.fields[index];
    type_.parent = static_cast<std::int32_t>(field.first_variable);
    if (!field.shape.reference || field.shape.vector) {
      diagnostics_.add(declared_[index]->location, "a parent is a single reference; write `{}: ulong (ref, parent)`",
                       field.name);
    }
  }

  void find_rotation() {
    const auto variables = std::span(type_.layout.variables).first(type_.visible_to(FieldAccess::Public));
    auto found = std::ranges::find(variables, Coding::Quaternion, &Variable::coding);
    if (found == variables.end()) found = std::ranges::find(variables, Coding::Angle, &Variable::coding);
    if (found != variables.end()) type_.rotation = static_cast<std::int32_t>(found - variables.begin());
  }

  void set_attached(std::size_t index) {
    const Location& location = declared_[index]->find("attached")->location;
    const auto position = std::ranges::find_if(declared_, [](const auto* field) { return field->find("position"); });
    type_.attached = true;
    if (declared_[index]->find("parent") == nullptr) {
      diagnostics_.add(location, "only a parent can be attached to; write `{}: ulong (ref, parent, attached)`",
                       declared_[index]->name);
    } else if (position == declared_.end()) {
      diagnostics_.add(location, "an attached object needs a place on its parent; mark a field `position`");
    } else if (type_.fields[index].access != FieldAccess::Public ||
               type_.fields[static_cast<std::size_t>(position - declared_.begin())].access != FieldAccess::Public) {
      diagnostics_.add(location,
                       "every client needs an attached object's parent and position to draw it; remove their audience");
    }
  }

  void check_visible() {
    const bool placed = std::ranges::any_of(table_.fields, [](const FieldDeclaration& field) {
      return field.find("position") != nullptr || field.find("parent") != nullptr;
    });
    if (placed || table_.find("audience") != nullptr) return;
    diagnostics_.add(
        table_.location,
        "nobody but its owner would see this object; mark a field `position` or `parent`, or give the table "
        "an audience such as audience: \"everyone\"");
  }

  Type& type_;
  const RecordDeclaration& table_;
  const SymbolTable& symbols_;
  Diagnostics& diagnostics_;
  std::vector<const FieldDeclaration*> declared_;  // For each of the type's fields.
};

}  // namespace

void build_table(Type& type, const RecordDeclaration& declaration, const Schema& schema, const SymbolTable& symbols,
                 Diagnostics& diagnostics) {
  TableBuilder(type, declaration, symbols, diagnostics).build(schema);
}

}  // namespace replicate::impl
