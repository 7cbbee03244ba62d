// What the predictive encoding keeps on the host for one client, besides the samples that the client's view records:
// the reference for its rosters, and the codebook that it is sent deltas in.
//
// The writer tells it of each packet that it finishes, and the host tells it of each packet's fate, in the same order.
#pragma once

#include <memory>

#include "base/fifo.h"
#include "codec/predictive/codebook.h"
#include "codec/predictive/roster.h"

namespace replicate::impl {

// A roster may have a reference only if no more packets than this lie between the packet and its basis.
constexpr std::uint32_t kMostReferenceAge = 256;

// Some bytes of a codebook. A client has two places for codebooks, so that one can arrive while the other is in use.
struct CodebookPart {
  std::uint32_t place = 0;
  bool last = false;
  std::uint32_t offset = 0;
  Bytes bytes;
};

class Recipient {
 public:
  explicit Recipient(std::shared_ptr<const Codebook> default_codebook) : codebook_(std::move(default_codebook)) {}

  // The packets whose fate is not yet known. The one before them is the *basis* of the next packet.
  std::uint32_t in_flight() const { return static_cast<std::uint32_t>(packets_.size()); }
  // The rosters of the basis, and of the earlier packets of its tick that arrived. It is empty if that is not known.
  std::span<const SlotWord> reference() const {
    return reference_known_ && in_flight() <= kMostReferenceAge ? reference_ : std::span<const SlotWord>();
  }
  const std::shared_ptr<const Codebook>& codebook() const { return codebook_; }
  std::uint32_t codebook_place() const { return place_; }

  // Starts to deliver this codebook, if it is new to the client and the client is sent enough for it to pay.
  void offer(const std::shared_ptr<const Codebook>& newest) {
    if (newest != codebook_ && !arriving_ && predicted_bits_ >= kLeastUse * 8 * newest->bytes().size())
      arriving_ = newest;
  }
  // All that the client lacks of that codebook. It is empty while a part is in flight, so the parts arrive in order.
  CodebookPart due_part() const {
    if (!arriving_ || part_in_flight_) return {};
    return {place_ ^ 1U, true, delivered_, arriving_->bytes().subspan(delivered_)};
  }

  // `predicted_bits` is the size of the packet's predicted deltas, and `part_size` that of its part of a codebook.
  void add_packet(Stamp tick, std::span<const SlotWord> roster, std::size_t predicted_bits, std::size_t part_size);
  // Takes the fate of the oldest packet in flight.
  void settle(Fate fate);
  void trim();
  // A hint that a send is about to settle a packet and add another.
  void prefetch() {
    packets_.prefetch(0, packets_.size() + 1);
    rosters_.prefetch(0, std::min<std::size_t>(rosters_.size() + reference_.size(), 32));
    prefetch_memory(reference_.data());
  }

 private:
  // A codebook is sent only after this many times its size in predicted deltas, which bounds what codebooks can cost.
  static constexpr std::size_t kLeastUse = 8;

  struct Packet {
    Stamp tick = 0;
    std::uint32_t roster_words = 0;
    std::uint32_t part_size = 0;
  };

  void settle_part(std::uint32_t size, Fate fate);

  Fifo<Packet> packets_;
  Fifo<SlotWord> rosters_;  // Of the packets in flight, in their order.
  SlotWords reference_;
  Stamp reference_tick_ = 0;
  bool reference_known_ = false;
  bool tick_in_doubt_ = false;  // The fate of some packet of `reference_tick_` is unknown.

  std::shared_ptr<const Codebook> codebook_;
  std::uint32_t place_ = 0;
  std::uint64_t predicted_bits_ = 0;  // Since the last codebook arrived.
  std::shared_ptr<const Codebook> arriving_;
  std::uint32_t delivered_ = 0;  // The bytes of `arriving_` that the client has.
  bool part_in_flight_ = false;
};

}  // namespace replicate::impl
