// The text and bars in front of the scene, and the loading screen. Each frame draws the HUD after the scene. Until the
// game begins, it draws the loading screen in place of both.
#pragma once

#include "canvas.h"
#include "replay_controls.h"
#include "session.h"

namespace cubes {

inline constexpr Rect kTimeBar{12, Canvas::kHeight - 58, Canvas::kWidth - 24, 10};

void draw_loading(Canvas& canvas, const Session& session);
void draw_hud(Canvas& canvas, const Session& session, const Settings& settings);
void draw_kill_cam_hud(Canvas& canvas, const net::Player& killer, const Replay& replay);
// `followed` is null for the free camera.
void draw_spectator_hud(Canvas& canvas, const Session& session, const net::Player* followed);
void draw_replay_hud(Canvas& canvas, const Replay& replay, const ReplayControls& controls);

}  // namespace cubes
