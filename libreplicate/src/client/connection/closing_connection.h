// A graceful disconnect. When the game leaves, its connection moves here to deliver the last commands and then the
// goodbye. If the link is down, the connection is resumed first. The game is told nothing more, and is free to join
// another host meanwhile.
//
// rep_client calls `receive` and `flush` in each frame, as it does for the live connection.
#pragma once

#include <optional>
#include <utility>
#include <variant>

#include "client/connection/host_connection.h"
#include "client/messages/message_pacer.h"
#include "link/awake_clock.h"

namespace replicate::impl {

// The commands that a client had yet to send when it left.
struct UnsentCommands {
  Outbox waiting;
  MessagePacer pacer;
  bool any_unanswered = false;  // Some command has no outcome yet, whether it was sent or is still waiting.
};

class ClosingConnection {
 public:
  // The connection is abandoned when the host has acknowledged nothing for `timeout`.
  ClosingConnection(HostConnection connection, UnsentCommands commands, Time timeout)
      : connection_(std::move(connection)), commands_(std::move(commands)), timeout_(timeout) {
    flush();
  }

  void receive(Time now) {
    connection_.set_time(now);
    for (HostConnection::Event event; connection_.poll(event);) {
      const bool goodbye =
          event.kind == HostConnection::Event::Kind::Body && std::holds_alternative<envelope::Goodbye>(event.body);
      if (goodbye || event.kind == HostConnection::Event::Kind::Ended) connection_.close(REP_LEFT);
    }
    if (!connection_.active()) return;
    commands_.pacer.advance(now, connection_);
    const Time awake = clock_.advance(now);
    const std::size_t left = commands_.waiting.queued() + connection_.backlog();
    if (left < std::exchange(bytes_left_, left)) progress_at_ = awake;
    if (awake - progress_at_ >= timeout_) connection_.abandon();
  }

  void flush() {
    if (connection_.active()) send();
    connection_.flush();
  }

  bool done() const { return !connection_.active() && !connection_.closing(); }
  bool has_commands() const { return commands_.any_unanswered; }

 private:
  // The game may never call again, so the link is given as much as possible at once. This is half of the 4 MiB of
  // unread messages that a host will hold.
  static constexpr std::size_t kMostUndelivered = std::size_t{2} << 20U;

  void send() {
    const std::size_t room =
        commands_.pacer.paced() ? connection_.reliable_room(kMostUndelivered) : connection_.reliable_room();
    commands_.pacer.send_commands(commands_.waiting, connection_, room, 0);
    // The goodbye follows the last command. An interrupted connection is worth resuming only for the sake of commands.
    if (connection_.interrupted() ? !has_commands() : commands_.waiting.count() == 0) connection_.close(REP_LEFT);
  }

  HostConnection connection_;
  UnsentCommands commands_;
  Time timeout_;
  AwakeClock clock_;
  std::size_t bytes_left_ = SIZE_MAX;  // The bytes that were queued or unacknowledged in the last frame.
  Time progress_at_ = 0;               // When `bytes_left_` last fell, on the awake clock.
};

}  // namespace replicate::impl
