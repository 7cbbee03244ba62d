// The packets that one worker has made during a send. Links may be called only from the game's thread, so that thread
// sends the batch once the workers are done.
#pragma once

#include <vector>

#include "link/link.h"

namespace replicate::impl {

class PacketBatch {
 public:
  void push(Link& link, Peer peer, Channel channel, Bytes packet) {
    headers_.push_back({&link, peer, static_cast<std::uint32_t>(packet.size()), channel});
    bytes_.insert(bytes_.end(), packet.begin(), packet.end());
  }

  // Empties the batch, and returns how many bytes it held.
  std::size_t send_all() {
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
  Buffer bytes_;  // The packets, end to end.
};

}  // namespace replicate::impl
