// Measures how alike two names are. The schema loader and the programs' option parser use it after an unknown name, to
// suggest the one that was probably meant.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>
#include <vector>

#include "unicode.h"

namespace replicate::common {

// The least cost of turning `a` into `b`, ignoring case. Adding, dropping or changing a letter costs 1, and swapping
// two neighbours costs `swap_cost`. Any cost above `most` is returned as `most` + 1.
//
// This fills in the usual table, whose cell (i, j) is the cost for the first i letters of `a` and the first j of `b`.
// A schema may have thousands of long names, so it visits only the cells within `most` of the diagonal, and stops at
// the first row in which every cell costs too much.
inline std::size_t edit_distance(std::string_view a, std::string_view b, std::size_t swap_cost, std::size_t most) {
  const std::size_t too_far = most + 1;
  if (a.size() > b.size() + most || b.size() > a.size() + most) return too_far;
  while (!a.empty() && !b.empty() && ascii_lower(a.front()) == ascii_lower(b.front())) {
    a.remove_prefix(1);
    b.remove_prefix(1);
  }
  // A swap looks two rows back, so three rows are kept.
  std::vector<std::size_t> rows(3 * (b.size() + 1), too_far);
  const auto cell = [&](std::size_t i, std::size_t j) -> std::size_t& { return rows[3 * j + i % 3]; };
  for (std::size_t j = 0; j <= std::min(b.size(), most); ++j) cell(0, j) = j;
  for (std::size_t i = 1; i <= a.size(); ++i) {
    const std::size_t first = i > most ? i - most : 1;
    std::size_t least = cell(i, first - 1) = std::min(i, too_far);
    for (std::size_t j = first; j <= std::min(b.size(), i + most); ++j) {
      const std::size_t change = ascii_lower(a[i - 1]) == ascii_lower(b[j - 1]) ? 0 : 1;
      std::size_t cost = std::min({cell(i - 1, j - 1) + change, cell(i - 1, j) + 1, cell(i, j - 1) + 1, too_far});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        cost = std::min(cost, cell(i - 2, j - 2) + swap_cost);
      }
      cell(i, j) = cost;
      least = std::min(least, cost);
    }
    if (least == too_far) return too_far;
  }
  return cell(a.size(), b.size());
}

}  // namespace replicate::common
