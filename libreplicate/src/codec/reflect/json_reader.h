// Reads JSON into any object or message, and checks it against the schema. It runs only when a program calls
// rep_value_parse.
#pragma once

#include <string_view>

#include "base/error.h"
#include "codec/value/owned_value.h"

namespace replicate::impl {

// Fills a value that is at its defaults. The error is REP_INVALID and names the field. After an error, `value` may be
// partly filled.
Error read_json(std::string_view text, OwnedValue& value);

}  // namespace replicate::impl
