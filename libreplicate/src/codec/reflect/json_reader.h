#pragma once

#include <string_view>

#include "base/error.h"
#include "codec/value/owned_value.h"

namespace replicate::impl {

// Fills a value that is at its defaults. The error is REP_INVALID and names the field; `value` is then part filled.
Error read_json(std::string_view text, OwnedValue& value);

}  // namespace replicate::impl
