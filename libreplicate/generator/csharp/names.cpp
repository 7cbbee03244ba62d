#include "csharp/names.h"

#include <algorithm>
#include <utility>

#include "schema/names.h"

namespace replicate::generator::csharp {
namespace {

// Each word has a space on either side.
constexpr std::string_view kKeywords =
    " abstract as base bool break byte case catch char checked class const continue decimal default delegate do double"
    " else enum event explicit extern false finally fixed float for foreach goto if implicit in int interface internal"
    " is lock long namespace new null object operator out override params private protected public readonly ref return"
    " sbyte sealed short sizeof stackalloc static string struct switch this throw true try typeof uint ulong unchecked"
    " unsafe ushort using virtual void volatile while ";

// What a generated struct declares or inherits, besides the names that are given here.
std::set<std::string> struct_members(std::set<std::string> names) {
  names.insert({"Equals", "Finalize", "GetHashCode", "GetType", "MemberwiseClone", "ReferenceEquals", "ToString"});
  return names;
}

}  // namespace

bool is_namespace(std::string_view text) {
  for (;; text = text.substr(text.find('.') + 1)) {
    const std::string_view part = text.substr(0, text.find('.'));
    if (!is_ascii_identifier(part)) return false;
    if (kKeywords.find(" " + std::string(part) + " ") != std::string_view::npos) return false;
    if (part.size() == text.size()) return true;
  }
}

struct Names::Declared {
  struct Member {
    std::string name;
    std::string_view prefix = {};  // These two make the name of its helper, if it has one.
    std::string_view suffix = {};
  };

  std::string name;
  // What the generator declares inside it. C# lets no member of a struct have the struct's name, so both avoid these.
  std::set<std::string> reserved;
  std::vector<Member> members = {};
};

std::vector<Names::Declared> Names::declarations_of(const impl::Schema& schema) {
  std::vector<Declared> all;
  for (const impl::Type* table : schema.tables) {
    std::set<std::string> reserved = struct_members({"AsReadOnly", "Assign", "ToValue"});
    reserved.insert(table->kind == impl::Kind::Object ? "Data" : "View");
    if (table->kind == impl::Kind::Object) reserved.insert("Fields");
    Declared& declared = all.emplace_back(Declared{table->name, std::move(reserved)});
    for (const impl::Field& field : table->fields) {
      const bool has_setter = field.shape.table != nullptr && (field.shape.optional || field.shape.boxed);
      declared.members.push_back({field.name, has_setter ? "Set" : ""});
    }
  }
  for (const auto& variant : schema.unions) {
    all.push_back({variant->name, struct_members({"AsReadOnly", "Assign", "Kind", "None", "Tag", "ToValue", "View"})});
    for (const impl::Field& member : variant->members) all.back().members.push_back({member.name});
  }
  for (const auto& structure : schema.structs) {
    all.push_back({structure->name, struct_members({"Default"})});
    for (const impl::Struct::Member& member : structure->members)
      all.back().members.push_back({member.name, "", member.shape.array_length != 0 ? "Array" : ""});
  }
  for (const auto& enumeration : schema.enums) {
    all.push_back({enumeration->name, {}});
    for (const impl::Enum::Member& member : enumeration->members) all.back().members.push_back({member.name});
  }
  return all;
}

Names::Names(const impl::Schema& schema, std::string chosen_namespace, std::string_view root_namespace,
             std::string_view stem)
    : chosen_namespace_(std::move(chosen_namespace)) {
  std::vector<Declared> all = declarations_of(schema);
  root_.space = space_of(root_namespace);
  reserve_namespace(root_.space);
  for (const Declared& declared : all) reserve_namespace(space_of(impl::namespace_of(declared.name)));
  std::ranges::sort(all, {}, &Declared::name);
  for (const Declared& declared : all) add(declared);
  root_.name = claim_name(pascal_case(stem) + "Schema", taken_[root_.space]);
}

std::string Names::space_of(std::string_view schema_namespace) const {
  if (!chosen_namespace_.empty()) return chosen_namespace_;
  std::string text = "Net";
  for (; !schema_namespace.empty(); schema_namespace = impl::namespace_of(schema_namespace)) {
    std::string part = pascal_case(impl::last_part(schema_namespace));
    // Inside these two, the game's names could hide the types that generated code uses.
    if (schema_namespace.find('.') == std::string_view::npos && (part == "System" || part == "Replicate")) part += '_';
    text.insert(0, part + ".");
  }
  return text;
}

void Names::reserve_namespace(std::string_view space) {
  for (; !space.empty(); space = impl::namespace_of(space))
    taken_[std::string(impl::namespace_of(space))].emplace(impl::last_part(space));
}

void Names::add(const Declared& declared) {
  TypeNames& names = types_[declared.name];
  names.space = space_of(impl::namespace_of(declared.name));
  names.name = pascal_case(impl::last_part(declared.name));
  if (declared.reserved.contains(names.name)) names.name += '_';
  names.name = claim_name(names.name, taken_[names.space]);
  std::set<std::string> taken = declared.reserved;
  // An enum reserves nothing, and its values may have its own name.
  if (!taken.empty()) taken.insert(names.name);
  for (const Declared::Member& member : declared.members)
    names.members.push_back(claim_name(pascal_case(member.name, true), taken));
  for (std::size_t i = 0; i < declared.members.size(); ++i) {
    const Declared::Member& member = declared.members[i];
    const std::string helper = std::string(member.prefix).append(names.members[i]).append(member.suffix);
    names.helpers.push_back(helper != names.members[i] ? claim_name(helper, taken) : "");
  }
}

}  // namespace replicate::generator::csharp
