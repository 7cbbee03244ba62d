#include "schema/build.h"

#include <algorithm>
#include <limits>

#include "schema/catalogue.h"
#include "schema/fingerprint.h"
#include "schema/names.h"
#include "schema/size_limits.h"
#include "schema/sizes.h"
#include "schema/table_rules.h"

namespace replicate::impl {
namespace {

void check_name(const Declaration& declaration, Mistakes& mistakes) {
  const std::string_view name = last_part(declaration.name);
  if (name == "schema" || name == "dispatch" || name == "name" || name == "Types") {
    mistakes.add(declaration.place, "generated code uses the name `{}` itself; rename this type", name);
  }
}

std::optional<Kind> read_kind(const RecordDeclaration& table, Mistakes& mistakes) {
  std::optional<Kind> kind;
  for (std::size_t i = 0; i < kKindNames.size(); ++i) {
    if (table.find(kKindNames[i]) == nullptr) continue;
    if (kind) {
      mistakes.add(table.place,
                   "a table cannot be both `{}` and `{}`; keep one, and declare another table for the other",
                   name_of(*kind), kKindNames[i]);
      return std::nullopt;
    }
    kind = static_cast<Kind>(i);
  }
  if (!kind) {
    mistakes.add(
        table.place,
        "the table has no kind; mark it (object), (input), (hello), (request), (command), (effect) or (event), "
        "or make it a struct");
  }
  return kind;
}

void add_type(Schema& schema, const RecordDeclaration& table, Kind kind, std::uint16_t index, Mistakes& mistakes) {
  static_assert(limit::kTables.most <= std::numeric_limits<decltype(index)>::max());
  auto type = std::make_unique<Type>();
  type->name = table.name;
  type->key = key_of(table.name);
  type->kind = kind;
  type->index = index;
  if (const Type* other = schema.find(type->key)) {
    mistakes.add(table.place, "its name has the same 32-bit hash as `{}`; rename one of the two", other->name);
  } else if (type->key == 0) {
    mistakes.add(table.place, "its name hashes to 0, which stands for any type; rename it");
  }
  if (kind == Kind::Hello && schema.hello != nullptr) {
    mistakes.add(table.place, "`{}` is already the schema's hello; merge the two, or make this a command",
                 schema.hello->name);
  }
  if (kind == Kind::Hello) schema.hello = type.get();
  if (kind == Kind::Object) schema.objects.push_back(type.get());
  if (kind == Kind::Input) schema.inputs.push_back(type.get());
  schema.by_key.insert(std::ranges::upper_bound(schema.by_key, type->key, {}, &Type::key), type.get());
  schema.types.push_back(std::move(type));
}

}  // namespace

const Type* Schema::find(rep_type key) const {
  const auto found = std::ranges::lower_bound(by_key, key, {}, &Type::key);
  return found != by_key.end() && (*found)->key == key ? *found : nullptr;
}

std::shared_ptr<const Schema> build_schema(const Declarations& declarations, Mistakes& mistakes) {
  if (!check_sizes(declarations, mistakes)) return nullptr;
  auto schema = std::make_shared<Schema>();
  const Catalogue catalogue(declarations, *schema, mistakes);
  for (const EnumDeclaration& enumeration : declarations.enums) check_name(enumeration, mistakes);
  std::vector<const RecordDeclaration*> tables;
  std::array<std::uint16_t, kKindNames.size()> counts{};
  // A binary schema lists its records by name.
  for (const RecordDeclaration& record : declarations.records) {
    check_name(record, mistakes);
    const auto kind = record.is_struct ? std::nullopt : read_kind(record, mistakes);
    if (!kind) continue;
    add_type(*schema, record, *kind, counts[static_cast<std::size_t>(*kind)]++, mistakes);
    tables.push_back(&record);
  }
  for (std::size_t i = 0; i < tables.size() && !mistakes.full(); ++i)
    build_table(*schema->types[i], *tables[i], *schema, catalogue, mistakes);
  if (!mistakes.empty()) return nullptr;
  schema->fingerprint = fingerprint_of(*schema);
  return schema;
}

}  // namespace replicate::impl
