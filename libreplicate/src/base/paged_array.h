// A sparse array, which allocates memory only for the pages that have an item in use. Hosts and clients keep per-object
// records in it, so that memory is freed again as objects go away.
#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include <boost/container/small_vector.hpp>

namespace replicate::impl {

// An item keeps its address for as long as it is in use.
template <class T, std::uint32_t kPageSize>
class PagedArray {
 public:
  // Marks an index as in use. Its item may still hold what an earlier user left in it.
  T& add(std::uint32_t index) {
    if (index / kPageSize >= pages_.size()) pages_.resize(index / kPageSize + 1);
    Page& page = pages_[index / kPageSize];
    if (page.used++ == 0) page.items = spare_ ? std::move(spare_) : std::make_unique<Items>();
    return (*this)[index];
  }
  void remove(std::uint32_t index) {
    Page& page = pages_[index / kPageSize];
    if (--page.used == 0) spare_ = std::move(page.items);
  }

  T& operator[](std::uint32_t index) { return (*pages_[index / kPageSize].items)[index % kPageSize]; }
  const T& operator[](std::uint32_t index) const { return (*pages_[index / kPageSize].items)[index % kPageSize]; }
  // Returns null if no item on the index's page is in use. An item that is returned may itself be unused.
  const T* find(std::uint32_t index) const {
    return index / kPageSize < pages_.size() && pages_[index / kPageSize].items ? &(*this)[index] : nullptr;
  }

 private:
  using Items = std::array<T, kPageSize>;

  struct Page {
    std::unique_ptr<Items> items;
    std::uint32_t used = 0;
  };

  boost::container::small_vector<Page, 4> pages_;
  // The last page that was emptied. Keeping it means that an item which comes and goes does not allocate each time.
  std::unique_ptr<Items> spare_;
};

}  // namespace replicate::impl
