#include "schema/rules/table_rules.h"

#include <algorithm>

#include "schema/names.h"
#include "schema/rules/attributes.h"
#include "schema/rules/layout.h"
#include "schema/rules/variables.h"

namespace replicate::impl {
namespace {

Field field_of(const FieldDeclaration& declared, const Declaration& owner, const SymbolTable& symbols) {
  Field field;
  field.name = declared.name;
  field.id = declared.id;
  field.shape = symbols.shape_of(declared, owner);
  field.required = declared.required;
  field.location = declared.location;
  return field;
}

class TableBuilder {
 public:
  TableBuilder(Type& type, const RecordDeclaration& table, SymbolTable& symbols, Diagnostics& diagnostics)
      : type_(type), table_(table), symbols_(symbols), diagnostics_(diagnostics) {}

  bool build() {
    check_placement(table_, Site::Table, type_.kind, diagnostics_);
    read_settings();
    read_input();
    if (const Attribute* refusal = table_.find("refusal")) type_.refusal = symbols_.read_enum(*refusal, type_.name);
    for (const FieldDeclaration& field : table_.fields) {
      // A table that is nested may be part of an object in one place, and of a message or an input in another.
      check_placement(field, Site::Field, table_.nested ? std::nullopt : std::optional(type_.kind), diagnostics_);
      add_field(field);
    }
    type_.deprecated = table_.deprecated;
    type_.layout.borrowed = type_.kind != Kind::Object && type_.kind != Kind::Input && !table_.nested;
    if (!lay_out(type_, table_, diagnostics_)) return false;
    marks_ = add_variables(type_, table_, symbols_, diagnostics_);
    if (type_.layout.variables.size() > kMostVariables) return false;
    if (type_.kind == Kind::Object || type_.kind == Kind::Effect || type_.kind == Kind::Event) set_position();
    if (type_.kind != Kind::Object) return true;
    set_parent();
    find_rotation();
    set_attached();
    const bool placed = !type_.position.empty() || type_.parent >= 0;
    type_.unplaced = !placed && table_.find("audience") == nullptr;
    if (type_.unplaced) type_.audience = Audience::Everyone;
    return true;
  }

 private:
  using Mark = Flattener::Mark;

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

  void read_input() {
    const Attribute* attribute = table_.find("controlled_by");
    if (attribute == nullptr) return;
    if (const auto key = symbols_.read_input(*attribute, type_.name)) type_.input = type_.schema->find(*key);
  }

  void add_field(const FieldDeclaration& declared) {
    Field& field = type_.fields.emplace_back(field_of(declared, table_, symbols_));
    field.notify = table_.find("notify") != nullptr || declared.find("notify") != nullptr;
    if (const Attribute* audience = declared.find("audience")) {
      field.access = static_cast<FieldAccess>(
          read_choice(*audience, {"everyone", "team", "owner", "host"}, diagnostics_).value_or(0));
    }
    const Attribute* predicted = declared.find("predicted");
    if (predicted != nullptr && field.access == FieldAccess::Host) {
      diagnostics_.add(
          predicted->location,
          "no client sees this field, so none can predict it; remove `predicted`, or use audience: \"owner\"");
    }
  }

  const Variable& variable_of(const Mark& mark) const { return type_.layout.variables[mark.variable]; }

  // Returns the marks of the one declaration that counts, among those with this attribute. A table's own field wins
  // over one of a nested table, and if that field leads to a further mark, then that mark does.
  std::vector<Mark> find_marks(std::string_view name) {
    std::vector<Mark> best;
    const auto rank = [](const Mark& mark) { return std::pair(mark.depth, SIZE_MAX - mark.count); };
    for (const Mark& mark : marks_) {
      if (mark.attribute->name != name || (!best.empty() && rank(mark) > rank(best.front()))) continue;
      if (!best.empty() && rank(mark) < rank(best.front())) best.clear();
      best.push_back(mark);
    }
    const auto is_rival = [&](const Mark& mark) { return mark.occurrence != best.front().occurrence; };
    const auto rival = std::ranges::find_if(best, is_rival);
    if (rival == best.end()) return best;
    const Field& first = type_.fields[variable_of(best.front()).field];
    if (rival->depth == 1) {
      diagnostics_.add(rival->attribute->location, "`{0}` is already the table's {1}; remove `{1}` from one of the two",
                       first.name, name);
    } else if (type_.kind == Kind::Object) {
      diagnostics_.add(type_.location,
                       "both {0} and {1} are marked `{2}`; also write `{2}` on the field that leads to "
                       "the one that counts",
                       variable_of(best.front()).path, variable_of(*rival).path, name);
    }
    return {};
  }

  void set_position() {
    const std::vector<Mark> marks = find_marks("position");
    if (marks.empty()) return;
    const auto is_coordinate = [&](const Mark& mark) {
      const Variable& variable = variable_of(mark);
      const bool integer =
          variable.coding == Coding::Integer && variable.enumeration == nullptr && variable.scalar != Scalar::Bool;
      return integer || variable.coding == Coding::Exact || variable.coding == Coding::Quantised;
    };
    if (marks.size() < 2 || marks.size() > 3 || !std::ranges::all_of(marks, is_coordinate)) {
      diagnostics_.add(marks.front().attribute->location,
                       "a position is a struct or table of two or three numbers; use one such as "
                       "`struct Vec2 {{ x: float; y: float; }}`");
    }
    for (const Mark& mark : marks) type_.position.push_back(mark.variable);
  }

  void set_parent() {
    const std::vector<Mark> marks = find_marks("parent");
    if (marks.empty()) return;
    const Variable& variable = variable_of(marks.front());
    type_.parent = static_cast<std::int32_t>(marks.front().variable);
    if (marks.size() != 1 || variable.coding != Coding::Reference) {
      diagnostics_.add(marks.front().attribute->location,
                       "a parent is a single reference; write `{}: ulong (ref, parent)`",
                       last_part(marks.front().attribute->location.subject));
    }
  }

  void find_rotation() {
    const auto variables = std::span(type_.layout.variables).first(type_.visible_to(FieldAccess::Public));
    auto found = std::ranges::find(variables, Coding::Quaternion, &Variable::coding);
    if (found == variables.end()) found = std::ranges::find(variables, Coding::Angle, &Variable::coding);
    if (found != variables.end()) type_.rotation = static_cast<std::int32_t>(found - variables.begin());
  }

  void set_attached() {
    const std::vector<Mark> marks = find_marks("attached");
    if (marks.empty()) return;
    const Location& location = marks.front().attribute->location;
    const auto coordinate = [&](std::uint32_t index) -> const Variable& { return type_.layout.variables[index]; };
    const auto is_hidden = [](const Variable& variable) { return variable.access != FieldAccess::Public; };
    type_.attached = true;
    if (type_.parent != static_cast<std::int32_t>(marks.front().variable)) {
      diagnostics_.add(location, "only a parent can be attached to; write `{}: ulong (ref, parent, attached)`",
                       last_part(location.subject));
    } else if (type_.position.empty()) {
      diagnostics_.add(location, "an attached object needs a place on its parent; mark a field `position`");
    } else if (is_hidden(variable_of(marks.front())) || std::ranges::any_of(type_.position, is_hidden, coordinate)) {
      diagnostics_.add(location,
                       "every client needs an attached object's parent and position to draw it; remove their audience");
    } else if (!std::ranges::all_of(type_.position, [&](auto index) { return is_real(coordinate(index).scalar); })) {
      diagnostics_.add(location, "an attached object turns with its parent, so its position must be of floats");
    }
  }

  Type& type_;
  const RecordDeclaration& table_;
  SymbolTable& symbols_;
  Diagnostics& diagnostics_;
  std::vector<Mark> marks_;
};

}  // namespace

bool build_table(Type& type, const RecordDeclaration& declaration, SymbolTable& symbols, Diagnostics& diagnostics) {
  return TableBuilder(type, declaration, symbols, diagnostics).build();
}

bool build_union(Union& variant, const EnumDeclaration& declaration, const SymbolTable& symbols,
                 Diagnostics& diagnostics) {
  for (const FieldDeclaration& member : declaration.fields) {
    variant.members.emplace_back(field_of(member, declaration, symbols)).shape.optional = false;
  }
  return lay_out(variant, declaration, diagnostics);
}

void check_key(const Type& type, Diagnostics& diagnostics) {
  const Field& field = type.fields[static_cast<std::size_t>(type.key_field)];
  if (field.access != FieldAccess::Public) {
    diagnostics.add(field.location, "whoever sees a map sees its keys; move the audience to the map");
    return;
  }
  const Coding coding = type.layout.variables[field.first_variable].coding;
  if (coding == Coding::Quantised || coding == Coding::Angle) {
    diagnostics.add(field.location, "rounding could make two keys one; remove `range`, `step` and `angle`");
  }
}

}  // namespace replicate::impl
