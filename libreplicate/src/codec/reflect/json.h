// Writes any object or message as JSON, by walking the schema. It serves the public JSON functions and the tools that
// use them, and runs only when they ask.
#pragma once

#include <string>

#include "schema/model.h"

namespace replicate::impl {

// Appends the fields of `value` that `access` sees, as one JSON object on one line. Equal values give equal text.
void append_json(const Type& type, const void* value, FieldAccess access, std::string& out);

}  // namespace replicate::impl
