#include "codec/predictive/framing.h"

namespace replicate::impl {
namespace {

constexpr unsigned kFragmentAgeOrder = 4;
constexpr unsigned kFragmentLengthBits = 11;

}  // namespace

void write_header(BitWriter& out, const StateHeader& header) {
  out.put(header.sequence | std::uint32_t{header.tick} << 16U, 32);
  out.put_bit(header.has_input);
  if (header.has_input) out.put(header.input_consumed | header.input_waiting << 16U, 22);
  out.put_bit(header.round_trip != 0);
  if (header.round_trip != 0) out.put(header.round_trip, 12);
}

StateHeader read_header(BitReader& in) {
  StateHeader header;
  header.sequence = static_cast<std::uint16_t>(in.get(16));
  header.tick = static_cast<std::uint16_t>(in.get(16));
  header.has_input = in.get_bit();
  if (header.has_input) {
    header.input_consumed = static_cast<std::uint16_t>(in.get(16));
    header.input_waiting = in.get32(6);
  }
  if (in.get_bit()) header.round_trip = in.get32(12);
  return header;
}

std::size_t most_fragment_bits(const StateFragment& fragment) {
  return 2 + number_bits(fragment.age, kFragmentAgeOrder) + 32 + bit_width(fragment.total) + kFragmentLengthBits + 7;
}

void write_fragment(BitWriter& out, const StateFragment& fragment) {
  out.put(fragment.lane, 2);
  out.put_number(fragment.age, kFragmentAgeOrder);
  out.put(fragment.total, 32);
  out.put(fragment.offset, bit_width(fragment.total));
  out.put(fragment.bytes.size(), kFragmentLengthBits);
  out.align();
  out.put_bytes(fragment.bytes);
}

StateFragment read_fragment(BitReader& in) {
  StateFragment fragment;
  fragment.lane = in.get32(2);
  fragment.age = in.get_number(kFragmentAgeOrder);
  fragment.total = in.get32(32);
  fragment.offset = in.get32(bit_width(fragment.total));
  fragment.bytes = in.get_bytes(in.get(kFragmentLengthBits));
  return fragment;
}

}  // namespace replicate::impl
