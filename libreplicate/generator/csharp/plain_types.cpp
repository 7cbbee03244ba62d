// Writes enums and structs, which C# lays out exactly as the library does.
#include <algorithm>

#include "csharp/literals.h"
#include "csharp/types.h"

namespace replicate::generator::csharp {
namespace {

constexpr std::string_view kInterop = "global::System.Runtime.InteropServices";
// A struct with more members than this is made with an object initialiser.
constexpr std::size_t kMostParameters = 16;
// A small struct may be passed in registers that are chosen by its fields, so a short array declares every element.
constexpr std::uint32_t kMostDeclaredElements = 16;

void open_explicit_struct(Writer& out, const std::string& name, const std::string& type, std::uint32_t size) {
  out.line("[{0}.StructLayout({0}.LayoutKind.Explicit, Size = {1})]", kInterop, size);
  out.open("public partial struct {} : global::System.IEquatable<{}>", name, type);
}

void write_array(Writer& out, const TypeNames& owner, const std::string& name, impl::Shape shape) {
  const std::uint32_t length = std::exchange(shape.array_length, 0);
  const std::uint32_t size = impl::plain_size(shape);
  const std::string type = owner.full() + "." + name;
  const std::string element = out.type(shape);
  out.gap();
  out.line("/// <summary>An array of {} elements, which lies inside its struct.</summary>", length);
  open_explicit_struct(out, name, type, length * size);
  for (std::uint32_t i = 0; i < (length <= kMostDeclaredElements ? length : 1); ++i)
    out.line("[{}.FieldOffset({})] private {} _element{};", kInterop, i * size, element, i);
  out.gap();
  out.line("/// <summary>Gives every element the same value.</summary>");
  out.open("public {}({} each) : this()", name, element);
  out.line("for (int i = 0; i < Length; ++i) this[i] = each;");
  out.close();
  out.gap();
  out.line("public readonly int Length => {};", length);
  out.gap();
  out.open("public {} this[int index]", element);
  out.line("readonly get => global::Replicate.Generated.Support.GetElement<{}, {}>(this, index);", type, element);
  out.line("set => global::Replicate.Generated.Support.SetElement(ref this, index, value);");
  out.close();
  out.gap();
  out.open("private readonly bool Differs(in {} other)", type);
  out.line("for (int i = 0; i < Length; ++i) if ({}) return true;", difference(shape, "this[i]", "other[i]"));
  out.line("return false;");
  out.close();
  out.equality(type, std::vector<std::string>{"Differs(other)"}, std::vector<std::string>{"_element0"});
  out.close();
}

void write_constructor(Writer& out, const TypeNames& names, const std::vector<std::string>& types) {
  if (types.size() > kMostParameters) return;
  std::string parameters;
  for (std::size_t i = 0; i < types.size(); ++i)
    parameters += fmt::format("{}{} @{}", i != 0 ? ", " : "", types[i], camel_case(names.members[i]));
  out.gap();
  out.open("public {}({}) : this()", names.name, parameters);
  for (const std::string& member : names.members) out.line("{} = @{};", member, camel_case(member));
  out.close();
}

}  // namespace

void write_enum(Writer& out, const impl::Enum& enumeration) {
  const TypeNames& names = out.names(enumeration.name);
  out.enter(names.space);
  out.gap();
  out.document(enumeration.name);
  if (enumeration.flags) out.line("[global::System.Flags]");
  out.open("public enum {} : {}", names.name, scalar_type(enumeration.scalar));
  if (enumeration.flags && std::ranges::count(names.members, "None") == 0) out.line("None = 0,");
  for (std::size_t i = 0; i < names.members.size(); ++i) {
    out.document(enumeration.name, enumeration.members[i].name);
    out.line("{} = {},", names.members[i], integer_literal(enumeration.scalar, enumeration.members[i].value));
  }
  out.close();
}

void write_struct(Writer& out, const impl::Struct& structure) {
  const TypeNames& names = out.names(structure.name);
  out.enter(names.space);
  out.gap();
  out.document(structure.name);
  open_explicit_struct(out, names.name, names.full(), structure.size);
  std::vector<std::string> types;
  std::vector<std::string> differences;
  std::string shown;
  for (std::size_t i = 0; i < structure.members.size(); ++i) {
    const impl::Struct::Member& member = structure.members[i];
    const std::string& name = names.members[i];
    types.push_back(member.shape.array_length != 0 ? names.full() + "." + names.helpers[i] : out.type(member.shape));
    differences.push_back(difference(member.shape, name, "other." + name));
    if (i < kMostParameters) shown += fmt::format("{}{{{}}}", i != 0 ? ", " : "", name);
    out.document(structure.name, member.name);
    out.line("[{}.FieldOffset({})] public {} {};", kInterop, member.offset, types.back(), name);
  }
  write_constructor(out, names, types);
  const std::string initial = out.value(structure, structure.defaults.data());
  out.gap();
  out.line("/// <summary>The value that the schema's attributes give. `new` gives zeros instead.</summary>");
  out.line("public static {} Default => {};", names.full(), initial.empty() ? "default" : initial);
  out.equality(names.full(), differences, names.members);
  out.gap();
  out.line("public override readonly string ToString() => global::System.FormattableString.Invariant($\"({}{})\");",
           shown, types.size() > kMostParameters ? ", ..." : "");
  for (std::size_t i = 0; i < structure.members.size(); ++i) {
    const impl::Shape& shape = structure.members[i].shape;
    if (shape.array_length != 0) write_array(out, names, names.helpers[i], shape);
  }
  out.close();
}

}  // namespace replicate::generator::csharp
