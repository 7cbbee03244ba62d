#pragma once

#include <optional>
#include <utility>
#include <variant>

#include "client/line.h"
#include "client/pacer.h"
#include "link/awake_clock.h"

namespace replicate::impl {

// The commands that a client had yet to send when it left.
struct LastCommands {
  Outbox waiting;
  Pacer pacer;
  bool any_unanswered = false;  // Among these, or among those sent before.
};

// What is left of a connection after the game has disconnected. It sends the last commands and then the goodbye, and
// tells the game nothing. If the link is down, it resumes first.
class Departure {
 public:
  // Gives up when the host has acknowledged nothing for `timeout`.
  Departure(Line line, LastCommands commands, Time timeout)
      : line_(std::move(line)), commands_(std::move(commands)), timeout_(timeout) {
    flush();
  }

  void receive(Time now) {
    line_.set_time(now);
    for (Line::Event event; line_.poll(event);) {
      const bool goodbye =
          event.kind == Line::Event::Kind::Body && std::holds_alternative<envelope::Goodbye>(event.body);
      if (goodbye || event.kind == Line::Event::Kind::Ended) line_.close(REP_LEFT);
    }
    if (!line_.active()) return;
    commands_.pacer.advance(now, line_.heard_at(), line_.backlog());
    const Time awake = clock_.advance(now);
    const std::size_t left = commands_.waiting.queued() + line_.backlog();
    if (left < std::exchange(bytes_left_, left)) progress_at_ = awake;
    if (awake - progress_at_ >= timeout_) line_.abandon();
  }

  void flush() {
    if (line_.active()) send();
    line_.flush();
  }

  bool done() const { return !line_.active() && !line_.closing(); }
  bool has_commands() const { return commands_.any_unanswered; }

 private:
  // The game may never call again, so the link gets all that it can at once. A host holds 4 MiB of unread messages.
  static constexpr std::size_t kMostUndelivered = std::size_t{2} << 20U;

  void send() {
    const std::size_t room = commands_.pacer.paced() ? line_.reliable_room(kMostUndelivered) : line_.reliable_room();
    commands_.pacer.send_commands(commands_.waiting, room, 0,
                                  [&](Bytes packet) { line_.send(Channel::Reliable, packet); });
    if (line_.interrupted() ? !has_commands() : commands_.waiting.count() == 0) line_.close(REP_LEFT);
  }

  Line line_;
  LastCommands commands_;
  Time timeout_;
  AwakeClock clock_;
  std::size_t bytes_left_ = SIZE_MAX;
  Time progress_at_ = 0;  // When `bytes_left_` last fell.
};

}  // namespace replicate::impl
