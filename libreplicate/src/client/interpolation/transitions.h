// Eases objects from one timeline to another on the screen. That happens when the client starts or stops predicting an
// object, and when the host's object takes over from a predicted spawn. The two timelines are some ticks apart, so a
// moving object would jump. Instead it starts where it was drawn, and its offset from its new path shrinks evenly.
//
// Replicas starts a transition as it moves the object, and calls `apply` whenever the game asks for the shown value.
#pragma once

#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include "base/time.h"
#include "base/trim.h"
#include "codec/value/blend.h"

namespace replicate::impl {

class Transitions {
 public:
  // The object is drawn at `from` now, and on the path that `to` is on once `span` has passed.
  void start(rep_id id, const TypeCodec& type_codec, const void* from, const void* to, Time now, Time span) {
    Transition& transition = transitions_[id];
    transition.offsets.clear();
    for (const Variable* variable : type_codec.smooth) transition.offsets.push_back(movement(*variable, to, from));
    transition.ends_at = now + span;
    transition.span = span;
  }
  void end(rep_id id) {
    if (const auto found = transitions_.find(id); found != transitions_.end()) found->second.offsets.clear();
  }
  // Call this at the start of a frame, since it frees what `apply` has returned.
  void forget_ended(Time now) {
    if (transitions_.empty()) return;
    boost::unordered::erase_if(transitions_, [&](const auto& each) { return now >= each.second.ends_at; });
    trim_table(transitions_);
  }

  // Returns `value`, or a copy with what is left of the object's offset. A teleport since the start ends the
  // transition.
  const void* apply(rep_id id, const TypeCodec& type_codec, const void* value, Time now, Time teleported_at) {
    if (transitions_.empty()) return value;
    const auto found = transitions_.find(id);
    if (found == transitions_.end()) return value;
    Transition& transition = found->second;
    if (transition.offsets.empty() || teleported_at > transition.ends_at - transition.span) return value;
    transition.value.assign(offset_by(value, 0), offset_by(value, type_codec.type->layout.size));
    const double left = seconds(transition.ends_at - now) / seconds(transition.span);
    for (std::size_t i = 0; i < transition.offsets.size(); ++i)
      displace(*type_codec.smooth[i], value, transition.offsets[i], left, transition.value.data());
    return transition.value.data();
  }

 private:
  struct Transition {
    std::vector<Components> offsets;  // One for each smooth variable, as at the start.
    Time ends_at = 0;
    Time span = 0;
    Buffer value;  // Holds the result of `apply`.
  };

  boost::unordered_flat_map<rep_id, Transition> transitions_;
};

}  // namespace replicate::impl
