// The rules of the game, which work on the store alone.
#pragma once

#include "components.h"

namespace survival {

// Adds a survivor, who has a torch, and a bag with berries and a blanket in it.
Entity add_survivor(Store& store, const std::string& name);
void remove_survivor(Store& store, Entity survivor);
// The survivor who carries an item, in however many bags. It is 0 if there is no such item.
Entity carrier_of(const Store& store, Entity item);
// Returns false if the item has no use.
bool use(Store& store, Entity survivor, Entity item);
void advance(Store& store, float dt);

}  // namespace survival
