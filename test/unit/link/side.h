// One end of a link under test. It polls and flushes the link as a host or client would in each frame, and writes down
// the events as lines of text for the test to compare.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <gtest/gtest.h>
#include <replicate/endpoint.h>

#include "link/link.h"

namespace replicate::test {

using impl::Channel;
using impl::kMillisecond;
using impl::kSecond;
using Lines = std::vector<std::string>;

inline impl::Bytes bytes(std::string_view text) {
  return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

inline std::string closed(rep_code code) { return "closed " + std::to_string(code); }

struct Side {
  void listen(const Endpoint& endpoint, const impl::LinkOptions& options = {}) {
    ASSERT_EQ(endpoint.handle()->endpoint->listen(options, link).message, "");
  }

  void connect(const Endpoint& endpoint, const impl::LinkOptions& options = {}) {
    ASSERT_EQ(endpoint.handle()->endpoint->connect(options, link).message, "");
  }

  void send(Channel channel, std::string_view text) const { link->send(peer, channel, bytes(text)); }

  impl::LinkCounts counts() const {
    impl::LinkCounts total;
    link->add_counts(total);
    return total;
  }

  // Runs one frame. Each event adds a line to `heard`: "opened", "closed CODE", or a packet's bytes after "R:", "S:" or
  // "M:" for its channel.
  void run(impl::Time now) {
    if (!link) return;
    for (impl::LinkEvent event; link->poll(now, event);) {
      if (event.kind == impl::LinkEvent::Kind::Opened) {
        peer = event.peer;
        heard.emplace_back("opened");
      } else if (event.kind == impl::LinkEvent::Kind::Closed) {
        reason = event.reason;
        heard.push_back(closed(event.code));
      } else {
        EXPECT_EQ(reinterpret_cast<std::uintptr_t>(event.packet.data()) % 8, 0U);
        heard.push_back({"RSM"[static_cast<int>(event.channel)], ':'});
        heard.back().append(event.packet.begin(), event.packet.end());
      }
    }
    link->flush(now);
    last_frame = now;
  }

  // Runs a frame each second until `end`, since a link takes a longer gap for a stall.
  void run_to(impl::Time end) {
    while (link && last_frame + kSecond < end) run(last_frame + kSecond);
    run(end);
  }

  std::unique_ptr<impl::Link> link;
  impl::Peer peer = 0;  // The peer that opened last.
  Lines heard;
  std::string reason;
  impl::Time last_frame = 0;
};

}  // namespace replicate::test
