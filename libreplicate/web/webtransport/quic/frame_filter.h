// Takes frames out of each packet, after it has been decrypted and before ngtcp2 reads it. With these, any peer could
// make ngtcp2 0.12 abort the process.
//
// NEW_CONNECTION_ID: it aborts if it has to retire one of the peer's ids twice. A peer's further ids are needed only to
// follow it when it changes its address on purpose, and it is told not to. A change that a NAT makes needs none.
//
// ACK, in a packet that has been overtaken: this can make it forget the newest packet, and it aborts if it must then
// acknowledge the one just before that. To an honest peer, the frame's removal looks like its loss.
#pragma once

#include <cstdint>
#include <span>

namespace replicate::web_impl::quic {

// Turns each such frame into padding, with a PING if the frame asked to be acknowledged. A frame that is unknown or cut
// short is given a type that ngtcp2 refuses, so that nothing can hide behind it.
void filter_frames(std::span<std::uint8_t> payload, bool is_newest);

}  // namespace replicate::web_impl::quic
