#include "scene.h"

#include <algorithm>
#include <cmath>

#include "figures.h"
#include "movement.h"
#include "pilot.h"

namespace cubes {
namespace {

// Places the third-person camera behind the player and to one side, but never inside a hill.
Vec3 chase_position(const Camera& eyes, const Level& level) {
  constexpr float kDistance = 5.5F;
  const Ray back = aim(eyes.at, eyes.yaw + 0.35F, eyes.pitch);
  const Ray ray{eyes.at, {-back.direction[0], -back.direction[1], -back.direction[2]}};
  return ray.at(std::max(0.0F, trace(ray, level, kDistance).value_or(kDistance) - 0.3F));
}

}  // namespace

void Scene::draw(const View& view, float elapsed) {
  seconds_ += elapsed;
  const net::Player* player = view.client.shown(view.player);
  const Camera& eyes = view.camera;
  const bool alive = player != nullptr && !player->dead;
  // The player's own ghost trails behind it, so only a third-person camera can show it.
  const bool from_behind = view.player && (view.ghosts || !alive);
  const Level& level = view.landscape.level();
  renderer_.begin({from_behind ? chase_position(eyes, level) : eyes.at, eyes.yaw, eyes.pitch});

  view.landscape.draw_ground(renderer_);
  draw_players(view, from_behind, elapsed);
  for (auto [id, thing] : view.client.shown<net::Thing>()) {
    draw_thing(renderer_, thing, seconds_ + static_cast<float>(id.bits % 61));
  }
  draw_sun_and_clouds(renderer_, seconds_);
  view.landscape.draw_water(renderer_, seconds_);
  draw_translucent(view);

  const Ray gaze = aim(eyes.at, eyes.yaw, eyes.pitch);
  if (const auto target = target_of(gaze, level); target && alive) draw_highlight(renderer_, target->cube);
  if (level.at(cell_of(renderer_.camera().at)) == net::Material::Water)
    canvas_.fill(Canvas::kAll, {30, 100, 170}, 0.5F);
  draw_names(view);
  if (alive) draw_crosshair(gaze.at(trace(gaze, level, kWeaponRange).value_or(kWeaponRange)), view.recoil);
}

void Scene::draw_players(const View& view, bool own_too, float elapsed) {
  std::erase_if(gaits_, [&](const auto& entry) { return view.client.shown(entry.first) == nullptr; });
  for (auto [id, player] : view.client.shown<net::Player>()) {
    Gait& gait = gaits_.try_emplace(id, Gait{player.at}).first->second;
    const float speed = std::hypot(player.at.x - gait.at.x, player.at.y - gait.at.y) / std::max(elapsed, 0.001F);
    gait = {player.at, std::lerp(gait.stride, std::min(2 * speed / kWalkSpeed, 1.0F), std::min(10 * elapsed, 1.0F))};
    if (own_too || id != view.player) draw_player(renderer_, player, gait.stride, seconds_);
  }
}

void Scene::draw_translucent(const View& view) {
  const rep::Client& client = view.client;
  for (auto [id, thing] : client.shown<net::Thing>()) draw_shadow(renderer_, thing.at, view.landscape.level());
  for (auto [id, player] : client.shown<net::Player>()) draw_shadow(renderer_, player.at, view.landscape.level());
  for (const auto& [explosion, age] : view.explosions) draw_explosion(renderer_, explosion, age);
  if (!view.ghosts) return;
  for (auto [id, player] : client.latest<net::Player>()) {
    if (!player.dead) draw_ghost(renderer_, body(player));
  }
}

void Scene::draw_names(const View& view) {
  for (auto [id, player] : view.client.shown<net::Player>()) {
    if (id == view.player || player.dead) continue;
    const auto point = renderer_.project({player.at.x, player.at.y, player.at.z + kPlayerHeight + 0.2F});
    if (!point || point->depth > 28 || !renderer_.uncovered(*point)) continue;
    const int scale = point->depth < 7 ? 2 : 1;
    const int width = 24 * scale;
    canvas_.text(point->x, point->y - 12 * scale, player.name, {.scale = scale, .align = Align::Centre});
    canvas_.fill({point->x - width / 2, point->y - 3 * scale, width, 2 * scale}, kInk, 0.6F);
    canvas_.fill({point->x - width / 2, point->y - 3 * scale, width * player.health / 100, 2 * scale}, kGreen);
  }
}

void Scene::draw_crosshair(const Vec3& aimed_at, float recoil) {
  const std::optional<ScreenPoint> point = renderer_.project(aimed_at);
  if (!point) return;
  constexpr int kArm = 6;
  const int gap = 4 + static_cast<int>(10 * recoil * recoil);
  const int x = point->x;
  const int y = point->y;
  for (const Rect& arm : {Rect{x - gap - kArm, y - 1, kArm, 2}, Rect{x + gap, y - 1, kArm, 2},
                          Rect{x - 1, y - gap - kArm, 2, kArm}, Rect{x - 1, y + gap, 2, kArm}}) {
    canvas_.fill({arm.x - 1, arm.y - 1, arm.width + 2, arm.height + 2}, kInk, 0.5F);
    canvas_.fill(arm, mix(kWhite, kGold, recoil));
  }
}

}  // namespace cubes
