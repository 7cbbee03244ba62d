#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>

#include "base/time.h"
#include "codec/message/pieces.h"
#include "link/link.h"

namespace replicate::impl {

// Spreads out the messages that have piled up in an outage or a stall, so that they do not pass a host's limits.
//
// A host does not tell its limits. So this keeps a copy of the token bucket that a host has by default, and holds back
// what would overflow it. A game that overflows such a bucket by itself must have a host with higher limits, or else is
// flooding. Its messages go as they come, for the host to judge.
class MessagePacer {
 public:
  // For each message, when the game sends it.
  void note_queued() { unpaced_ |= ++game_level_ > kBurst; }

  // Once a frame, after its packets. `backlog` is the reliable bytes that the host has not acknowledged.
  void advance(Time now, Time heard_at, std::size_t backlog) {
    // What a game sends right after a long frame is spread over that frame.
    game_level_ = std::max(game_level_, 0.0) - kRate * seconds(now - now_.value_or(now));
    // Messages that are sent into a silence, or are not yet acknowledged, may all reach the host in one instant. So
    // they stay in the bucket until it is heard from.
    if (now_ && *now_ - heard_at_ <= kLongestUsualSilence) {
      const double in_flight = std::min(sent_level_, static_cast<double>(backlog) / kSmallestCommand);
      sent_level_ = std::max(in_flight, sent_level_ - kRate * seconds(std::max<Time>(0, heard_at - heard_at_)));
    }
    now_ = now;
    heard_at_ = heard_at;
  }

  // False if it must wait.
  bool admit_request() {
    if (!unpaced_ && sent_level_ >= kRequestLevel) return false;
    ++sent_level_;
    return true;
  }

  // Calls send(packet) for the commands that may go, with at most `room` bytes. `unanswered` counts the messages that
  // have gone and have no outcome yet.
  template <class Send>
  void send_commands(Outbox& commands, std::size_t room, std::size_t unanswered, Send send) {
    if (!unpaced_) {
      room = std::min(room,
                      static_cast<std::size_t>(std::max(0.0, kCommandLevel - sent_level_) / kPieceCost) * kMaxPacket);
    }
    const auto may_go = [&](const auto& /*command*/) {
      return unpaced_ || (sent_level_ + 1 <= kCommandLevel && (!behind_ || unanswered < kMostUnanswered));
    };
    commands.drain(room, kMaxPacket, may_go, [&](Bytes packet) {
      sent_level_ += commands.starting() ? 1 : kPieceCost;
      unanswered += commands.starting() ? 1 : 0;
      send(packet);
    });
    behind_ = commands.count() != 0;
  }

  bool paced() const { return !unpaced_; }

 private:
  // A host's defaults, in messages.
  static constexpr double kRate = 1000;
  static constexpr double kBurst = 4 * kRate;
  // Requests cannot wait long, so commands leave them room. What is left above that is for jitter.
  static constexpr double kCommandLevel = 3500;
  static constexpr double kRequestLevel = 3900;
  // A host takes four times as many packets as messages, and some of those are replies and receipts.
  static constexpr double kPieceCost = 0.3;
  // A host lets 4,096 await the game's answer. This also keeps a backlog from outrunning its outcomes.
  static constexpr std::size_t kMostUnanswered = 4000;
  static constexpr double kSmallestCommand = 32;  // Bytes.
  // A host sends at least once a second.
  static constexpr Time kLongestUsualSilence = 5 * kSecond / 4;

  double game_level_ = 0;  // The level that the game's own timing would give the host's bucket.
  double sent_level_ = 0;  // The highest level that what has been sent can give it.
  bool unpaced_ = false;
  bool behind_ = false;  // The last send left commands waiting.
  std::optional<Time> now_;
  Time heard_at_ = 0;
};

}  // namespace replicate::impl
