#include "host/objects/rewind_history.h"

#include <cmath>

#include "codec/value/blend.h"

namespace replicate::impl {

void RewindHistory::note(Index object, rep_tick tick, bool teleported) {
  // One moment a tick at most, and one more for the state that the oldest tick began with.
  auto& past = pasts_.try_emplace(object, ticks_ + 2).first->second;
  Moment moment = past.full() ? std::move(past.front()) : Moment();
  const ChangeRecord record = store_->record(object);
  moment.tick = tick;
  moment.teleported = teleported;
  moment.words.assign(record.words(), record.words() + record.type_codec().type->layout.words);
  past.push_back(std::move(moment));
}

void RewindHistory::unpack(Index object, const Moment& moment, Buffer& value) const {
  const auto* present = static_cast<const std::uint8_t*>(store_->value(object));
  value.assign(present, present + store_->type(object).layout.size);
  for (const VariableCodec& variable_codec : store_->type_codec(object).variables) {
    dequantise(*variable_codec.variable, moment.words.data(), value.data());
  }
}

const void* RewindHistory::at(Index object, double time) {
  const auto found = pasts_.find(object);
  if (found == pasts_.end()) return nullptr;
  const auto& past = found->second;
  const auto tick = static_cast<rep_tick>(std::max(time, 0.0));
  const auto next = std::ranges::find_if(past, [&](const Moment& moment) { return moment.tick > tick; });
  if (next == past.begin()) return nullptr;
  Buffer& value = values_used_ < values_.size() ? values_[values_used_] : values_.emplace_back();
  ++values_used_;
  unpack(object, *std::prev(next), value);
  if (next != past.end() && next->tick == tick + 1 && !next->teleported) {
    unpack(object, *next, next_);
    blend(store_->type_codec(object), value.data(), next_.data(), time - std::floor(time), value.data());
  }
  return value.data();
}

}  // namespace replicate::impl
