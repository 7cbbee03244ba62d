// Shares out a listener's time for TLS. A datagram that holds a client's hello may cost a key exchange and a signature,
// so only a few are read in each run of polls. The rest wait here. The addresses take turns, so that a flood from one
// does not keep the others waiting.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "webtransport/quic/udp_socket.h"

namespace replicate::web_impl::quic {

class HelloQueue {
 public:
  static constexpr std::size_t kHellosPerRun = 16;
  static constexpr std::size_t kCapacity = 1024;

  // Takes the most signatures that the certificate allows in a run.
  void begin_run(std::size_t signatures) { left_ = std::min(signatures, kHellosPerRun); }

  // When the queue is full, the address that has the most loses its newest.
  void push(const Datagram& datagram) {
    waiting_[datagram.path.remote.network()].push_back({datagram.path, {datagram.bytes.begin(), datagram.bytes.end()}});
    if (++size_ <= kCapacity) return;
    const auto longest = std::ranges::max_element(waiting_, {}, [](const auto& entry) { return entry.second.size(); });
    longest->second.pop_back();
    on_removed(longest);
  }

  // Returns nothing if this run has had its share. The bytes last until the next call.
  std::optional<Datagram> pop() {
    if (left_ == 0 || waiting_.empty()) return std::nullopt;
    --left_;
    auto turn = waiting_.upper_bound(last_network_);
    if (turn == waiting_.end()) turn = waiting_.begin();
    last_network_ = turn->first;
    current_ = std::move(turn->second.front());
    turn->second.pop_front();
    on_removed(turn);
    return Datagram{current_.path, current_.bytes};
  }

  std::size_t size() const { return size_; }

 private:
  struct Hello {
    Path path;
    std::vector<std::uint8_t> bytes;
  };
  using ByNetwork = std::map<std::uint64_t, std::deque<Hello>>;

  void on_removed(ByNetwork::iterator from) {
    --size_;
    if (from->second.empty()) waiting_.erase(from);
  }

  ByNetwork waiting_;
  std::size_t size_ = 0;
  std::size_t left_ = 0;
  std::uint64_t last_network_ = 0;
  Hello current_;
};

}  // namespace replicate::web_impl::quic
