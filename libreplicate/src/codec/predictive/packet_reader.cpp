// A client's side of the predictive encoding: it reads the packets that packet.h lays out.
#include <deque>
#include <iterator>

#include "codec/predictive/delta_reader.h"
#include "codec/predictive/framing.h"
#include "codec/predictive/packet.h"
#include "codec/predictive/recipient.h"
#include "common/sort.h"

namespace replicate::impl {
namespace {

// The rosters of the packets that have been read, for as long as a later packet may have them as its reference.
class ReceivedRosters {
 public:
  // Takes the contents of `roster`.
  void add(PacketPlace place, std::vector<std::uint32_t>& roster) {
    if (packets_.size() == kMostKept) drop_oldest();
    packets_.push_back({place, std::exchange(roster, std::move(spare_))});
  }

  // Gathers the slots within the range from the rosters of the basis and of the earlier packets of its tick. Returns
  // false if the basis is not among the packets, or if there are more than `most` such slots. A host never goes back to
  // an earlier basis, so the ticks before this one are dropped.
  bool gather(std::uint64_t basis, SlotRange range, std::size_t most, std::vector<std::uint32_t>& reference) {
    const auto found = std::ranges::find(packets_, basis, [](const Packet& packet) { return packet.place.sequence; });
    if (found == packets_.end()) return false;
    const rep_tick tick = found->place.tick;
    while (packets_.front().place.tick < tick) drop_oldest();
    reference.clear();
    for (auto packet = packets_.begin(); packet != packets_.end() && packet->place.tick == tick; ++packet) {
      if (packet->place.sequence > basis) continue;
      const auto first = std::ranges::lower_bound(packet->roster, range.first);
      const auto end = std::ranges::lower_bound(packet->roster, range.end);
      if (reference.size() + static_cast<std::size_t>(end - first) > most) return false;
      reference.insert(reference.end(), first, end);
    }
    if (!std::ranges::is_sorted(reference)) common::sort_by(reference);
    return true;
  }

 private:
  // That is the most packets after a basis, and as many again for the packets of its tick and for reordering.
  static constexpr std::size_t kMostKept = 2 * std::size_t{kMostReferenceAge};

  struct Packet {
    PacketPlace place;
    std::vector<std::uint32_t> roster;
  };

  void drop_oldest() {
    spare_ = std::move(packets_.front().roster);
    packets_.pop_front();
  }

  std::deque<Packet> packets_;  // In the order of reading, in which ticks never fall.
  std::vector<std::uint32_t> spare_;
};

class PredictiveStateReader final : public StateReader {
 public:
  PredictiveStateReader(const std::vector<TypeCodec>& type_codecs, ObjectStatePool& pool)
      : type_codecs_(&type_codecs), deltas_(type_codecs, pool) {}

  Error open(Bytes packet, StateHeader& header) override {
    in_ = BitReader(packet);
    header = read_header(in_);
    return in_.ok() ? Error() : malformed("a state packet is cut short");
  }

  Error read_body(const SlotStates& held, PacketPlace place, StateBody& body) override {
    DeltaReader::Context context{place};
    slots_.clear();
    if (in_.get_bit()) read_basis_and_roster(context);
    constexpr std::size_t kAhead = 4;
    for (std::size_t i = 0; i < slots_.size() && in_.ok(); ++i) {
      if (i + kAhead < slots_.size()) deltas_.prefetch(context, slots_[i + kAhead], state_in(held, slots_[i + kAhead]));
      Update& update = body.updates.emplace_back();
      update.slot = slots_[i];
      deltas_.read_predicted(in_, context, state_in(held, update.slot), update);
    }
    if (place.sequence != 0) rosters_.add(place, slots_);

    read_slot_list(in_, listed_);
    for (std::size_t i = 0; i < listed_.size() && in_.ok(); ++i) {
      Update& update = body.updates.emplace_back();
      update.slot = listed_[i];
      deltas_.read_tagged(in_, context, state_in(held, update.slot), update);
    }
    while (in_.get_bit()) {
      if (in_.get_bit()) {
        read_codebook_part();
      } else {
        body.fragments.push_back(read_fragment(in_));
      }
    }
    if (!in_.at_end()) return malformed("a state packet is cut short or holds an invalid update");
    listed_.clear();
    trim_scratch(listed_);
    return {};
  }

 private:
  void read_basis_and_roster(DeltaReader::Context& context) {
    const std::uint32_t between = in_.get_number(kBasisOrder);
    if (std::uint64_t{between} + 1 >= context.place.sequence) in_.fail();
    context.basis = context.place.sequence - between - 1;
    context.codebook = &codebooks_[in_.get32(1)];
    if (!in_.get_bit()) return read_slot_list(in_, slots_);
    const SlotRange range = read_roster_range(in_);
    read_slot_list(in_, listed_);
    // Every delta takes a bit at least, so this limit keeps the work in proportion to the packet.
    if (!in_.ok() || !rosters_.gather(context.basis, range, listed_.size() + in_.remaining(), reference_)) in_.fail();
    if (in_.ok()) std::ranges::set_symmetric_difference(reference_, listed_, std::back_inserter(slots_));
  }

  // A part may come again, if the host never learnt that it had arrived. A packet has at most one, and it comes last.
  void read_codebook_part() {
    const std::uint32_t place = in_.get32(1);
    const bool last = in_.get_bit();
    const std::uint32_t offset = in_.get_number(kPartOffsetOrder);
    const Bytes bytes = in_.get_bytes(in_.get_number(kPartLengthOrder));
    if (offset > arriving_.size() || offset + bytes.size() > Codebook::most_bytes(*type_codecs_) || in_.look(1) != 0)
      in_.fail();
    // Otherwise a host could have a whole codebook read again for each byte that it sends.
    if (!in_.ok() || (offset != 0 && arrived_)) return;
    arriving_.resize(offset);
    arriving_.insert(arriving_.end(), bytes.begin(), bytes.end());
    arrived_ = last;
    if (!last) return;
    BitReader whole(arriving_);
    codebooks_[place] = Codebook(*type_codecs_, whole);
    if (!whole.ok()) in_.fail();
  }

  const std::vector<TypeCodec>* type_codecs_;
  DeltaReader deltas_;
  ReceivedRosters rosters_;
  std::array<Codebook, 2> codebooks_;
  Buffer arriving_;       // The bytes so far of the newest codebook.
  bool arrived_ = false;  // They are all of it, and it has been read.
  BitReader in_{{}};
  // Scratch.
  std::vector<std::uint32_t> slots_;
  std::vector<std::uint32_t> reference_;
  std::vector<std::uint32_t> listed_;
};

}  // namespace

std::unique_ptr<StateReader> make_predictive_reader(const std::vector<TypeCodec>& type_codecs, ObjectStatePool& pool) {
  return std::make_unique<PredictiveStateReader>(type_codecs, pool);
}

}  // namespace replicate::impl
