#include "schema/rules/build.h"

#include <algorithm>
#include <limits>
#include <map>
#include <set>

#include "schema/fingerprint.h"
#include "schema/names.h"
#include "schema/rules/contents.h"
#include "schema/rules/size_check.h"
#include "schema/rules/symbol_table.h"
#include "schema/rules/table_rules.h"
#include "schema/rules/variables.h"
#include "schema/size_limits.h"

namespace replicate::impl {
namespace {

Kind read_kind(const RecordDeclaration& table, Diagnostics& diagnostics) {
  std::optional<Kind> kind;
  for (std::size_t i = 0; i < kKindNames.size(); ++i) {
    if (table.find(kKindNames[i]) == nullptr) continue;
    if (kind) {
      diagnostics.add(table.location,
                      "a table cannot be both `{}` and `{}`; keep one, and declare another table for the other",
                      name_of(*kind), kKindNames[i]);
      return Kind::Value;
    }
    kind = static_cast<Kind>(i);
  }
  return kind.value_or(Kind::Value);
}

std::unique_ptr<Type> make_type(const Schema& schema, const RecordDeclaration& table, Kind kind) {
  auto type = std::make_unique<Type>();
  type->name = table.name;
  type->key = key_of(table.name);
  type->kind = kind;
  type->schema = &schema;
  type->location = table.location;
  type->layout.type = type.get();
  // FlatBuffers 2.0 allows no other keys. Later versions also allow a struct, and such a vector is then a list.
  const auto key = std::ranges::find_if(table.fields, [](const FieldDeclaration& field) {
    return field.key && field.form <= FieldDeclaration::Form::String && !field.vector && !field.optional;
  });
  if (key != table.fields.end()) type->key_field = static_cast<std::int32_t>(key - table.fields.begin());
  return type;
}

void check_hash(const Type& type, std::map<rep_type, const Type*>& by_key, Diagnostics& diagnostics) {
  if (const auto [other, fresh] = by_key.emplace(type.key, &type); !fresh) {
    diagnostics.add(type.location, "its name has the same 32-bit hash as `{}`; rename one of the two",
                    other->second->name);
  } else if (type.key == 0) {
    diagnostics.add(type.location, "its name hashes to 0, which stands for any type; rename it");
  }
}

void add_type(Schema& schema, std::unique_ptr<Type> type, std::uint16_t index, Diagnostics& diagnostics) {
  static_assert(limit::kTables.most <= std::numeric_limits<decltype(index)>::max());
  const Kind kind = type->kind;
  type->index = index;
  if (kind == Kind::Value) return schema.values.push_back(std::move(type));
  if (kind == Kind::Hello && schema.hello != nullptr) {
    diagnostics.add(type->location, "`{}` is already the schema's hello; merge the two, or make this a command",
                    schema.hello->name);
  }
  if (kind == Kind::Hello) schema.hello = type.get();
  if (kind == Kind::Object) schema.objects.push_back(type.get());
  if (kind == Kind::Input) schema.inputs.push_back(type.get());
  schema.by_key.insert(std::ranges::upper_bound(schema.by_key, type->key, {}, &Type::key), type.get());
  schema.types.push_back(std::move(type));
}

// Builds each table and union once, after those that lie inline in it. check_sizes has limited how deep that goes.
class Builder {
 public:
  Builder(const Declarations& all, Schema& schema, SymbolTable& symbols, Diagnostics& diagnostics)
      : all_(all), schema_(schema), symbols_(symbols), diagnostics_(diagnostics) {}

  bool build_table_once(std::size_t index) {
    const RecordDeclaration& table = all_.records[index];
    if (!built_.insert(&table).second) return true;
    if (diagnostics_.full() || !build_inline(table)) return false;
    schema_.tables.push_back(symbols_.table(index));
    return build_table(*symbols_.table(index), table, symbols_, diagnostics_);
  }

  // The unions that are left are those that only lists hold.
  bool finish_unions() {
    for (std::size_t index = 0; index < all_.enums.size(); ++index) {
      if (symbols_.variant(index) == nullptr) continue;
      if (!build_union_once(index)) return false;
      build_union_element(index, all_.enums[index], symbols_, diagnostics_);
    }
    return true;
  }

 private:
  bool build_union_once(std::size_t index) {
    const EnumDeclaration& variant = all_.enums[index];
    if (!built_.insert(&variant).second) return true;
    return build_inline(variant) && build_union(*symbols_.variant(index), variant, symbols_, diagnostics_);
  }

  bool build_inline(const CompoundDeclaration& owner) {
    return std::ranges::all_of(owner.fields, [&](const FieldDeclaration& field) {
      if (field.vector || field.boxed) return true;
      if (field.form == FieldDeclaration::Form::Union) return build_union_once(field.index);
      const bool table = field.form == FieldDeclaration::Form::Record && !all_.records[field.index].is_struct;
      return !table || build_table_once(field.index);
    });
  }

  const Declarations& all_;
  Schema& schema_;
  SymbolTable& symbols_;
  Diagnostics& diagnostics_;
  std::set<const Declaration*> built_;
};

}  // namespace

// Sizes are checked first, so that the rest does a bounded amount of work. Enums and structs come next. Every table
// then gets its name and kind before any is built, because a table may refer to a later one.
std::shared_ptr<const Schema> build_schema(const Declarations& declarations, Bytes binary, Diagnostics& diagnostics) {
  if (!check_sizes(declarations, diagnostics)) return nullptr;
  auto schema = std::make_shared<Schema>();
  SymbolTable symbols(declarations, *schema, diagnostics);
  std::vector<std::size_t> tables;
  std::map<rep_type, const Type*> by_key;
  std::array<std::uint16_t, kKindNames.size() + 1> counts{};
  // A binary schema sorts its records by name, so the types come out sorted too.
  for (std::size_t index = 0; index < declarations.records.size(); ++index) {
    const RecordDeclaration& record = declarations.records[index];
    if (record.is_struct || !record.reached) continue;
    const Kind kind = read_kind(record, diagnostics);
    std::unique_ptr<Type> type = make_type(*schema, record, kind);
    check_hash(*type, by_key, diagnostics);
    symbols.add_table(index, *type);
    add_type(*schema, std::move(type), counts[static_cast<std::size_t>(kind)]++, diagnostics);
    tables.push_back(index);
  }
  Builder builder(declarations, *schema, symbols, diagnostics);
  if (!std::ranges::all_of(tables, [&](std::size_t index) { return builder.build_table_once(index); })) return nullptr;
  if (!builder.finish_unions()) return nullptr;
  find_contents(*schema, diagnostics);
  if (!diagnostics.empty()) return nullptr;
  schema->fingerprint = fingerprint_of(*schema);
  schema->binary.assign(binary.begin(), binary.end());
  return schema;
}

}  // namespace replicate::impl
