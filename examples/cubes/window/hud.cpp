#include "hud.h"

#include <initializer_list>

#include <fmt/core.h>

namespace cubes {
namespace {

constexpr int kMargin = 12;
constexpr int kLine = 20;
constexpr int kAdvance = 12;
constexpr int kMiddle = Canvas::kWidth / 2;
constexpr int kHelpTop = Canvas::kHeight - 40;

void draw_bar(Canvas& canvas, const Rect& rect, float share, const Colour& colour) {
  canvas.fill({rect.x - 2, rect.y - 2, rect.width + 4, rect.height + 4}, kInk, 0.65F);
  canvas.fill({rect.x, rect.y, static_cast<int>(static_cast<float>(rect.width) * share), rect.height}, colour);
}

// Draws text on a dark strip, so that it can be read against clouds and sand.
void draw_label(Canvas& canvas, int right, int y, std::string_view text) {
  const int width = static_cast<int>(text.size()) * kAdvance;
  canvas.fill({right - width - 3, y - 3, width + 8, kLine}, kInk, 0.45F);
  canvas.text(right, y, text, {.align = Align::Right});
}

void draw_status(Canvas& canvas, const net::Player& player, const net::PlayerController& seat, int y) {
  draw_bar(canvas, {kMargin, y, 160, 14}, static_cast<float>(player.health) / 100, player.health > 50 ? kGreen : kRed);
  canvas.text(kMargin + 170, y, fmt::format("{}", player.health));
  draw_label(canvas, Canvas::kWidth - kMargin, y,
             fmt::format("Cubes {}  Gems {}  Kills {}  Deaths {}", seat.cubes, seat.gems, seat.kills, seat.deaths));
}

void draw_kills(Canvas& canvas, const Scenery& scenery) {
  int y = kMargin;
  for (const auto& kill : scenery.kills()) {
    draw_label(canvas, Canvas::kWidth - kMargin, y, kill.value);
    y += kLine;
  }
}

struct Key {
  std::string_view name;
  std::string label;
  bool on = true;
};

// Draws the strip at the bottom, with a row of keys and a line of small print.
void draw_keys(Canvas& canvas, std::initializer_list<Key> keys, std::string_view small_print) {
  canvas.fill({0, kHelpTop, Canvas::kWidth, Canvas::kHeight - kHelpTop}, kInk, 0.62F);
  int x = kMargin;
  for (const auto& [name, label, on] : keys) {
    canvas.text(x, kHelpTop + 6, name, {.colour = kGold});
    x += static_cast<int>(name.size()) * kAdvance + 6;
    canvas.text(x, kHelpTop + 6, label, {.colour = on ? kWhite : kWhite * 0.55F});
    x += static_cast<int>(label.size()) * kAdvance + 16;
  }
  canvas.text(kMargin, kHelpTop + 27, small_print, {.scale = 1});
}

void draw_help(Canvas& canvas, const Settings& settings) {
  draw_keys(canvas,
            {{"1/2", fmt::format("Lag {}", settings.lag / std::chrono::milliseconds(1)), settings.lag.count() > 0},
             {"3/4", fmt::format("Loss {:.0f}%", settings.loss * 100), settings.loss > 0},
             {"P", "Prediction", settings.smoothing.prediction},
             {"I", "Interpolation", settings.smoothing.interpolation},
             {"G", "Ghost", settings.ghosts},
             {"O", "Graphs", settings.graphs}},
            "WASD: walk    Space: jump    Mouse or arrows: look    F or click: fire    B or right click: build    "
            "X: dig    E: pick up    Esc: free the mouse, quit");
}

void draw_title(Canvas& canvas, int y, std::string_view title) {
  draw_label(canvas, kMiddle + static_cast<int>(title.size()) * kAdvance / 2, y, title);
}

std::string name_of_view(const net::Player* player) {
  return player != nullptr ? "View of " + player->name.str() : "Free camera";
}

// How much of a recording has been played, from 0 to 1.
float progress_of(const rep::PlaybackStatus& status) {
  if (status.last_tick == status.first_tick) return 1;
  const double played = status.position - static_cast<double>(status.first_tick);
  return static_cast<float>(played / static_cast<double>(status.last_tick - status.first_tick));
}

// Gives the time from the start of a recording to a tick, as minutes and seconds.
std::string clock_at(const rep::PlaybackStatus& status, rep::Tick tick) {
  const rep::Tick seconds = (tick - status.first_tick) / status.tick_rate;
  return fmt::format("{}:{:02}", seconds / 60, seconds % 60);
}

void draw_time_bar(Canvas& canvas, const rep::PlaybackStatus& status) {
  const float progress = progress_of(status);
  const auto tick = static_cast<rep::Tick>(status.position);
  draw_bar(canvas, kTimeBar, progress, kGold);
  const int knob = kTimeBar.x + static_cast<int>(progress * static_cast<float>(kTimeBar.width));
  canvas.fill({knob - 3, kTimeBar.y - 4, 6, kTimeBar.height + 8}, kWhite);
  draw_title(canvas, kTimeBar.y - 26,
             fmt::format("{} / {}{}  Tick {}", clock_at(status, tick), clock_at(status, status.last_tick),
                         *status.warning != '\0' ? " (cut short)" : "", tick));
}

}  // namespace

void draw_loading(Canvas& canvas, const Session& session) {
  const rep::Client& client = session.client();
  for (int y = 0; y < Canvas::kHeight; ++y) {
    canvas.fill({0, y, Canvas::kWidth, 1}, mix({66, 132, 222}, kHaze, static_cast<float>(y) / Canvas::kHeight));
  }
  canvas.text(kMiddle, 160, "Cubes", {.scale = 10, .align = Align::Centre});
  draw_bar(canvas, {kMiddle - 160, 290, 320, 14}, client.progress(), kGold);
  const bool connecting = client.state() == rep::ClientState::Connecting;
  const char* loading = session.spectating() ? "Waiting for the delayed game" : "Loading the island";
  canvas.text(kMiddle, 320, connecting ? "Connecting" : loading, {.align = Align::Centre});
}

void draw_hud(Canvas& canvas, const Session& session, const Settings& settings) {
  if (session.pain() > 0) canvas.fill(Canvas::kAll, kRed, 0.35F * session.pain());
  if (const net::Player* player = session.player()) {
    draw_status(canvas, *player, *session.controller(), kHelpTop - 26);
    if (player->dead) canvas.text(kMiddle, 170, "You died", {.colour = kRed, .scale = 5, .align = Align::Centre});
  }
  draw_kills(canvas, session);
  int y = 370;
  for (const auto& toast : session.toasts()) {
    canvas.text(kMiddle, y, toast.value, {.colour = kGold, .align = Align::Centre});
    y += kLine;
  }
  draw_help(canvas, settings);
}

void draw_kill_cam_hud(Canvas& canvas, const net::Player& killer, const Replay& replay) {
  canvas.fill({0, 0, Canvas::kWidth, 44}, kInk, 0.8F);
  canvas.text(kMiddle, kMargin, "Kill-cam: " + killer.name.str(), {.colour = kRed, .scale = 3, .align = Align::Centre});
  draw_bar(canvas, kTimeBar, progress_of(replay.playback().status()), kRed);
  draw_keys(canvas, {{"Space", "Skip"}}, "The game goes on meanwhile");
}

void draw_spectator_hud(Canvas& canvas, const Session& session, const net::Player* followed) {
  draw_kills(canvas, session);
  draw_title(canvas, kMargin, "Spectator: " + name_of_view(followed));
  draw_keys(canvas, {{"Tab", "Next player"}, {"C", "Free camera"}, {"O", "Graphs"}},
            "WASD: fly    Mouse or arrows: look    Esc: free the mouse, quit");
}

void draw_replay_hud(Canvas& canvas, const Replay& replay, const ReplayControls& controls) {
  const rep::PlaybackStatus status = replay.playback().status();
  const net::Player* player = replay.client().shown(controls.player());
  const net::PlayerController* seat = player != nullptr ? replay.client().shown(player->controller) : nullptr;
  if (seat != nullptr) draw_status(canvas, *player, *seat, kTimeBar.y - 52);
  draw_kills(canvas, replay);
  const bool absent = status.player != 0 && player == nullptr;
  draw_title(canvas, kMargin,
             absent ? fmt::format("Player {} is not playing now", status.player) : name_of_view(player));
  draw_time_bar(canvas, status);
  draw_keys(canvas,
            {{"Space", controls.paused() ? "Play " : "Pause"},
             {"-/=", fmt::format("Speed {}", controls.speed())},
             {",/.", "Jump 5 s"},
             {"Tab", "Next player"},
             {"C", "Free camera"}},
            "Click or drag the bar: seek    Home: start again    WASD: fly    Mouse or arrows: look    "
            "Esc: free the mouse, quit");
}

}  // namespace cubes
