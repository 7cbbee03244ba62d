#include "codec/predictive/delta_writer.h"

#include "codec/predictive/block_choice.h"

namespace replicate::impl {
namespace {

// An object that changes after a rest of more ticks than this may well rest again at once.
constexpr Stamp kLongRest = 8;
// About how many more bits it takes to name an absolute update in a packet, if the object is sent in every tick.
constexpr std::uint32_t kCostOfListing = 3;

// Tries the block's predictors in turn until one is good enough, and takes the one with the fewest bits. A block that
// equals its baseline, or that no predictor has the samples for, is measured from the baseline itself.
void write_components(UpdateBuilder& out, const DeltaPlan& plan, const VariableBlock& block, const BlockCode& code,
                      Next next) {
  const SampleBlock& value = plan.value(block);
  std::array<BlockChoice, kMostPredictors> choices;
  const BlockChoice* best = nullptr;
  const std::uint32_t count = plan.differs(block) ? code.predictor_count : 0;
  for (std::uint32_t i = 0; i < count && (best == nullptr || best->size > code.good_enough); ++i) {
    Baselines from;
    if (!plan.find_baselines(block, code.predictors[i], from)) continue;
    choices[i].set(code, find_difference(block, code.predictors[i], from, value), next, i + 1);
    if (best == nullptr || choices[i].size < best->size) best = &choices[i];
  }
  if (best == nullptr) choices[0].set(code, {block, value, Lanes(plan.baseline(block))}, next, 0);
  (best != nullptr ? *best : choices[0]).write(out, block, code);
}

inline void put(UpdateBuilder& out, CodeWord word) { out.put(word.bits, word.size); }

void write_hints(UpdateBuilder& out, const VariableBlock& block, const BlockCode& code,
                 const InterpolationHints& hints) {
  put(out, code.head_word(block, kHintsHead));
  put(out, code.hints_word(symbol_of(hints)));
  if (symbol_of(hints) != 0) return;
  out.put(hints.rests ? 1 : 0, 1);
  for (const std::uint32_t number : {hints.woke, hints.teleported, hints.ticket}) out.spill().put_number(number, 0);
}

// Whether a partial delta would leave something out, and the object is at rest. A client cannot use such a delta after
// a loss, and a moving object must not stand still for the round trip that repair takes.
bool may_be_partial(const ChangeRecord& record, const DeltaSpec& spec) {
  if (spec.confirmed == 0 || spec.base <= spec.confirmed || record.head().marked > spec.confirmed) return false;
  const TypeCodec& type_codec = record.type_codec();
  bool leaves_out = false;
  for (std::uint32_t i = 0; i < type_codec.visible_to(spec.access); ++i) {
    const Stamp stamp = record.stamps()[i];
    if (stamp > spec.confirmed && type_codec.variables[i].smooth()) return false;
    leaves_out = leaves_out || (stamp > spec.confirmed && stamp <= spec.base);
  }
  return leaves_out;
}

}  // namespace

EncodedUpdate DeltaWriter::encode(const Codebook& codebook, const ChangeRecord& record, rep_id id,
                                  const DeltaSpec& spec, Stamp now) {
  const EncodedUpdate complete = encode_complete(codebook, record, id, spec, now);
  if (!may_be_partial(record, spec)) return complete;
  const EncodedUpdate partial = absolute_.encode(record, id, spec, now, 0);
  return partial.size + kCostOfListing < complete.size ? partial : complete;
}

EncodedUpdate DeltaWriter::encode_complete(const Codebook& codebook, const ChangeRecord& record, rep_id id,
                                           DeltaSpec spec, Stamp now) {
  if (spec.confirmed != 0) spec.base = spec.confirmed;
  const DeltaPlan plan(record, spec, now, absolute_, discrete_);
  if (spec.confirmed == 0 || !plan.possible()) {
    EncodedUpdate encoded = absolute_.encode(record, id, spec, now, 0);
    encoded.complete = spec.base != 0;
    return encoded;
  }
  const TypeCodec& type_codec = record.type_codec();
  UpdateBuilder out(absolute_.long_updates());
  const InterpolationHints hints = hints_of(record, spec, now);
  if (hints.any()) write_hints(out, plan.layout().blocks[0], codebook[plan.layout().first_block], hints);
  const auto write_variable = [&](std::uint32_t index) {
    const VariableCodec& variable_codec = type_codec.variables[index];
    if (variable_codec.is_number()) return out.put(record.words()[variable_codec.word], variable_codec.bits);
    UpdateWriter::write_variable(out.spill(), record, index, spec.confirmed, spec.access);
  };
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
  EncodedUpdate encoded = out.finish();
  encoded.complete = true;
  const RecordHead& head = record.head();
  const bool one_off = head.changed_for(spec.access) == head.woke && head.woke - head.rested > kLongRest;
  encoded.form = one_off ? kOneOffDelta : kRecurringDelta;
  return encoded;
}

}  // namespace replicate::impl
