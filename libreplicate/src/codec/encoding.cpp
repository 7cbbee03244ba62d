#include "codec/encoding.h"

#include <array>

#include "codec/packed/packed.h"
#include "codec/predictive/packet.h"
#include "codec/predictive/predictive.h"
#include "codec/tables/tables.h"

namespace replicate::impl {

const Encoding* find_encoding(std::uint32_t number, WireLevel level) {
  // The higher levels come first.
  static constexpr std::array kEncodings{&kPredictiveEncoding, &kPackedEncoding, &kTablesEncoding, &kInPlaceEncoding};
  for (const Encoding* encoding : kEncodings) {
    if (encoding->number == number && encoding->least_level <= level) return encoding;
  }
  return nullptr;
}

std::unique_ptr<StateWriter> make_writer(const Encoding& encoding, const std::vector<TypeCodec>& type_codecs,
                                         const CommonMasks& masks) {
  if (&encoding == &kPredictiveEncoding) return make_predictive_writer(type_codecs, masks);
  if (&encoding == &kTablesEncoding) return make_tables_writer();
  return make_packed_writer(type_codecs, masks, !encoding.in_place);
}

}  // namespace replicate::impl
