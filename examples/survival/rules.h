// The rules of the game, which work on the store alone.
#pragma once

#include "components.h"

namespace survival {

// Puts a chest of torches in each dungeon.
void stock_dungeons(Store& store);
// Adds a survivor, who has a torch, and a bag with berries and a blanket in it.
Entity add_survivor(Store& store, const std::string& name);
void remove_survivor(Store& store, Entity survivor);
// The survivor who carries an item, in however many bags. It is 0 if there is no such item.
Entity carrier_of(const Store& store, Entity item);
// Returns false if the item has no use.
bool use(Store& store, Entity survivor, Entity item);
// Moves a survivor to a dungeon, where they take a torch from the chest, or with 0 to the camp.
void go(Store& store, Entity survivor, int dungeon);
void advance(Store& store, float dt);

}  // namespace survival
