#include "codec/message/packed_packet.h"

namespace replicate::impl {
namespace {

constexpr unsigned kPieceLengthBits = 11;

void write_piece(BitWriter& out, const envelope::Piece& piece) {
  put_kind(out, piece.effect != 0 ? PacketKind::EffectPiece : PacketKind::Piece);
  if (piece.effect != 0) {
    write_wide(out, piece.effect);
    write_wide(out, piece.offset);
  }
  write_wide(out, piece.total);
  out.put(piece.bytes.size(), kPieceLengthBits);
  out.align();
  out.put_bytes(piece.bytes);
}

envelope::Piece read_piece(BitReader& in, bool of_effect) {
  const auto read_size = [&] {
    const std::uint64_t size = read_wide(in);
    return size <= UINT32_MAX ? static_cast<std::uint32_t>(size) : in.fail();
  };
  envelope::Piece piece;
  if (of_effect) {
    piece.effect = read_wide(in);
    piece.offset = read_size();
    if (piece.effect == 0) in.fail();
  }
  piece.total = read_size();
  piece.bytes = in.get_bytes(in.get32(kPieceLengthBits));
  return piece;
}

}  // namespace

void write_wide(BitWriter& out, std::uint64_t value) {
  const unsigned length = bit_width(value);
  out.put_number(length, 2);
  if (length > 1) out.put_wide(value & low_mask(length - 1), length - 1);
}

std::uint64_t read_wide(BitReader& in) {
  const std::uint32_t length = in.get_number(2);
  if (length > 64) return in.fail();
  return length != 0 ? std::uint64_t{1} << (length - 1) | in.get_wide(length - 1) : 0;
}

Buffer write_packet(MessageForm form, const Envelope& body) {
  if (form == MessageForm::Envelopes) return write_envelope(body);
  BitWriter out;
  if (const auto* piece = std::get_if<envelope::Piece>(&body)) {
    write_piece(out, *piece);
  } else if (const auto* receipt = std::get_if<envelope::Receipt>(&body)) {
    put_kind(out, PacketKind::Receipt);
    write_wide(out, receipt->received);
  } else if (const auto* progress = std::get_if<envelope::Progress>(&body)) {
    put_kind(out, PacketKind::Progress);
    out.put(std::bit_cast<std::uint32_t>(progress->done), 32);
  } else if (const auto* pause = std::get_if<envelope::Pause>(&body)) {
    put_kind(out, PacketKind::Pause);
    out.put_bit(pause->paused);
  } else {
    return write_envelope(body);
  }
  const Bytes bytes = out.finish();
  return {bytes.begin(), bytes.end()};
}

Error read_packet(MessageForm form, Bytes packet, Envelope& body) {
  if (form == MessageForm::Envelopes || packet.empty() || packet[0] % 2 == 0) return read_envelope(packet, body);
  BitReader in(packet);
  const auto kind = static_cast<PacketKind>(in.get(8));
  switch (kind) {
    case PacketKind::Events:
    case PacketKind::Effects:
    case PacketKind::Commands:
    case PacketKind::Requests:
      body = envelope::Batch{packet};
      return {};
    case PacketKind::Piece:
    case PacketKind::EffectPiece:
      body = read_piece(in, kind == PacketKind::EffectPiece);
      break;
    case PacketKind::Receipt:
      body = envelope::Receipt{read_wide(in)};
      break;
    case PacketKind::Progress:
      body = envelope::Progress{std::bit_cast<float>(in.get32(32))};
      break;
    case PacketKind::Pause:
      body = envelope::Pause{in.get_bit()};
      break;
    default:
      in.fail();
  }
  return in.at_end() ? Error() : malformed("a packet is cut short, or of an unknown kind");
}

}  // namespace replicate::impl
