// The packets of the reliable and the message channel in the packed form, which take the place of envelopes once a
// client has joined. Each begins with a byte that gives its kind. That byte is odd, and the first byte of an envelope
// never is, so the two forms can share a channel.
//
//   Events, Effects, Commands, Requests   a batch, which batch.h describes
//   Piece                                 total wide, length:11, zeros to a byte, the bytes
//   EffectPiece                           effect wide, offset wide, and then as a Piece
//   Receipt                               received wide
//   Progress                              done:32, the bits of a float
//   Pause                                 paused:1
//
// A `wide` is a number of up to 64 bits: the count of its significant bits as number(2), and then all but the highest.
#pragma once

#include "codec/bits.h"
#include "codec/message/envelope.h"

namespace replicate::impl {

enum class PacketKind : std::uint8_t {
  Events = 0xa1,  // With the outcomes of requests and commands.
  Effects = 0xa3,
  Commands = 0xa5,
  Requests = 0xa7,
  Piece = 0xa9,
  EffectPiece = 0xab,
  Receipt = 0xad,
  Progress = 0xaf,
  Pause = 0xb1,
};

inline void put_kind(BitWriter& out, PacketKind kind) { out.put(static_cast<std::uint8_t>(kind), 8); }
void write_wide(BitWriter& out, std::uint64_t value);
std::uint64_t read_wide(BitReader& in);

// Writes any envelope but a message or an outcome. One that the packed form lacks is written as an envelope.
Buffer write_packet(MessageForm form, const Envelope& body);
// Like read_envelope, but for a connection in the packed form it takes that form's packets too.
Error read_packet(MessageForm form, Bytes packet, Envelope& body);

}  // namespace replicate::impl
