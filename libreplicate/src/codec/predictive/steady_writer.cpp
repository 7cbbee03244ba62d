#include "codec/predictive/steady_writer.h"

namespace replicate::impl {
namespace {

// Whether the ring has every sample that is held.
bool is_in_ring(const SampleTrack& track, HeldSamples held, Stamp now) {
  const auto reaches = [&](Stamp span) {
    return held.newest >= track.ring_since + span && now - held.newest + span <= track.ring_mask;
  };
  return held.ticks != 0 && (reaches(kMostSpan) || reaches(bit_width(held.ticks) - 1));
}

}  // namespace

// Finds one block in the samples of a batch, whose rings all have the same shape.
class SteadyWriter::Rings {
 public:
  Rings(const SampleTrack& track, const SampleLayout& layout, std::uint32_t place, Stamp tick)
      : now(tick), mask_(track.ring_mask), stride_(ring_stride(layout.size())), place_(place) {}

  const SampleBlock& at(const Member& member, Stamp tick) const {
    return member.ring[(tick & mask_) * stride_ + place_];
  }

  Stamp now;

 private:
  std::uint32_t mask_;
  std::uint32_t stride_;
  std::uint32_t place_;
};

void SteadyWriter::encode(const Codebook& codebook, std::span<SteadyRequest> requests, Stamp now,
                          BitWriter& long_updates) {
  for (auto request = requests.begin(); request != requests.end();) {
    const SampleTrack& first = *request->track;
    std::size_t count = 0;
    const SampleLayout& layout = (*type_codecs_)[first.type].samples;
    for (; request != requests.end() && count < kBatch && request->track->type == first.type; ++request) {
      request->size = 0;
      if (!is_in_ring(*request->track, request->held, now)) continue;
      members_[count++] = {request->track->ring, request->held.newest, request->held.ticks, layout.public_sampled,
                           &*request};
    }
    count_ = count;
    chosen_.resize(std::max(chosen_.size(), layout.public_sampled * count));
    // A block's head says what follows it, so the last block is chosen for first.
    for (std::uint32_t index = layout.public_sampled; index-- > 0;) {
      choose(Rings(first, layout, layout.blocks[index].place, now), layout, index,
             codebook[layout.first_block + index]);
    }
    write(codebook, layout, long_updates);
  }
}

// Chooses as DeltaWriter does.
void SteadyWriter::choose(const Rings rings, const SampleLayout& layout, std::uint32_t index, const BlockCode& code) {
  const VariableBlock& block = layout.blocks[index];
  const std::size_t members = count_;
  const std::uint32_t end = layout.public_sampled;
  Chosen* const chosen = chosen_.data() + index * members;
  std::size_t count = 0;
  for (std::size_t i = 0; i < members; ++i) {
    Member& member = members_[i];
    const SampleBlock& value = rings.at(member, rings.now);
    const SampleBlock& baseline = rings.at(member, member.newest);
    const bool changed = differs(value, baseline);
    const Next next = next_of(index, member.later, end);
    chosen[i].later = member.later;
    chosen[i].next = next;
    if (changed && member.ticks > 1) [[likely]] {
      undecided_[count++] = static_cast<std::uint8_t>(i);
    } else if (changed || index == 0) {
      chosen[i].choice.set(code, {block, value, Lanes(baseline)}, next, 0);
    }
    if (changed) member.later = index;
  }
  for (std::uint32_t i = 0; i < code.predictor_count && count != 0; ++i) {
    if (block.kind == VariableBlock::Kind::Numbers) {
      try_predictor<VariableBlock::Kind::Numbers>(rings, block, code, i, count, chosen);
    } else {
      try_predictor<VariableBlock::Kind::Quaternion>(rings, block, code, i, count, chosen);
    }
    if (i != 0) keep_better(count, chosen);
    if (i + 1 != code.predictor_count) count = keep_undecided(count, chosen, code.good_enough);
  }
}

// Tries it for the first `count` undecided members. Where it stores a result does not depend on any result, because
// some processors hold up every load until they know the addresses of all earlier stores.
template <VariableBlock::Kind Kind>
void SteadyWriter::try_predictor(const Rings rings, const VariableBlock& block, const BlockCode& code,
                                 std::uint32_t index, std::size_t count, Chosen* chosen) {
  const SamplePredictor& predictor = code.predictors[index];
  for (std::size_t k = 0; k < count; ++k) {
    const std::size_t i = undecided_[k];
    const Member& member = members_[i];
    const BaselineAges ages(predictor, member.ticks);
    const Baselines from{&rings.at(member, member.newest), &rings.at(member, member.newest - ages.older),
                         ages.oldest != 0 ? &rings.at(member, member.newest - ages.oldest) : nullptr,
                         rings.now - member.newest, ages.older};
    const Difference found = find_difference<Kind>(block, predictor, from, rings.at(member, rings.now));
    (index == 0 ? chosen[i].choice : tried_[k]).set(code, found, chosen[i].next, index + 1);
  }
}

void SteadyWriter::keep_better(std::size_t count, Chosen* chosen) {
  std::uint64_t better = 0;
  for (std::size_t k = 0; k < count; ++k)
    better |= std::uint64_t{tried_[k].size < chosen[undecided_[k]].choice.size} << k;
  for (; better != 0; better &= better - 1) {
    const auto k = static_cast<std::size_t>(std::countr_zero(better));
    chosen[undecided_[k]].choice = tried_[k];
  }
}

// Returns how many members are still undecided.
std::size_t SteadyWriter::keep_undecided(std::size_t count, const Chosen* chosen, std::uint32_t good_enough) {
  std::uint64_t left = 0;
  for (std::size_t k = 0; k < count; ++k)
    left |= std::uint64_t{chosen[undecided_[k]].choice.size > good_enough} << undecided_[k];
  for (count = 0; left != 0; left &= left - 1) undecided_[count++] = static_cast<std::uint8_t>(std::countr_zero(left));
  return count;
}

void SteadyWriter::write(const Codebook& codebook, const SampleLayout& layout, BitWriter& long_updates) {
  const std::size_t members = count_;
  const VariableBlock& first_block = layout.blocks[0];
  const BlockCode& first_code = codebook[layout.first_block];
  for (std::size_t i = 0; i < members; ++i) {
    SteadyRequest& request = *members_[i].request;
    if (const Chosen& first = chosen_[i]; first.next == kEnd) [[likely]] {
      WordBuilder word;
      first.choice.write_parts(word, first_block, first_code);
      request.bits = word.bits;
      request.size = word.size;
      if (word.size <= kMaxBits) continue;
    }
    UpdateBuilder out(long_updates);
    for (std::uint32_t index = 0; index != layout.public_sampled;) {
      const Chosen& chosen = chosen_[index * members + i];
      chosen.choice.write(out, layout.blocks[index], codebook[layout.first_block + index]);
      if (chosen.next == kLaterBlock) out.spill().put_number(chosen.later - index - 2, 1);
      index = chosen.later;
    }
    const EncodedUpdate encoded = out.finish();
    request.bits = encoded.bits;
    request.size = encoded.size;
  }
}

}  // namespace replicate::impl
