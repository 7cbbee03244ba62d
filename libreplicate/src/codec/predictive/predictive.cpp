#include "codec/predictive/predictive.h"

#include "codec/packed/packed.h"
#include "codec/predictive/ack_packet.h"
#include "codec/predictive/packet.h"

namespace replicate::impl {

const Encoding kPredictiveEncoding{.number = REP_ENCODING_PACKED,
                                   .least_level = 2,
                                   .least_budget = kLeastPackedBudget,
                                   .in_place = false,
                                   .predicts = true,
                                   .make_reader = make_predictive_reader,
                                   .make_ack_codec = make_predictive_ack_codec};

}  // namespace replicate::impl
