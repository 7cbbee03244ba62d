// Survival as a module for the dedicated server.
//
// replicate-server --game survival_game.so --save camp.save
#include <replicate/module.h>

#include "game.h"

REPLICATE_MODULE(survival::net::schema(), survival::Game)
