#include "sim/property/one_moment/director.h"

namespace one_moment {
namespace {

// A teleport adds this to the odometer, so that a blend across it is far from any true state.
constexpr float kLeap = 400;
constexpr std::array<float, kPlayers> kViewpoints = {-10, 10};  // Along the first axis.
constexpr float kViewRadius = 60;

}  // namespace

rep_id Director::admit(std::size_t player, rep::Connection connection) {
  connections_[player] = connection;
  world_.set_viewpoint(connection, {.at = {kViewpoints[player], 0, 0}, .radius = kViewRadius});
  const rep_id pawn = spawn(kPawn);
  world_.set_owner({pawn}, connection);
  actors_.at(pawn).permanent = true;
  return pawn;
}

const Body& Director::find(rep_id id) const {
  return *static_cast<const Body*>(rep_world_find(world_.handle(), id, 0));
}

Body& Director::edit(rep_id id) {
  Body& body = *static_cast<Body*>(rep_world_edit(world_.handle(), id, 0));
  body.stamp = static_cast<std::uint32_t>(model_->tick + 1);
  return body;
}

net::Vec2 Director::random_place(int reach) {
  const auto coordinate = [&] { return static_cast<float>(static_cast<int>(random_.below(2 * reach + 1)) - reach); };
  return {coordinate(), coordinate()};
}

rep_id Director::spawn(const Kind& kind) {
  const rep_id id = rep_world_spawn(world_.handle(), kind.type, nullptr, nullptr);
  model_->objects[id] = {kind, model_->tick + 1};
  edit(id).at = random_place(50);
  Actor& actor = actors_[id];
  if (kind.predictable || random_.chance(0.6)) set_off(actor);
  if (model_->setting.groups && random_.chance(0.2)) regroup(id);
  return id;
}

// The objects are spawned in any order of parent and child.
void Director::spawn_family() {
  rep_id last = 0;
  do {
    Kind kind = random_.chance(0.15) ? kPawn : random_.pick(kOtherKinds);
    if (kind.rate_limited && !model_->setting.rate_limits) kind = kOtherKinds[0];
    const rep_id id = spawn(kind);
    if (last != 0 && random_.chance(0.5)) {
      reparent(last, id);
    } else if (last != 0 || random_.chance(0.3)) {
      reparent(id, last != 0 ? last : random_id());
    }
    if (random_.chance(0.2)) announce(id);
    last = id;
  } while (random_.chance(0.4));
}

void Director::destroy(rep_id id) {
  if (actors_.at(id).permanent) return;
  // The host detaches what is attached to the object, which is a change of each.
  for (const auto& [other, actor] : actors_) {
    if (find(other).parent.bits == id && model_->objects.at(other).kind.attached) edit(other);
  }
  if (random_.chance(0.5)) ++edit(id).mood;
  if (random_.chance(0.5)) announce(id);
  Biography& biography = model_->objects.at(id);
  biography.destroyed = model_->tick + 1;
  biography.states.push_back(find(id));
  world_.destroy({id});
  actors_.erase(id);
}

// Speeds are whole steps of the schema, so that the model need not round.
void Director::set_off(Actor& actor) {
  const net::Vec2 heading = random_place(16);
  actor.velocity = {heading.x * kTopSpeed / 16, heading.y * kTopSpeed / 16, random_.one_of({0.0F, 0.5F, -1.0F})};
  actor.moves = true;
}

// A pawn never stops.
void Director::start_or_stop(rep_id id, bool starts, bool with_children) {
  Actor& actor = actors_.at(id);
  actor.moves = false;
  if (starts || model_->objects.at(id).kind.predictable) set_off(actor);
  for (const auto& each : actors_) {
    if (with_children && find(each.first).parent.bits == id) start_or_stop(each.first, starts, true);
  }
}

void Director::teleport(rep_id id) {
  Body& body = edit(id);
  body.at = random_place(50);
  body.odometer += kLeap;
  ++body.life;
  world_.teleport({id});
}

void Director::reparent(rep_id id, rep_id parent) {
  if (model_->objects.at(id).kind.predictable) return;
  for (rep_id above = parent; actors_.contains(above);) {
    if (above == id) return;
    above = find(above).parent.bits;
  }
  Body& body = edit(id);
  if (body.parent.bits != parent && model_->objects.at(id).kind.attached) body.at = random_place(parent != 0 ? 3 : 50);
  body.parent = {parent};
}

void Director::regroup(rep_id id) {
  Biography& biography = model_->objects.at(id);
  biography.group = random_.below(3);
  biography.regrouped = model_->tick + 1;
  world_.set_group({id}, biography.group);
}

void Director::hand_over(rep_id id, rep::Connection owner) {
  world_.set_owner({id}, owner);
  for (Sight& sight : model_->objects.at(id).sights) sight.switched = model_->tick + 1;
}

void Director::hide(rep_id id, std::size_t player, bool hidden) {
  model_->objects.at(id).sights[player].hidden = hidden;
  hidden ? world_.hide({id}, connections_[player]) : world_.reset_visibility({id}, connections_[player]);
}

void Director::announce(rep_id id) {
  world_.send(rep::everyone, net::News{{id}, static_cast<std::uint32_t>(model_->news.size())});
  model_->news.push_back({model_->tick + 1, id});
}

void Director::change_something() {
  const rep_id id = random_id();
  Actor& actor = actors_.at(id);
  const bool pawn = model_->objects.at(id).kind.predictable;
  const std::size_t player = random_.below(kPlayers);
  const rep::Connection connection = connections_[player];
  switch (random_.below(12)) {
    case 0:
      return destroy(id);
    case 1:
      return teleport(id);
    case 2:
      return reparent(id, random_.chance(0.7) ? random_id() : 0);
    case 3:
      return model_->setting.groups ? regroup(id) : world_.set_priority({id}, random_.one_of({0.2F, 1.0F, 5.0F}));
    case 4:
      return hide(id, player, random_.chance(0.3) && !pawn);
    case 5:
      ++edit(id).mood;
      return;
    case 6:
      ++edit(id).mood;
      return announce(id);
    case 7:
      return announce(id);
    default:
      if (pawn && !actor.permanent) hand_over(id, random_.chance(0.6) ? connection : rep::Connection());
      start_or_stop(id, random_.chance(0.6), random_.chance(0.5));
  }
}

void Director::step() {
  for (const auto& [id, actor] : actors_) {
    if (!actor.moves) continue;
    Body& body = edit(id);
    if (model_->objects.at(id).kind.predictable) {
      drive(body);
    } else {
      body.at = {body.at.x + actor.velocity.x, body.at.y + actor.velocity.y};
      body.yaw = std::remainder(body.yaw + actor.velocity.yaw, 360.0F);
      body.odometer += 1;
    }
  }
  while (actors_.size() < population_) spawn_family();
  for (int i = 0; i < 3; ++i) {
    if (random_.chance(changes_a_second_ / 3 / model_->setting.tick_rate)) change_something();
  }
}

// The host keeps an object's last values from a player who would have lost sight of it in the next send. This is true
// only where that is surely not so.
bool Director::stays_in_view(std::size_t player, const Biography& biography) const {
  const Body& body = biography.states.back();
  if (biography.sights[player].hidden || biography.at(model_->tick - 1).parent != body.parent) return false;
  if (body.parent) {
    const Biography& parent = model_->objects.at(body.parent.bits);
    if (parent.destroyed == model_->tick) return false;
    if (parent.destroyed == 0) return stays_in_view(player, parent);
  }
  return biography.kind.predictable || std::hypot(body.at.x - kViewpoints[player], body.at.y) < kViewRadius;
}

void Director::record() {
  ++model_->tick;
  for (const auto& [id, actor] : actors_) {
    Biography& biography = model_->objects.at(id);
    biography.states.push_back(find(id));
    for (std::size_t player = 0; player < kPlayers; ++player) {
      Sight& sight = biography.sights[player];
      sight.unseen_for = world_.sees(connections_[player], {id}) ? 0 : sight.unseen_for + 1;
      if (sight.unseen_for >= model_->setting.send_interval) sight.last_unseen = model_->tick;
    }
  }
  for (auto& [id, biography] : model_->objects) {
    for (std::size_t player = 0; player < kPlayers && biography.destroyed == model_->tick; ++player) {
      if (!stays_in_view(player, biography)) biography.sights[player].last_unseen = model_->tick;
    }
  }
}

}  // namespace one_moment
