// Compares a schema with an older one, to find whether a host that has the first can serve clients that have the
// second. It runs when a game is built and when a host starts. docs/patching.md has the rules.
//
// Besides the changes that would break such a client, it finds which field of the one schema is which of the other.
// codec/convert/ converts values by that.
#pragma once

#include <deque>
#include <vector>

#include "base/error.h"
#include "schema/model.h"

namespace replicate::impl {

struct TableMatch;

struct FieldMatch {
  const Field* older = nullptr;
  const Field* newer = nullptr;
  // The fields of its table, the members of its union, or the fields of a vector's element. Otherwise it is null.
  const TableMatch* inner = nullptr;
};

// The fields that both schemas send, of one table in one place. Each layout is that of the struct in which the fields
// lie, which for an inline table is the outer one's.
struct TableMatch {
  const Layout* older = nullptr;
  const Layout* newer = nullptr;
  std::vector<FieldMatch> fields = {};
};

struct TypeMatch {
  const Type* older = nullptr;
  const Type* newer = nullptr;
  const TableMatch* table = nullptr;
};

struct SchemaMatch {
  const Schema* older = nullptr;
  const Schema* newer = nullptr;
  std::vector<TypeMatch> types;  // The tables with a kind that both schemas send.
  std::deque<TableMatch> tables;
};

// The error is REP_BAD_SCHEMA, with a line for each breaking change. `match` is of no use then.
Error match_schemas(const Schema& newer, const Schema& older, SchemaMatch& match);

// Counts what a schema sends, so that a host can tell a client that it refuses which of them is the newer. Adding to a
// schema raises the count, and so does deprecating a field. It is never 0.
std::uint32_t revision_of(const Schema& schema);

}  // namespace replicate::impl
