#include "csharp/writer.h"

#include <algorithm>

#include "csharp/literals.h"
#include "schema/names.h"
#include "spelling.h"

namespace replicate::generator::csharp {

void Writer::add_line(std::string_view text) { text_.append(4 * depth_, ' ').append(text).append("\n"); }

void Writer::close(std::string_view after) {
  --depth_;
  line("}}{}", after);
}

void Writer::gap() {
  if (!text_.ends_with("{\n")) text_ += '\n';
}

void Writer::enter(const std::string& space) {
  if (space == space_) return;
  if (!space_.empty()) close();
  space_ = space;
  if (space.empty()) return;
  gap();
  open("namespace {}", space);
}

void Writer::document(const std::string& qualified_name, std::string_view member) {
  const auto found = loaded_.comments.find({qualified_name, std::string(member)});
  if (found == loaded_.comments.end()) return;
  line("/// <summary>");
  for (const std::string& text : found->second) line("///{}{}", text.starts_with(' ') ? "" : " ", comment_text(text));
  line("/// </summary>");
}

void Writer::equality(const std::string& type, std::span<const std::string> differences,
                      std::span<const std::string> hashes) {
  gap();
  line("public static bool operator ==({0} left, {0} right) => left.Equals(right);", type);
  line("public static bool operator !=({0} left, {0} right) => !left.Equals(right);", type);
  line("public override readonly bool Equals(object? obj) => obj is {} other && Equals(other);", type);
  gap();
  open("public readonly bool Equals({} other)", type);
  for (const std::string& condition : differences) line("if ({}) return false;", condition);
  line("return true;");
  close();
  gap();
  open("public override readonly int GetHashCode()");
  line("int hash = 17;");
  for (const std::string& part : hashes) line("hash = unchecked(hash * 31 + {}.GetHashCode());", part);
  line("return hash;");
  close();
}

// An object lives in the library's memory, so its view has the plain name. Any other table is mostly made with `new`.
std::string Writer::type(const impl::Type& table, Form form) const {
  const std::string name = names(table.name).full();
  if (table.kind == impl::Kind::Object) return form == Form::View ? name : name + ".Data";
  return form == Form::View ? name + ".View" : name;
}

std::string Writer::type(const impl::Shape& shape, Form form) const {
  if (shape.form == impl::Shape::Form::String) return "string";
  if (shape.table != nullptr) return type(*shape.table, form);
  if (shape.variant != nullptr) return names(shape.variant->name).full() + (form == Form::View ? ".View" : "");
  if (shape.structure != nullptr) return names(shape.structure->name).full();
  if (shape.enumeration != nullptr) return names(shape.enumeration->name).full();
  if (!shape.reference) return std::string(csharp::scalar_type(shape.scalar));
  if (shape.target == 0) return "global::Replicate.AnyId";
  return fmt::format("global::Replicate.Id<{}>", type(*loaded_.model->find(shape.target), Form::View));
}

std::string Writer::value(const impl::Shape& shape, const std::uint8_t* at) const {
  if (shape.structure != nullptr) return value(*shape.structure, at);
  if (std::all_of(at, at + impl::size_of(shape.scalar), [](std::uint8_t byte) { return byte == 0; })) return {};
  if (shape.reference) return fmt::format("new {}({})", type(shape), scalar_literal(shape.scalar, at));
  if (shape.enumeration == nullptr) return scalar_literal(shape.scalar, at);
  const impl::Enum::Member* member = impl::find_member(*shape.enumeration, integer_at(shape.scalar, at));
  if (member == nullptr) return fmt::format("({})({})", type(shape), scalar_literal(shape.scalar, at));
  const auto index = static_cast<std::size_t>(member - shape.enumeration->members.data());
  return type(shape) + "." + names(shape.enumeration->name).members[index];
}

std::string Writer::value(const impl::Struct& structure, const std::uint8_t* at) const {
  const TypeNames& own = names(structure.name);
  std::string list;
  for (std::size_t i = 0; i < structure.members.size(); ++i) {
    const impl::Struct::Member& member = structure.members[i];
    std::string each = value(member.shape, at + member.offset);
    if (each.empty()) continue;
    // Every element of an array has the same attributes, and so the same value.
    if (member.shape.array_length != 0) each = fmt::format("new {}.{}({})", own.full(), own.helpers[i], each);
    list += fmt::format("{}{} = {}", list.empty() ? "" : ", ", own.members[i], each);
  }
  return list.empty() ? list : fmt::format("new {} {{ {} }}", own.full(), list);
}

std::string difference(const impl::Shape& shape, const std::string& ours, const std::string& theirs) {
  if (shape.vector || shape.boxed)
    return fmt::format("!global::Replicate.Generated.Support.AreEqual({}, {})", ours, theirs);
  const bool real = shape.form == impl::Shape::Form::Scalar && impl::is_real(shape.scalar);
  if (real && shape.optional) return fmt::format("!global::System.Nullable.Equals({}, {})", ours, theirs);
  return real ? fmt::format("!{}.Equals({})", ours, theirs) : fmt::format("{} != {}", ours, theirs);
}

}  // namespace replicate::generator::csharp
