// The host's side of the predictive encoding: it writes the packets that packet.h lays out.
#include "codec/packed/update_measurer.h"
#include "codec/predictive/delta_measurer.h"
#include "codec/predictive/delta_writer.h"
#include "codec/predictive/framing.h"
#include "codec/predictive/packet.h"
#include "codec/predictive/recipient.h"

namespace replicate::impl {
namespace {

// The size that the host is told of an update includes these bits, if the update is in the packet's list and not in
// its roster: the most that its slot can take more, and the tag of a predicted delta.
constexpr std::uint32_t extra_bits(std::uint8_t form) {
  return form == kRecurringDelta ? 0 : kListedSlotBits + (form == kOneOffDelta ? 1 : 0);
}

EncodedUpdate with_extra_bits(EncodedUpdate encoded) {
  encoded.size += extra_bits(encoded.form);
  return encoded;
}

EncodedUpdate without_extra_bits(EncodedUpdate encoded) {
  encoded.size -= extra_bits(encoded.form);
  return encoded;
}

// A packet's runs are merged into one roster and one list, so nothing is written until the last run has been added.
class PredictiveStateWriter final : public StateWriter {
 public:
  explicit PredictiveStateWriter(const std::vector<TypeCodec>& type_codecs)
      : deltas_(type_codecs), measurer_(type_codecs) {}

  void start_tick(Stamp now) override {
    now_ = now;
    deltas_.updates().clear();
    if (++ticks_ % kTicksBetweenTrims != 0) return;
    deltas_.updates().release();
    out_.release();
    recurring_.release();
    roster_writer_.trim();
    trim_scratch(merged_, roster_, list_, listed_);
  }

  void select(Recipient* recipient) override {
    recipient_ = recipient;
    codebook_ = recipient->codebook().get();
    // The basis gets older with each packet of a send.
    constexpr std::uint32_t kMostPacketsInASend = 64;
    overhead_ = kMostHeaderBits + 2 + number_bits(recipient->in_flight() + kMostPacketsInASend, kBasisOrder) +
                most_naming_bits(0, 0, 0) + 1;
  }

  EncodedUpdate encode(const ChangeRecord& record, rep_id id, const DeltaSpec& spec) override {
    return with_extra_bits(deltas_.encode(*codebook_, record, id, spec, now_));
  }
  EncodedUpdate encode_steady(const SampleTrack& track, HeldSamples held) override {
    return deltas_.encode_steady(*codebook_, track, held, now_);
  }
  EncodedUpdate encode_removal(bool destroyed) override {
    return with_extra_bits(UpdateWriter::encode_removal(destroyed));
  }

  std::size_t packet_overhead() const override { return overhead_; }
  // With several runs, a packet pays for the heads of both its lists in each, and that covers their merging.
  std::size_t run_overhead(std::size_t count, std::size_t slots) const override {
    return count != 0 ? most_naming_bits(std::max<std::size_t>(count, 2), slots, slots) : 0;
  }
  std::size_t fragment_overhead(const StateFragment& fragment) const override {
    return 2 + most_fragment_bits(fragment);
  }

  void begin(const StateHeader& header) override {
    out_.rewind();
    write_header(out_, header);
    pending_ = {};
    inner_ = false;
    part_size_ = 0;
  }

  void begin_inner(const StateHeader& header) override {
    begin(header);
    inner_ = true;
  }

  std::size_t add_run(std::span<const ScheduledUpdate> updates, std::size_t limit) override {
    if (updates.empty()) return 0;
    Pending all = pending_;
    all.add(updates);
    if (size_with(all) > limit) {
      all = pending_;
      std::size_t count = 0;
      for (Pending more = all; more.add(updates.subspan(count, 1)), size_with(more) <= limit; ++count) all = more;
      if (count == 0) return 0;
      updates = updates.first(count);
    }
    if (pending_.count == 0) {
      merged_.clear();
      run_ = updates;
    } else {
      if (merged_.empty()) merged_.assign(run_.begin(), run_.end());
      merged_.insert(merged_.end(), updates.begin(), updates.end());
    }
    pending_ = all;
    return updates.size();
  }

  void add_fragment(const StateFragment& fragment) override {
    write_updates();
    out_.put(0b01, 2);
    write_fragment(out_, fragment);
  }

  void end_bundle() override { mark_end_of_bundle(out_); }

  bool add_codebook(std::size_t limit) override {
    CodebookPart part = recipient_->due_part();
    if (part.bytes.empty()) return false;
    const std::size_t taken = size() + 4 + number_bits(part.offset, kPartOffsetOrder) +
                              number_bits(static_cast<std::uint32_t>(part.bytes.size()), kPartLengthOrder) + 7;
    if (taken + 8 > limit) return false;
    write_updates();
    part_size_ = std::min(part.bytes.size(), (limit - taken) / 8);
    out_.put(0b11U | part.place << 2U | (part_size_ == part.bytes.size() ? 1U : 0U) << 3U, 4);
    out_.put_number(part.offset, kPartOffsetOrder);
    out_.put_number(static_cast<std::uint32_t>(part_size_), kPartLengthOrder);
    out_.align();
    out_.put_bytes(part.bytes.first(part_size_));
    return true;
  }

  std::size_t measure(std::size_t /*index*/, const EncodedUpdate& encoded, const TypeCodec* type_codec,
                      std::vector<FieldSize>& fields) const override {
    const EncodedUpdate bare = without_extra_bits(encoded);
    if (type_codec != nullptr && bare.form == kAbsoluteUpdate) {
      measurer_.measure(deltas_.updates().bytes_of(bare), *type_codec, {}, fields);
    } else if (type_codec != nullptr) {
      DeltaMeasurer::measure(deltas_.updates().bytes_of(bare), *codebook_, *type_codec, fields);
    }
    return bare.size;
  }

  std::size_t size() const override { return pending_.written ? out_.size() + 1 : size_with(pending_); }

  Bytes finish() override {
    write_updates();
    out_.put_bit(false);
    if (!inner_) recipient_->add_packet(now_, roster_, predicted_bits_, part_size_);
    return out_.finish();
  }

 private:
  // The updates that have been added to the packet.
  struct Pending {
    void add(std::span<const ScheduledUpdate> updates) {
      count += updates.size();
      for (const ScheduledUpdate& update : updates) bits += update.encoded.size;
      lowest = std::min(lowest, updates.front().slot);
      end = std::max(end, updates.back().slot + 1);
    }

    std::size_t count = 0;
    std::size_t bits = 0;
    std::uint32_t lowest = UINT32_MAX;
    std::uint32_t end = 0;
    bool written = false;
  };

  std::size_t size_with(const Pending& pending) const {
    return out_.size() + 2 + number_bits(recipient_->in_flight(), kBasisOrder) +
           most_naming_bits(pending.count, pending.end - std::min(pending.lowest, pending.end), pending.end) +
           pending.bits + 1;
  }

  // Sorts the updates into the roster and the list, and gathers the bits of those in the roster.
  void sort_updates(std::span<const ScheduledUpdate> updates) {
    roster_.clear();
    list_.clear();
    listed_.clear();
    recurring_.rewind();
    BitCursor cursor = recurring_.borrow(updates.size() + pending_.bits / 32);
    SlotWord word{updates.empty() ? 0 : updates.front().slot / 64};
    for (const ScheduledUpdate& update : updates) {
      if (update.encoded.form != kRecurringDelta) [[unlikely]] {
        append_slot(list_, update.slot);
        listed_.push_back(&update.encoded);
        continue;
      }
      if (update.slot / 64 != word.index) {
        if (word.bits != 0) roster_.push_back(word);
        word = {update.slot / 64};
      }
      word.bits |= std::uint64_t{1} << update.slot % 64;
      if (update.encoded.size <= kMaxBits) [[likely]] {
        cursor.put(update.encoded.bits, update.encoded.size);
      } else {
        recurring_.give_back(cursor);
        deltas_.updates().write(recurring_, update.encoded);
        cursor = recurring_.borrow(0);
      }
    }
    recurring_.give_back(cursor);
    if (word.bits != 0) roster_.push_back(word);
  }

  void write_updates() {
    if (std::exchange(pending_.written, true)) return;
    if (pending_.count != 0 && !merged_.empty()) std::ranges::sort(merged_, {}, &ScheduledUpdate::slot);
    sort_updates(pending_.count == 0 ? std::span<const ScheduledUpdate>() : merged_.empty() ? run_ : merged_);
    predicted_bits_ = recurring_.size();
    for (const EncodedUpdate* encoded : listed_) predicted_bits_ += encoded->form == kOneOffDelta ? encoded->size : 0;
    out_.put_bit(predicted_bits_ != 0);
    if (predicted_bits_ != 0) {
      out_.put_number(recipient_->in_flight(), kBasisOrder);
      out_.put(recipient_->codebook_place(), 1);
      roster_writer_.write(out_, roster_, recipient_->reference());
      out_.put_stream(recurring_.data(), recurring_.size());
    }
    write_slot_list(out_, list_);
    for (const EncodedUpdate* encoded : listed_) {
      if (encoded->form == kOneOffDelta) out_.put_bit(true);
      deltas_.updates().write(out_, without_extra_bits(*encoded));
    }
  }

  DeltaWriter deltas_;
  mutable UpdateMeasurer measurer_;  // It holds only scratch.
  Stamp now_ = 0;
  unsigned ticks_ = 0;
  Recipient* recipient_ = nullptr;
  const Codebook* codebook_ = nullptr;
  std::size_t overhead_ = 0;

  // The packet that is being built.
  BitWriter out_;
  bool inner_ = false;
  Pending pending_;
  std::span<const ScheduledUpdate> run_;  // The first run.
  std::vector<ScheduledUpdate> merged_;   // All runs, if there is more than one.
  SlotWords roster_;
  BitWriter recurring_;  // The deltas of the roster's slots.
  SlotWords list_;
  std::vector<const EncodedUpdate*> listed_;  // The updates of the list's slots.
  std::size_t predicted_bits_ = 0;
  std::size_t part_size_ = 0;
  RosterWriter roster_writer_;
};

}  // namespace

std::unique_ptr<StateWriter> make_predictive_writer(const std::vector<TypeCodec>& type_codecs,
                                                    const CommonMasks& /*masks*/) {
  return std::make_unique<PredictiveStateWriter>(type_codecs);
}

}  // namespace replicate::impl
