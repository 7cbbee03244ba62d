// Checks that the lists of a save agree with each other, and hold only what a world can. Checksums find accidents, but
// a save may also have been made by hand, and restore.h trusts whatever passes here.
#pragma once

#include <string_view>

#include "host/saves/contents.h"

namespace replicate::impl {

// Returns what is wrong, or an empty text.
std::string_view find_inconsistency(const SaveContents& contents);

}  // namespace replicate::impl
