// Counts the bits that one client's chosen updates will take, before any packet is built. It charges the encoding's
// upper bounds for every overhead, so what it accepts is sure to fit. It knows sizes, and nothing of objects or
// priority.
#pragma once

#include <algorithm>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include <boost/container/small_vector.hpp>

#include "codec/state/state_writer.h"

namespace replicate::impl {

// In these functions, `singles` is how many updates outside groups have been chosen so far. They will share one run,
// whose overhead depends on their number, so that is added in each test and is not part of `spent`.
class BitBudget {
 public:
  // `bits` includes the overhead of the packets. `slots` is the size of the client's view, and `packet_bits` that of a
  // full packet.
  void start(const StateWriter& writer, std::size_t slots, std::size_t bits, std::size_t packet_bits) {
    writer_ = &writer;
    slots_ = slots;
    // Every packet but the last is more than half full.
    packets_ = bits <= packet_bits ? 1 : 2 * bits / packet_bits + 1;
    const std::size_t overhead = writer.packet_overhead();
    const std::size_t splits = (packets_ - 1) * (run_overhead(1) + 8);
    room_ = bits - std::min(bits, packets_ * overhead + splits);
    packet_room_ = std::min(room_, packet_bits - overhead);
    surely_fits_ = packet_room_ - std::min(packet_room_, packets_ * writer.most_preamble_overhead() + run_overhead(1));
    paid_in_.resize(std::max<std::size_t>(paid_in_.size(), writer.preamble_count()));
  }
  // Begins an attempt, in which nothing has been spent.
  void clear() {
    spent_ = 0;
    run_bound_ = {};
    ++attempt_;
  }

  // The bits that are left for updates and runs once the packets' own overhead is set aside.
  std::size_t room() const { return room_; }
  std::size_t spent() const { return spent_; }
  // The limit that leaves half of what is unspent.
  std::size_t half_of_the_rest() const { return std::midpoint(std::min(spent_, room_), room_); }
  // Differs for each call of `clear`.
  std::uint64_t attempt() const { return attempt_; }

  // Whether a packet of this send could hold the update, if it held nothing else.
  bool fits_a_packet(const EncodedUpdate& update) const {
    return update.size <= surely_fits_ ||
           update.size + packets_ * preamble_overhead(update.preamble) + run_overhead(1) <= packet_room_;
  }
  // Pays for one more single, unless that would bring the spending above `limit`.
  bool try_single(const EncodedUpdate& update, std::size_t singles, std::size_t limit) {
    const std::size_t for_preamble = claim_preamble(update.preamble);
    const std::size_t total = spent_ + update.size + for_preamble;
    if (singles >= run_bound_.singles) run_bound_ = {singles + 32, run_overhead(singles + 32)};
    if (total + run_bound_.bits > limit && total + run_overhead(singles + 1) > limit) {
      if (for_preamble != 0) paid_in_[update.preamble] = 0;
      return false;
    }
    spent_ = total;
    return true;
  }

  // These four are for many singles at once: pay for the updates, then for their preambles, and then test the whole.
  void spend(std::size_t bits) { spent_ += bits; }
  void refund(std::size_t bits) { spent_ -= bits; }
  void pay_for_preambles(std::span<const ScheduledUpdate> updates) {
    // With room to spare, it is quicker to pay for all than to find out which are needed.
    const std::uint32_t count = writer_->preamble_count();
    if (spent_ + packets_ * writer_->most_preamble_overhead() * count < room_ / 2) {
      for (std::uint32_t preamble = 0; preamble < count; ++preamble) spent_ += claim_preamble(preamble);
      return;
    }
    std::uint32_t last = EncodedUpdate::kNoPreamble;
    for (const ScheduledUpdate& update : updates) {
      // This is one test for "the same as the last, or none". Updates without a preamble come at random, so a branch
      // of their own would often be mispredicted.
      const std::uint32_t preamble = update.encoded.preamble;
      if (std::min(preamble ^ last, preamble ^ EncodedUpdate::kNoPreamble) == 0) continue;
      last = preamble;
      spent_ += claim_preamble(preamble);
    }
  }
  // Whether what has been spent still fits once the run of the singles is added.
  bool has_room_for_run(std::size_t singles) const { return spent_ + run_overhead(singles) <= room_; }

  // The bits that a group takes in the one packet that holds it.
  std::size_t size_of_group(std::span<const ScheduledUpdate> updates) const {
    std::size_t bits = run_overhead(updates.size());
    boost::container::small_vector<std::uint32_t, 16> preambles;
    for (const ScheduledUpdate& update : updates) {
      bits += update.encoded.size;
      if (std::ranges::find(preambles, update.encoded.preamble) != preambles.end()) continue;
      preambles.push_back(update.encoded.preamble);
      bits += preamble_overhead(update.encoded.preamble);
    }
    return bits;
  }
  bool fits_a_packet(std::size_t bits) const { return bits <= packet_room_; }
  // What a group takes as a bundle, whose last packet holds nothing else.
  std::size_t size_of_bundle(std::size_t group_size) const {
    return group_size + packets_ * kBundleMarkBits + writer_->packet_overhead();
  }
  // Whether this send could hold the group as a bundle, if it held nothing else.
  bool fits_a_bundle(std::span<const ScheduledUpdate> updates, std::size_t group_size) const {
    const auto fits = [&](const ScheduledUpdate& update) {
      return update.encoded.size + kBundleMarkBits <= surely_fits_;
    };
    return size_of_bundle(group_size) <= room_ && std::ranges::all_of(updates, fits);
  }
  bool try_group(std::size_t group_size, std::size_t singles, std::size_t limit) {
    if (spent_ + group_size + run_overhead(singles) > limit) return false;
    spent_ += group_size;
    return true;
  }

 private:
  // The overhead of a run of up to so many singles. It spares asking the encoding for every update.
  struct RunBound {
    std::size_t singles = 0;
    std::size_t bits = 0;
  };

  std::size_t run_overhead(std::size_t count) const { return writer_->run_overhead(count, slots_); }
  std::size_t preamble_overhead(std::uint32_t preamble) const {
    return preamble != EncodedUpdate::kNoPreamble ? writer_->preamble_overhead(preamble) : 0;
  }
  // Returns what the preamble costs, which is nothing if this attempt has paid for it. Any packet may need it.
  std::size_t claim_preamble(std::uint32_t preamble) {
    if (preamble == EncodedUpdate::kNoPreamble || std::exchange(paid_in_[preamble], attempt_) == attempt_) return 0;
    return packets_ * writer_->preamble_overhead(preamble);
  }

  const StateWriter* writer_ = nullptr;
  std::size_t slots_ = 0;
  std::size_t packets_ = 1;  // The most that this send may come to.
  std::size_t room_ = 0;
  std::size_t packet_room_ = 0;  // The same as `room_`, for one packet.
  std::size_t surely_fits_ = 0;  // An update of this size fits one packet, whatever its preamble.
  std::size_t spent_ = 0;
  RunBound run_bound_;
  std::uint64_t attempt_ = 0;
  std::vector<std::uint64_t> paid_in_;  // For each preamble, the last attempt that paid for it.
};

}  // namespace replicate::impl
