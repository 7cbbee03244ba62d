// Decodes the values of a save into structs of the host's schema, by a LoadPlan. value_writer.h gives the encoding. A
// save may come from anyone, so every size is checked. Each field and element takes at least one byte, which keeps the
// reader's time and memory in proportion to the save.
#pragma once

#include "codec/value/fields.h"
#include "host/saves/load_plan.h"

namespace replicate::impl {

class SavedValueReader {
 public:
  // It adds to `warnings` what it had to cut or drop.
  SavedValueReader(Bytes bytes, std::set<std::string>& warnings) : rest_(bytes), warnings_(&warnings) {}

  // Reads one table into a struct that has its defaults. After a failure the struct must still be released.
  bool read(const SavedTable& plan, TableRef into, unsigned depth = 0);
  bool at_end() const { return rest_.empty(); }

 private:
  // In these, `into` is not used if the plan has no field of the host's.
  bool read_field(const SavedField& plan, TableRef into, unsigned depth);
  bool read_plain(const SavedField& plan, TableRef into);
  bool read_string(const SavedField& plan, TableRef into);
  bool read_union(const SavedField& plan, TableRef into, unsigned depth);
  bool read_elements(const SavedField& plan, TableRef into, unsigned depth);
  bool read_map_entry(const SavedTable& plan, const Variable& map, void* at, unsigned depth);

  // Returns null if fewer bytes are left.
  const std::uint8_t* take(std::size_t size);
  // Reads the size of a string or vector, which cannot be more than the bytes that are left.
  bool take_count(std::uint32_t& count);

  Bytes rest_;
  std::set<std::string>* warnings_;
};

}  // namespace replicate::impl
