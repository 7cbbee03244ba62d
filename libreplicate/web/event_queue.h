// The events that a transport's connections have produced and its `poll` has yet to return. One queue serves all of a
// listener's peers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include <replicate/transport.h>

namespace replicate::web_impl {

class EventQueue {
 public:
  void opened(Peer peer) { push({.kind = TransportEvent::Kind::Opened, .peer = peer}, {}); }
  void packet(Peer peer, Traffic traffic, PacketBytes bytes) {
    push({.kind = TransportEvent::Kind::Packet, .peer = peer, .traffic = traffic}, bytes);
  }
  void closed(Peer peer, Code code, std::string_view reason) {
    push({.kind = TransportEvent::Kind::Closed, .peer = peer, .code = code},
         {reinterpret_cast<const std::uint8_t*>(reason.data()), reason.size()});
  }

  // Drops the peer's events.
  void forget(Peer peer) {
    for (std::size_t i = next_; i < entries_.size(); ++i) {
      if (entries_[i].peer == peer) entries_[i].peer = 0;
    }
  }

  // What the event borrows lasts until the next call of this.
  bool pop(TransportEvent& event) {
    while (next_ < entries_.size() && entries_[next_].peer == 0) ++next_;
    if (next_ == entries_.size()) {
      entries_.clear();
      bytes_.clear();
      next_ = 0;
      return false;
    }
    const Entry& entry = entries_[next_++];
    const auto start = bytes_.begin() + static_cast<std::ptrdiff_t>(entry.start);
    current_.assign(start, start + static_cast<std::ptrdiff_t>(entry.size));
    event = {.kind = entry.kind, .peer = entry.peer, .traffic = entry.traffic, .code = entry.code};
    if (entry.kind == TransportEvent::Kind::Packet) {
      event.bytes = current_;
    } else {
      event.reason = {reinterpret_cast<const char*>(current_.data()), current_.size()};
    }
    return true;
  }

 private:
  struct Entry {
    TransportEvent::Kind kind;
    Peer peer = 0;
    Traffic traffic = Traffic::Reliable;
    Code code = Code::Ok;
    std::size_t start = 0;
    std::size_t size = 0;
  };

  void push(Entry entry, PacketBytes bytes) {
    entry.start = bytes_.size();
    entry.size = bytes.size();
    entries_.push_back(entry);
    bytes_.insert(bytes_.end(), bytes.begin(), bytes.end());
  }

  std::vector<Entry> entries_;
  std::size_t next_ = 0;
  std::vector<std::uint8_t> bytes_;
  // A copy of the bytes of the latest event, which is aligned and which a push does not move.
  std::vector<std::uint8_t> current_;
};

}  // namespace replicate::web_impl
