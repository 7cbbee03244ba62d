#include "codec/predictive/delta_reader.h"

#include "codec/packed/patches.h"
#include "codec/predictive/delta_parser.h"
#include "codec/predictive/notes.h"
#include "codec/state/sample_track.h"

namespace replicate::impl {

// Puts a delta's components in a sample that starts as the baseline, and its discrete variables in the new state.
class DeltaReader::Visitor {
 public:
  Visitor(BitReader& in, const ObjectState& state, const ReceivedSamples::Acknowledged& acknowledged, rep_tick tick,
          SampleBlock* sample)
      : in_(&in), state_(&state), acknowledged_(&acknowledged), ahead_(tick - acknowledged.newest), sample_(sample) {}

  void residual(std::uint32_t /*variable*/, std::size_t /*bits*/) const {}

  void components(const VariableBlock& block, const SamplePredictor* predictor, const Residuals& residuals) const {
    SampleBlock& value = sample_[block.place];
    if (predictor == nullptr) {
      value = add_residuals(block, value, residuals);
      return;
    }
    const BaselineAges ages(*predictor, acknowledged_->ticks);
    if (ages.older == 0 || ahead_ > kMostSampleTicks) {
      in_->fail();
      return;
    }
    const auto at = [&](unsigned age) { return acknowledged_->at(age) + block.place; };
    const Baselines from{acknowledged_->sample + block.place, at(ages.older),
                         ages.oldest != 0 ? at(ages.oldest) : nullptr, static_cast<unsigned>(ahead_), ages.older};
    value = restore(block, *predictor, from, residuals);
  }

  void discrete(std::uint32_t index) const {
    const Variable& variable = *state_->type_codec().variables[index].variable;
    if (variable.indirect()) return read_patch(*in_, variable, state_->value());
    read_whole(*in_, variable, state_->words());
    if (in_->ok()) dequantise(variable, state_->words(), state_->value());
  }

 private:
  BitReader* in_;
  const ObjectState* state_;
  const ReceivedSamples::Acknowledged* acknowledged_;
  rep_tick ahead_;
  SampleBlock* sample_;
};

ReceivedSamples* DeltaReader::samples_of(std::uint32_t slot) {
  const ReceivedSamples* found = samples_.find(slot);
  return found != nullptr && found->type_codec() != nullptr ? &samples_[slot] : nullptr;
}

void DeltaReader::prefetch(const Context& context, std::uint32_t slot, const SlotState& held) const {
  const ReceivedSamples* samples = samples_.find(slot);
  if (samples == nullptr || !held.state || context.codebook == nullptr) return;
  prefetch_memory(held.state.value());
  samples->prefetch((*context.codebook)[held.type_codec->samples.first_block].predictors[0].span);
}

// The delta gives the whole sample, but only the variables that differ from the replica's last state are converted. A
// variable may have components in two blocks, so that waits until all blocks are in the wire value.
void DeltaReader::read_predicted(BitReader& in, const Context& context, const SlotState& held, Update& update) {
  ReceivedSamples* samples = samples_of(update.slot);
  const bool sampled = held.type_codec != nullptr && held.type_codec->samples.size() != 0;
  if (held.type_codec == nullptr || context.codebook == nullptr ||
      (sampled && (samples == nullptr || samples->type_codec() != held.type_codec))) {
    in.fail();
    return;
  }
  const TypeCodec& type_codec = *held.type_codec;
  const SampleLayout& layout = type_codec.samples;
  const ReceivedSamples::Acknowledged acknowledged =
      sampled ? samples->acknowledged(context.basis) : ReceivedSamples::Acknowledged{};
  sample_.resize(layout.size());
  for (std::size_t i = 0; i < sample_.size(); ++i) sample_[i] = acknowledged.sample[i];
  update.type_codec = &type_codec;
  update.state = pool_->copy(held.state);
  Visitor visitor(in, update.state, acknowledged, context.place.tick, sample_.data());
  update.hints = DeltaParser(in, *context.codebook, layout).parse(visitor);
  if (!in.ok()) return;
  if (!sampled) return keep_sample(update, context.place);

  Word* const wire = update.state.words();
  changed_.clear();
  for (const std::uint32_t index : layout.sampled) {
    const VariableBlock& block = layout.blocks[index];
    if (block.gather(wire) == sample_[block.place]) continue;
    block.scatter(sample_[block.place], wire);
    changed_.push_back(&block);
  }
  const Word* const before = held.state.words();
  for (const VariableBlock* block : changed_) {
    const bool quaternion = block->kind == VariableBlock::Kind::Quaternion;
    for (std::size_t i = 0; i < (quaternion ? 1 : block->count); ++i) {
      if (!quaternion && wire[block->words[i]] == before[block->words[i]]) continue;
      const Variable& variable = *type_codec.variables[block->variables[i]].variable;
      if (!is_valid_wire(variable, wire)) in.fail();
      dequantise(variable, wire, update.state.value());
    }
  }
  samples->add(type_codec, wire, context.place, false);
}

void DeltaReader::read_tagged(BitReader& in, const Context& context, const SlotState& held, Update& update) {
  std::uint64_t tag = in.get_unary();
  bool removes = false;
  if (tag == kNotes) {
    update.notes = std::make_unique<UpdateNotes>();
    removes = read_notes(in, held.type_codec != nullptr ? held.type_codec->type->input : nullptr, *update.notes);
    tag = in.get_unary();
  }
  if (tag == kCommonDelta && !removes) return read_predicted(in, context, held, update);
  if (tag == kCommonDelta || tag == kNotes) in.fail();
  if (in.ok()) absolute_.read(in, tag, held, update);
  if (removes && update.form != Update::Form::OutOfView) {
    if (update.form != Update::Form::Delta) update.state = {};
    update.form = Update::Form::Destroyed;
  }
  if (update.base_age != 0 && newest_tick(update.slot) + update.base_age < context.place.tick) {
    update.form = Update::Form::Unusable;
  } else if (in.ok()) {
    keep_sample(update, context.place);
  }
}

rep_tick DeltaReader::newest_tick(std::uint32_t slot) {
  if (const ReceivedSamples* samples = samples_of(slot)) return samples->newest_tick();
  const rep_tick* tick = unsampled_.find(slot);
  return tick != nullptr ? *tick : 0;
}

void DeltaReader::keep_sample(const Update& update, PacketPlace place) {
  ReceivedSamples* samples = samples_of(update.slot);
  const bool full = update.form == Update::Form::Full;
  const bool held = full || update.form == Update::Form::Delta;
  if (const rep_tick* tick = unsampled_.find(update.slot); tick != nullptr && *tick != 0) {
    unsampled_[update.slot] = 0;
    unsampled_.remove(update.slot);
  }
  if (held && update.type_codec->samples.size() == 0) unsampled_.add(update.slot) = std::max<rep_tick>(place.tick, 1);
  if (held && update.type_codec->samples.size() != 0) {
    (samples != nullptr ? *samples : samples_.add(update.slot))
        .add(*update.type_codec, update.state.words(), place, full);
  } else if (samples != nullptr) {
    *samples = {};
    samples_.remove(update.slot);
  }
}

}  // namespace replicate::impl
