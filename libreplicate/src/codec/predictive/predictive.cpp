#include "codec/predictive/predictive.h"

#include "codec/packed/packed.h"
#include "codec/state/state_reader.h"
#include "codec/state/state_writer.h"

namespace replicate::impl {
namespace {

std::unique_ptr<StateWriter> make_writer(const std::vector<TypeCodec>& type_codecs, const CommonMasks& masks) {
  return kPackedEncoding.make_writer(type_codecs, masks);
}

std::unique_ptr<StateReader> make_reader(const std::vector<TypeCodec>& type_codecs, ObjectStatePool& pool) {
  return kPackedEncoding.make_reader(type_codecs, pool);
}

}  // namespace

const Encoding kPredictiveEncoding{.number = REP_ENCODING_PACKED,
                                   .least_level = 2,
                                   .least_budget = kLeastPackedBudget,
                                   .in_place = false,
                                   .make_writer = make_writer,
                                   .make_reader = make_reader,
                                   .make_ack_codec = make_packed_ack_codec};

}  // namespace replicate::impl
