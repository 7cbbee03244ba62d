// FlatBuffers' own parser, whose header is too heavy to include anywhere else.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/bytes.h"
#include "schema/diagnostics.h"
#include "schema/text/sources.h"

namespace replicate::impl {

// The attributes that need no declaration.
std::vector<std::string> flatbuffers_attributes();

// The binary schema (.bfbs) of `texts`, which stand for `sources` line by line and include nothing. Empty on failure.
Buffer parse(std::span<const Source> sources, std::span<const std::string> texts, Diagnostics& diagnostics);

}  // namespace replicate::impl
