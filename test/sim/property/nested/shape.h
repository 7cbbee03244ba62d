// What the test knows of a schema, all of it learnt at run time from the public API: the variables of each layout, and
// the first version of the schema that has each.
#pragma once

#include <cstdint>
#include <cstring>
#include <deque>
#include <map>
#include <string>
#include <vector>

#include <replicate/schema.h>

#include "sim/property/nested/image.h"

namespace nested {

// The most collections that the wire carries one inside another.
constexpr unsigned kMostDepth = 32;

struct Variable : rep_variable_info {
  bool is_string() const { return coding == REP_CODING_STRING || coding == REP_CODING_DYNAMIC_STRING; }
  bool is_real() const { return scalar == REP_SCALAR_F32 || scalar == REP_SCALAR_F64; }
  const std::uint8_t* in(const void* value) const { return static_cast<const std::uint8_t*>(value) + offset; }
  std::uint8_t* in(void* value) const { return static_cast<std::uint8_t*>(value) + offset; }
  bool allows(std::int64_t integer) const;

  std::string name;           // As a rep_path spells it, within its own layout.
  Shape* entries = nullptr;   // For a vector or a collection.
  bool boxed_member = false;  // It is a union's member that may hold the union. When empty, it reads as its defaults.
  std::vector<std::int64_t> members;  // The values of its enum.
  bool flags = false;
  std::size_t since = 0;  // The index of the first version that has it.
};

struct Shape {
  // Returns null if there is no such variable.
  const Variable* find(const std::string& name) const;
  std::size_t index_of(const Variable& variable) const { return &variable - variables.data(); }

  const rep_schema* schema = nullptr;
  const rep_layout* layout = nullptr;
  rep_type type = 0;  // 0 for the elements of a vector that are neither tables nor unions.
  rep_layout_info info{};
  std::vector<Variable> variables;
  std::map<std::string, std::size_t> by_name;
  Image defaults;
  bool endless = false;  // Its values can be nested to any depth.
};

struct Table : rep_type_info {
  Shape* shape = nullptr;
};

class Version {
 public:
  explicit Version(replicate::Schema schema);

  const replicate::Schema& schema() const { return schema_; }
  const std::vector<Table>& tables() const { return tables_; }
  // Returns null if this version lacks the table.
  const Table* find(rep_type type) const;
  // Sets the `since` of each variable. This version must be the last of `all`.
  void date_variables(const std::deque<Version>& all);

 private:
  Shape* shape_of(const rep_layout* layout, rep_type type);
  void find_endless();

  replicate::Schema schema_;
  std::map<const rep_layout*, Shape> shapes_;
  std::vector<Table> tables_;
};

// The versions of one schema, oldest first. The last is the host's, and accepts the others.
using Versions = std::deque<Version>;

template <class T>
T load(const void* at) {
  T value;
  std::memcpy(&value, at, sizeof(T));  // NOLINT(bugprone-sizeof-expression): T may be a pointer.
  return value;
}

template <class T>
void store(void* at, T value) {
  std::memcpy(at, &value, sizeof(T));  // NOLINT(bugprone-sizeof-expression)
}

}  // namespace nested
