#include "host/saves/consistency.h"

#include <algorithm>

#include <replicate/c/world.h>

#include "base/finite.h"
#include "host/interest/visibility_rules.h"

namespace replicate::impl {
namespace {

enum class Use : std::uint8_t { Unlisted, Free, Object, Owned, Destroyed };

bool is_visibility(std::uint32_t value) { return value <= REP_VISIBILITY_HIDDEN; }
bool is_within(float value, float least, float most) { return is_finite(value) && value >= least && value <= most; }
bool is_priority(float value) { return is_within(value, kLeastPriority, kMostPriority); }
bool is_radius(float value) { return is_within(value, 0, 0) || is_within(value, kLeastRadius, kMostRadius); }

class Checker {
 public:
  explicit Checker(const SaveContents& contents) : all_(&contents) {}

  std::string_view run() {
    if (all_->last_connection > UINT64_MAX / 2) return "its last connection id is impossible";
    if (all_->extent > all_->generations.size() || !check_indices()) return "its ids contradict each other";
    if (!change(all_->destroyed, Use::Object, Use::Destroyed)) return "it destroys an object that it does not have";
    if (!check_rules()) return "a rule of who sees an object is impossible";
    return std::ranges::all_of(all_->users, [&](const SavedUser& user) { return check_user(user); })
               ? ""
               : "what it keeps for a user is impossible";
  }

 private:
  bool is_object(Index index) const { return index < uses_.size() && uses_[index] >= Use::Object; }

  bool change(const std::vector<Index>& indices, Use from, Use to) {
    return std::ranges::all_of(
        indices, [&](Index index) { return index < uses_.size() && std::exchange(uses_[index], to) == from; });
  }

  bool check_indices() {
    uses_.resize(all_->extent);
    for (const SavedObjects& objects : all_->objects) {
      if (objects.spawned > objects.indices.size() || !change(objects.indices, Use::Unlisted, Use::Object))
        return false;
    }
    if (!change(all_->free, Use::Unlisted, Use::Free)) return false;
    for (std::size_t index = 0; index < all_->generations.size(); ++index) {
      const bool used_up = index < uses_.size() && uses_[index] == Use::Unlisted;
      if (used_up != (all_->generations[index] == 0)) return false;
    }
    return true;
  }

  bool check_rules() const {
    const auto good_rules = [&](const saved::Rules& each) {
      return is_object(each.object()) && is_visibility(each.visibility()) && is_priority(each.priority()) &&
             is_radius(each.view_radius());
    };
    const auto good_team = [&](const saved::TeamVisibility& each) {
      return is_object(each.object()) && is_visibility(each.visibility());
    };
    const auto good_parent = [&](const saved::Reparented& each) {
      return is_object(each.object()) && (each.former_parent() == kNoIndex || is_object(each.former_parent()));
    };
    return std::ranges::all_of(all_->rules, good_rules) && std::ranges::all_of(all_->team_visibility, good_team) &&
           std::ranges::all_of(all_->reparented, good_parent);
  }

  bool check_user(const SavedUser& user) {
    const auto good_override = [&](const saved::Override& each) {
      return is_object(each.object()) && is_visibility(each.visibility()) && is_priority(each.priority());
    };
    return user.space != REP_ALL_SPACES && change(user.owned, Use::Object, Use::Owned) &&
           std::ranges::all_of(user.overrides, good_override);
  }

  const SaveContents* all_;
  std::vector<Use> uses_;
};

}  // namespace

std::string_view find_inconsistency(const SaveContents& contents) { return Checker(contents).run(); }

}  // namespace replicate::impl
