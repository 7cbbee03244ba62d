#include "webtransport/http3/records.h"

#include <algorithm>

namespace replicate::web_impl::http3 {

// The top two bits of the first byte say whether the integer has 1, 2, 4 or 8 bytes. The rest is big-endian.
void append_varint(Buffer& out, std::uint64_t value) {
  unsigned exponent = 0;
  while (exponent < 3 && value >> ((8U << exponent) - 2) != 0) ++exponent;
  const unsigned bits = 8U << exponent;
  value |= std::uint64_t{exponent} << (bits - 2);
  for (unsigned shift = bits; shift != 0; shift -= 8) out.push_back(static_cast<std::uint8_t>(value >> (shift - 8)));
}

std::optional<std::uint64_t> VarintReader::read(Bytes& input) {
  while (!input.empty()) {
    const std::uint8_t byte = input.front();
    input = input.subspan(1);
    if (missing_ == 0) {
      missing_ = 1U << (byte >> 6);
      value_ = byte & 0x3fU;
    } else {
      value_ = value_ << 8 | byte;
    }
    if (--missing_ == 0) return value_;
  }
  return std::nullopt;
}

void append_record(Buffer& out, std::uint64_t type, Bytes payload) {
  append_varint(out, type);
  append_varint(out, payload.size());
  out.insert(out.end(), payload.begin(), payload.end());
}

std::optional<RecordPiece> RecordReader::read(Bytes& input) {
  if (input.empty()) return std::nullopt;
  if (!type_) type_ = varint_.read(input);
  if (!type_) return std::nullopt;
  const bool first = !length_;
  if (first) {
    length_ = varint_.read(input);
    if (!length_) return std::nullopt;
    missing_ = *length_;
  }
  const auto size = static_cast<std::size_t>(std::min<std::uint64_t>(missing_, input.size()));
  missing_ -= size;
  const RecordPiece piece{*type_, *length_, input.first(size), first, missing_ == 0};
  input = input.subspan(size);
  if (piece.last) *this = {};
  return piece;
}

bool collect(const RecordPiece& piece, Buffer& payload) {
  if (piece.first) payload.clear();
  payload.insert(payload.end(), piece.bytes.begin(), piece.bytes.end());
  return piece.last;
}

}  // namespace replicate::web_impl::http3
