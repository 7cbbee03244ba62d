// The events and the outcomes of commands that wait for a client while it travels. MessageRouter holds them here from
// the client's departure, and moves them to its queue in the send that follows its arrival.
#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "codec/message/outgoing_message.h"

namespace replicate::impl {

class HeldEvents {
 public:
  struct Event {
    std::shared_ptr<const OutgoingMessage> content;
    rep_space space = REP_ALL_SPACES;  // The space to which it was sent, unless it reaches the client anywhere.
    rep_id watched = 0;                // The object to whose watchers it was sent, or 0.
    std::size_t size = 0;              // In bytes.
  };

  void push(Event event) {
    bytes_ += event.size;
    events_.push_back(std::move(event));
  }
  // Drops the events that were sent to a space, since the client will not arrive there.
  void drop_those_for_a_space() {
    for (Event& event : take()) {
      if (event.space == REP_ALL_SPACES) push(std::move(event));
    }
  }
  std::vector<Event> take() {
    bytes_ = 0;
    return std::exchange(events_, {});
  }

  std::size_t bytes() const { return bytes_; }
  std::size_t count() const { return events_.size(); }

 private:
  std::vector<Event> events_;
  std::size_t bytes_ = 0;
};

}  // namespace replicate::impl
