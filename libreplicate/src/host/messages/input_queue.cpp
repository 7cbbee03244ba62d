#include "host/messages/input_queue.h"

#include "codec/value/input_rules.h"
#include "host/versions/older_schema.h"

namespace replicate::impl {
namespace {

// More frames than this, waiting after a step has taken its own, are a surplus.
constexpr std::size_t kCushion = 4;

// Whether the game would miss nothing if it saw `neighbour` and never `frame`. Both must be for the same objects.
bool is_redundant_frame(const Schema& schema, const InputFrame& frame, const InputFrame& neighbour) {
  bool redundant = frame.size() == neighbour.size();
  for_each_input(schema, frame, [&](rep_id, const Type& type, const Word* words) {
    if (!redundant) return;
    const Word* other = neighbour.data() + (words - frame.data());
    redundant =
        std::equal(words - kInputHeadWords, words, other - kInputHeadWords) && is_redundant(type.layout, words, other);
  });
  return redundant;
}

}  // namespace

InputQueue::InputQueue(const Schema& schema, std::uint32_t tick_rate)
    : schema_(&schema), repeats_(std::max(2U, tick_rate / 6)), patience_(repeats_ * 3), starved_(patience_) {}

void InputQueue::convert_from(const OlderSchema& older) {
  schema_ = &older.model();
  older_ = &older;
}

void InputQueue::pop() {
  consumed_ = queued(0).number;
  head_ = (head_ + 1) % ring_.size();
  --count_;
}

void InputQueue::receive(const AckPacket& ack) {
  if (ack.frame_count != 0) ring_.resize(kMaxFrames);
  for (std::uint32_t i = 0; i < ack.frame_count; ++i) {
    const std::uint32_t number = ack.first_frame + i;
    if (static_cast<std::int32_t>(number - received_) <= 0) continue;
    if (count_ == ring_.size() && !ditch()) pop();
    Queued& last = queued(count_++);
    last.number = received_ = number;
    last.frame = ack.frames[i];
  }
}

// Drops the oldest waiting frame, if the frame before it or the one after it makes it redundant.
bool InputQueue::ditch() {
  const InputFrame& first = queued(0).frame;
  if (!is_redundant_frame(*schema_, first, current_) && !is_redundant_frame(*schema_, first, queued(1).frame))
    return false;
  pop();
  ++ditched_;
  return true;
}

void InputQueue::consume() {
  if (count_ == 0) return smear();
  // The first frame of a flow waits for one tick, so that one is in hand when the next comes late.
  if (starved_ == patience_ && count_ == 1) {
    ++starved_;
    return smear();
  }
  surplus_for_ = count_ > kCushion + 1 ? surplus_for_ + 1 : 0;
  if (surplus_for_ > patience_) {
    while (count_ > kCushion && ditch()) {
    }
  }
  current_.swap(queued(0).frame);
  pop();
  starved_ = 0;
  decode();
}

void InputQueue::smear() {
  surplus_for_ = 0;
  if (starved_ >= patience_) return;
  ++smeared_;
  const bool neutral = ++starved_ > repeats_;
  for_each_input(*schema_, current_, [&](rep_id, const Type& type, Word* words) {
    for (const Variable& variable : type.layout.variables) {
      // There is no neutral direction to face, so angles and rotations keep their last values.
      const bool facing = variable.coding == Coding::Angle || variable.coding == Coding::Quaternion;
      if (variable.press || (neutral && !facing)) quantise(variable, type.layout.defaults.data(), words);
    }
  });
  decode();
}

void InputQueue::decode() {
  decoded_.clear();
  values_.clear();
  for_each_input(*schema_, current_, [&](rep_id id, const Type& sent, const Word* words) {
    const Conversion* conversion = older_ != nullptr ? older_->inward.find(sent) : nullptr;
    const Type& type = conversion != nullptr ? conversion->target() : sent;
    const std::size_t at = round_up(values_.size(), kMostAlignment);
    decoded_.push_back({id, &type, at});
    values_.resize(at + type.layout.size);
    if (conversion != nullptr) {
      conversion->convert_input(words, &values_[at]);
    } else {
      decode_input(type.layout, words, &values_[at]);
    }
  });
}

const void* InputQueue::find(rep_id id, const Type& type) const {
  for (const Decoded& input : decoded_) {
    if (input.id == id && input.type == &type) return &values_[input.at];
  }
  return nullptr;
}

std::vector<std::vector<Word>> InputQueue::present_and_waiting(rep_id id, const Type& type, std::size_t most) const {
  std::vector<std::vector<Word>> inputs;
  for (std::size_t i = 0; i < std::min(most, count_ + 1) && inputs.size() == i; ++i) {
    const InputFrame& frame = i == 0 ? current_ : ring_[(head_ + i - 1) % ring_.size()].frame;
    for_each_input(*schema_, frame, [&](rep_id its_id, const Type& its_type, const Word* words) {
      if (its_id == id && &its_type == &type && inputs.size() == i)
        inputs.emplace_back(words, words + type.layout.words);
    });
  }
  return inputs;
}

void InputQueue::describe(rep_connection_stats& stats) const {
  stats.inputs_waiting = static_cast<std::uint32_t>(count_);
  stats.inputs_smeared = smeared_;
  stats.inputs_ditched = ditched_;
}

void InputQueue::describe(StateHeader& header) const {
  header.has_input = flowing();
  header.input_consumed = static_cast<std::uint16_t>(consumed_);
  header.input_waiting = std::min(received_ - consumed_, kMaxFrames);
}

}  // namespace replicate::impl
