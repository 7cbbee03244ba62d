#pragma once

#include <vector>

#include "link/link.h"

namespace replicate::impl {

// The packets that a worker has made, until the caller's thread hands them to their links.
class PacketBatch {
 public:
  void push(Link& link, Peer peer, Channel channel, Bytes packet) {
    headers_.push_back({&link, peer, static_cast<std::uint32_t>(packet.size()), channel});
    bytes_.insert(bytes_.end(), packet.begin(), packet.end());
  }

  // Returns how many bytes there were.
  std::size_t hand_over() {
    std::size_t at = 0;
    for (const Header& header : headers_) {
      header.link->send(header.peer, header.channel, Bytes(bytes_).subspan(at, header.size));
      at += header.size;
    }
    headers_.clear();
    bytes_.clear();
    return at;
  }

 private:
  struct Header {
    Link* link;
    Peer peer;
    std::uint32_t size;
    Channel channel;
  };

  std::vector<Header> headers_;
  Buffer bytes_;
};

}  // namespace replicate::impl
