#include "codec/encoding.h"

#include <array>

#include "codec/packed/packed.h"
#include "codec/tables/tables.h"

namespace replicate::impl {

const Encoding* find_encoding(std::uint32_t number) {
  static constexpr std::array kEncodings{&kPackedEncoding, &kTablesEncoding, &kInPlaceEncoding};
  for (const Encoding* encoding : kEncodings) {
    if (encoding->number == number) return encoding;
  }
  return nullptr;
}

}  // namespace replicate::impl
