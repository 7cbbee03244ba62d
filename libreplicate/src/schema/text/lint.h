// The common slips that FlatBuffers' parser would stop at, found all at once and explained.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "schema/diagnostics.h"
#include "schema/text/sources.h"

namespace replicate::impl {

// Gives each source's text as its author probably meant it, on the same lines and with includes taken out, so that the
// later checks can run too. Gives nothing if there is a mistake that no guess gets past.
std::vector<std::string> lint(std::span<const Source> sources, Diagnostics& diagnostics);

}  // namespace replicate::impl
