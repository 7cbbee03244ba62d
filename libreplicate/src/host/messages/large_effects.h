// The effects that go to one client in pieces, from wire level 2. They take what the other messages leave of each
// send's budget, one effect at a time. An effect that has been begun is finished, since the client can do nothing with
// a part of one. An effect that waits too long for its turn is dropped whole.
#pragma once

#include <list>
#include <memory>

#include "codec/message/message_writer.h"

namespace replicate::impl {

class LargeEffects {
 public:
  // An effect of up to this many bytes is never cut: it goes in the send that follows its step, or not at all.
  static constexpr std::size_t kLargestUncut = 512;

  void push(std::shared_ptr<const OutgoingMessage> effect) { waiting_.push_back(std::move(effect)); }
  bool empty() const { return !current_ && waiting_.empty(); }

  // Sends pieces until the writer has no more room.
  void send(MessageWriter& writer) {
    while (!empty()) {
      const OutgoingMessage& effect = current_ ? *current_ : *waiting_.front();
      const std::size_t taken = writer.add_piece(effect, sent_, finished_ + 1);
      if (taken == 0) return;
      if (!current_) {
        current_ = std::move(waiting_.front());
        waiting_.pop_front();
      }
      sent_ += taken;
      if (sent_ == effect.alone(writer.form()).size()) end_current();
    }
  }

  // Drops the effects from before this tick that have not been begun. Returns how many.
  std::size_t drop_older_than(rep_tick tick) {
    return waiting_.remove_if(
        [&](const auto& effect) { return std::get<envelope::Message>(effect->head).tick < tick; });
  }
  // Returns how many there were.
  std::size_t drop_all() {
    const std::size_t count = waiting_.size() + (current_ ? 1 : 0);
    if (current_) end_current();
    waiting_.clear();
    return count;
  }

 private:
  void end_current() {
    current_.reset();
    sent_ = 0;
    ++finished_;
  }

  std::shared_ptr<const OutgoingMessage> current_;  // The effect that has been begun, if any.
  std::size_t sent_ = 0;                            // How many of its bytes have gone.
  std::uint64_t finished_ = 0;                      // The pieces of the current effect carry this number plus one.
  std::list<std::shared_ptr<const OutgoingMessage>> waiting_;
};

}  // namespace replicate::impl
