// A queue of link events that holds copies of their packets. The memory link passes packets between a host and a client
// in it, and the sharded link passes them between the tick thread and the workers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "link/link.h"

namespace replicate::impl {

// The events lie end to end in two buffers that take turns: one is written while the other is read. So a popped packet
// does not move, a run of pops is bounded, and nothing is allocated once both buffers have grown.
class EventQueue {
 public:
  void push(const LinkEvent& event) {
    const Bytes reason(reinterpret_cast<const std::uint8_t*>(event.reason.data()), event.reason.size());
    const Bytes body = event.kind == LinkEvent::Kind::Closed ? reason : event.packet;
    const Header header{event.peer, event.code, static_cast<std::uint16_t>(body.size()), event.kind, event.channel};
    const std::size_t start = writing_.size();
    writing_.resize(start + record_size(header));
    store(&writing_[start], header);
    if (header.size != 0) std::memcpy(&writing_[start + sizeof(Header)], body.data(), header.size);
  }

  // Returns false at the end of a run of pops. An event that is pushed during a run waits for the next run.
  bool pop(LinkEvent& event) {
    if (!in_run_) {
      reading_.clear();
      std::swap(reading_, writing_);
      read_ = 0;
    }
    in_run_ = read_ < reading_.size();
    if (!in_run_) return false;
    const auto header = load<Header>(&reading_[read_]);
    const Bytes body = Bytes(reading_).subspan(read_ + sizeof(Header), header.size);
    event = {.kind = header.kind, .peer = header.peer, .channel = header.channel, .code = header.code};
    if (header.kind == LinkEvent::Kind::Closed) {
      event.reason = {reinterpret_cast<const char*>(body.data()), body.size()};
    } else {
      event.packet = body;
    }
    read_ += record_size(header);
    return true;
  }

 private:
  struct Header {
    Peer peer;
    rep_code code;
    std::uint16_t size;
    LinkEvent::Kind kind;
    Channel channel;
  };
  static_assert(sizeof(Header) % 8 == 0, "packets are aligned to 8");

  static std::size_t record_size(const Header& header) { return sizeof(Header) + round_up(header.size, 8); }

  Buffer writing_;
  Buffer reading_;
  std::size_t read_ = 0;
  bool in_run_ = false;
};

}  // namespace replicate::impl
