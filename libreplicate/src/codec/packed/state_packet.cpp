// The state packet of the packed encoding. The host writes it when it flushes a tick, and a client reads it at the
// start of a frame. update.h has the grammar of each update, and the packet around them is:
//
//   sequence:16 tick:16
//   0, or 1 consumed:16 waiting:6        progress of the client's inputs
//   0, or 1 milliseconds:12              round trip
//   and any number of sections:
//     a run:       1  count:11 shift:4 first slot number(6), then count updates with a gap before each but the first
//     a fragment:  01 lane:2 age number(4) total:32 offset, length:11, padding to a byte, the bytes
//   00, and zeros to a byte
//
// A gap is the number of slots skipped, Rice-coded: gap >> shift in unary, then its low `shift` bits.
#include "codec/packed/packed.h"
#include "codec/packed/update_measurer.h"
#include "codec/packed/update_reader.h"
#include "codec/packed/update_writer.h"
#include "codec/state/common_masks.h"

namespace replicate::impl {
namespace {

constexpr unsigned kCountBits = 11;
constexpr unsigned kShiftBits = 4;
constexpr unsigned kSlotOrder = 6;
constexpr unsigned kAgeOrder = 4;
constexpr unsigned kEndBits = 2;
constexpr unsigned kRunHeadBits = 1 + kCountBits + kShiftBits;

// Chooses the Rice parameter for a run of `count` updates that skip `skipped` slots in all. The gaps take at most count
// * (shift + 1) + (skipped >> shift) bits, which is least when 2^shift is near the mean gap.
unsigned best_shift(std::size_t count, std::size_t skipped) {
  if (skipped <= 2 * count) return 0;
  return std::min(bit_width(skipped / count) - 1, (1U << kShiftBits) - 1);
}

// The Rice codes of small gaps, by shift and then by gap. The low 8 bits of an entry give the code's length, and the
// rest are the code. A code that is too long for its entry has a length of 255, which fits no word.
constexpr auto kGapTable = [] {
  std::array<std::array<std::uint32_t, 256>, 1U << kShiftBits> table{};
  for (unsigned shift = 0; shift < table.size(); ++shift) {
    for (unsigned gap = 0; gap < table[shift].size(); ++gap) {
      const unsigned length = (gap >> shift) + 1 + shift;
      table[shift][gap] = length <= 24 ? (gap % (1U << shift) << 1U | 1U) << (gap >> shift) << 8U | length : 255;
    }
  }
  return table;
}();

class PackedStateWriter final : public StateWriter {
 public:
  PackedStateWriter(const std::vector<TypeCodec>& type_codecs, const CommonMasks& masks, bool with_values)
      : type_codecs_(&type_codecs),
        masks_(&masks),
        update_writer_(type_codecs.size(), with_values ? UpdateWriter::Values::LowBits : UpdateWriter::Values::None),
        with_values_(with_values),
        update_measurer_(type_codecs),
        announced_(type_codecs.size() + 1) {
    announced_[0] = 1;
  }

  void start_tick(Stamp now) override {
    now_ = now;
    common_masks_.assign(masks_->masks().begin(), masks_->masks().end());
    update_writer_.clear();
    if (++ticks_ % kTicksBetweenTrims != 0) return;
    update_writer_.release();
    out_.release();
  }

  EncodedUpdate encode(const ChangeRecord& record, rep_id id, const DeltaSpec& spec) override {
    return update_writer_.encode(record, id, spec, now_, common_masks_[record.type_codec().type->index]);
  }

  EncodedUpdate encode_removal(bool destroyed) override { return UpdateWriter::encode_removal(destroyed); }

  std::size_t packet_overhead() const override { return 32 + 23 + 13 + kEndBits; }

  std::size_t run_overhead(std::size_t count, std::size_t slots) const override {
    if (count == 0) return 0;
    const std::size_t skipped = slots - std::min(slots, count);
    const std::size_t head = kRunHeadBits + number_bits(static_cast<std::uint32_t>(slots), kSlotOrder);
    if (count == 1) return head;
    const unsigned shift = best_shift(count, skipped);
    return head + count * (shift + 1) + (skipped >> shift) + (count >> kCountBits) * 2 * head;
  }

  // There is a preamble for each type, which announces the type's common mask.
  std::uint32_t preamble_count() const override { return static_cast<std::uint32_t>(type_codecs_->size()); }

  std::size_t most_preamble_overhead() const override { return 80; }

  std::size_t preamble_overhead(std::uint32_t type) const override {
    return UpdateWriter::common_mask_size((*type_codecs_)[type]);
  }

  std::size_t fragment_overhead(const StateFragment& fragment) const override {
    return 4 + number_bits(fragment.age, kAgeOrder) + 32 + bit_width(fragment.total) + kCountBits + 7;
  }

  void begin(const StateHeader& header) override {
    for (const std::uint32_t type : announced_types_) announced_[type + 1] = 0;
    announced_types_.clear();
    out_.rewind();
    out_.put(header.sequence | std::uint32_t{header.tick} << 16U, 32);
    out_.put_bit(header.has_input);
    if (header.has_input) out_.put(header.input_consumed | header.input_waiting << 16U, 22);
    out_.put_bit(header.round_trip != 0);
    if (header.round_trip != 0) out_.put(header.round_trip, 12);
  }

  // A run that is too long for its count's bits is written as several.
  UpdateRun add_run(const UpdateRun& run, std::size_t limit) override {
    const std::span<const ScheduledUpdate> updates = run.updates;
    std::size_t added = 0;
    while (added < updates.size()) {
      const std::size_t count = std::min<std::size_t>(updates.size() - added, low_mask(kCountBits));
      const std::size_t written = write_run(updates.subspan(added, count), limit);
      added += written;
      if (written < count) break;
    }
    return {updates.first(added)};
  }

  void add_fragment(const StateFragment& fragment) override {
    out_.put(0b10U | fragment.lane << 2U, 4);
    out_.put_number(fragment.age, kAgeOrder);
    out_.put(fragment.total, 32);
    out_.put(fragment.offset, bit_width(fragment.total));
    out_.put(fragment.bytes.size(), kCountBits);
    out_.align();
    out_.put_bytes(fragment.bytes);
  }

  std::size_t measure(std::size_t /*index*/, const EncodedUpdate& encoded, const TypeCodec* type_codec,
                      std::vector<FieldSize>& fields) const override {
    if (type_codec != nullptr && with_values_) {
      update_measurer_.measure(update_writer_.bytes_of(encoded), *type_codec, common_masks_, fields);
    }
    return encoded.size;
  }

  std::size_t size() const override { return out_.size() + kEndBits; }

  Bytes finish() override {
    out_.put(0, kEndBits);
    return out_.finish();
  }

 private:
  // The update's entry in `announced_`. kNoPreamble + 1 wraps round to the first entry, which is always set.
  static std::uint16_t announcement_of(const EncodedUpdate& encoded) {
    return static_cast<std::uint16_t>(encoded.preamble + 1U);
  }

  bool must_announce(const EncodedUpdate& encoded) const { return announced_[announcement_of(encoded)] == 0; }

  std::size_t cost(const EncodedUpdate& encoded) const {
    return encoded.size + (must_announce(encoded) ? preamble_overhead(encoded.preamble) : 0);
  }

  void write_update(const EncodedUpdate& encoded) {
    if (must_announce(encoded)) {
      announced_[announcement_of(encoded)] = 1;
      announced_types_.push_back(encoded.preamble);
      UpdateWriter::write_common_mask(out_, (*type_codecs_)[encoded.preamble], common_masks_[encoded.preamble]);
    }
    update_writer_.write(out_, encoded);
  }

  // The inner loop of a run. It writes updates for as long as each fits one word together with its gap, needs no
  // preamble, and surely fits the `left` bits. Returns the first update that it has not written.
  const ScheduledUpdate* write_short_updates(const ScheduledUpdate* update, const ScheduledUpdate* end, unsigned shift,
                                             std::size_t left) {
    const std::uint8_t* announced = announced_.data();
    const std::array<std::uint32_t, 256>& gaps = kGapTable[shift];
    BitCursor out = out_.borrow(static_cast<std::size_t>(end - update));
    // This many fit even if each takes a whole word, so the loop need not check.
    end = update + std::min(static_cast<std::size_t>(end - update), left / kMaxBits);
    for (; update != end; ++update) {
      const std::uint32_t gap = update->slot - update[-1].slot - 1;
      if (gap >= gaps.size()) break;
      const unsigned bits = (gaps[gap] & 255U) + update->encoded.size;
      if (bits > kMaxBits || announced[announcement_of(update->encoded)] == 0) break;
      out.put(update->encoded.bits << gaps[gap] % 64 | gaps[gap] >> 8U, bits);
    }
    out_.give_back(out);
    return update;
  }

  // Writes one section with as many updates as fit, and returns how many that is. The count stands first on the wire,
  // so it is filled in afterwards. Each update that the inner loop leaves is written here, with every check.
  std::size_t write_run(std::span<const ScheduledUpdate> updates, std::size_t limit) {
    const ScheduledUpdate& first = updates.front();
    if (size() + kRunHeadBits + number_bits(first.slot, kSlotOrder) + cost(first.encoded) > limit) return 0;
    const unsigned shift = best_shift(updates.size(), updates.back().slot - first.slot + 1 - updates.size());
    const std::size_t count_at = out_.size() + 1;
    out_.put(1U | shift << (1 + kCountBits), kRunHeadBits);
    out_.put_number(first.slot, kSlotOrder);
    write_update(first.encoded);
    const ScheduledUpdate* const end = updates.data() + updates.size();
    const ScheduledUpdate* update = updates.data() + 1;
    for (; (update = write_short_updates(update, end, shift, limit - size())) != end; ++update) {
      const std::uint32_t gap = update->slot - update[-1].slot - 1;
      if (size() + (gap >> shift) + 1 + shift + cost(update->encoded) > limit) break;
      out_.put_unary(gap >> shift);
      out_.put(gap & low_mask(shift), shift);
      write_update(update->encoded);
    }
    const auto count = static_cast<std::uint32_t>(update - updates.data());
    out_.patch(count_at, count);
    return count;
  }

  const std::vector<TypeCodec>* type_codecs_;
  const CommonMasks* masks_;
  UpdateWriter update_writer_;
  bool with_values_;
  mutable UpdateMeasurer update_measurer_;   // It holds only scratch.
  std::vector<std::uint64_t> common_masks_;  // The masks as they were at the start of the tick.
  // Entry type + 1 says whether this packet has given that type's common mask. Entry 0 is for updates that need none.
  std::vector<std::uint8_t> announced_;
  std::vector<std::uint32_t> announced_types_;
  Stamp now_ = 0;
  unsigned ticks_ = 0;
  BitWriter out_;
};

class PackedStateReader final : public StateReader {
 public:
  PackedStateReader(const std::vector<TypeCodec>& type_codecs, ObjectStatePool* pool)
      : update_reader_(type_codecs, pool) {}

  Error open(Bytes packet, StateHeader& header) override {
    in_ = BitReader(packet);
    header = {};
    header.sequence = static_cast<std::uint16_t>(in_.get(16));
    header.tick = static_cast<std::uint16_t>(in_.get(16));
    header.has_input = in_.get_bit();
    if (header.has_input) {
      header.input_consumed = static_cast<std::uint16_t>(in_.get(16));
      header.input_waiting = in_.get32(6);
    }
    if (in_.get_bit()) header.round_trip = in_.get32(12);
    return in_.ok() ? Error() : malformed("a state packet is cut short");
  }

  Error read_body(const SlotStates& held, PacketPlace /*place*/, StateBody& body) override {
    update_reader_.start_packet();
    while (in_.ok()) {
      if (in_.get_bit()) {
        read_run(held, body.updates);
      } else if (in_.get_bit()) {
        read_fragment(body.fragments.emplace_back());
      } else {
        break;
      }
    }
    return in_.at_end() ? Error() : malformed("a state packet is cut short or holds an invalid update");
  }

 private:
  void read_run(const SlotStates& held, std::vector<Update>& updates) {
    const std::uint32_t count = in_.get32(kCountBits);
    const std::uint32_t shift = in_.get32(kShiftBits);
    std::uint64_t slot = in_.get_number(kSlotOrder);
    for (std::uint32_t i = 0; i < count && in_.ok(); ++i) {
      if (i != 0) {
        slot += 1 + (in_.get_unary() << shift);
        slot += in_.get(shift);
      }
      if (slot >= kMaxSlots) in_.fail();
      Update& update = updates.emplace_back();
      update.slot = static_cast<std::uint32_t>(slot);
      update_reader_.read(in_, state_in(held, update.slot), update);
    }
  }

  void read_fragment(StateFragment& fragment) {
    fragment.lane = in_.get32(2);
    fragment.age = in_.get_number(kAgeOrder);
    fragment.total = in_.get32(32);
    fragment.offset = in_.get32(bit_width(fragment.total));
    fragment.bytes = in_.get_bytes(in_.get32(kCountBits));
  }

  UpdateReader update_reader_;
  BitReader in_{{}};
};

template <bool kWithValues>
std::unique_ptr<StateReader> make_packed_reader(const std::vector<TypeCodec>& type_codecs, ObjectStatePool& pool) {
  return std::make_unique<PackedStateReader>(type_codecs, kWithValues ? &pool : nullptr);
}

}  // namespace

std::unique_ptr<StateWriter> make_packed_writer(const std::vector<TypeCodec>& type_codecs, const CommonMasks& masks,
                                                bool with_values) {
  return std::make_unique<PackedStateWriter>(type_codecs, masks, with_values);
}

const Encoding kPackedEncoding{.number = REP_ENCODING_PACKED,
                               .least_level = 1,
                               .least_budget = kLeastPackedBudget,
                               .in_place = false,
                               .bounds_travel = true,
                               .make_reader = make_packed_reader<true>,
                               .make_ack_codec = make_packed_ack_codec};

const Encoding kInPlaceEncoding{.number = REP_ENCODING_IN_PLACE,
                                .least_level = 1,
                                .least_budget = kLeastPackedBudget,
                                .in_place = true,
                                .make_reader = make_packed_reader<false>,
                                .make_ack_codec = make_packed_ack_codec};

}  // namespace replicate::impl
