#include "schema/rules/build.h"

#include <algorithm>
#include <limits>

#include "schema/fingerprint.h"
#include "schema/names.h"
#include "schema/rules/size_check.h"
#include "schema/rules/symbol_table.h"
#include "schema/rules/table_rules.h"
#include "schema/size_limits.h"

namespace replicate::impl {
namespace {

void check_name(const Declaration& declaration, Diagnostics& diagnostics) {
  const std::string_view name = last_part(declaration.name);
  if (name == "schema" || name == "dispatch" || name == "name" || name == "Types") {
    diagnostics.add(declaration.location, "generated code uses the name `{}` itself; rename this type", name);
  }
}

std::optional<Kind> read_kind(const RecordDeclaration& table, Diagnostics& diagnostics) {
  std::optional<Kind> kind;
  for (std::size_t i = 0; i < kKindNames.size(); ++i) {
    if (table.find(kKindNames[i]) == nullptr) continue;
    if (kind) {
      diagnostics.add(table.location,
                      "a table cannot be both `{}` and `{}`; keep one, and declare another table for the other",
                      name_of(*kind), kKindNames[i]);
      return std::nullopt;
    }
    kind = static_cast<Kind>(i);
  }
  if (!kind) {
    diagnostics.add(
        table.location,
        "the table has no kind; mark it (object), (input), (hello), (request), (command), (effect) or (event), "
        "or make it a struct");
  }
  return kind;
}

void add_type(Schema& schema, const RecordDeclaration& table, Kind kind, std::uint16_t index,
              Diagnostics& diagnostics) {
  static_assert(limit::kTables.most <= std::numeric_limits<decltype(index)>::max());
  auto type = std::make_unique<Type>();
  type->name = table.name;
  type->key = key_of(table.name);
  type->kind = kind;
  type->index = index;
  if (const Type* other = schema.find(type->key)) {
    diagnostics.add(table.location, "its name has the same 32-bit hash as `{}`; rename one of the two", other->name);
  } else if (type->key == 0) {
    diagnostics.add(table.location, "its name hashes to 0, which stands for any type; rename it");
  }
  if (kind == Kind::Hello && schema.hello != nullptr) {
    diagnostics.add(table.location, "`{}` is already the schema's hello; merge the two, or make this a command",
                    schema.hello->name);
  }
  if (kind == Kind::Hello) schema.hello = type.get();
  if (kind == Kind::Object) schema.objects.push_back(type.get());
  if (kind == Kind::Input) schema.inputs.push_back(type.get());
  schema.by_key.insert(std::ranges::upper_bound(schema.by_key, type->key, {}, &Type::key), type.get());
  schema.types.push_back(std::move(type));
}

}  // namespace

// Sizes are checked first, so that the rest does a bounded amount of work. Enums and structs come next. Every table
// then gets its name and kind before any is built, because a table may refer to a later one.
std::shared_ptr<const Schema> build_schema(const Declarations& declarations, Diagnostics& diagnostics) {
  if (!check_sizes(declarations, diagnostics)) return nullptr;
  auto schema = std::make_shared<Schema>();
  const SymbolTable symbols(declarations, *schema, diagnostics);
  for (const EnumDeclaration& enumeration : declarations.enums) check_name(enumeration, diagnostics);
  std::vector<const RecordDeclaration*> tables;
  std::array<std::uint16_t, kKindNames.size()> counts{};
  // A binary schema sorts its records by name, so the types come out sorted too.
  for (const RecordDeclaration& record : declarations.records) {
    check_name(record, diagnostics);
    const auto kind = record.is_struct ? std::nullopt : read_kind(record, diagnostics);
    if (!kind) continue;
    add_type(*schema, record, *kind, counts[static_cast<std::size_t>(*kind)]++, diagnostics);
    tables.push_back(&record);
  }
  for (std::size_t i = 0; i < tables.size() && !diagnostics.full(); ++i)
    build_table(*schema->types[i], *tables[i], *schema, symbols, diagnostics);
  if (!diagnostics.empty()) return nullptr;
  schema->fingerprint = fingerprint_of(*schema);
  return schema;
}

}  // namespace replicate::impl
