// Writes a table: a plain value that the game makes and keeps, and a view of the table in the library's memory. One of
// the two is declared inside the other, as Writer::type says.
#include <array>

#include "csharp/literals.h"
#include "csharp/places.h"
#include "csharp/types.h"
#include "schema/names.h"
#include "spelling.h"

namespace replicate::generator::csharp {
namespace {

// The interface that marks each impl::Kind, on both the value and the view.
constexpr std::array<std::string_view, 8> kKindInterfaces{
    "ITable", "IInput", "IHello", "IClientMessage", "IClientMessage", "IHostMessage", "IHostMessage", "ITable"};

bool may_be_absent(const impl::Shape& shape) { return shape.optional || shape.boxed; }

class TableWriter {
 public:
  TableWriter(Writer& out, const impl::Type& table)
      : out_(out),
        table_(table),
        names_(out.names(table.name)),
        value_(out.type(table, Form::Value)),
        view_(out.type(table, Form::View)),
        is_object_(table.kind == impl::Kind::Object) {}

  void write() {
    out_.enter(names_.space);
    out_.gap();
    out_.document(table_.name);
    if (is_object_) {
      open_view();
      write_field_names();
      out_.gap();
      out_.line("/// <summary>The object as a plain value, to spawn or to keep. `new` gives its defaults.</summary>");
      open_value();
    } else {
      open_value();
      out_.gap();
      out_.line("/// <summary>The table in the library's memory. Using it after its time throws.</summary>");
      open_view();
    }
    out_.close();
    out_.close();
  }

 private:
  const impl::Shape& shape_of(std::size_t index) const { return table_.fields[index].shape; }
  const impl::Variable& variable_of(std::size_t index) const {
    return table_.layout.variables[table_.fields[index].first_variable];
  }
  static std::string place_of(std::size_t index) { return fmt::format("_place[{}]", index); }

  std::string key_type(const impl::Type& entry) const {
    return out_.type(entry.fields[static_cast<std::size_t>(entry.key_field)].shape);
  }

  std::string list_view(std::size_t index) const {
    const impl::Shape& shape = shape_of(index);
    if (shape.form == impl::Shape::Form::String) return "global::Replicate.StringListView";
    if (shape.form < impl::Shape::Form::String)
      return fmt::format("global::Replicate.VectorView<{}>", out_.type(shape));
    const std::string entry = out_.type(shape, Form::View) + ", " + out_.type(shape, Form::Value);
    if (!variable_of(index).keyed) return fmt::format("global::Replicate.ListView<{}>", entry);
    return fmt::format("global::Replicate.MapView<{}, {}>", key_type(*shape.table), entry);
  }

  std::string field_type(std::size_t index, Form form) const {
    const impl::Shape& shape = shape_of(index);
    if (!shape.vector) return out_.type(shape, form) + (may_be_absent(shape) ? "?" : "");
    if (form == Form::View) return list_view(index);
    return fmt::format("global::System.Collections.Generic.IReadOnlyList<{}>", out_.type(shape));
  }

  // An expression for the field's default, or an empty string if that is C#'s own.
  std::string default_of(std::size_t index) const {
    const impl::Shape& shape = shape_of(index);
    const std::uint8_t* at = &table_.layout.defaults[table_.fields[index].offset];
    if (shape.vector) return fmt::format("global::System.Array.Empty<{}>()", out_.type(shape));
    if (shape.form == impl::Shape::Form::String) return string_literal(text_at(variable_of(index), at));
    return shape.optional || shape.form > impl::Shape::Form::String ? "" : out_.value(shape, at);
  }

  std::string read(std::size_t index, Form form) const {
    const impl::Shape& shape = shape_of(index);
    if (!shape.vector) return read_one(out_, shape, place_of(index) + (shape.optional ? ".Option()?" : ""), form);
    if (form == Form::Value) return names_.members[index] + ".ToArray()";
    return fmt::format("new {}({})", list_view(index), place_of(index));
  }

  // The body of a setter for a field that may be absent.
  void write_optional(std::size_t index) {
    const impl::Shape& shape = shape_of(index);
    out_.line("if (value is {{ }} held) {}",
              write_one(shape, place_of(index) + (shape.optional ? ".Emplace()" : ""), "held"));
    out_.line("else {}.Reset();", place_of(index));
  }

  std::string refusable() const {
    return fmt::format("global::Replicate.IRefusable<{}>", out_.names(table_.refusal->name).full());
  }

  std::string table_interfaces(const std::string& type) const {
    return fmt::format("global::Replicate.IReadable<{}>, global::Replicate.{}{}", type,
                       kKindInterfaces[static_cast<std::size_t>(table_.kind)],
                       table_.refusal != nullptr ? ", " + refusable() : "");
  }

  void write_table_members() {
    out_.gap();
    out_.line("readonly global::Replicate.TableType global::Replicate.ITable.Type => {}.Schema.Find({:#010x}U)!;",
              out_.root().full(), impl::key_of(table_.name));
    if (table_.refusal == nullptr) return;
    const std::string refusal = out_.names(table_.refusal->name).full();
    out_.line("readonly long {}.ToNumber({} refusal) => unchecked((long)refusal);", refusable(), refusal);
    out_.line("readonly {1} {0}.FromNumber(long number) => unchecked(({1})number);", refusable(), refusal);
  }

  void open_value() {
    const std::string keyed =
        table_.key_field >= 0 ? fmt::format("global::Replicate.Generated.IKeyed<{}>", key_type(table_)) : "";
    out_.open("public partial struct {} : {}, global::Replicate.{}, {}{}", impl::last_part(value_),
              table_interfaces(value_), is_object_ ? "IObjectData<" + view_ + ">" : "IWritable",
              value_interfaces(value_), keyed.empty() ? "" : ", " + keyed);
    std::vector<std::string> differences;
    std::vector<std::string> hashes;
    for (std::size_t i = 0; i < table_.fields.size(); ++i) {
      const std::string& name = names_.members[i];
      write_value_field(i);
      differences.push_back(difference(shape_of(i), name, "other." + name));
      hashes.push_back(name + (shape_of(i).vector ? ".Count" : shape_of(i).boxed ? ".HasValue" : ""));
    }
    out_.equality(value_, differences, hashes);
    write_table_members();
    if (!keyed.empty()) write_key(keyed);
    write_value_members(out_, value_, view_);
  }

  // In C# 9 a new struct is all zeros. So a field with another default is null until it is set.
  void write_value_field(std::size_t index) {
    const std::string& name = names_.members[index];
    const std::string type = field_type(index, Form::Value);
    const std::string field = "_" + camel_case(name);
    const std::string initial = default_of(index);
    const bool boxed = shape_of(index).boxed;
    out_.gap();
    // A struct cannot hold itself, so such a field is boxed.
    if (boxed || !initial.empty()) out_.line("private {}? {};", boxed ? "object" : type, field);
    out_.document(table_.name, table_.fields[index].name);
    if (!boxed && initial.empty()) return out_.line("public {} {} {{ get; set; }}", type, name);
    out_.line("public {} {} {{ readonly get => {}; set => {} = value; }}", type, name,
              boxed ? "(" + type + ")" + field : field + " ?? " + initial, field);
  }

  void write_key(const std::string& keyed) {
    const auto index = static_cast<std::size_t>(table_.key_field);
    out_.line("readonly {} {}.Key => {};", key_type(table_), keyed, names_.members[index]);
    out_.line("readonly int {}.IndexOf(global::Replicate.Generated.Place map, {} key, bool add) => {};", keyed,
              key_type(table_), "map.IndexOf(key, add)");
  }

  void open_view() {
    std::string interfaces = table_interfaces(view_);
    if (is_object_) interfaces += fmt::format(", global::Replicate.IObject<{}>", view_);
    if (table_.input != nullptr)
      interfaces += fmt::format(", global::Replicate.IControlledBy<{}>", out_.type(*table_.input, Form::Value));
    out_.open("public readonly partial struct {} : {}", impl::last_part(view_), interfaces);
    write_view_members(out_, view_, fmt::format("AsTable<{}>()", view_));
    for (std::size_t i = 0; i < table_.fields.size(); ++i) write_view_field(i);
    out_.gap();
    out_.line("/// <summary>Returns a copy that may be kept.</summary>");
    out_.open("public {0} ToValue() => new {0}", value_);
    for (std::size_t i = 0; i < table_.fields.size(); ++i)
      out_.line("{} = {},", names_.members[i], read(i, Form::Value));
    out_.close(";");
    write_assign();
    write_table_members();
  }

  void write_view_field(std::size_t index) {
    const impl::Shape& shape = shape_of(index);
    const std::string declaration = fmt::format("public {} {}", field_type(index, Form::View), names_.members[index]);
    out_.gap();
    out_.document(table_.name, table_.fields[index].name);
    if (shape.vector || shape.form > impl::Shape::Form::String) {
      out_.line("{} => {};", declaration, read(index, Form::View));
      if (names_.helpers[index].empty()) return;
      out_.gap();
      out_.line("/// <summary>Gives {} a value, or removes it for null.</summary>", names_.members[index]);
      out_.open("public void {}(in {} value)", names_.helpers[index], field_type(index, Form::Value));
      write_optional(index);
      return out_.close();
    }
    out_.open("{}", declaration);
    out_.line("get => {};", read(index, Form::View));
    if (shape.optional) {
      out_.open("set");
      write_optional(index);
      out_.close();
    } else {
      out_.line("set => {}", write_one(shape, place_of(index), "value"));
    }
    out_.close();
  }

  void write_assign() {
    out_.gap();
    out_.line("/// <summary>Overwrites the fields in order. If one throws, those before it stay written.</summary>");
    out_.open("public void Assign(in {} value)", value_);
    for (std::size_t i = 0; i < table_.fields.size(); ++i) {
      if (!names_.helpers[i].empty()) {
        out_.line("{}(value.{});", names_.helpers[i], names_.members[i]);
      } else if (shape_of(i).vector || shape_of(i).form > impl::Shape::Form::String) {
        out_.line("{0}.Assign(value.{0});", names_.members[i]);
      } else {
        out_.line("{0} = value.{0};", names_.members[i]);
      }
    }
    out_.close();
  }

  void write_field_names() {
    out_.gap();
    out_.line("/// <summary>Names the fields, to ask a notice which of them changed.</summary>");
    out_.open("public static class Fields");
    for (std::size_t i = 0; i < table_.fields.size(); ++i)
      out_.line("public static global::Replicate.Field<{}> {} => new({});", view_, names_.members[i], i);
    out_.close();
  }

  Writer& out_;
  const impl::Type& table_;
  const TypeNames& names_;
  const std::string value_;
  const std::string view_;
  const bool is_object_;
};

}  // namespace

void write_table(Writer& out, const impl::Type& table) { TableWriter(out, table).write(); }

}  // namespace replicate::generator::csharp
