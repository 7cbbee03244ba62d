// The record of one vector: the wire value of each element, and the tick in which it last changed.
#pragma once

#include "codec/state/variable_record.h"
#include "codec/value/value.h"
#include "codec/value/vector.h"

namespace replicate::impl {

class VectorRecord final : public VariableRecord {
 public:
  explicit VectorRecord(const Variable& variable) : VariableRecord(variable), snapshot_(variable) {}

  // Sets `runs` to the elements that changed after this tick, in rising order.
  void changed_since(Stamp since, std::vector<Range>& runs) const;
  void restart_stamps() override;
  bool has_default() const override { return size() == 0; }
  std::size_t rough_size() const override { return words_.size(); }

  std::uint32_t size() const { return static_cast<std::uint32_t>(stamps_.size()); }
  const Word* element(std::size_t index) const { return words_.data() + index * variable().element->words; }

 private:
  static constexpr std::uint32_t kBlock = 64;

  FieldAccess find_changes(const void* value, const Commit& commit) override;
  void resize(const Layout& layout, std::uint32_t length);
  void set_stamp(std::uint32_t index, Stamp now);
  void list_changes(std::size_t level, std::uint32_t block, Stamp since, std::vector<Range>& runs) const;
  bool update_element(const Layout& layout, const void* value, std::uint32_t index, ClampedFields* clamped);

  // An object's own vector lists its edits. One inside an entry may be shared, and so is compared with this instead.
  Snapshot snapshot_;
  std::vector<Word> words_;
  std::vector<Stamp> stamps_;
  // A tree over the stamps, so that a search skips what has not changed. Each level has the newest stamp in each block
  // of the level below, and the last level is a single block. A vector of one block has no levels.
  std::vector<std::vector<Stamp>> levels_;
};

}  // namespace replicate::impl
