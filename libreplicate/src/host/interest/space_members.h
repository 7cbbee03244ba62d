// What is in each space: its objects and its connections. VisibilityRules keeps the lists as the game's calls change
// them, so that whatever concerns one space costs time only for that space's members.
#pragma once

#include <algorithm>
#include <vector>

#include <replicate/c/base.h>
#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>

#include "base/trim.h"
#include "host/objects/store.h"

namespace replicate::impl {

struct Connection;

class SpaceMembers {
 public:
  // Space 0 lists only `always_relevant`, so that a game without spaces keeps no other list.
  struct Lists {
    boost::unordered_flat_set<Index> objects;
    // The objects that a connection may see without being near them: those for everyone, and those shown to all.
    boost::unordered_flat_set<Index> always_relevant;
    boost::unordered_flat_set<Connection*> connections;
  };

  // REP_ALL_SPACES has lists of its own. The result lasts until the next change.
  const Lists& operator[](rep_space space) const {
    if (space == 0) return first_;
    const auto found = others_.find(space);
    return found != others_.end() ? found->second : none_;
  }
  // As rep_world_spaces.
  std::vector<rep_space> in_use() const {
    std::vector<rep_space> spaces{0};
    for (const auto& [space, lists] : others_) {
      if (space != REP_ALL_SPACES) spaces.push_back(space);
    }
    std::ranges::sort(spaces);
    return spaces;
  }

  // To take something out of its space for good, move it to space 0. An object must not be listed as always relevant.
  void move(Index object, rep_space from, rep_space to) { move(&Lists::objects, object, from, to); }
  void move(Connection& connection, rep_space from, rep_space to) { move(&Lists::connections, &connection, from, to); }
  void set_always_relevant(Index object, rep_space space, bool relevant) {
    auto& listed = (space == 0 ? first_ : others_.at(space)).always_relevant;
    if (relevant) {
      listed.insert(object);
    } else if (listed.erase(object) != 0) {
      trim_table(listed);
    }
  }

 private:
  template <class Member>
  void move(boost::unordered_flat_set<Member> Lists::*list, Member member, rep_space from, rep_space to) {
    if (from != 0) {
      Lists& old = others_.at(from);
      (old.*list).erase(member);
      trim_table(old.*list);
      if (old.objects.empty() && old.connections.empty()) others_.erase(from);
      trim_table(others_);
    }
    if (to != 0) (others_[to].*list).insert(member);
  }

  Lists first_;
  boost::unordered_flat_map<rep_space, Lists> others_;
  Lists none_;  // This stands in for the lists of every space that is not in use.
};

}  // namespace replicate::impl
