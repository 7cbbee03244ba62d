// The part of the host's change detection that follows one indirect variable. A ChangeRecord has one of these for each
// vector, dynamic string and collection of its object, and a collection's has them in turn for the entries that change.
#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <vector>

#include "schema/model.h"

namespace replicate::impl {

// A tick, counted so that it fits 31 bits. A stamp of 0 means "never".
using Stamp = std::uint32_t;

// The variables whose values did not fit the schema. The host warns about them.
using ClampedFields = std::vector<const Variable*>;

// For each FieldAccess but Host, the tick of the last change to anything that it sees.
struct AccessStamps {
  Stamp of(FieldAccess access) const { return stamps[static_cast<std::size_t>(access)]; }
  // `least` is the least access that sees some of the change.
  void note(FieldAccess least, Stamp now) {
    std::fill(stamps.begin() + static_cast<std::ptrdiff_t>(least), stamps.end(), now);
  }

  std::array<Stamp, 3> stamps{};
};

// What an update of a record is told.
struct Commit {
  Stamp now = 0;
  ClampedFields* clamped = nullptr;  // Null for contents that have been checked before.
  unsigned depth = 0;                // The collections around the variable.
};

class VariableRecord {
 public:
  static std::unique_ptr<VariableRecord> make(const Layout& layout, const Variable& variable);
  explicit VariableRecord(const Variable& variable) : variable_(&variable) {}
  VariableRecord(const VariableRecord&) = delete;
  VariableRecord& operator=(const VariableRecord&) = delete;
  virtual ~VariableRecord() = default;

  // Takes in the variable as it is in the struct `value`. Returns the least access that sees a change, or Host if none
  // does.
  FieldAccess update(const void* value, const Commit& commit) {
    const FieldAccess least = std::max(variable_->access, find_changes(value, commit));
    changed_.note(least, commit.now);
    return least;
  }
  // Counts the variable as new in this tick, for a record that has just had its first update.
  virtual void start(Stamp now) { changed_.note(variable_->access, now); }
  Stamp changed_for(FieldAccess access) const { return changed_.of(access); }
  // Moves all history to tick 1.
  virtual void restart_stamps() { changed_.note(FieldAccess::Public, 1); }
  // Whether a full update may leave the variable out.
  virtual bool has_default() const = 0;
  // A number of words that is roughly in proportion to the size of the contents on the wire.
  virtual std::size_t rough_size() const = 0;
  const Variable& variable() const { return *variable_; }

 private:
  virtual FieldAccess find_changes(const void* value, const Commit& commit) = 0;

  const Variable* variable_;
  AccessStamps changed_;
};

// A share of an indirect variable's contents, which therefore stay as they are. The game's next write copies what it
// changes, and so gives the variable another pointer.
class Snapshot {
 public:
  explicit Snapshot(const Variable& variable) : variable_(&variable) {}
  Snapshot(const Snapshot&) = delete;
  Snapshot& operator=(const Snapshot&) = delete;
  ~Snapshot();

  void take(const void* value);
  bool is_of(const void* value) const { return load<void*>(offset_by(value, variable_->offset)) == pointer_; }
  // The address of a variable that holds the contents.
  const void* at() const { return &pointer_; }

 private:
  const Variable* variable_;
  void* pointer_ = nullptr;
};

// An object or an entry as it was last committed, with the ticks in which its variables changed. The encodings write
// their deltas from this.
struct StampedStruct {
  VariableRecord& record(std::uint32_t index) const {
    // NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): a struct with an indirect variable has records.
    return *records[std::ranges::lower_bound(layout->owning, index) - layout->owning.begin()];
  }
  // Whether the variable has changed after this tick, in a way that this access sees.
  bool has_changed(std::uint32_t index, Stamp since, FieldAccess access) const {
    const Variable& variable = layout->variables[index];
    if (variable.access > access || stamps[index] <= since) return false;
    return !variable.indirect() || record(index).changed_for(access) > since;
  }

  const Layout* layout = nullptr;
  const void* value = nullptr;  // Its vectors may be out of date, and must be read from their records.
  const Stamp* stamps = nullptr;
  // In the order of Layout::owning. Each variable that has a stamp and is there has its record.
  const std::unique_ptr<VariableRecord>* records = nullptr;
};

}  // namespace replicate::impl
