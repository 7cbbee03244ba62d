#include "codec/encoding.h"

#include <array>

#include "codec/packed/packed.h"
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

}  // namespace replicate::impl
