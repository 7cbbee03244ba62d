// Estimates the size of an object's full update without encoding it. Loading weighs a client's progress by it, and
// TransferBuilder guesses by it which of many large objects cannot go yet.
#pragma once

#include "codec/state/change_record.h"

namespace replicate::impl {

// The words of the object's wire value, which are roughly in proportion to that size. It is never 0.
inline std::size_t rough_size(const ChangeRecord& record) {
  const TypeCodec& type_codec = record.type_codec();
  std::size_t words = type_codec.type->layout.words + 1;
  for (const std::uint32_t variable : type_codec.indirect) words += record.stamped().record(variable).rough_size();
  return words;
}

}  // namespace replicate::impl
