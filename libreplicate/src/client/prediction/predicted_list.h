// The container in which Predictor and PredictedSpawns keep their objects. It keeps them oldest first, which is the
// order in which the game steps them, and finds them by id or by type.
//
// Removing an object leaves a gap, so that many can go in one frame at a constant cost each. The list's owner calls
// `close_gaps` at the end of the client's receive. A loop of the game's must skip the gaps that come after that.
#pragma once

#include <cstdint>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include "base/trim.h"
#include "client/prediction/predicted_object.h"

namespace replicate::impl {

// `Object` derives from PredictedObject.
template <class Object>
class PredictedList {
 public:
  Object& add(Object object) {
    // The game may hold pointers into the objects' buffers, so a growing list must move its objects and not copy them.
    static_assert(std::is_nothrow_move_constructible_v<Object> || !std::is_copy_constructible_v<Object>);
    index(object, objects_.size());
    return objects_.emplace_back(std::move(object));
  }
  void remove(Object& object) { by_id_.erase(std::exchange(object.id, 0)); }
  void close_gaps() {
    if (by_id_.size() == objects_.size()) return;
    std::erase_if(objects_, [](const Object& object) { return object.id == 0; });
    by_type_.clear();
    for (std::size_t place = 0; place < objects_.size(); ++place) index(objects_[place], place);
    trim(objects_);
    trim_table(by_id_);
  }

  Object* find(rep_id id) {
    if (by_id_.empty()) return nullptr;
    const auto found = by_id_.find(id);
    return found != by_id_.end() ? &objects_[found->second] : nullptr;
  }
  // Includes the gaps, whose id is 0.
  std::span<Object> all() { return objects_; }
  // The positions in `all` of the objects of one type, in rising order.
  std::span<const std::uint32_t> places_of(std::uint32_t type) const {
    const auto found = by_type_.find(type);
    return found != by_type_.end() ? std::span(found->second) : std::span<const std::uint32_t>();
  }

 private:
  void index(const Object& object, std::size_t place) {
    by_id_[object.id] = static_cast<std::uint32_t>(place);
    by_type_[object.present.type_codec().type->index].push_back(static_cast<std::uint32_t>(place));
  }

  std::vector<Object> objects_;
  boost::unordered_flat_map<rep_id, std::uint32_t> by_id_;
  boost::unordered_flat_map<std::uint32_t, std::vector<std::uint32_t>> by_type_;
};

}  // namespace replicate::impl
