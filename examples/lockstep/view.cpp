#include "view.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <utility>

#include <fmt/core.h>

namespace cycles {
namespace {

// The arena has a wall around it, and each character shows two cells, one above the other. Three lines of text follow.
constexpr Terminal::Size kNeeded{kWidth + 2, (kHeight + 2) / 2 + 3};

// Colours are indices into the terminal's palette of 256.
constexpr std::array<int, replicate::kMaxRingPlayers> kColours{39, 208, 40, 201, 226, 196, 99, 50};
constexpr int kFloor = 16;
constexpr int kWall = 240;
constexpr int kHead = 231;

int colour_at(const Arena& arena, Place place, std::size_t me) {
  for (std::size_t i = 0; i < arena.riders().size(); ++i) {
    const Rider& rider = arena.riders()[i];
    if (!rider.alive) continue;
    if (rider.at == place) return kHead;
    if (arena.tick() >= rider.starts) continue;
    // A rider who is about to start shows its heading. The local player's rider also has a blinking frame.
    const int distance = std::max(std::abs(place.x - rider.at.x), std::abs(place.y - rider.at.y));
    if (rider.at.next(rider.heading) == place || (i == me && distance == 3 && arena.tick() % 8 < 5)) return kColours[i];
  }
  if (place.x < 0 || place.x >= kWidth || place.y < 0 || place.y >= kHeight) return kWall;
  const std::optional<std::size_t> owner = arena.trail_at(place);
  return owner ? kColours[*owner] : kFloor;
}

std::string draw_row(const Arena& arena, int y, std::size_t me) {
  std::string line;
  std::pair<int, int> pen{-1, -1};
  for (int x = -1; x <= kWidth; ++x) {
    const std::pair cells{colour_at(arena, {x, y}, me), colour_at(arena, {x, y + 1}, me)};
    if (cells != pen) line += fmt::format("\x1b[38;5;{};48;5;{}m", cells.first, cells.second);
    pen = cells;
    line += cells.first == kFloor && cells.second == kFloor ? " " : "▀";
  }
  return line;
}

std::string draw_scores(const Arena& arena, std::size_t me) {
  std::string line;
  for (std::size_t i = 0; i < arena.riders().size(); ++i) {
    const Rider& rider = arena.riders()[i];
    const std::string name = rider.bot ? "bot" : fmt::format("P{}", i);
    line += fmt::format("\x1b[38;5;{}{}{}m {} {:<3}\x1b[0m", kColours[i], i == me ? ";7" : "", rider.gone ? ";9" : "",
                        name, rider.score);
  }
  return line +
         fmt::format(" {:>4} s{}", arena.tick() / 30, arena.tick() >= arena.riders()[me].boost_ready ? "  BOOST" : "");
}

}  // namespace

void View::frame(Session& session, const std::string& news) {
  for (const char byte : Terminal::read()) {
    if (byte == '\x1b' || (escape_.size() == 1 && (byte == '[' || byte == 'O'))) {
      escape_ = byte == '\x1b' ? std::string(1, byte) : escape_ + byte;
    } else if (std::exchange(escape_, {}).size() < 2) {
      press(static_cast<char>(std::tolower(static_cast<unsigned char>(byte))), session);
    } else if (byte >= 'A' && byte <= 'D') {
      press("wsda"[byte - 'A'], session);
    }
  }
  if (!redraw_.take_due()) return;

  const Terminal::Size size = Terminal::size();
  std::vector<std::string> lines;
  if (size.columns < kNeeded.columns || size.rows < kNeeded.rows) {
    lines.push_back(fmt::format("Make the terminal {} by {}.", kNeeded.columns, kNeeded.rows));
  } else if (const std::optional<Arena>& arena = session.arena()) {
    const std::size_t me = session.match().player;
    for (int y = -1; y < kHeight; y += 2) lines.push_back(draw_row(*arena, y, me));
    lines.push_back(draw_scores(*arena, me));
  } else {
    lines.push_back(fmt::format("Waiting for the others, at {}", session.address()));
  }
  lines.push_back(help());
  lines.push_back(news);
  if (std::exchange(size_, size) != size || lines.size() != shown_.size()) {
    shown_.assign(lines.size(), "");
    Terminal::write("\x1b[2J");
  }
  show(lines);
}

void View::press(char key, Session& session) {
  constexpr std::string_view kClockwise = "wdsa";
  if (key == 'q') return session.quit();
  if (options_.play) return press_in_film(key, session);
  if (options_.autopilot) return;
  if (key == ' ') session.steer({.boost = true});
  if (const std::size_t quarters = kClockwise.find(key); quarters != std::string_view::npos) {
    session.steer({.turn = turned(Heading::Up, static_cast<int>(quarters))});
  }
}

void View::press_in_film(char key, Session& session) {
  if (key == ' ') paused_ = !paused_;
  if (key == 'd') speed_ = std::min(speed_ * 2, kFastest);
  if (key == 'a') speed_ = std::max(speed_ / 2, kSlowest);
  session.set_speed(paused_ ? 0 : speed_);
}

std::string View::help() const {
  if (options_.play) {
    return fmt::format("Speed {}{}. Left and right change it, space pauses, Q quits.", speed_,
                       paused_ ? ", paused" : "");
  }
  if (options_.autopilot) return "The autopilot plays. Q quits.";
  return "Arrows steer, space boosts, Q quits. A crash costs 1; one into your trail wins 2";
}

void View::show(const std::vector<std::string>& lines) {
  std::string text;
  for (std::size_t row = 0; row < lines.size(); ++row) {
    if (lines[row] != shown_[row]) text += fmt::format("\x1b[{};1H\x1b[K{}\x1b[0m", row + 1, lines[row]);
  }
  if (!text.empty()) Terminal::write(text);
  shown_ = lines;
}

}  // namespace cycles
