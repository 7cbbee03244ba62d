#include "codec/predictive/delta_writer.h"

namespace replicate::impl {
namespace {

// An object that changes after a rest of more ticks than this may well rest again at once.
constexpr Stamp kLongRest = 8;

// One way to send a block of components.
struct Choice {
  Choice() = default;
  Choice(const VariableBlock& block, const BlockCode& code, const Residuals& found, Next next, std::uint32_t predictor)
      : residuals(found), context(predictor != 0 ? 1 : 0) {
    std::uint32_t tally = 0;
    for (std::size_t i = 0; i < kBlockComponents; ++i) tally += code.tallies[context][i][width_of(residuals[i])];
    head = code.head_word(block, BlockHead::of(tally % 256, next, predictor));
    size = head.size + tally / 256;
  }

  Residuals residuals{};
  std::uint32_t context = 0;
  CodeWord head;
  std::uint32_t size = UINT32_MAX;
};

// Tries the block's predictors in turn until one is good enough, and takes the one with the fewest bits. A block that
// equals its baseline, or that no predictor has the samples for, is measured from the baseline itself.
inline Choice choose(const DeltaPlan& plan, const VariableBlock& block, const BlockCode& code, Next next) {
  const SampleBlock& value = plan.value(block);
  Choice best;
  const std::uint32_t count = plan.differs(block) ? code.predictor_count : 0;
  for (std::uint32_t i = 0; i < count && best.size > code.good_enough; ++i) {
    Baselines from;
    if (!plan.find_baselines(block, code.predictors[i], from)) continue;
    const Choice other(block, code, find_residuals(block, code.predictors[i], from, value), next, i + 1);
    if (other.size < best.size) best = other;
  }
  if (best.size == UINT32_MAX) [[unlikely]]
    best = {block, code, subtract(block, value, plan.baseline(block)), next, 0};
  return best;
}

inline void put(UpdateBuilder& out, CodeWord word) { out.put(word.bits, word.size); }

template <class Out>
inline void write_choice(Out& out, const BlockCode& code, const Choice& choice) {
  out.put(choice.head.bits, choice.head.size);
  for (std::size_t i = 0; i < kBlockComponents; ++i) {
    const std::int32_t residual = choice.residuals[i];
    const unsigned width = width_of(residual);
    const CodeWord word = code.width_words[choice.context][i][width];
    const std::uint64_t bits = std::uint64_t{magnitude_of(residual)} << 1U | (residual < 0 ? 1U : 0U);
    out.put(word.bits | (bits & low_mask(width)) << word.size, word.size + width);
  }
}

inline void write_components(UpdateBuilder& out, const DeltaPlan& plan, const VariableBlock& block,
                             const BlockCode& code, Next next) {
  const Choice choice = choose(plan, block, code, next);
  if (choice.size > kMaxBits) [[unlikely]]
    return write_choice(out, code, choice);
  WordBuilder word;
  write_choice(word, code, choice);
  out.put(word.bits, choice.size);
}

void write_hints(UpdateBuilder& out, const VariableBlock& block, const BlockCode& code,
                 const InterpolationHints& hints) {
  put(out, code.head_word(block, kHintsHead));
  put(out, code.hints_word(symbol_of(hints)));
  if (symbol_of(hints) != 0) return;
  out.put(hints.rests ? 1 : 0, 1);
  for (const std::uint32_t number : {hints.woke, hints.teleported, hints.ticket}) out.spill().put_number(number, 0);
}

// Writes the blocks of a delta. write_variable(index) must write a discrete variable.
template <class WriteVariable>
inline void write_blocks(UpdateBuilder& out, const DeltaPlan& plan, const Codebook& codebook,
                         WriteVariable write_variable) {
  plan.for_each_block([&](std::uint32_t index, Next next, std::uint32_t skipped) {
    const VariableBlock& block = plan.layout().blocks[index];
    const BlockCode& code = codebook[plan.layout().first_block + index];
    if (block.kind != VariableBlock::Kind::Discrete) {
      write_components(out, plan, block, code, next);
    } else {
      put(out, code.head_word(block, BlockHead::of(plan.discrete_changes(index), next)));
      for (std::uint32_t mask = plan.discrete_changes(index); mask != 0; mask &= mask - 1) {
        write_variable(block.variables[static_cast<std::size_t>(std::countr_zero(mask))]);
      }
    }
    if (next == kLaterBlock) out.spill().put_number(skipped - 1, 1);
  });
}

// Whether a discrete variable changed between the confirmed tick and the base, and not since. A delta leaves such a
// variable out, and so relies on the packet that carried it.
bool relies_on_base(const ChangeRecord& record, const DeltaSpec& spec) {
  const TypeCodec& type_codec = record.type_codec();
  for (std::uint32_t i = 0; i < type_codec.visible_to(spec.access); ++i) {
    const Stamp stamp = record.stamps()[i];
    if (stamp > spec.confirmed && stamp <= spec.base && type_codec.samples.discrete_at[i] != SampleLayout::kSampled)
      return true;
  }
  return false;
}

}  // namespace

EncodedUpdate DeltaWriter::encode_steady(const Codebook& codebook, const SampleTrack& track, HeldSamples held,
                                         Stamp now) {
  const DeltaPlan plan((*type_codecs_)[track.type].samples, track, held, now);
  if (!plan.possible()) return {};
  UpdateBuilder out(absolute_.long_updates());
  write_blocks(out, plan, codebook, [](std::uint32_t /*variable*/) {});
  const EncodedUpdate encoded = out.finish();
  return steady_delta(encoded.bits, encoded.size);
}

EncodedUpdate DeltaWriter::encode(const Codebook& codebook, const ChangeRecord& record, rep_id id,
                                  const DeltaSpec& spec, Stamp now) {
  if (spec.confirmed == 0) return absolute_.encode(record, id, spec, now, 0);
  const DeltaPlan plan(record, spec, now, absolute_, discrete_);
  if (!plan.possible()) {
    // This builds on the confirmed tick, so that it gives the client an exact sample to predict from afterwards.
    EncodedUpdate encoded = absolute_.encode(record, id, {spec.confirmed, spec.confirmed, spec.access}, now, 0);
    encoded.complete = true;
    return encoded;
  }
  const TypeCodec& type_codec = record.type_codec();
  UpdateBuilder out(absolute_.long_updates());
  const InterpolationHints hints = hints_of(record, spec, now);
  if (hints.any()) write_hints(out, plan.layout().blocks[0], codebook[plan.layout().first_block], hints);
  write_blocks(out, plan, codebook, [&](std::uint32_t index) {
    const VariableCodec& variable_codec = type_codec.variables[index];
    if (variable_codec.is_number()) return out.put(record.words()[variable_codec.word], variable_codec.bits);
    absolute_.write_variable(out.spill(), record, index, spec.confirmed);
  });
  EncodedUpdate encoded = out.finish();
  encoded.complete = !relies_on_base(record, spec);
  const RecordHead& head = record.head();
  const bool one_off = head.changed_for(spec.access) == head.woke && head.woke - head.rested > kLongRest;
  encoded.form = one_off ? kOneOffDelta : kRecurringDelta;
  return encoded;
}

}  // namespace replicate::impl
