#include "ring/recovery/ring_order.h"

namespace replicate::impl::ring {
namespace {

// A depth-first search for the longest cycle. It tries the members in their old order, so that order wins any tie.
class Search {
 public:
  Search(const Epoch& old, PlayerSet needed, const std::array<PlayerSet, kMaxPlayers>& reaches)
      : old_(&old), needed_(needed), reaches_(&reaches) {}

  // Adds `last` to the path, and tries every way to go on through `unused`. There are at most 7! paths, and the search
  // ends at the first ring that holds everyone.
  void extend(Player last, PlayerSet unused) {
    path_.push_back(last);
    const bool closes = path_.size() == 1 || are_linked(last, path_.front());
    if (closes && path_.size() > best.size() && (needed_ & ~Epoch::members_of(path_)) == 0) best = path_;
    for (Player next = old_->after(last); next != last; next = old_->after(next)) {
      if (path_.size() + static_cast<std::size_t>(std::popcount(unused)) <= best.size()) break;
      if (has(unused, next) && are_linked(last, next)) extend(next, unused & ~player_bit(next));
    }
    path_.pop_back();
  }

  std::vector<Player> best;

 private:
  bool are_linked(Player a, Player b) const { return has((*reaches_)[a], b) && has((*reaches_)[b], a); }

  const Epoch* old_;
  PlayerSet needed_;
  const std::array<PlayerSet, kMaxPlayers>* reaches_;
  std::vector<Player> path_;
};

}  // namespace

std::vector<Player> choose_ring_order(const Epoch& old, PlayerSet candidates, PlayerSet needed,
                                      const std::array<PlayerSet, kMaxPlayers>& reaches) {
  Search search(old, needed, reaches);
  Player server = old.order.front();
  for (std::size_t i = 0; i < old.order.size(); ++i, server = old.before(server)) {
    if (!has(candidates, server)) continue;
    candidates &= ~player_bit(server);
    search.extend(server, candidates);
  }
  return search.best;
}

}  // namespace replicate::impl::ring
