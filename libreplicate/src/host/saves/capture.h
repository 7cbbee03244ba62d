// Copies a world into the contents of a save. This is all of saving that runs on the tick thread, so it makes one pass
// over the objects, and leaves records, checksums and files to whoever writes the save.
#pragma once

#include "host/saves/contents.h"
#include "host/world.h"

namespace replicate::impl {

SaveContents capture(const rep_world& world);

}  // namespace replicate::impl
