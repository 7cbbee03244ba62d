#include "client/steering.h"

#include "codec/value/input_rules.h"

namespace replicate::impl {

bool Steering::steers(rep_id id, const Type& type) const {
  const std::uint32_t slot = latest_->find(id);
  return slot != kNotHeld && latest_->label(slot).access == FieldAccess::Owner &&
         latest_->held()[slot].type_codec->type->input == &type;
}

void Steering::set(rep_id id, const Type& type, const void* input, ClampWarnings& clamp_warnings) {
  if (replaying_ || !steers(id, type)) return;
  auto stick = std::ranges::find(sticks_, id, &Stick::id);
  if (stick == sticks_.end()) {
    if (sticks_.size() == kMaxInputs) {
      return clamp_warnings.warn_once("a client steers at most 31 objects at once, so input for more is ignored");
    }
    stick = sticks_.insert(stick, {id, &type, default_words(type.layout), type.layout.defaults});
  }
  latch_input(type.layout, input, stick->words.data(), clamp_warnings);
  stick->decode(stick->words.data());
}

const void* Steering::find(rep_id id, const Type& type) const {
  const std::vector<Stick>& sticks = replaying_ ? replayed_ : sticks_;
  const auto stick = std::ranges::find(sticks, id, &Stick::id);
  return stick != sticks.end() && stick->type == &type ? stick->value.data() : nullptr;
}

void Steering::begin_replay(std::uint32_t frame) {
  replaying_ = true;
  replayed_.clear();
  if (newest_ - frame >= frames_.size()) return;
  for_each_input(*schema_, frames_[frames_.size() - 1 - (newest_ - frame)],
                 [&](rep_id id, const Type& type, const Word* words) {
                   replayed_.emplace_back(Stick{id, &type, {}, type.layout.defaults}).decode(words);
                 });
}

bool Steering::end_step() {
  std::erase_if(sticks_, [&](const Stick& stick) { return !steers(stick.id, *stick.type); });
  if (sticks_.empty()) return false;
  if (frames_.size() == kRememberedFrames) frames_.pop_front();
  InputFrame& frame = frames_.emplace_back();
  ++newest_;
  for (Stick& stick : sticks_) {
    std::ranges::copy(stick.words, append_input(frame, stick.id, *stick.type));
    release_presses(stick.type->layout, stick.words.data());
    stick.decode(stick.words.data());
  }
  return true;
}

std::uint32_t Steering::consumed_at(const StateHeader& header) const {
  return header.has_input ? newest_ - static_cast<std::uint16_t>(newest_ - header.input_consumed) : consumed_;
}

void Steering::acknowledge(const StateHeader& header) {
  if (!header.has_input) return;
  consumed_ = consumed_at(header);
  received_ = consumed_ + std::min(header.input_waiting, newest_ - consumed_);
  while (frames_.size() > newest_ - consumed_) frames_.pop_front();
}

void Steering::fill(AckPacket& ack, std::uint32_t limit) const {
  ack.frame_count = std::min({static_cast<std::uint32_t>(frames_.size()), newest_ - received_, limit});
  ack.first_frame = newest_ - ack.frame_count + 1;
  std::copy(frames_.end() - ack.frame_count, frames_.end(), ack.frames.begin());
}

}  // namespace replicate::impl
