#include "host/objects/rewind_history.h"

#include <functional>

#include "codec/value/blend.h"
#include "codec/value/pose.h"

namespace replicate::impl {

void RewindHistory::take_snapshot(Index object, rep_tick tick, bool teleported) {
  // There is room for a snapshot in every tick, and for one more that gives the state with which the oldest tick began.
  auto& snapshots = snapshots_.try_emplace(object, ticks_ + 2).first->second;
  Snapshot snapshot = snapshots.full() ? std::move(snapshots.front()) : Snapshot();
  const ChangeRecord record = store_->record(object);
  snapshot.tick = tick;
  snapshot.teleported = teleported;
  snapshot.words.assign(record.words(), record.words() + record.type_codec().type->layout.words);
  snapshots.push_back(std::move(snapshot));
}

void RewindHistory::copy_present(Index object, Buffer& value) const {
  const auto* present = static_cast<const std::uint8_t*>(store_->value(object));
  value.assign(present, present + store_->type(object).layout.size);
}

void RewindHistory::restore(Index object, const Snapshot& snapshot, void* value) const {
  for (const VariableCodec& variable_codec : store_->type_codec(object).variables) {
    dequantise(*variable_codec.variable, snapshot.words.data(), value);
  }
}

void* RewindHistory::present(Index object) {
  Buffer& value = values_used_ < values_.size() ? values_[values_used_] : values_.emplace_back();
  ++values_used_;
  copy_present(object, value);
  return value.data();
}

// The state in a tick is that of the last snapshot at or before it. A teleport is never blended, nor is a change of the
// parent that the object is attached to.
void* RewindHistory::at(Index object, double time, rep_tick from, rep_tick to) {
  const auto found = snapshots_.find(object);
  if (found == snapshots_.end()) return nullptr;
  const auto& snapshots = found->second;
  const auto after_from = std::ranges::upper_bound(snapshots, from, {}, &Snapshot::tick);
  const auto after_to = std::ranges::upper_bound(snapshots, to, {}, &Snapshot::tick);
  if (after_from == snapshots.begin()) return nullptr;
  void* value = present(object);
  restore(object, *std::prev(after_from), value);
  if (after_from == after_to || std::any_of(after_from, after_to, std::mem_fn(&Snapshot::teleported))) return value;
  copy_present(object, next_);
  restore(object, *std::prev(after_to), next_.data());
  if (same_frame(store_->type(object), value, next_.data())) {
    const double fraction = (time - static_cast<double>(from)) / static_cast<double>(to - from);
    blend(store_->type_codec(object), value, next_.data(), fraction, value);
  }
  return value;
}

}  // namespace replicate::impl
