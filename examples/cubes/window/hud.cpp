#include "hud.h"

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

void draw_status(Canvas& canvas, const net::Player& player, const net::PlayerController& seat) {
  const int y = kHelpTop - 26;
  draw_bar(canvas, {kMargin, y, 160, 14}, static_cast<float>(player.health) / 100, player.health > 50 ? kGreen : kRed);
  canvas.text(kMargin + 170, y, fmt::format("{}", player.health));
  draw_label(canvas, Canvas::kWidth - kMargin, y,
             fmt::format("Cubes {}  Gems {}  Kills {}  Deaths {}", seat.cubes, seat.gems, seat.kills, seat.deaths));
  if (player.dead) canvas.text(kMiddle, 170, "You died", {.colour = kRed, .scale = 5, .align = Align::Centre});
}

void draw_help(Canvas& canvas, const Settings& settings) {
  canvas.fill({0, kHelpTop, Canvas::kWidth, Canvas::kHeight - kHelpTop}, kInk, 0.62F);
  int x = kMargin;
  const auto item = [&](std::string_view key, const std::string& label, bool on) {
    canvas.text(x, kHelpTop + 6, key, {.colour = kGold});
    x += static_cast<int>(key.size()) * kAdvance + 6;
    canvas.text(x, kHelpTop + 6, label, {.colour = on ? kWhite : kWhite * 0.55F});
    x += static_cast<int>(label.size()) * kAdvance + 16;
  };
  item("1/2", fmt::format("Lag {}", settings.lag / std::chrono::milliseconds(1)), settings.lag.count() > 0);
  item("3/4", fmt::format("Loss {:.0f}%", settings.loss * 100), settings.loss > 0);
  item("P", "Prediction", settings.smoothing.prediction);
  item("I", "Interpolation", settings.smoothing.interpolation);
  item("G", "Ghost", settings.ghosts);
  item("O", "Graphs", settings.graphs);
  canvas.text(kMargin, kHelpTop + 27,
              "WASD: walk    Space: jump    Mouse or arrows: look    F or click: fire    B or right click: build    "
              "X: dig    E: pick up    Esc: free the mouse, quit",
              {.scale = 1});
}

}  // namespace

void draw_loading(Canvas& canvas, const rep::Client& client) {
  for (int y = 0; y < Canvas::kHeight; ++y) {
    canvas.fill({0, y, Canvas::kWidth, 1}, mix({66, 132, 222}, kHaze, static_cast<float>(y) / Canvas::kHeight));
  }
  canvas.text(kMiddle, 160, "Cubes", {.scale = 10, .align = Align::Centre});
  draw_bar(canvas, {kMiddle - 160, 290, 320, 14}, client.progress(), kGold);
  const bool connecting = client.state() == rep::ClientState::Connecting;
  canvas.text(kMiddle, 320, connecting ? "Connecting" : "Loading the island", {.align = Align::Centre});
}

void draw_hud(Canvas& canvas, const Session& session, const Settings& settings) {
  if (session.pain() > 0) canvas.fill(Canvas::kAll, kRed, 0.35F * session.pain());
  if (const net::Player* player = session.player()) draw_status(canvas, *player, *session.controller());
  int y = kMargin;
  for (const auto& kill : session.kills()) {
    draw_label(canvas, Canvas::kWidth - kMargin, y, kill.value);
    y += kLine;
  }
  y = 370;
  for (const auto& toast : session.toasts()) {
    canvas.text(kMiddle, y, toast.value, {.colour = kGold, .align = Align::Centre});
    y += kLine;
  }
  draw_help(canvas, settings);
}

}  // namespace cubes
