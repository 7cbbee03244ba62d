#include "client/prediction/input_buffer.h"

#include "codec/value/input_rules.h"

namespace replicate::impl {

bool InputBuffer::takes_input(rep_id id, const Type& type) const {
  const std::uint32_t slot = latest_->find(id);
  return slot != kNotHeld && latest_->info(slot).access == FieldAccess::Owner &&
         latest_->held()[slot].type_codec->type->input == &type;
}

void InputBuffer::set(rep_id id, const Type& type, const void* input, MisuseWarnings& warnings) {
  if (replaying_ || !takes_input(id, type)) return;
  auto entry = std::ranges::find(inputs_, id, &ObjectInput::id);
  if (entry == inputs_.end()) {
    if (inputs_.size() == kMaxInputs) {
      return warnings.warn_once("a client steers at most 31 objects at once, so input for more is ignored");
    }
    entry = inputs_.insert(entry, {id, &type, default_words(type.layout), type.layout.defaults});
  }
  latch_input(type.layout, input, entry->words.data(), warnings);
  entry->decode(entry->words.data());
}

const void* InputBuffer::find(rep_id id, const Type& type) const {
  const std::vector<ObjectInput>& inputs = replaying_ ? replayed_ : inputs_;
  const auto entry = std::ranges::find(inputs, id, &ObjectInput::id);
  return entry != inputs.end() && entry->type == &type ? entry->value.data() : nullptr;
}

void InputBuffer::begin_replay(std::uint32_t frame) {
  replaying_ = true;
  replayed_.clear();
  if (newest_ - frame >= frames_.size()) return;
  for_each_input(*schema_, frames_[frames_.size() - 1 - (newest_ - frame)],
                 [&](rep_id id, const Type& type, const Word* words) {
                   replayed_.emplace_back(ObjectInput{id, &type, {}, type.layout.defaults}).decode(words);
                 });
}

bool InputBuffer::end_step(bool even_if_empty) {
  std::erase_if(inputs_, [&](const ObjectInput& entry) { return !takes_input(entry.id, *entry.type); });
  if (inputs_.empty() && !even_if_empty) return false;
  if (frames_.size() == kRememberedFrames) frames_.pop_front();
  InputFrame& frame = frames_.emplace_back();
  ++newest_;
  for (ObjectInput& entry : inputs_) {
    std::ranges::copy(entry.words, append_input(frame, entry.id, *entry.type));
    // A `press` field counts for one step. Every other field keeps its value until the game sets it again.
    release_presses(entry.type->layout, entry.words.data());
    entry.decode(entry.words.data());
  }
  return true;
}

// The header has only the low 16 bits of the number. The whole number is the latest with those bits, up to `newest_`.
std::uint32_t InputBuffer::consumed_at(const StateHeader& header) const {
  return header.has_input ? newest_ - static_cast<std::uint16_t>(newest_ - header.input_consumed) : consumed_;
}

void InputBuffer::acknowledge(const StateHeader& header) {
  if (!header.has_input) return;
  consumed_ = consumed_at(header);
  received_ = consumed_ + std::min(header.input_waiting, newest_ - consumed_);
}

void InputBuffer::fill(AckPacket& ack, std::uint32_t limit) const {
  ack.frame_count = std::min({static_cast<std::uint32_t>(frames_.size()), newest_ - received_, limit});
  ack.first_frame = newest_ - ack.frame_count + 1;
  std::copy(frames_.end() - ack.frame_count, frames_.end(), ack.frames.begin());
}

}  // namespace replicate::impl
