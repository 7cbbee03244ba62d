// The parts of a predictive state packet that are about the packet and not about objects: its header, and the
// fragments of inner packets that it carries. packet.h has the layout of the whole.
//
//   header    sequence:16 tick:16
//             0, or 1 and both of these, which most packets lack:
//               0, or 1 last:1 place:6         for a packet of a bundle: its place, counting from 0
//               0, or 1 milliseconds:12        round trip
//             0, or 1 consumed:16 waiting:6    progress of the client's inputs
//   fragment  lane number(2) age number(4) total number(11) offset, length:11, padding to a byte, the bytes
#pragma once

#include "codec/bits.h"
#include "codec/state/state_packet.h"

namespace replicate::impl {

// That leaves out the `last` and `place` of a bundled packet, which kBundleMarkBits covers.
constexpr std::size_t kMostHeaderBits = 32 + 2 + 13 + 23;

void write_header(BitWriter& out, const StateHeader& header);
// Sets `last` in the header of a bundled packet, which must stand at the start of `out`.
void mark_end_of_bundle(BitWriter& out);
StateHeader read_header(BitReader& in);

// The most that a fragment takes besides its bytes.
std::size_t most_fragment_bits(const StateFragment& fragment);
void write_fragment(BitWriter& out, const StateFragment& fragment);
StateFragment read_fragment(BitReader& in);

}  // namespace replicate::impl
