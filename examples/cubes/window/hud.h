// The text and bars in front of the scene, and the loading screen. Each frame draws the HUD after the scene. Until the
// client has a player, it draws the loading screen in place of both.
#pragma once

#include "canvas.h"
#include "session.h"

namespace cubes {

void draw_loading(Canvas& canvas, const rep::Client& client);
void draw_hud(Canvas& canvas, const Session& session, const Settings& settings);

}  // namespace cubes
