// Makes a small change to a long vector cheap for a client, when it applies an update at the start of a frame.
//
// A replica's states are immutable, and a game reads a vector as one array, so each change needs an array of its own.
// Copying the whole array would make a small change cost as much as the vector is long. Instead, the array of a version
// that nothing uses any more is kept as a spare, and a log of recent writes tells which of its elements are out of
// date. The same log tells where two versions differ.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <vector>

#include "codec/value/vector.h"

namespace replicate::impl {

// What the versions of one vector share. Their history never branches: only the newest version may be written, or be
// followed by another.
class VectorVersions {
 public:
  // Returns a copy of a shared vector, to be written in its place.
  static VectorStorage* copy_for_writing(VectorStorage& original);
  // Frees the storage, or keeps it as a spare. This, `detach` and `find_writes` also accept a vector that has no
  // versions.
  static void destroy(VectorStorage* storage);
  // Takes the storage out of its history, so that it may be written whatever its age.
  static void detach(VectorStorage& storage);
  // Sets `ranges` to the writes that lie between two versions. Returns false if those are not known.
  static bool find_writes(const VectorStorage& a, const VectorStorage& b, std::vector<Range>& ranges);

  bool is_newest(const VectorStorage& storage) const { return storage.logged == end(); }
  void note_write(VectorStorage& newest, Range range);

 private:
  std::uint64_t end() const { return forgotten_ + log_.size(); }
  // Makes a spare equal to the newest version, by copying the ranges that the log lists since the spare was in use.
  // Returns null if no spare is recent enough for the log to cover.
  std::unique_ptr<VectorStorage> update_spare(const VectorStorage& newest);

  std::deque<Range> log_;
  std::uint64_t forgotten_ = 0;  // How many writes came before the first in the log.
  std::uint64_t sealed_ = 0;     // This many writes belong to older versions, so their ranges may not be extended.
  std::size_t in_use_ = 1;       // The versions own this object together, and the last one deletes it.
  std::vector<std::unique_ptr<VectorStorage>> spares_;  // There are never more of these than versions in use.
};

}  // namespace replicate::impl
