// The sort of the code that a client links. Each use of std::sort compiles to about 5 kB, so a build that is optimised
// for size, such as a page downloads, uses a heap sort of a tenth of that.
#pragma once

#include <algorithm>
#include <functional>

namespace replicate::common {

// Puts the items in rising order of `key(item)`. Items with equal keys end up in any order.
template <class Range, class Key = std::identity>
void sort_by(Range&& items, Key key = {}) {
#ifdef __OPTIMIZE_SIZE__
  std::ranges::make_heap(items, {}, key);
  std::ranges::sort_heap(items, {}, key);
#else
  std::ranges::sort(items, {}, key);
#endif
}

}  // namespace replicate::common
