// Finds how many bits each field takes in a predicted delta, by parsing it again. The host calls it as it builds
// packets, and only while the bandwidth profiler is on.
#pragma once

#include "codec/packed/patches.h"
#include "codec/packed/values.h"
#include "codec/predictive/delta_parser.h"
#include "codec/state/state_writer.h"

namespace replicate::impl {

// A head speaks for several fields at once, so no field pays for it. A field that was predicted exactly costs nothing.
class DeltaMeasurer {
 public:
  // Appends the size of each field that has any bits.
  static void measure(Bytes encoded, const Codebook& codebook, const TypeCodec& type_codec,
                      std::vector<FieldSize>& fields) {
    BitReader in(encoded);
    DeltaMeasurer measurer(in, type_codec, fields);
    DeltaParser(in, codebook, type_codec.samples).parse(measurer);
  }

  void residual(std::uint32_t variable, std::size_t bits) {
    const std::uint32_t field = type_codec_->variables[variable].variable->field;
    const auto found = std::ranges::find(fields_->rbegin(), fields_->rend(), field, &FieldSize::field);
    (found != fields_->rend() ? *found : fields_->emplace_back(FieldSize{field})).bits += bits;
  }
  void components(const VariableBlock& /*block*/, const SamplePredictor* /*predictor*/,
                  const Residuals& /*residuals*/) const {}
  void discrete(std::uint32_t index) {
    const Variable& variable = *type_codec_->variables[index].variable;
    const std::size_t before = in_->remaining();
    if (variable.indirect()) {
      read_patch(*in_, variable, nullptr);
    } else {
      words_.resize(type_codec_->type->layout.words);
      read_whole(*in_, variable, words_.data());
    }
    residual(index, before - in_->remaining());
  }

 private:
  DeltaMeasurer(BitReader& in, const TypeCodec& type_codec, std::vector<FieldSize>& fields)
      : in_(&in), type_codec_(&type_codec), fields_(&fields) {}

  BitReader* in_;
  const TypeCodec* type_codec_;
  std::vector<FieldSize>* fields_;
  std::vector<Word> words_;  // Room for the discrete values, which are read only to get past them.
};

}  // namespace replicate::impl
