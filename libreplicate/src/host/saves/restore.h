// Fills a new world from a save that has been decoded. Nothing here can fail.
//
// It repeats how the saved world came to be. First come the objects that were there when its last step ended, and those
// are committed. Then come the spawns, new parents and destructions since, which the end of a step treats as it would
// have in the saved world. So both worlds go on to free the same indices in the same order.
#pragma once

#include "host/saves/decoded_save.h"
#include "host/world.h"

namespace replicate::impl {

// It moves the values out of the save.
void restore(DecodedSave& save, rep_world& world);

}  // namespace replicate::impl
