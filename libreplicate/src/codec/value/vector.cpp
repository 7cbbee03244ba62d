#include "codec/value/vector.h"

#include "base/error.h"
#include "base/trim.h"
#include "codec/value/vector_versions.h"
#include "common/sort.h"

namespace replicate::impl {
namespace {

// A vector that has shrunk to a quarter gives its memory back, unless that is less than this.
constexpr std::size_t kKeptVectorBytes = 4096;

// Returns storage that this field alone uses, and that may be written. It is made or copied if need be.
VectorStorage& writable(rep_vector** field) {
  auto* storage = static_cast<VectorStorage*>(*field);
  if (storage == nullptr) {
    storage = new VectorStorage();
  } else if (storage->sharers > 1) {
    --storage->sharers;
    storage = VectorVersions::copy_for_writing(*storage);
  } else if (storage->versions != nullptr && !storage->versions->is_newest(*storage)) {
    VectorVersions::detach(*storage);
  }
  *field = storage;
  return *storage;
}

void note_edit(VectorStorage& storage, std::size_t first, std::size_t count) {
  const Range range{static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(count)};
  if (storage.versions != nullptr) return storage.versions->note_write(storage, range);
  std::vector<Range>& edited = storage.edited;
  // With more ranges than this, it is cheaper to compare every element. Merging them also keeps the list from growing
  // for ever in a vector that no host reads.
  if (edited.size() > storage.size / 4 + 8) edited.assign(1, {0, static_cast<std::uint32_t>(storage.size)});
  if (edited.empty() || !edited.back().extend(range)) edited.push_back(range);
}

void resize(VectorStorage& storage, std::size_t element_size, std::size_t size) {
  const std::size_t before = storage.size;
  storage.element_size = element_size;
  storage.bytes.resize(size * element_size);
  const std::size_t capacity = storage.bytes.capacity();
  trim(storage.bytes, kKeptVectorBytes);
  // The array has shrunk, so the spare arrays of its earlier versions are too large as well.
  if (storage.bytes.capacity() < capacity) VectorVersions::detach(storage);
  storage.data = storage.bytes.data();
  storage.size = size;
  if (size > before) note_edit(storage, before, size - before);
  // The host looks only at vectors that list an edit, so a shrinking lists an empty one.
  if (size < before && storage.edited.empty()) storage.edited.push_back({static_cast<std::uint32_t>(size), 0});
}

std::uint32_t length_of(const VectorStorage* storage) {
  return storage != nullptr ? static_cast<std::uint32_t>(storage->size) : 0;
}

}  // namespace

std::vector<Range> possible_differences(const VectorStorage* a, const VectorStorage* b) {
  if (a == b) return {};
  const std::uint32_t shorter = std::min(length_of(a), length_of(b));
  const std::uint32_t longer = std::max(length_of(a), length_of(b));
  std::vector<Range> writes;
  if (shorter == 0 || !VectorVersions::find_writes(*a, *b, writes)) return {{0, longer}};
  writes.push_back({shorter, longer - shorter});
  common::sort_by(writes, &Range::first);
  std::vector<Range> ranges;
  for (Range range : writes) {
    if (range.count == 0 || range.first >= longer) continue;
    range.count = std::min(range.count, longer - range.first);
    if (ranges.empty() || !ranges.back().extend(range)) ranges.push_back(range);
  }
  return ranges;
}

bool same_elements(const VectorStorage* a, const VectorStorage* b) {
  if (length_of(a) != length_of(b)) return false;
  if (length_of(a) == 0) return true;
  if (a->versions == nullptr) return a->bytes == b->bytes;
  return std::ranges::all_of(possible_differences(a, b), [&](Range range) {
    const std::size_t first = range.first * a->element_size;
    return std::memcmp(&a->bytes[first], &b->bytes[first], range.count * a->element_size) == 0;
  });
}

}  // namespace replicate::impl

using replicate::impl::VectorStorage;

void rep_vector_resize(rep_vector** field, size_t element_size, size_t size) noexcept {
  const size_t before = *field != nullptr ? (*field)->size : 0;
  if (size == before) return;
  if (element_size == 0 || size > UINT32_MAX || size > SIZE_MAX / element_size)
    replicate::impl::fatal("a vector's size is out of range");
  replicate::impl::resize(replicate::impl::writable(field), element_size, size);
}

void* rep_vector_edit(rep_vector** field, size_t first, size_t count) noexcept {
  const size_t size = *field != nullptr ? (*field)->size : 0;
  if (count == 0 || first >= size || count > size - first) replicate::impl::fatal("a vector index is out of range");
  VectorStorage& storage = replicate::impl::writable(field);
  replicate::impl::note_edit(storage, first, count);
  return &storage.bytes[first * storage.element_size];
}

void rep_vector_free(rep_vector** field) noexcept {
  auto* storage = static_cast<VectorStorage*>(*field);
  if (storage != nullptr && --storage->sharers == 0) replicate::impl::VectorVersions::destroy(storage);
  *field = nullptr;
}
