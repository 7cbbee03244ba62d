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
#include <deque>
#include <optional>

#include "base/time.h"
#include "client/connection/host_connection.h"
#include "codec/message/pieces.h"
#include "link/link.h"

namespace replicate::impl {

class MessagePacer {
 public:
  // Call this for each message, when the game sends it.
  void note_queued() { unpaced_ |= ++game_level_ > kBurst; }

  // Drains the bucket. Call it once a frame, after the frame's packets have been read.
  void advance(Time now, const HostConnection& connection) {
    const Time heard_at = connection.heard_at();
    // An interrupted connection has no backlog, but will send its packets again.
    if (!connection.interrupted()) forget_delivered(connection.backlog());
    // The level may go below zero for one frame. So what a game sends right after a long frame counts as spread over
    // that frame.
    game_level_ = std::max(game_level_, 0.0) - kRate * seconds(now - now_.value_or(now));
    // Messages that were sent while the host was silent, or are not yet acknowledged, may all reach it in one instant.
    // So the bucket drains only over time in which the host was heard, and never below what may still be in flight.
    if (now_ && *now_ - heard_at_ <= kLongestUsualSilence) {
      const double in_flight = std::min(sent_level_, static_cast<double>(in_flight_.commands));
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

  // Sends the commands that may go, in at most `room` bytes. `unanswered` counts the messages that have gone and have
  // no outcome yet.
  void send_commands(Outbox& commands, HostConnection& connection, std::size_t room, std::size_t unanswered) {
    if (commands.count() == 0) return;
    if (!unpaced_) {
      room = std::min(room,
                      static_cast<std::size_t>(std::max(0.0, kCommandLevel - sent_level_) / kPieceCost) * kMaxPacket);
    }
    std::size_t begun = in_flight_.commands;
    const auto may_go = [&](const OutgoingMessage& /*command*/) {
      if (unpaced_) return begun < kMostUnpacedInFlight;
      return sent_level_ + 1 <= kCommandLevel && (!behind_ || unanswered < kMostUnanswered);
    };
    MessageWriter writer(kMaxPacket);
    writer.begin(connection.form(), Kind::Command, room, [&](Bytes packet, std::span<const MessageCost> costs) {
      if (!costs.front().first) sent_level_ += kPieceCost;
      note_sent({packet.size(), costs.size()});
      connection.send(Channel::Reliable, packet);
    });
    commands.drain(writer, may_go, [&] {
      ++sent_level_;
      ++unanswered;
      ++begun;
    });
    writer.finish();
    behind_ = commands.count() != 0;
  }

  bool paced() const { return !unpaced_; }

 private:
  struct Sent {
    std::size_t bytes = 0;
    std::size_t commands = 0;  // A piece counts as one.
  };

  void note_sent(Sent packet) {
    packets_.push_back(packet);
    in_flight_.bytes += packet.bytes;
    in_flight_.commands += packet.commands;
  }

  // The link says only how many bytes it has yet to deliver. Those are the newest packets'.
  void forget_delivered(std::size_t backlog) {
    for (; !packets_.empty() && in_flight_.bytes - packets_.front().bytes >= backlog; packets_.pop_front()) {
      in_flight_.bytes -= packets_.front().bytes;
      in_flight_.commands -= packets_.front().commands;
    }
  }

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
  // Even without pacing, no more commands than this are left to the link. They may all arrive in one instant, and a
  // limit on bytes alone would let through more packed commands than may await an answer.
  static constexpr std::size_t kMostUnpacedInFlight = 2000;
  // A host sends at least once a second, so a longer silence is an outage.
  static constexpr Time kLongestUsualSilence = 5 * kSecond / 4;

  double game_level_ = 0;     // The level of the host's bucket if every message arrived when the game sent it.
  double sent_level_ = 0;     // The highest level that the messages really sent can have given it.
  std::deque<Sent> packets_;  // The packets of commands that may still be in flight, oldest first.
  Sent in_flight_;            // Their sum.
  bool unpaced_ = false;
  bool behind_ = false;  // The last send left commands waiting.
  std::optional<Time> now_;
  Time heard_at_ = 0;
};

}  // namespace replicate::impl
