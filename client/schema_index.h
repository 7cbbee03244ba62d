// What the tool needs to know about a schema's types. It is looked up once at start-up, and shared by all bots and the
// watcher.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include <replicate/schema.h>

namespace replicate::client {

struct Variable;

// A table's struct, or one element of a vector or collection.
struct Layout {
  // Whether every selector around the variable says that it is there in the struct `value`.
  bool has(const Variable& variable, const void* value) const;

  LayoutInfo info{};
  std::vector<Variable> variables;
};

struct Variable {
  VariableInfo info{};
  std::vector<std::int64_t> members;  // The values of its enum, if it has one.
  bool flags = false;                 // Whether that enum is a set of bit flags.
  const Layout* element = nullptr;    // The layout of one element, if it is a vector or a collection.
};

struct Type {
  TypeInfo info{};
  const Layout* layout = nullptr;
  std::vector<rep_type> targets;  // The types that its references name, with 0 for any object.
};

class SchemaIndex {
 public:
  explicit SchemaIndex(Schema schema);
  SchemaIndex(const SchemaIndex&) = delete;
  SchemaIndex& operator=(const SchemaIndex&) = delete;

  const Schema& schema() const { return schema_; }
  const Type& operator[](rep_type type) const { return types_.at(type); }
  // Null if the schema has none.
  const Type* hello() const { return hello_; }
  // The requests and commands.
  const std::vector<const Type*>& sendable() const { return sendable_; }

 private:
  const Layout& read_layout(const rep_layout* handle);

  Schema schema_;
  std::map<const rep_layout*, Layout> layouts_;
  std::map<rep_type, Type> types_;
  const Type* hello_ = nullptr;
  std::vector<const Type*> sendable_;
};

}  // namespace replicate::client
