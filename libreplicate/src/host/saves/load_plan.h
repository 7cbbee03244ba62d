// Works out where each field of a save's schema goes in the host's, before any value is read.
//
// Fields that are sent pair as they do for older clients (schema/field_pairing.h). If the host has no place for one, or
// would take its values to mean something else, the save is refused. Whatever is host-only in either schema pairs by
// name, and is dropped with a warning if that fails. Attributes that only concern the wire make no difference.
#pragma once

#include <deque>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "base/error.h"
#include "schema/model.h"

namespace replicate::impl {

struct SavedTable;

struct SavedField {
  // Bytes of a number or struct that are copied from the save to the host's struct.
  struct Copy {
    std::uint32_t from = 0;
    std::uint32_t to = 0;
    std::uint32_t size = 0;
    bool is_bool = false;
  };

  const Field* saved = nullptr;
  const Field* field = nullptr;  // The host's. It is null if the value is only skipped.
  std::uint32_t size = 0;        // The bytes of a number or struct in the save.
  std::vector<Copy> copies = {};
  // For a table its fields, for a union its members, and for a vector the fields of an element.
  const SavedTable* inner = nullptr;
};

// One plan for each of the saved fields, in their order.
struct SavedTable {
  std::vector<SavedField> fields;
};

struct SavedType {
  const Type* saved = nullptr;
  const Type* type = nullptr;  // The host's. It is null if the objects are dropped.
  const SavedTable* table = nullptr;
};

// Both schemas must outlive it.
struct LoadPlan {
  std::map<rep_type, SavedType> types;  // The saved object types.
  std::deque<SavedTable> tables;
  std::set<std::string> warnings;
};

// The error's message is the rest of a sentence about the save, as RecordFile::error takes it.
Error plan_load(const Schema& saved, const Schema& host, LoadPlan& plan);

}  // namespace replicate::impl
