// The rules of common/half_open.h, with the limits that a link's options give.
#pragma once

#include "common/half_open.h"
#include "link/link.h"

namespace replicate::impl {

using common::HalfOpen;

struct HalfOpenLimits : common::HalfOpenLimits {
  explicit HalfOpenLimits(const LinkOptions& options)
      : common::HalfOpenLimits(options.handshake_timeout, options.half_open_per_address) {}
};

}  // namespace replicate::impl
