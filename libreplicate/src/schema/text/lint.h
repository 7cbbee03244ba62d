// Finds the common errors in a schema's text before FlatBuffers parses it. FlatBuffers would stop at the first of them.
// The linter reports them all, and says how to mend each. It also removes, without a word, the syntax that only later
// versions of FlatBuffers accept.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "schema/diagnostics.h"
#include "schema/text/sources.h"

namespace replicate::impl {

// Returns each source's text with those errors patched as its author probably meant, so that the later checks can run
// too. Includes are removed, and each text begins with one line that is not its source's. Returns an empty list if some
// error cannot be patched.
std::vector<std::string> lint(std::span<const Source> sources, Diagnostics& diagnostics);

}  // namespace replicate::impl
