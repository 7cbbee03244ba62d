#include "schema/table_rules.h"

#include <algorithm>

#include "schema/attributes.h"
#include "schema/layout.h"
#include "schema/names.h"

namespace replicate::impl {
namespace {

class TableBuilder {
 public:
  TableBuilder(Type& type, const RecordDeclaration& table, const Catalogue& catalogue, Mistakes& mistakes)
      : type_(type), table_(table), catalogue_(catalogue), mistakes_(mistakes) {}

  void build(const Schema& schema) {
    check_placement(table_, Site::Table, type_.kind, mistakes_);
    read_settings();
    read_input(schema);
    if (const Attribute* refusal = table_.find("refusal")) type_.refusal = catalogue_.read_enum(*refusal, type_.name);
    for (const FieldDeclaration& field : table_.fields) {
      check_placement(field, Site::Field, type_.kind, mistakes_);
      if (is_supported(field)) add_field(field);
    }
    lay_out(type_, declared_, catalogue_, mistakes_);
    if (const auto index = only_field("position")) set_position(*index);
    if (const auto index = only_field("parent")) set_parent(*index);
    if (type_.kind == Kind::Object) check_visible();
  }

 private:
  void read_settings() {
    const auto read = [&](std::string_view name, float& setting) {
      const Attribute* attribute = table_.find(name);
      if (attribute != nullptr) setting = static_cast<float>(read_positive(*attribute, mistakes_).value_or(setting));
    };
    read("priority", type_.priority);
    read("radius", type_.radius);
    read("max_rate", type_.max_rate);
    type_.atomic = table_.find("atomic") != nullptr;
    type_.history = table_.find("history") != nullptr;
    if (const Attribute* audience = table_.find("audience")) {
      const auto choice = read_choice(*audience, {"nearby", "everyone", "team", "owner", "host"}, mistakes_);
      type_.audience = static_cast<Audience>(choice.value_or(0));
    }
  }

  void read_input(const Schema& schema) {
    const Attribute* attribute = table_.find("controlled_by");
    if (attribute == nullptr) return;
    if (const auto key = catalogue_.read_input(*attribute, type_.name)) type_.input = schema.find(*key);
  }

  bool is_supported(const FieldDeclaration& field) {
    using Form = FieldDeclaration::Form;
    if (field.form == Form::Union) {
      mistakes_.add(field.place,
                    "a union cannot be replicated; use a table for each case, or an enum beside plain fields");
    } else if (field.form == Form::Record && catalogue_.structure(field.index) == nullptr) {
      mistakes_.add(
          field.place,
          "a table cannot hold a table; make `{0}` a struct, or refer to an object with `ulong (ref: \"{0}\")`",
          last_part(catalogue_.record(field.index).name));
    } else if (field.optional) {
      mistakes_.add(field.place, "every field always has a value; remove `= null`, and add a bool if it may be absent");
    } else if (type_.kind == Kind::Input && (field.vector || field.form == Form::String)) {
      mistakes_.add(field.place,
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
    field.shape = catalogue_.shape_of(declared, table_);
    field.notify = table_.find("notify") != nullptr || declared.find("notify") != nullptr;
    if (const Attribute* audience = declared.find("audience")) {
      field.access = static_cast<FieldAccess>(
          read_choice(*audience, {"everyone", "team", "owner", "host"}, mistakes_).value_or(0));
    }
    if (const Attribute* required = declared.find("required")) {
      mistakes_.add(required->place,
                    "a field may be left out on the wire, and then has its default; remove `required`");
    }
    const Attribute* predicted = declared.find("predicted");
    if (predicted != nullptr && type_.kind == Kind::Object) check_predicted(field, predicted->place);
    type_.fields.push_back(std::move(field));
    declared_.push_back(&declared);
  }

  void check_predicted(const Field& field, const Place& place) {
    if (table_.find("controlled_by") == nullptr) {
      mistakes_.add(
          place, "prediction replays inputs, and this object has none; add controlled_by: \"YourInput\" to the table");
    } else if (field.shape.vector) {
      mistakes_.add(place, "a vector cannot be predicted; remove `predicted`, or use a struct with a fixed array");
    } else if (field.access == FieldAccess::Host) {
      mistakes_.add(
          place, "no client sees this field, so none can predict it; remove `predicted`, or use audience: \"owner\"");
    }
  }

  std::optional<std::size_t> only_field(std::string_view name) {
    std::optional<std::size_t> first;
    for (std::size_t i = 0; i < declared_.size(); ++i) {
      const Attribute* attribute = declared_[i]->find(name);
      if (attribute == nullptr) continue;
      if (first) {
        mistakes_.add(attribute->place, "`{0}` is already the table's {1}; remove `{1}` from one of the two",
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
      mistakes_.add(declared_[index]->place,
                    "a position is a struct of two or three floats or doubles; use one such as "
                    "`struct Vec2 {{ x: float; y: float; }}`");
    }
  }

  void set_parent(std::size_t index) {
    const Field& field = type_.fields[index];
    type_.parent = static_cast<std::int32_t>(field.first_variable);
    if (!field.shape.reference || field.shape.vector) {
      mistakes_.add(declared_[index]->place, "a parent is a single reference; write `{}: ulong (ref, parent)`",
                    field.name);
    }
  }

  void check_visible() {
    const bool placed = std::ranges::any_of(table_.fields, [](const FieldDeclaration& field) {
      return field.find("position") != nullptr || field.find("parent") != nullptr;
    });
    if (placed || table_.find("audience") != nullptr) return;
    mistakes_.add(table_.place,
                  "nobody but its owner would see this object; mark a field `position` or `parent`, or give the table "
                  "an audience such as audience: \"everyone\"");
  }

  Type& type_;
  const RecordDeclaration& table_;
  const Catalogue& catalogue_;
  Mistakes& mistakes_;
  std::vector<const FieldDeclaration*> declared_;  // For each of the type's fields.
};

}  // namespace

void build_table(Type& type, const RecordDeclaration& declaration, const Schema& schema, const Catalogue& catalogue,
                 Mistakes& mistakes) {
  TableBuilder(type, declaration, catalogue, mistakes).build(schema);
}

}  // namespace replicate::impl
