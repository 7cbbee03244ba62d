// Takes the NEW_CONNECTION_ID frames out of each packet, after it has been decrypted and before ngtcp2 reads it.
//
// ngtcp2 0.12 aborts the process if it has to retire one of the peer's connection ids twice, and any peer can make it
// do so with two such frames. A peer's further ids are needed only to follow it when it changes its address on purpose,
// and it is told not to. A change that a NAT makes needs none.
#pragma once

#include <cstdint>
#include <span>

namespace replicate::web_impl::quic {

// Turns each such frame into a PING and padding. A frame that is unknown or cut short is given a type that ngtcp2
// refuses, so that nothing can hide behind it.
void filter_frames(std::span<std::uint8_t> payload);

}  // namespace replicate::web_impl::quic
