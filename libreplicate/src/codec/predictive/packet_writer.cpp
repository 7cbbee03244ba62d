// The host's side of the predictive encoding: it writes the packets that packet.h lays out.
#include <numeric>

#include "codec/packed/update_measurer.h"
#include "codec/predictive/delta_measurer.h"
#include "codec/predictive/delta_writer.h"
#include "codec/predictive/framing.h"
#include "codec/predictive/notes.h"
#include "codec/predictive/packet.h"
#include "codec/predictive/recipient.h"
#include "codec/predictive/steady_writer.h"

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
      : deltas_(type_codecs), steady_(type_codecs), measurer_(type_codecs, true) {}

  void start_tick(Stamp now) override {
    now_ = now;
    deltas_.updates().clear();
    annotated_.clear();
    if (++ticks_ % kTicksBetweenTrims != 0) return;
    deltas_.updates().release();
    out_.release();
    roster_writer_.trim();
    trim_scratch(merged_, roster_, steady_slots_, recurring_slots_, list_, listed_, annotated_);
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
  void encode_steady(std::span<SteadyRequest> requests) override {
    steady_.encode(*codebook_, requests, now_, deltas_.updates().long_updates());
  }
  EncodedUpdate encode_removal(bool destroyed) override {
    return with_extra_bits(UpdateWriter::encode_removal(destroyed));
  }
  // Only its notes make this delta a removal, so it has some even if `annotate` gives it none.
  EncodedUpdate encode_last(const ChangeRecord& record, const DeltaSpec& spec, Stamp destroyed) override {
    return add_annotated({deltas_.updates().encode_last(record, spec, destroyed), true}, {}, nullptr);
  }
  EncodedUpdate annotate(const EncodedUpdate& update, const UpdateNotes& notes, const Type* input) override {
    if (update.form == kAnnotatedUpdate) return add_annotated(annotated_of(update), notes, input);
    return add_annotated({without_extra_bits(update), notes.age != 0 || notes.events}, notes, input);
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
    run_ = {};
    merged_.clear();
    inner_ = false;
    part_size_ = 0;
  }

  void begin_inner(const StateHeader& header) override {
    begin(header);
    inner_ = true;
  }

  UpdateRun add_run(const UpdateRun& run, std::size_t limit) override {
    if (run.empty()) return {};
    UpdateRun added = run;
    Pending all = pending_.with(added);
    if (size_with(all) > limit) {
      added = part_that_fits(run, limit);
      if (added.empty()) return {};
      all = pending_.with(added);
    }
    if (pending_.count == 0) {
      run_ = added;
    } else {
      if (merged_.empty()) merged_.assign(run_.updates.begin(), run_.updates.end());
      merged_.insert(merged_.end(), added.updates.begin(), added.updates.end());
      if (!added.steady.empty()) run_ = added;
    }
    pending_ = all;
    return added;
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
    const EncodedUpdate bare = without_notes(encoded);
    if (type_codec != nullptr && bare.form == kAbsoluteUpdate) {
      measurer_.measure(deltas_.updates().bytes_of(bare), *type_codec, {}, fields);
    } else if (type_codec != nullptr) {
      DeltaMeasurer::measure(deltas_.updates().bytes_of(bare), *codebook_, *type_codec, fields);
    }
    return without_extra_bits(encoded).size;
  }

  std::size_t size() const override { return pending_.written ? out_.size() + 1 : size_with(pending_); }

  Bytes finish() override {
    write_updates();
    out_.put_bit(false);
    if (!inner_) recipient_->add_packet(now_, roster_, predicted_bits_, part_size_);
    return out_.finish();
  }

 private:
  // An update with notes. The `bits` of its EncodedUpdate are its index in `annotated_`.
  struct Annotated {
    EncodedUpdate update;  // Without its extra bits.
    bool removal = false;
    EncodedUpdate notes = {};
  };

  // The updates that have been added to the packet.
  struct Pending {
    Pending with(const UpdateRun& run) const {
      Pending more = *this;
      more.count += run.size();
      more.bits += run.steady_bits;
      for (const ScheduledUpdate& update : run.updates) more.bits += update.encoded.size;
      if (!run.updates.empty()) more.cover(run.updates.front().slot, run.updates.back().slot);
      if (!run.steady.empty()) more.cover(run.steady.front().slot, run.steady.back().slot);
      return more;
    }
    void cover(std::uint32_t first, std::uint32_t last) {
      lowest = std::min(lowest, first);
      end = std::max(end, last + 1);
    }

    std::size_t count = 0;
    std::size_t bits = 0;
    std::uint32_t lowest = UINT32_MAX;
    std::uint32_t end = 0;
    bool written = false;
  };

  EncodedUpdate add_annotated(Annotated annotated, const UpdateNotes& notes, const Type* input) {
    UpdateBuilder out(deltas_.updates().long_updates());
    write_notes(out.spill(), notes, annotated.removal, input);
    if (annotated.update.form != kAbsoluteUpdate) out.put(1, 1);
    annotated.notes = out.finish();
    annotated_.push_back(annotated);
    return with_extra_bits({annotated_.size() - 1, annotated.notes.size + annotated.update.size,
                            EncodedUpdate::kNoPreamble, annotated.update.complete, kAnnotatedUpdate});
  }

  const Annotated& annotated_of(const EncodedUpdate& encoded) const {
    return annotated_[static_cast<std::size_t>(encoded.bits)];
  }

  EncodedUpdate without_notes(const EncodedUpdate& encoded) const {
    return encoded.form == kAnnotatedUpdate ? annotated_of(encoded).update : without_extra_bits(encoded);
  }

  std::size_t size_with(const Pending& pending) const {
    return out_.size() + 2 + number_bits(recipient_->in_flight(), kBasisOrder) +
           most_naming_bits(pending.count, pending.end - std::min(pending.lowest, pending.end), pending.end) +
           pending.bits + 1;
  }

  // A binary search for the slot before which the run must be cut. The whole run must not fit.
  UpdateRun part_that_fits(const UpdateRun& run, std::size_t limit) const {
    const Pending whole = Pending().with(run);
    Pending fitting = pending_;
    UpdateRun rest = run;
    for (std::uint32_t low = whole.lowest, high = whole.end; high - low > 1;) {
      const std::uint32_t cut = std::midpoint(low, high);
      UpdateRun more{{rest.updates.begin(), std::ranges::lower_bound(rest.updates, cut, {}, &ScheduledUpdate::slot)},
                     {rest.steady.begin(), std::ranges::lower_bound(rest.steady, cut, {}, &SteadyDelta::slot)}};
      for (const SteadyDelta& delta : more.steady) more.steady_bits += delta.size;
      const Pending tried = fitting.with(more);
      if (size_with(tried) > limit) {
        high = cut;
        continue;
      }
      low = cut;
      fitting = tried;
      rest = rest.after(more);
    }
    return {run.updates.first(run.updates.size() - rest.updates.size()),
            run.steady.first(run.steady.size() - rest.steady.size()), run.steady_bits - rest.steady_bits,
            run.steady_slots};
  }

  // Sorts the slots into the roster and the list.
  void sort_slots(std::span<const ScheduledUpdate> updates) {
    for (SlotWords* slots : {&roster_, &steady_slots_, &recurring_slots_, &list_}) slots->clear();
    listed_.clear();
    predicted_bits_ = run_.steady_bits;
    for (const ScheduledUpdate& update : updates) {
      const bool recurring = update.encoded.form == kRecurringDelta;
      append_slot(recurring ? recurring_slots_ : list_, update.slot);
      if (!recurring) listed_.push_back(&update.encoded);
      if (without_notes(update.encoded).form != kAbsoluteUpdate) predicted_bits_ += update.encoded.size;
    }
    if (run_.steady.empty()) return roster_.swap(recurring_slots_);
    run_.for_each_steady_word([&](SlotWord word) { append_word(steady_slots_, word.index, word.bits); });
    if (recurring_slots_.empty()) return roster_.swap(steady_slots_);
    append_differences(steady_slots_, recurring_slots_, roster_);
  }

  // Writes the deltas before this slot, and returns the rest. Most have so few bits that four can be written as one.
  std::span<const SteadyDelta> write_steady(std::span<const SteadyDelta> deltas, std::uint32_t before) {
    constexpr std::size_t kAtOnce = 4;
    const std::size_t words = run_.steady_bits / 64 + 2;
    BitCursor cursor = out_.borrow(words);
    while (!deltas.empty() && deltas.front().slot < before) {
      std::size_t count = 1;
      if (deltas.size() >= kAtOnce && deltas[kAtOnce - 1].slot < before) {
        WordBuilder word;
        for (const SteadyDelta& delta : deltas.first<kAtOnce>()) word.put(delta.bits, delta.size);
        if (word.size <= kMaxBits) {
          cursor.put(word.bits, word.size);
          deltas = deltas.subspan(kAtOnce);
          continue;
        }
        count = kAtOnce;
      }
      for (const SteadyDelta& delta : deltas.first(count)) {
        if (delta.size <= kMaxBits) [[likely]] {
          cursor.put(delta.bits, delta.size);
          continue;
        }
        out_.give_back(cursor);
        deltas_.updates().write(out_, delta.encoded());
        cursor = out_.borrow(words);
      }
      deltas = deltas.subspan(count);
    }
    out_.give_back(cursor);
    return deltas;
  }

  void write_updates() {
    if (std::exchange(pending_.written, true)) return;
    std::ranges::sort(merged_, {}, &ScheduledUpdate::slot);
    const std::span<const ScheduledUpdate> updates = merged_.empty() ? run_.updates : merged_;
    sort_slots(updates);
    out_.put_bit(predicted_bits_ != 0);
    if (predicted_bits_ != 0) {
      out_.put_number(recipient_->in_flight(), kBasisOrder);
      out_.put(recipient_->codebook_place(), 1);
      roster_writer_.write(out_, roster_, recipient_->reference());
      std::span<const SteadyDelta> steady = run_.steady;
      for (const ScheduledUpdate& update : updates) {
        if (update.encoded.form != kRecurringDelta) continue;
        if (!steady.empty()) steady = write_steady(steady, update.slot);
        deltas_.updates().write(out_, update.encoded);
      }
      write_steady(steady, UINT32_MAX);
    }
    write_slot_list(out_, list_);
    for (const EncodedUpdate* encoded : listed_) {
      if (encoded->form == kOneOffDelta) out_.put_bit(true);
      if (encoded->form == kAnnotatedUpdate) deltas_.updates().write(out_, annotated_of(*encoded).notes);
      deltas_.updates().write(out_, without_notes(*encoded));
    }
  }

  DeltaWriter deltas_;
  SteadyWriter steady_;
  mutable UpdateMeasurer measurer_;  // It holds only scratch.
  std::vector<Annotated> annotated_;
  Stamp now_ = 0;
  unsigned ticks_ = 0;
  Recipient* recipient_ = nullptr;
  const Codebook* codebook_ = nullptr;
  std::size_t overhead_ = 0;

  // The packet that is being built.
  BitWriter out_;
  bool inner_ = false;
  Pending pending_;
  UpdateRun run_;                        // The run that has steady deltas, or else the first.
  std::vector<ScheduledUpdate> merged_;  // The other updates of all runs, if there is more than one.
  SlotWords roster_;
  SlotWords steady_slots_;     // The roster's slots that have steady deltas.
  SlotWords recurring_slots_;  // Its other slots.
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
