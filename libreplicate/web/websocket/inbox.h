// The events that a transport's connections have produced, until its `poll` has handed them on.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include <replicate/transport.h>

namespace replicate::web_impl::websocket {

class Inbox {
 public:
  void opened(Peer peer) { arrivals_.push_back({{.kind = Kind::Opened, .peer = peer}}); }

  void packet(Peer peer, Traffic traffic, PacketBytes bytes) {
    bytes_.resize((bytes_.size() + 7) / 8 * 8);  // The library would copy a packet that is not aligned.
    arrivals_.push_back({{.kind = Kind::Packet, .peer = peer, .traffic = traffic}, bytes_.size(), bytes.size()});
    bytes_.insert(bytes_.end(), bytes.begin(), bytes.end());
  }

  void closed(Peer peer, Code code, std::string_view reason) {
    arrivals_.push_back({{.kind = Kind::Closed, .peer = peer, .code = code}, bytes_.size(), reason.size()});
    bytes_.insert(bytes_.end(), reason.begin(), reason.end());
  }

  // Takes the oldest event, which lasts until the inbox is used again. Returns false if there is none.
  bool next(TransportEvent& event) {
    while (read_ < arrivals_.size()) {
      const Arrival& arrival = arrivals_[read_++];
      if (arrival.event.peer == 0) continue;
      event = arrival.event;
      const std::uint8_t* data = bytes_.data() + arrival.offset;
      if (event.kind == Kind::Packet) event.bytes = {data, arrival.size};
      if (event.kind == Kind::Closed) event.reason = {reinterpret_cast<const char*>(data), arrival.size};
      return true;
    }
    arrivals_.clear();
    bytes_.clear();
    read_ = 0;
    return false;
  }

  // Drops the peer's events.
  void forget(Peer peer) {
    for (std::size_t i = read_; i < arrivals_.size(); ++i) {
      if (arrivals_[i].event.peer == peer) arrivals_[i].event.peer = 0;
    }
  }

 private:
  using Kind = TransportEvent::Kind;

  struct Arrival {
    TransportEvent event;
    // Where its packet or reason is in `bytes_`.
    std::size_t offset = 0;
    std::size_t size = 0;
  };

  std::vector<Arrival> arrivals_;
  std::vector<std::uint8_t> bytes_;
  std::size_t read_ = 0;
};

}  // namespace replicate::web_impl::websocket
