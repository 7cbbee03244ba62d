// Gives back the memory of a container that has become much smaller than it once was. A call that gives nothing back
// takes constant time, and one that does is paid for by the removals before it.
#pragma once

#include <cstddef>
#include <vector>

namespace replicate::impl {

// For a list that is emptied and filled again in every tick. Trim such a list only now and then.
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

// For a hash table, which also takes time in proportion to its capacity to iterate.
template <class Table>
void trim_table(Table& table) {
  if (table.bucket_count() > 256 && table.bucket_count() > 8 * table.size()) table.rehash(0);
}

}  // namespace replicate::impl
