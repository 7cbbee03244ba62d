#include "sim/scenario/rules.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include <replicate/value.h>

namespace scenario {
namespace {

enum class Audience { Nearby, Everyone, Team, Owner, Host };
// Between the radius and 1.1 times it, a client may hold the object or not.
enum class Sees { Never, Maybe, Always };

struct Facts {
  Audience audience = Audience::Everyone;
  std::optional<net::Vec3> at = {};
  float radius = 0;
  rep::AnyId parent = {};
};

Facts facts_of(const net::Thing& thing) { return {Audience::Nearby, thing.at}; }
Facts facts_of(const net::Player& player) { return {Audience::Nearby, player.at}; }
Facts facts_of(const net::Missile& missile) { return {Audience::Nearby, missile.at}; }
Facts facts_of(const net::Beacon& beacon) { return {Audience::Nearby, beacon.at, 500}; }
Facts facts_of(const net::Item& item) { return {.audience = Audience::Nearby, .parent = item.holder}; }
Facts facts_of(const add_on::net::Pet& pet) { return {.audience = Audience::Nearby, .parent = pet.keeper}; }
Facts facts_of(const net::Orders& /*orders*/) { return {Audience::Team}; }
Facts facts_of(const net::Purse& /*purse*/) { return {Audience::Owner}; }
Facts facts_of(const net::Brain& /*brain*/) { return {Audience::Host}; }
Facts facts_of(const auto& /*other*/) { return {}; }

template <class... T, class Visit>
void for_each_object(rep::TypeList<T...> /*types*/, rep::World world, Visit visit) {
  const auto visit_all = [&]<class Type>() {
    if constexpr (rep::Object<Type>) {
      for (const auto [id, value] : world.all<Type>()) visit(id, value);
    }
  };
  (visit_all.template operator()<T>(), ...);
}

class Expectation {
 public:
  Expectation(rep::World world, const Rules& rules, const Peer& peer) : world_(world), rules_(&rules), peer_(&peer) {
    for_each_object(net::Types{}, world, [&](rep::AnyId id, const auto& value) { facts_[id] = facts_of(value); });
    for (const auto& [key, camera] : rules.cameras) {
      if (key.first == peer.id() && camera.radius > 0) eyes_.push_back(camera);
    }
    for (const auto& [id, radius] : rules.view_radii) {
      if (!owns(id)) continue;
      const net::Vec3 at = world.find(id)->at;
      eyes_.push_back({{at.x, at.y, at.z}, radius});
    }
  }

  Sees sees(rep::AnyId id) const {
    const Facts& facts = facts_.at(id);
    if (facts.audience == Audience::Host || (facts.audience == Audience::Owner && !owns(id)) ||
        (facts.audience == Audience::Team && !allied(id))) {
      return Sees::Never;
    }
    for (const rep::Connection whom : {peer_->id(), rep::Connection{}}) {
      const auto setting = rules_->shown.find({id, whom});
      if (setting != rules_->shown.end()) return setting->second ? Sees::Always : Sees::Never;
    }
    if (owns(id) || facts.audience != Audience::Nearby) return Sees::Always;
    if (facts_.contains(facts.parent)) return sees(facts.parent);
    return facts.at ? by_distance(*facts.at, facts.radius) : Sees::Never;
  }

  template <class T>
  bool matches(rep::Id<T> id, const T& value) const {
    if (peer_->encoding == rep::Encoding::InPlace) return peer_->client.latest(id) == &value;
    T expected = rep::rounded(value);
    if constexpr (std::is_same_v<T, net::Player>) {
      expected.secret = 0;
      if (!owns(id)) expected.gold = 0;
      if (!allied(id)) expected.plan = 0;
    }
    return (*peer_)[id] == expected && *peer_->client.shown(id) == expected;
  }

  bool owns(rep::AnyId id) const { return world_.owner(id) == peer_->id(); }

 private:
  bool allied(rep::AnyId id) const {
    return owns(id) || (world_.team(id) && world_.team(id) == world_.team(peer_->id()));
  }

  Sees by_distance(net::Vec3 at, float type_radius) const {
    Sees best = Sees::Never;
    for (const rep::Viewpoint& eye : eyes_) {
      const float radius = type_radius > 0 ? type_radius : eye.radius;
      const float distance = std::hypot(at.x - eye.at[0], rules_->axes == rep::Axes::XZ ? 0 : at.y - eye.at[1],
                                        rules_->axes == rep::Axes::XY ? 0 : at.z - eye.at[2]);
      best = std::max(best, distance <= radius ? Sees::Always : distance <= 1.1F * radius ? Sees::Maybe : Sees::Never);
    }
    return best;
  }

  rep::World world_;
  const Rules* rules_;
  const Peer* peer_;
  std::map<rep::AnyId, Facts> facts_;
  std::vector<rep::Viewpoint> eyes_;
};

template <class T>
const char* fault_of(const Expectation& expected, const Peer& peer, rep::Id<T> id, const T& value) {
  if (!peer.holds(id)) return expected.sees(id) == Sees::Always ? "is missing" : nullptr;
  if (expected.sees(id) == Sees::Never) return "is held, though it may not be seen";
  if (peer.client.owns(id) != expected.owns(id)) return "has the wrong owner";
  return expected.matches(id, value) ? nullptr : "has wrong values";
}

}  // namespace

std::string first_difference(rep::World world, const Rules& rules, const Peer& peer) {
  std::set<rep::AnyId> held;
  for (const rep::AnyId id : peer.client.latest()) {
    if (!world.alive(id)) return "the dead object " + std::to_string(id.bits) + " is held";
    if (!held.insert(id).second) return std::to_string(id.bits) + " is held twice";
  }
  if (held != peer.announced()) return "the notices do not add up to the replicas";

  const Expectation expected(world, rules, peer);
  std::string difference;
  for_each_object(net::Types{}, world, [&]<class T>(rep::Id<T> id, const T& value) {
    const char* fault = difference.empty() ? fault_of(expected, peer, id, value) : nullptr;
    if (fault == nullptr) return;
    difference = std::string(rep::Traits<T>::name) + " " + std::to_string(id.bits) + " " + fault +
                 "\nhost:   " + rep::to_json(value).substr(0, 600) +
                 "\nclient: " + (peer.holds(id) ? rep::to_json(peer[id]).substr(0, 600) : "");
  });
  return difference;
}

}  // namespace scenario
