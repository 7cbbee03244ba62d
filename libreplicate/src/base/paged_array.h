#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include <boost/container/small_vector.hpp>

namespace replicate::impl {

// An array that has memory only for the pages in which an item is in use. Items never move.
template <class T, std::uint32_t kPageSize>
class PagedArray {
 public:
  // Puts an index in use. Its item may still hold what an earlier user left in it.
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
  // Null if no item of its page is in use.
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
  std::unique_ptr<Items> spare_;  // So that one item that comes and goes does not allocate each time.
};

}  // namespace replicate::impl
