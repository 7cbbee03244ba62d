// The limits on a schema's size, which docs/schema.md lists too. The loader checks each limit before it does the work
// that the limit bounds. An oversized schema is therefore refused quickly, and any other takes time and memory in
// proportion to its size.
#pragma once

#include <cstdint>
#include <map>
#include <string_view>

#include "schema/diagnostics.h"

namespace replicate::impl {

struct Limit {
  std::uint64_t most = 0;
  std::string_view unit;
  std::string_view fix;
};

namespace limit {

// Limits on the text.
inline constexpr Limit kTextBytes{32U << 20U, "bytes of text in all files", "check that this file is a schema"};
inline constexpr Limit kFiles{4096, "files", "merge some"};
inline constexpr Limit kIncludes{65536, "includes in all files", "include only what each file uses"};
inline constexpr Limit kNamespaces{16384, "`namespace` statements", "put the types of one namespace together"};

// Limits on what is declared, in text or in a binary schema.
inline constexpr Limit kBinaryBytes{256U << 20U, "bytes of binary schema", "check that these bytes are a schema"};
inline constexpr Limit kTables{16384, "tables", "merge those that are alike, and tell them apart by an enum"};
inline constexpr Limit kStructs{16384, "structs", "merge those that are alike"};
inline constexpr Limit kEnums{16384, "enums", "merge some, or use integers with a `range`"};
inline constexpr Limit kFieldsOfOne{65535, "fields in one table or struct", "use a vector"};
inline constexpr Limit kFields{262144, "fields in all tables and structs", "share structs, or use vectors"};
inline constexpr Limit kEnumValues{262144, "values in all enums", "use an integer with a `range`"};
inline constexpr Limit kAttributes{524288, "attributes", "put those that fields share on a struct"};
inline constexpr Limit kNameBytes{1024, "bytes in a name or an attribute's value", "shorten it"};

// Limits on what the declarations grow into when structs and arrays are flattened.
inline constexpr std::string_view kUseVector = "use a vector in place of a large array";
inline constexpr Limit kStructBytes{65535, "bytes in one struct", kUseVector};  // A member's offset has 16 bits.
inline constexpr Limit kStructDepth{64, "levels of structs inside one struct", "nest them less deeply"};
inline constexpr Limit kTableDepth{32, "levels of tables and unions inside one table", "nest them less deeply"};
inline constexpr Limit kValuesOfOne{65535, "values in one table or element", kUseVector};
inline constexpr Limit kValues{1U << 22U, "values in all tables and structs", kUseVector};
inline constexpr Limit kPathBytes{256U << 20U, "bytes in the full names of all values", kUseVector};
inline constexpr Limit kValueBytes{256U << 20U, "bytes of memory for one of each table and struct",
                                   "lower the `max_length` of strings, or use vectors of bytes"};

}  // namespace limit

// The largest `max_length`.
inline constexpr std::uint32_t kLongestString = 1U << 20U;
inline constexpr std::uint32_t kLongestVector = 1U << 24U;

// If `count` is above the limit, reports an error that names the limit and returns false.
inline bool check_limit(const Limit& limit, std::uint64_t count, const Location& location, Diagnostics& diagnostics) {
  if (count <= limit.most) return true;
  diagnostics.add(location, "this makes more than {} {}, which is the limit; {}", limit.most, limit.unit, limit.fix);
  return false;
}

// Keeps running totals against the limits while a schema is read. Only the first limit to be exceeded is reported, and
// every later call returns false.
class LimitCounter {
 public:
  explicit LimitCounter(Diagnostics& diagnostics) : diagnostics_(diagnostics) {}

  // Checks a limit on a single thing, such as the length of one name.
  bool check(const Limit& limit, std::uint64_t count, const Location& location) {
    exceeded_ = exceeded_ || !check_limit(limit, count, location, diagnostics_);
    return !exceeded_;
  }
  // Adds to the total for a limit on the whole schema, and checks it.
  bool add(const Limit& limit, std::uint64_t count, const Location& location) {
    return check(limit, totals_[&limit] += count, location);
  }
  bool exceeded() const { return exceeded_; }

 private:
  Diagnostics& diagnostics_;
  std::map<const Limit*, std::uint64_t> totals_;
  bool exceeded_ = false;
};

}  // namespace replicate::impl
