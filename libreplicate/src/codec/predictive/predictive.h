// The packed encoding at wire level 2. It sends each number as its difference from a prediction that both sides make,
// in prefix codes that the host learns. docs/protocol-level-2.md gives its layout bit by bit.
#pragma once

#include "codec/encoding.h"

namespace replicate::impl {

extern const Encoding kPredictiveEncoding;

}  // namespace replicate::impl
