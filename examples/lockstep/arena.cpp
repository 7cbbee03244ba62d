#include "arena.h"

#include <algorithm>
#include <utility>

#include "pilot.h"

namespace cycles {
namespace {

constexpr std::uint32_t kFewestRiders = 4;
constexpr int kRoomToStart = 12;
constexpr int kBotForesight = 2;

constexpr Tick kTrailTicks = 300;
constexpr Tick kCrashTicks = 30;
constexpr Tick kReadyTicks = 30;
constexpr Tick kBoostTicks = 20;
constexpr Tick kRechargeTicks = 120;

bool is_inside(Place place) { return place.x >= 0 && place.x < kWidth && place.y >= 0 && place.y < kHeight; }
std::size_t index_of(Place place) { return place.y * kWidth + place.x; }

}  // namespace

Place Place::next(Heading heading) const {
  return {x + int{heading == Heading::Right} - int{heading == Heading::Left},
          y + int{heading == Heading::Down} - int{heading == Heading::Up}};
}

Heading turned(Heading heading, int quarters_right) {
  return static_cast<Heading>((static_cast<int>(heading) - 1 + quarters_right) % 4 + 1);
}

Arena::Arena(std::uint32_t players, std::uint64_t seed)
    : random_(seed), riders_(std::max(players, kFewestRiders)), cells_(std::size_t{kWidth} * kHeight) {
  for (std::size_t i = players; i < riders_.size(); ++i) riders_[i].bot = true;
}

void Arena::step(const replicate::Turn<Steer>& turn) {
  tick_ = turn.tick;
  for (std::size_t i = 0; i < riders_.size(); ++i) {
    Rider& rider = riders_[i];
    if (rider.gone) continue;
    if (!rider.bot && !turn.has(i)) {
      rider.gone = true;
      remove(i);
    } else if (!rider.alive) {
      if (tick_ >= rider.starts) spawn(i);
    } else if (!rider.bot) {
      steer(rider, turn.inputs[i]);
    } else if (rider.turns[0] == Heading::Ahead) {
      steer(rider, drive(*this, rider, kBotForesight, random_));
    }
  }
  move_all();
}

// Tries one random place for a rider. If that has no room, the rider stays dead and the next tick tries again.
void Arena::spawn(std::size_t index) {
  // Each draw has a statement of its own. Compilers evaluate arguments in different orders, which would cause a desync.
  const int x = random_.below(kWidth);
  const int y = random_.below(kHeight);
  const Heading heading = turned(Heading::Up, random_.below(4));
  if (!is_free({x, y}) || room({x, y}, heading) < kRoomToStart) return;
  Rider& rider = riders_[index];
  rider.alive = true;
  rider.at = {x, y};
  rider.heading = heading;
  rider.turns = {};
  rider.starts = tick_ + kReadyTicks;
  leave_trail(index);
}

void Arena::steer(Rider& rider, const Steer& input) const {
  if (input.boost && tick_ >= std::max(rider.boost_ready, rider.starts)) {
    rider.boost_ends = tick_ + kBoostTicks;
    rider.boost_ready = tick_ + kRechargeTicks;
  }
  if (input.turn == Heading::Ahead) return;
  if (tick_ < rider.starts) {
    rider.heading = input.turn;
    return;
  }
  // Up to two changes of heading are queued, so that a U-turn that is typed between two moves is carried out.
  const bool first = rider.turns[0] == Heading::Ahead;
  const Heading before = first ? rider.heading : rider.turns[0];
  if (input.turn != before && input.turn != turned(before, 2)) rider.turns[first ? 0 : 1] = input.turn;
}

// Moves every rider before it judges any crash, so that a rider's number gives it no advantage.
void Arena::move_all() {
  std::vector<std::size_t> moved;
  for (std::size_t i = 0; i < riders_.size(); ++i) {
    Rider& rider = riders_[i];
    if (!rider.alive || tick_ < rider.starts || (tick_ % 2 != 0 && tick_ >= rider.boost_ends)) continue;
    const Heading turn = std::exchange(rider.turns[0], std::exchange(rider.turns[1], Heading::Ahead));
    if (turn != Heading::Ahead) rider.heading = turn;
    rider.at = rider.at.next(rider.heading);
    moved.push_back(i);
  }
  std::vector<std::size_t> crashed;
  for (const std::size_t i : moved) {
    const Place at = riders_[i].at;
    const auto meets = [&](std::size_t other) { return other != i && riders_[other].at == at; };
    if (is_free(at) && std::ranges::none_of(moved, meets)) {
      leave_trail(i);
      continue;
    }
    crashed.push_back(i);
    --riders_[i].score;
    if (const auto owner = trail_at(at); owner && *owner != i) riders_[*owner].score += 2;
  }
  for (const std::size_t i : crashed) remove(i);
}

void Arena::leave_trail(std::size_t index) { cells_[index_of(riders_[index].at)] = {tick_ + kTrailTicks, index}; }

void Arena::remove(std::size_t index) {
  riders_[index].alive = false;
  riders_[index].starts = tick_ + kCrashTicks;
  for (Cell& cell : cells_) {
    if (cell.owner == index) cell = {};
  }
}

std::optional<std::size_t> Arena::trail_at(Place place) const {
  if (!is_inside(place)) return std::nullopt;
  const Cell& cell = cells_[index_of(place)];
  return cell.fades > tick_ ? std::optional(cell.owner) : std::nullopt;
}

bool Arena::is_free(Place place) const { return is_inside(place) && !trail_at(place); }

int Arena::room(Place from, Heading heading) const {
  int cells = 0;
  for (Place place = from.next(heading); is_free(place); place = place.next(heading)) ++cells;
  return cells;
}

// Hashes the state value by value, and not as raw memory, since a struct's padding and byte order differ between
// machines.
std::uint64_t Arena::hash() const {
  std::uint64_t hash = tick_;
  const auto add = [&hash](auto... values) {
    for (const std::uint64_t value : {static_cast<std::uint64_t>(values)...}) {
      hash = (hash ^ value) * 0x9e3779b97f4a7c15U;
      hash ^= hash >> 32U;
    }
  };
  for (const Rider& rider : riders_) {
    add(rider.gone, rider.alive, rider.at.x, rider.at.y, rider.heading, rider.turns[0], rider.turns[1], rider.starts,
        rider.boost_ends, rider.boost_ready, rider.score);
  }
  for (const Cell& cell : cells_) add(cell.fades * replicate::kMaxRingPlayers + cell.owner);
  return hash;
}

}  // namespace cycles
