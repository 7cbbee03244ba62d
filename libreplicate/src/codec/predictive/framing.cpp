#include "codec/predictive/framing.h"

namespace replicate::impl {
namespace {

constexpr std::size_t kEndOfBundleAt = 34;
constexpr unsigned kBundlePlaceBits = 6;
static_assert(kMostBundledPackets == 1U << kBundlePlaceBits);
constexpr unsigned kLaneOrder = 2;
constexpr unsigned kFragmentAgeOrder = 4;
constexpr unsigned kFragmentTotalOrder = 11;
constexpr unsigned kFragmentLengthBits = 11;

}  // namespace

void write_header(BitWriter& out, const StateHeader& header) {
  out.put(header.sequence | std::uint32_t{header.tick} << 16U, 32);
  const bool unusual = header.bundle_place != 0 || header.round_trip != 0;
  out.put_bit(unusual);
  if (unusual) {
    out.put_bit(header.bundle_place != 0);
    if (header.bundle_place != 0) out.put((header.bundle_place - 1) << 1U, 1 + kBundlePlaceBits);
    out.put_bit(header.round_trip != 0);
    if (header.round_trip != 0) out.put(header.round_trip, 12);
  }
  out.put_bit(header.has_input);
  if (header.has_input) out.put(header.input_consumed | header.input_waiting << 16U, 22);
}

void mark_end_of_bundle(BitWriter& out) { out.patch(kEndOfBundleAt, 1); }

StateHeader read_header(BitReader& in) {
  StateHeader header;
  header.sequence = static_cast<std::uint16_t>(in.get(16));
  header.tick = static_cast<std::uint16_t>(in.get(16));
  if (in.get_bit()) {
    if (in.get_bit()) {
      header.ends_bundle = in.get_bit();
      header.bundle_place = in.get32(kBundlePlaceBits) + 1;
    }
    if (in.get_bit()) header.round_trip = in.get32(12);
  }
  header.has_input = in.get_bit();
  if (header.has_input) {
    header.input_consumed = static_cast<std::uint16_t>(in.get(16));
    header.input_waiting = in.get32(6);
  }
  return header;
}

std::size_t most_fragment_bits(const StateFragment& fragment) {
  return number_bits(fragment.lane, kLaneOrder) + number_bits(fragment.age, kFragmentAgeOrder) +
         number_bits(fragment.total, kFragmentTotalOrder) + bit_width(fragment.total) + kFragmentLengthBits + 7;
}

void write_fragment(BitWriter& out, const StateFragment& fragment) {
  out.put_number(fragment.lane, kLaneOrder);
  out.put_number(fragment.age, kFragmentAgeOrder);
  out.put_number(fragment.total, kFragmentTotalOrder);
  out.put(fragment.offset, bit_width(fragment.total));
  out.put(fragment.bytes.size(), kFragmentLengthBits);
  out.align();
  out.put_bytes(fragment.bytes);
}

StateFragment read_fragment(BitReader& in) {
  StateFragment fragment;
  fragment.lane = in.get_number(kLaneOrder);
  fragment.age = in.get_number(kFragmentAgeOrder);
  fragment.total = in.get_number(kFragmentTotalOrder);
  fragment.offset = in.get32(bit_width(fragment.total));
  fragment.bytes = in.get_bytes(in.get32(kFragmentLengthBits));
  return fragment;
}

}  // namespace replicate::impl
