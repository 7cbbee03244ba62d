#include "schema/rules/member_order.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "common/sort.h"
#include "schema/names.h"

namespace replicate::impl {
namespace {

// Release 1.0 sorted with libstdc++'s std::sort, whose quicksort can exchange two members of equal value in an enum of
// more than 16. The fingerprints of such schemas must not change, so this makes the same exchanges: Hoare's partition
// round a median of three, which is first moved to the front.
void partition_as_quicksort(const Enum& enumeration, std::span<Enum::Member> members, unsigned depth_left) {
  constexpr std::size_t kLongestUnpartitioned = 16;
  if (members.size() <= kLongestUnpartitioned || depth_left == 0) return;
  const auto rank = [&](std::size_t index) { return rank_of(enumeration, members[index].value); };

  const std::size_t a = 1;
  const std::size_t b = members.size() / 2;
  const std::size_t c = members.size() - 1;
  const auto [low, high] = rank(a) < rank(b) ? std::pair(a, b) : std::pair(b, a);
  const std::size_t median = rank(high) < rank(c) ? high : rank(low) < rank(c) ? c : low;
  std::swap(members[0], members[median]);

  std::size_t left = 1;
  for (std::size_t right = members.size() - 1;; ++left, --right) {
    while (rank(left) < rank(0)) ++left;
    while (rank(0) < rank(right)) --right;
    if (left >= right) break;
    std::swap(members[left], members[right]);
  }
  partition_as_quicksort(enumeration, members.first(left), depth_left - 1);
  partition_as_quicksort(enumeration, members.subspan(left), depth_left - 1);
}

}  // namespace

void sort_members(Enum& enumeration) {
  std::vector<Enum::Member>& members = enumeration.members;
  partition_as_quicksort(enumeration, members, 2 * static_cast<unsigned>(std::bit_width(members.size())));
  // Members of one value keep the order that they now have.
  std::vector<Enum::Member> unsorted = std::exchange(members, {});
  std::vector<std::uint32_t> order(unsorted.size());
  std::iota(order.begin(), order.end(), 0);
  common::sort_by(order, [&](std::uint32_t at) { return std::pair(rank_of(enumeration, unsorted[at].value), at); });
  for (const std::uint32_t at : order) members.push_back(std::move(unsorted[at]));
}

}  // namespace replicate::impl
