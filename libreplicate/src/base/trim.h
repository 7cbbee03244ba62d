// Frees the spare memory of containers that have become much smaller than they once were. Hosts and clients call these
// after removing items, or once in many ticks.
//
// A call that frees nothing takes constant time. A call that frees memory costs no more than the removals before it.
#pragma once

#include <cstddef>
#include <vector>

namespace replicate::impl {

// A scratch list is emptied and filled again in every tick. It keeps this much memory however short it is, and should
// be trimmed only once in kTicksBetweenTrims, or it would be reallocated all the time.
constexpr std::size_t kKeptScratchBytes = 32 * std::size_t{1024};
constexpr unsigned kTicksBetweenTrims = 256;

template <class List>
void trim(List& items, std::size_t kept_bytes = 512) {
  // NOLINTNEXTLINE(bugprone-sizeof-expression): the items may be pointers.
  if (items.capacity() * sizeof(typename List::value_type) > kept_bytes && items.capacity() > 4 * items.size())
    items.shrink_to_fit();
}

template <class... Lists>
void trim_scratch(Lists&... lists) {
  (trim(lists, kKeptScratchBytes), ...);
}

// Shrinks a hash table. This also saves time, since iterating over one takes time in proportion to its capacity.
template <class Table>
void trim_table(Table& table) {
  if (table.bucket_count() > 256 && table.bucket_count() > 8 * table.size()) table.rehash(0);
}

}  // namespace replicate::impl
