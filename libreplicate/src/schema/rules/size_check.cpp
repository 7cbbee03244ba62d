#include "schema/rules/size_check.h"

#include <algorithm>
#include <bit>

#include "schema/names.h"
#include "schema/rules/attributes.h"
#include "schema/size_limits.h"

namespace replicate::impl {
namespace {

struct Size {
  std::uint64_t values = 0;      // A nested struct counts as one value, in addition to its members.
  std::uint64_t path_bytes = 0;  // The total length of the values' names, such as ".at.x", from this level inward.
  std::uint64_t bytes = 0;
  std::uint64_t depth = 0;  // The levels of structs, tables and unions inside.

  void operator+=(const Size& more) {
    *this = {values + more.values, path_bytes + more.path_bytes, bytes + more.bytes, std::max(depth, more.depth)};
  }
};

// An object holds its strings inline. A length that is not valid is reported when the table is laid out.
std::uint64_t string_bytes(const FieldDeclaration& field, const CompoundDeclaration& table) {
  const Attribute* length = field.find(field.vector ? "max_item_length" : "max_length");
  if (length == nullptr || (table.find("object") == nullptr && !table.nested)) return 0;
  const double bytes = to_real(length->value).value_or(0);
  return bytes > 0 && bytes <= kLongestString ? static_cast<std::uint64_t>(bytes) : 0;
}

class SizeCheck {
 public:
  SizeCheck(const Declarations& all, Diagnostics& diagnostics)
      : all_(all), diagnostics_(diagnostics), limits_(diagnostics) {}

  bool run() {
    for (std::size_t index = 0; index < all_.records.size(); ++index) {
      if (all_.records[index].is_struct && !measure_struct(index, 0)) return false;
    }
    const auto fits = [&](const CompoundDeclaration& each) { return !each.reached || measure_table(each, 0); };
    return std::ranges::all_of(all_.records, fits) && std::ranges::all_of(all_.enums, fits);
  }

 private:
  // Returns the struct, table or union that is flattened for this field, or null if there is none.
  const CompoundDeclaration* flattened(const FieldDeclaration& field) const {
    if (field.form == FieldDeclaration::Form::Union && !field.vector) return &all_.enums[field.index];
    if (field.form != FieldDeclaration::Form::Record) return nullptr;
    const RecordDeclaration& record = all_.records[field.index];
    return record.is_struct || !(field.vector || field.boxed) ? &record : nullptr;
  }

  // Whatever is flattened for the field must have been measured. A vector counts as one of its elements.
  Size size_of_field(const FieldDeclaration& field, const CompoundDeclaration& owner) const {
    Size inside{.bytes =
                    field.form == FieldDeclaration::Form::String ? string_bytes(field, owner) : size_of(field.scalar)};
    if (flattened(field) != nullptr) inside = sizes_.at(flattened(field));
    const std::uint64_t count = std::max(field.array_length, 1U);
    const std::uint64_t name = 1 + field.name.size() + (field.array_length != 0 ? sizeof("[1234]") : 0);
    const std::uint64_t values = count * (1 + inside.values);
    return {values, values * name + count * inside.path_bytes, count * inside.bytes,
            flattened(field) != nullptr ? inside.depth + 1 : 0};
  }

  // Measures a struct once, after the structs that it contains. `depth` counts the structs on the way here. Its limit
  // also ends the recursion if a damaged binary schema has a struct that contains itself.
  bool measure_struct(std::size_t index, std::uint64_t depth) {
    const RecordDeclaration& record = all_.records[index];
    if (sizes_.contains(&record)) return true;
    if (!limits_.check(limit::kStructDepth, depth, record.location)) return false;
    Size total;
    std::uint64_t end = 0;
    bool in_order = true;
    for (const FieldDeclaration& member : record.fields) {
      if (member.form == FieldDeclaration::Form::Record && !measure_struct(member.index, depth + 1)) return false;
      const Size size = size_of_field(member, record);
      total += size;
      if (!limits_.check(limit::kStructBytes, total.bytes, member.location)) return false;
      in_order = in_order && member.offset >= end;
      end = member.offset + size.bytes;
    }
    total.bytes = record.size;
    if (!limits_.check(limit::kStructBytes, total.bytes, record.location)) return false;
    if (!limits_.check(limit::kStructDepth, total.depth, record.location)) return false;
    if (!in_order || !std::has_single_bit(record.alignment) || end > record.size ||
        record.size - end >= record.alignment) {
      diagnostics_.add({}, "{}", kNotBinarySchema);
      return false;
    }
    sizes_[&record] = total;
    return add(total, record.location);
  }

  // Does the same for a table or a union. Those that could hold themselves are boxed, so there is no cycle.
  bool measure_table(const CompoundDeclaration& table, std::uint64_t depth) {
    if (sizes_.contains(&table)) return true;
    if (!limits_.check(limit::kTableDepth, depth, table.location)) return false;
    Size total;
    for (const FieldDeclaration& field : table.fields) {
      if (flattened(field) != nullptr && !measure_table(*flattened(field), depth + 1)) return false;
      Size size = size_of_field(field, table);
      if (field.form == FieldDeclaration::Form::Record && all_.records[field.index].is_struct) size.depth = 0;
      total += size;
      size.path_bytes += size.values * last_part(table.name).size();
      if (!add(size, field.location)) return false;
    }
    sizes_[&table] = total;
    return limits_.check(limit::kTableDepth, total.depth, table.location);
  }

  bool add(const Size& size, const Location& location) {
    return limits_.add(limit::kValues, size.values, location) &&
           limits_.add(limit::kPathBytes, size.path_bytes, location) &&
           limits_.add(limit::kValueBytes, size.bytes, location);
  }

  const Declarations& all_;
  Diagnostics& diagnostics_;
  LimitCounter limits_;
  std::map<const CompoundDeclaration*, Size> sizes_;
};

}  // namespace

bool check_sizes(const Declarations& declarations, Diagnostics& diagnostics) {
  return SizeCheck(declarations, diagnostics).run();
}

}  // namespace replicate::impl
