// Writes a union: a plain value that holds one of its members, and a view of it.
#include <algorithm>

#include "csharp/places.h"
#include "csharp/types.h"

namespace replicate::generator::csharp {
namespace {

class UnionWriter {
 public:
  UnionWriter(Writer& out, const impl::Union& variant)
      : out_(out), union_(variant), names_(out.names(variant.name)), value_(names_.full()), view_(value_ + ".View") {}

  void write() {
    out_.enter(names_.space);
    out_.gap();
    out_.document(union_.name);
    out_.open("public partial struct {} : {}", names_.name, value_interfaces(value_));
    out_.open("public enum Kind : byte");
    out_.line("None,");
    for (const std::string& member : names_.members) out_.line("{},", member);
    out_.close();
    out_.gap();
    out_.line("/// <summary>Which member is there. Setting a member replaces the one before.</summary>");
    out_.line("public {}.Kind Tag {{ readonly get; private set; }}", value_);
    std::vector<std::string> differences{"Tag != other.Tag"};
    for (std::size_t i = 0; i < names_.members.size(); ++i) {
      write_member(i);
      differences.push_back(difference(union_.members[i].shape, names_.members[i], "other." + names_.members[i]));
    }
    write_conversions();
    out_.equality(value_, differences, std::vector<std::string>{"((byte)Tag)"});
    write_value_members(out_, value_, view_);
    write_view();
    out_.close();
  }

 private:
  std::string tag(std::size_t index) const { return fmt::format("{}.Kind.{}", value_, names_.members[index]); }

  void write_member(std::size_t index) {
    const impl::Field& member = union_.members[index];
    const std::string type = out_.type(member.shape) + "?";
    const std::string field = "_" + camel_case(names_.members[index]);
    out_.gap();
    // A struct cannot hold itself, so such a member is boxed.
    out_.line("private {} {};", member.shape.boxed ? "object?" : type, field);
    out_.document(union_.name, member.name);
    out_.open("public {} {}", type, names_.members[index]);
    out_.line("readonly get => {}{};", member.shape.boxed ? "(" + type + ")" : "", field);
    out_.open("set");
    out_.line("if (value != null || Tag == {}) this = default;", tag(index));
    out_.line("if (value != null) Tag = {};", tag(index));
    out_.line("{} = value;", field);
    out_.close();
    out_.close();
  }

  // A type that two members share cannot stand for either.
  void write_conversions() {
    std::vector<std::string> types;
    types.reserve(union_.members.size());
    for (const impl::Field& member : union_.members) types.push_back(out_.type(member.shape));
    out_.gap();
    for (std::size_t i = 0; i < types.size(); ++i) {
      if (std::ranges::count(types, types[i]) != 1) continue;
      out_.line("public static implicit operator {0}({1} value) => new {0} {{ {2} = value }};", value_, types[i],
                names_.members[i]);
    }
  }

  std::string read(std::size_t index, Form form) const {
    return read_one(out_, union_.members[index].shape, fmt::format("_place[{}].Option()?", index), form);
  }

  void write_view() {
    out_.gap();
    out_.line("/// <summary>The union in the library's memory. A member that is not there is null.</summary>");
    out_.open("public readonly partial struct View : global::Replicate.Generated.IPlaceReader<{}>", view_);
    write_view_members(out_, view_, fmt::format("AsUnion({})", union_.members.size()));
    out_.gap();
    out_.line("public {0}.Kind Tag => ({0}.Kind)_place.Tag;", value_);
    for (std::size_t i = 0; i < union_.members.size(); ++i) {
      out_.gap();
      out_.document(union_.name, union_.members[i].name);
      out_.line("public {}? {} => {};", out_.type(union_.members[i].shape, Form::View), names_.members[i],
                read(i, Form::View));
    }
    out_.gap();
    out_.line("/// <summary>Returns a copy that may be kept.</summary>");
    out_.open("public {} ToValue() => Tag switch", value_);
    for (std::size_t i = 0; i < union_.members.size(); ++i)
      out_.line("{} => new {} {{ {} = {} }},", tag(i), value_, names_.members[i], read(i, Form::Value));
    out_.line("_ => default({}),", value_);
    out_.close(";");
    write_assign();
    out_.close();
  }

  void write_assign() {
    out_.gap();
    out_.line("/// <summary>Replaces the member that is there. `default` leaves none.</summary>");
    out_.open("public void Assign(in {} value)", value_);
    for (std::size_t i = 0; i < union_.members.size(); ++i) {
      const std::string held = fmt::format("held{}", i);
      out_.line("{}if (value.{} is {{ }} {}) {}", i != 0 ? "else " : "", names_.members[i], held,
                write_one(union_.members[i].shape, fmt::format("_place[{}].Emplace()", i), held));
    }
    out_.line("{}_place.Reset();", union_.members.empty() ? "" : "else ");
    out_.close();
  }

  Writer& out_;
  const impl::Union& union_;
  const TypeNames& names_;
  const std::string value_;
  const std::string view_;
};

}  // namespace

void write_union(Writer& out, const impl::Union& variant) { UnionWriter(out, variant).write(); }

}  // namespace replicate::generator::csharp
