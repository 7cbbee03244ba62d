#include "codec/predictive/recipient.h"

namespace replicate::impl {

void Recipient::add_packet(Stamp tick, std::span<const SlotWord> roster, std::size_t predicted_bits,
                           std::size_t part_size) {
  packets_.push({tick, static_cast<std::uint32_t>(roster.size()), static_cast<std::uint32_t>(part_size)});
  for (const SlotWord& word : roster) rosters_.push(word);
  predicted_bits_ += predicted_bits;
  part_in_flight_ = part_in_flight_ || part_size != 0;
}

// The packets of one tick name different slots, and usually in rising order. Where they do not, the words are sorted
// and merged afterwards.
void Recipient::settle(Fate fate) {
  const Packet packet = packets_[0];
  packets_.pop();
  if (std::exchange(reference_tick_, packet.tick) != packet.tick) {
    reference_.clear();
    tick_in_doubt_ = false;
  }
  tick_in_doubt_ = tick_in_doubt_ || fate == Fate::Unknown;
  reference_known_ = fate == Fate::Delivered && !tick_in_doubt_;
  if (reference_known_ && packet.roster_words != 0) {
    const bool in_order = reference_.empty() || reference_.back().index < rosters_[0].index;
    SlotWords earlier;
    SlotWords later;
    if (!in_order) earlier.swap(reference_);
    for (std::uint32_t i = 0; i < packet.roster_words; ++i) (in_order ? reference_ : later).push_back(rosters_[i]);
    if (!in_order) append_differences(earlier, later, reference_);
  }
  rosters_.pop(packet.roster_words);
  if (packet.part_size != 0) settle_part(packet.part_size, fate);
}

void Recipient::settle_part(std::uint32_t size, Fate fate) {
  part_in_flight_ = false;
  if (fate != Fate::Delivered) return;
  delivered_ += size;
  if (delivered_ != arriving_->bytes().size()) return;
  codebook_ = std::exchange(arriving_, nullptr);
  place_ ^= 1U;
  delivered_ = 0;
  predicted_bits_ = 0;
}

void Recipient::trim() {
  packets_.trim();
  rosters_.trim();
  trim_scratch(reference_);
}

}  // namespace replicate::impl
