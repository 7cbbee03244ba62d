// The record of one list or map: which of its entries have changed, and when. It holds a snapshot of the collection as
// it was last committed, and finds a step's changes by comparing the two trees. So a step costs only what it changed.
//
// An entry that has not changed since the collection was last replaced has no record. Nor are records kept for ever: a
// client that has missed more changes than there are entries is sent the whole collection instead.
#pragma once

#include <list>
#include <map>

#include "codec/state/variable_record.h"
#include "codec/value/collection.h"

namespace replicate::impl {

class CollectionRecord final : public VariableRecord {
 public:
  // How a client's copy of one entry differs from the host's.
  struct Change {
    enum class Form : std::uint8_t { Patched, Whole, Erased };

    Form form = Form::Patched;
    std::string_view key;   // Only in a map.
    std::size_t index = 0;  // Only in a list.
    StampedStruct entry;    // For a whole entry only its value is set, and for one that is erased not even that.
  };

  explicit CollectionRecord(const Variable& variable) : VariableRecord(variable), snapshot_(variable) {}

  // Whether a client that has the collection as of this tick, or later, must be sent all of it.
  bool needs_whole(Stamp since) const { return since < whole_until_; }
  // If not, these are the changes that it may lack, in the order of the entries. A list's erased entries are left out,
  // since its length tells of them.
  std::vector<Change> changed_since(Stamp since, FieldAccess access) const;
  // The address of a variable that holds the committed collection.
  const void* committed() const { return snapshot_.at(); }
  std::size_t size() const { return rep_collection_size(collection_at(committed())); }

  void start(Stamp now) override;
  void restart_stamps() override;
  bool has_default() const override { return size() == 0; }
  std::size_t rough_size() const override { return size() * (variable().element->words + 1); }

 private:
  // An entry is known by its key in a map, and by its index in a list.
  using Name = std::pair<std::string, std::size_t>;

  struct EntryRecord {
    Name name;
    Stamp added = 0;  // The last tick in which the entry was added or erased.
    AccessStamps changed = {};
    // These two are empty until a variable changes.
    std::vector<Stamp> stamps = {};
    std::vector<std::unique_ptr<VariableRecord>> records = {};
  };
  using Records = std::list<EntryRecord>;

  FieldAccess find_changes(const void* value, const Commit& commit) override;
  FieldAccess update_entry(Name name, const void* before, const void* after, const Commit& commit);
  FieldAccess update_variables(EntryRecord& entry, const void* before, const void* after, const Commit& commit) const;
  void replace(Stamp now);
  void forget_oldest();

  Snapshot snapshot_;
  Stamp whole_until_ = 1;
  Records records_;  // In the order of their last changes.
  std::map<Name, Records::iterator> by_name_;
};

}  // namespace replicate::impl
