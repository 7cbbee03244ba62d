// quic_peers URL
//
// Lends the hostile-client test QUIC, which Python lacks. It keeps peers of the listener at the URL, and has them do
// only what its input says. Each line of input gets one line of output. Bytes are written in hexadecimal.
//
//   new                        Makes a peer, and gives its number.
//   session PEER               Queues all that opens a session.
//   write PEER STREAM BYTES    Queues bytes on a stream.
//   step PEER                  Receives and sends. Gives whether the peer is in a session, how many bytes of the
//                              packets' stream are unacknowledged, that stream's new bytes, and each new datagram.
//   step-without-reading PEER  The same, but it drops what has arrived, and so acknowledges nothing.
#include <chrono>
#include <deque>
#include <iostream>
#include <sstream>
#include <string>
#include <utility>

#include "system/web/quic_peer.h"

namespace {

using replicate::web_impl::QuicPeer;
using replicate::web_impl::http3::Buffer;

Buffer from_hex(const std::string& text) {
  Buffer bytes;
  for (std::size_t i = 0; i < text.size(); i += 2) {
    bytes.push_back(static_cast<std::uint8_t>(std::stoul(text.substr(i, 2), nullptr, 16)));
  }
  return bytes;
}

void print_hex(const Buffer& bytes) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string text = " ";
  for (const std::uint8_t byte : bytes) text += {kDigits[byte / 16], kDigits[byte % 16]};
  std::cout << text;
}

void step(QuicPeer& peer) {
  peer.step(std::chrono::steady_clock::now().time_since_epoch());
  std::cout << (peer.is_answered() && !peer.has_ended()) << ' '
            << peer.connection().queue().backlog(QuicPeer::kPacketStream);
  print_hex(std::exchange(peer.received[QuicPeer::kPacketStream], {}));
  for (const Buffer& datagram : std::exchange(peer.datagrams, {})) print_hex(datagram);
}

}  // namespace

int main(int count, char** arguments) {
  if (count != 2) return 2;
  std::deque<QuicPeer> peers;
  for (std::string line; std::getline(std::cin, line); std::cout << '\n' << std::flush) {
    std::string command;
    std::size_t number = 0;
    std::int64_t stream = 0;
    std::string bytes;
    std::istringstream(line) >> command >> number >> stream >> bytes;
    if (command == "new") {
      std::cout << peers.size();
      peers.emplace_back(arguments[1]);
    } else if (command == "session") {
      peers.at(number).request_session();
    } else if (command == "write") {
      peers.at(number).write(stream, from_hex(bytes));
    } else if (command == "step" || command == "step-without-reading") {
      peers.at(number).reading = command == "step";
      step(peers.at(number));
    } else {
      return 2;
    }
  }
}
