// The host's rules, in the order of a step: messages, the clock, the stars, and then each comet's flight.
#include "game.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <numbers>

namespace comets {
namespace {

constexpr float kTurn = 2 * std::numbers::pi_v<float>;
constexpr float kBreakSeconds = 6;
constexpr float kNovaWait = 6;
constexpr float kReach = 1.3F;
constexpr float kStealSpeed = 11.5F;  // Only a dash is this fast.
constexpr std::size_t kFewestStars = 70;
constexpr std::array<std::uint16_t, 9> kHues{325, 100, 265, 8, 220, 175, 295, 135, 200};  // None is the stars' gold.

net::Vec2 inside_arena(net::Vec2 at) {
  return moved({}, at, std::min(1.0F, (kArenaRadius - 1) / (length(at) + 0.01F)));
}

}  // namespace

Game::Game(rep::World world, float round_seconds)
    : world_(world), round_seconds_(round_seconds), seconds_left_(round_seconds), round_(world_.spawn(net::Round{})) {}

void Game::step(rep::Step step) {
  net::dispatch(world_, *this);
  std::erase_if(pilots_, [&](const auto& pilot) { return !world_.alive(pilot.first); });
  if (step.dt <= 0) return;

  run_clock(step.dt);
  drift_stars(step.dt);
  if (world_.count<net::Star>() < kFewestStars) add_constellation();

  for (auto [id, comet] : world_.edit_all<net::Comet>()) {
    fly(comet, world_.input(id), step.dt);
    comet.nova_wait = std::max(0.0F, comet.nova_wait - step.dt);
    pilots_[id].shield -= step.dt;
    tow(pilots_[id].tail, comet);
    if (is_over()) continue;
    catch_stars(id, comet);
    steal(id, comet);
    score(id, comet);
  }
}

rep::Verdict<net::Refusal> Game::on(rep::From<net::Hello> hello) {
  if (hello->name.empty()) return rep::refuse(net::Refusal::NoName);
  // The first person gets a whole round, and the bots get no head start.
  if (!hello->bot && std::ranges::all_of(pilots_, [](const auto& pilot) { return pilot.second.bot; })) start_round();

  std::map<std::uint16_t, int> users;
  for (auto [id, comet] : world_.all<net::Comet>()) ++users[comet.hue];
  const std::uint16_t hue = std::ranges::min(kHues, {}, [&](std::uint16_t each) { return users[each]; });
  const net::Comet comet{.at = polar(random(0, kTurn), 7), .hue = hue, .name = hello->name};
  pilots_[world_.spawn(comet, {.owner = hello.sender})].bot = hello->bot;
  return rep::accept;
}

rep::Verdict<net::Refusal> Game::on(rep::From<net::Nova> nova) {
  if (is_over()) return rep::refuse(net::Refusal::RoundOver);
  for (auto [id, comet] : world_.owned<net::Comet>(nova.sender)) {
    if (comet.nova_wait > 0) return rep::refuse(net::Refusal::Recharging);
    bool hit = false;
    for (auto [rival_id, rival] : world_.edit_all<net::Comet>()) {
      // The rival counts as near if it was near on the sender's screen.
      const net::Comet* seen = world_.rewind(nova, rival_id);
      if (rival_id == id || rival.tail == 0 || seen == nullptr || distance(seen->at, comet.at) > kNovaRadius) continue;
      tow(pilots_[rival_id].tail, rival);
      for (const net::Vec2 star : pilots_[rival_id].tail)
        world_.spawn(net::Star{.at = star, .drift = polar(random(0, kTurn), random(4, 12))});
      rival.tail = 0;
      hit = true;
    }
    if (!hit) break;
    world_.edit(id)->nova_wait = kNovaWait;
    world_.send(rep::everyone, net::Blasted{.by = id});
    return rep::accept;
  }
  return rep::refuse(net::Refusal::NobodyNear);
}

void Game::start_round() {
  seconds_left_ = round_seconds_;
  world_.edit(round_)->over = false;
  for (auto [id, comet] : world_.edit_all<net::Comet>()) {
    comet.score = 0;
    comet.tail = 0;
  }
}

void Game::run_clock(float dt) {
  seconds_left_ -= dt;
  if (seconds_left_ <= 0 && is_over()) {
    start_round();
  } else if (seconds_left_ <= 0) {
    seconds_left_ = kBreakSeconds;
    world_.edit(round_)->over = true;
  }
  world_.edit(round_)->seconds_left = static_cast<std::uint16_t>(std::ceil(seconds_left_));
}

// Stars come in curved rows, which a good pilot takes in one sweep.
void Game::add_constellation() {
  const float bearing = random(0, kTurn);
  const float bend = random(-0.45F, 0.45F);
  float heading = bearing + random(0.15F, 0.85F) * kTurn;
  net::Vec2 at = polar(bearing, random(11, kArenaRadius - 2));
  for (int count = 0; count < 7 && length(at) < kArenaRadius - 1 && length(at) > 2 * kSunRadius; ++count) {
    world_.spawn(net::Star{.at = at});
    heading += bend;
    at = moved(at, polar(heading, 1), 1.5F);
  }
}

void Game::drift_stars(float dt) {
  for (auto [id, star] : world_.edit_all<net::Star>()) {
    star.age += dt;
    if (length(star.drift) < 0.2F) continue;
    star.at = inside_arena(moved(star.at, star.drift, dt));
    star.drift = moved({}, star.drift, 1 - 3 * dt);
  }
}

void Game::catch_stars(rep::Id<net::Comet> id, net::Comet& comet) {
  for (auto [star_id, star] : world_.all<net::Star>()) {
    // A new star is out of reach for a moment, so that the victim of a nova does not catch its own tail at once.
    if (star.age < 0.5F || comet.tail == kLongestTail || distance(star.at, comet.at) > kReach) continue;
    ++comet.tail;
    world_.send(rep::everyone, net::Caught{.by = id, .at = star.at});
    world_.destroy(star_id);
  }
}

// A comet that dashes through a rival's tail takes the stars from there to the end.
void Game::steal(rep::Id<net::Comet> id, net::Comet& thief) {
  if (length(thief.velocity) < kStealSpeed) return;
  for (auto [victim_id, victim] : world_.edit_all<net::Comet>()) {
    Pilot& pilot = pilots_[victim_id];
    if (victim_id == id || pilot.shield > 0) continue;
    const auto cut = std::ranges::find_if(pilot.tail, [&](net::Vec2 star) { return distance(star, thief.at) < 1; });
    if (cut == pilot.tail.end()) continue;
    const int stars = std::min(victim.tail - static_cast<int>(cut - pilot.tail.begin()), kLongestTail - thief.tail);
    if (stars <= 0) continue;
    victim.tail = static_cast<std::uint8_t>(victim.tail - stars);
    thief.tail = static_cast<std::uint8_t>(thief.tail + stars);
    pilot.shield = pilots_[id].shield = 1.5F;
    world_.send(rep::everyone, net::Stolen{.by = id, .victim = victim_id, .stars = static_cast<std::uint8_t>(stars)});
  }
}

void Game::score(rep::Id<net::Comet> id, net::Comet& comet) {
  if (comet.tail == 0 || length(comet.at) > kSunRadius) return;
  const auto points = static_cast<std::uint16_t>(worth(comet.tail));
  world_.send(rep::everyone, net::Scored{.by = id, .stars = comet.tail, .points = points});
  comet.score += points;
  comet.tail = 0;
}

}  // namespace comets
