// Spreads out the requests and commands that have piled up in an outage or a stall, so that the burst does not break
// the host's rate limit. PendingRequests and ClosingConnection ask it before they send each message.
//
// A host does not tell its limits. So the pacer models the bucket that a host has by default: each message raises its
// level by one, and it drains at a fixed rate. The pacer holds back whatever would make the bucket overflow.
//
// A game may send so fast that it would overflow that bucket even on a perfect link. Either its host has higher limits,
// or the game is flooding. In both cases pacing stops for the rest of the connection, and the host is left to judge.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>

#include "base/time.h"
#include "codec/message/pieces.h"
#include "link/link.h"

namespace replicate::impl {

class MessagePacer {
 public:
  // Call this for each message, when the game sends it.
  void note_queued() { unpaced_ |= ++game_level_ > kBurst; }

  // Drains the bucket. Call it once a frame, after the frame's packets have been read. `heard_at` is when the host was
  // last heard, and `backlog` is the reliable bytes that it has not acknowledged.
  void advance(Time now, Time heard_at, std::size_t backlog) {
    // The level may go below zero for one frame. So what a game sends right after a long frame counts as spread over
    // that frame.
    game_level_ = std::max(game_level_, 0.0) - kRate * seconds(now - now_.value_or(now));
    // Messages that were sent while the host was silent, or are not yet acknowledged, may all reach it in one instant.
    // So the bucket drains only over time in which the host was heard, and never below what may still be in flight.
    if (now_ && *now_ - heard_at_ <= kLongestUsualSilence) {
      const double in_flight = std::min(sent_level_, static_cast<double>(backlog) / kSmallestCommand);
      sent_level_ = std::max(in_flight, sent_level_ - kRate * seconds(std::max<Time>(0, heard_at - heard_at_)));
    }
    now_ = now;
    heard_at_ = heard_at;
  }

  // Counts one request as sent, or returns false if it must wait.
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
  // A host's default limits: messages a second, and messages in a burst.
  static constexpr double kRate = 1000;
  static constexpr double kBurst = 4 * kRate;
  // Commands may fill the bucket to the first of these levels, and requests to the second. Requests get the extra room
  // because they time out if they wait. What is left up to kBurst allows for jitter.
  static constexpr double kCommandLevel = 3500;
  static constexpr double kRequestLevel = 3900;
  // The cost of each further packet of a long command. A host allows four times as many packets as messages, but some
  // of those packets are AckPackets and receipts.
  static constexpr double kPieceCost = 0.3;
  // A host lets 4,096 messages await the game's answer. This limit also keeps a backlog of commands from running far
  // ahead of its outcomes.
  static constexpr std::size_t kMostUnanswered = 4000;
  static constexpr double kSmallestCommand = 32;  // In bytes. It gives the most commands that a backlog can hold.
  // A host sends at least once a second, so a longer silence is an outage.
  static constexpr Time kLongestUsualSilence = 5 * kSecond / 4;

  double game_level_ = 0;  // The level of the host's bucket if every message arrived when the game sent it.
  double sent_level_ = 0;  // The highest level that the messages really sent can have given it.
  bool unpaced_ = false;
  bool behind_ = false;  // The last send left commands waiting.
  std::optional<Time> now_;
  Time heard_at_ = 0;
};

}  // namespace replicate::impl
