#include "schema/field_pairing.h"

#include <algorithm>
#include <map>

namespace replicate::impl {
namespace {

// What holds one id of a table.
struct Place {
  bool host_only() const { return field != nullptr && field->access == FieldAccess::Host; }
  bool sent() const { return field != nullptr && !host_only(); }

  std::string_view name;
  std::uint16_t id = 0;
  const Field* field = nullptr;  // Null if it is deprecated.
  std::ptrdiff_t rank = -1;      // Its index among the places that are counted, or -1.
};

class Places {
 public:
  Places(const Type& type, const std::vector<Field>& fields) {
    for (const Field& field : fields) all_.push_back({field.name, field.id, &field});
    for (const DeprecatedField& field : type.deprecated) all_.push_back({field.name, field.id});
    std::ranges::sort(all_, {}, &Place::id);
    for (const Place& place : all_) by_name_[place.name] = &place;
  }

  // Leaves out the places that are host-only in the older version, or that have been added as host-only since.
  void count(const Places& older) {
    for (Place& place : all_) {
      const Place* before = older.named(place.name);
      if ((before != nullptr ? before : &place)->host_only()) continue;
      place.rank = std::ssize(counted_);
      counted_.push_back(&place);
    }
  }

  const std::vector<const Place*>& counted() const { return counted_; }
  // Each of these returns null if there is no such place.
  const Place* named(std::string_view name) const {
    const auto found = by_name_.find(name);
    return found != by_name_.end() ? found->second : nullptr;
  }
  const Place* ranked(std::ptrdiff_t rank) const {
    return rank >= 0 && rank < std::ssize(counted_) ? counted_[static_cast<std::size_t>(rank)] : nullptr;
  }
  const Place* with_id(int id) const {
    const auto found = std::ranges::lower_bound(all_, id, {}, &Place::id);
    return found != all_.end() && found->id == id ? &*found : nullptr;
  }

 private:
  std::vector<Place> all_;
  std::vector<const Place*> counted_;
  std::map<std::string_view, const Place*> by_name_;
};

// A field that is gone has no line of its own, so it is reported at that of its table or union.
Location within(Location outer, std::string_view name) {
  outer.subject.append(".").append(name);
  return outer;
}

// How far the fields before a place have moved.
struct Shift {
  std::ptrdiff_t rank = 0;
  int id = 0;
};

// Returns what has become of a place, or null if it is gone. One whose name is gone is sought by its id, and then by
// its rank.
const Place* successor(const Place& was, const Places& before, const Places& after, Shift shift) {
  const auto has_new_name = [&](const Place* place) {
    return place != nullptr && before.named(place->name) == nullptr;
  };
  const Place* same_name = after.named(was.name);
  const Place* same_id = after.with_id(was.id + shift.id);
  // A field may be deprecated under a new name, so that its old name can go to a field of another type.
  if (has_new_name(same_id) && (same_name == nullptr || same_id->field == nullptr)) return same_id;
  if (same_name != nullptr) return same_name;
  const Place* same_rank = after.ranked(was.rank + shift.rank);
  return has_new_name(same_rank) ? same_rank : nullptr;
}

}  // namespace

// Of the fields that one insertion moves, only the first is reported.
std::vector<FieldMatch> pair_fields(const Type& older, const std::vector<Field>& older_fields, const Type& newer,
                                    const std::vector<Field>& newer_fields, Diagnostics& diagnostics) {
  Places before(older, older_fields);
  Places after(newer, newer_fields);
  before.count(before);
  after.count(before);
  std::vector<FieldMatch> pairs;
  Shift shift;
  for (const Place* was : before.counted()) {
    if (!was->sent()) continue;
    const Place* now = successor(*was, before, after, shift);
    if (now == nullptr) {
      diagnostics.add(within(newer.location, was->name), "it has been removed; put it back, and mark it `deprecated`");
      --shift.rank;
      continue;
    }
    if (now->name == was->name && now->id != was->id && now->rank != was->rank + shift.rank) {
      diagnostics.add(now->field != nullptr ? now->field->location : within(newer.location, was->name),
                      "it has moved from id {} to id {}; keep the fields in their order, and add new ones at the end",
                      was->id, now->id);
    }
    shift = {now->rank >= 0 ? now->rank - was->rank : shift.rank - 1, now->id - was->id};
    if (now->sent()) pairs.push_back({was->field, now->field});
  }
  return pairs;
}

std::vector<FieldMatch> pair_members(const std::vector<Field>& older, const std::vector<Field>& newer,
                                     const Union& variant, Diagnostics& diagnostics) {
  std::vector<FieldMatch> pairs;
  for (const Field& was : older) {
    auto now = std::ranges::find(newer, was.name, &Field::name);
    if (now == newer.end()) {
      now = std::ranges::find(newer, was.id, &Field::id);
      if (now != newer.end() && std::ranges::count(older, now->name, &Field::name) != 0) now = newer.end();
    }
    if (now == newer.end()) {
      diagnostics.add(within(variant.tags.location, was.name), "this member has been removed; put it back");
    } else if (now->id != was.id) {
      diagnostics.add(
          within(variant.tags.location, was.name),
          "its number has changed from {} to {}; keep the members in their order, and add new ones at the end", was.id,
          now->id);
    } else {
      pairs.push_back({&was, &*now});
    }
  }
  return pairs;
}

}  // namespace replicate::impl
