#include "codec/value/vector_versions.h"

#include <algorithm>
#include <utility>

namespace replicate::impl {
namespace {

// For a shorter vector, copying it whole costs less than tracking its versions.
constexpr std::size_t kLeastTrackedBytes = 4096;
// The log holds one write for every so many bytes of the vector. Replaying more would be no faster than a whole copy.
constexpr std::size_t kBytesForEachWrite = 128;

std::unique_ptr<VectorStorage> whole_copy(const VectorStorage& original) {
  auto copy = std::make_unique<VectorStorage>();
  copy->bytes = original.bytes;
  copy->element_size = original.element_size;
  return copy;
}

}  // namespace

VectorStorage* VectorVersions::copy_for_writing(VectorStorage& original) {
  if (original.versions != nullptr && !original.versions->is_newest(original)) detach(original);
  if (original.versions == nullptr && original.bytes.size() >= kLeastTrackedBytes) {
    original.versions = new VectorVersions();
    original.logged = 0;
  }
  VectorVersions* versions = original.versions;
  std::unique_ptr<VectorStorage> copy = versions != nullptr ? versions->update_spare(original) : nullptr;
  if (!copy) copy = whole_copy(original);
  copy->data = copy->bytes.data();
  copy->size = original.size;
  copy->sharers = 1;
  copy->versions = versions;
  if (versions != nullptr) {
    ++versions->in_use_;
    // An empty write makes the copy the newest, even before the game or a packet has written to it.
    versions->sealed_ = versions->end();
    versions->note_write(*copy, {});
  }
  return copy.release();
}

std::unique_ptr<VectorStorage> VectorVersions::update_spare(const VectorStorage& newest) {
  std::erase_if(spares_, [&](const auto& spare) { return spare->logged < forgotten_; });
  if (spares_.empty()) return nullptr;
  std::unique_ptr<VectorStorage> spare = std::move(spares_.back());
  spares_.pop_back();
  spare->bytes.resize(newest.bytes.size());
  // Writes may overlap. Once they add up to more than the vector, it is copied whole instead.
  std::size_t left = newest.bytes.size();
  for (std::uint64_t write = spare->logged; write < end(); ++write) {
    const Range range = log_[static_cast<std::size_t>(write - forgotten_)];
    const std::size_t first = std::min(range.first * newest.element_size, newest.bytes.size());
    const std::size_t count = std::min(range.count * newest.element_size, newest.bytes.size() - first);
    if (count > left) {
      spare->bytes = newest.bytes;
      break;
    }
    left -= count;
    std::copy_n(newest.bytes.data() + first, count, spare->bytes.data() + first);
  }
  return spare;
}

void VectorVersions::note_write(VectorStorage& newest, Range range) {
  if (end() == sealed_ || log_.empty() || !log_.back().extend(range)) log_.push_back(range);
  for (; log_.size() > newest.bytes.size() / kBytesForEachWrite; ++forgotten_) log_.pop_front();
  newest.logged = end();
}

void VectorVersions::destroy(VectorStorage* storage) {
  std::unique_ptr<VectorStorage> owned(storage);
  if (storage->versions == nullptr) return;
  storage->versions->spares_.push_back(std::move(owned));
  detach(*storage);
}

void VectorVersions::detach(VectorStorage& storage) {
  VectorVersions* versions = std::exchange(storage.versions, nullptr);
  if (versions == nullptr) return;
  if (--versions->in_use_ == 0) {
    delete versions;
    return;
  }
  while (versions->spares_.size() > versions->in_use_) versions->spares_.erase(versions->spares_.begin());
}

bool VectorVersions::find_writes(const VectorStorage& a, const VectorStorage& b, std::vector<Range>& ranges) {
  const VectorVersions* versions = a.versions;
  const auto [from, to] = std::minmax(a.logged, b.logged);
  if (versions == nullptr || versions != b.versions || from < versions->forgotten_) return false;
  ranges.clear();
  for (std::uint64_t write = from; write < to; ++write)
    ranges.push_back(versions->log_[static_cast<std::size_t>(write - versions->forgotten_)]);
  return true;
}

}  // namespace replicate::impl
