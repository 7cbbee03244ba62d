#include "sim/property/game.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include <property.net.h>

namespace property {
namespace {

// Objects join and leave this group at random. Groups with lower numbers keep their members, so that a client can be
// checked for holding them as they were in one tick.
constexpr std::uint32_t kLooseGroup = 3;
constexpr std::uint32_t kTeams = 3;  // This counts team 0, which is no team.

}  // namespace

Game::Game(rep::World world, rep::Axes axes, bool large_objects, std::uint64_t seed, History& history,
           Failures& failures)
    : world_(world),
      history_(&history),
      failures_(&failures),
      random_(seed),
      population_(random_.one_of({4, 12, 25, 50})),
      most_actions_(random_.one_of({1, 3, 8})),
      extent_(random_.one_of({25, 60, 120})),
      grouped_(random_.one_of({0.0, 0.2, 0.2, 0.9})),
      large_objects_(large_objects) {
  model_.axes = axes;
}

void Game::step(bool resting) {
  poll();
  if (!resting) {
    while (ids_.size() < population_ / 2) spawn();
    drift();
    for (std::uint32_t left = random_.below(most_actions_ + 1); left > 0; --left) act();
  }
  record();
}

void Game::poll() {
  for (auto notice = rep::detail::sized<rep_world_notice>(); rep_world_poll(world_.handle(), &notice);) {
    if (notice.kind == REP_WORLD_NOTICE_MESSAGE && notice.type == rep::Traits<net::Hello>::type) {
      admit(notice);
    } else if (notice.kind == REP_WORLD_NOTICE_MESSAGE) {
      take_order(sessions_.at(notice.connection), notice);
    } else if (notice.kind == REP_WORLD_NOTICE_JOINED) {
      const Session session = sessions_.at(notice.connection);
      model_.viewers[session] = {notice.connection};
      history_->connection_logs[session].joined = world_.tick();
      if (random_.chance(0.7)) place_camera(session, 0, {any_point(), any_radius()});
    } else if (notice.kind == REP_WORLD_NOTICE_LEFT) {
      on_left(sessions_.at(notice.connection), notice);
    }
  }
}

void Game::admit(const rep_world_notice& hello) {
  sessions_[hello.connection] = static_cast<const net::Hello*>(hello.message)->session;
  rep_world_answer(world_.handle(), hello.connection, hello.ticket, true, 0);
}

void Game::take_order(Session session, const rep_world_notice& order) {
  const auto& message = *static_cast<const net::Order*>(order.message);
  const std::uint32_t due = history_->connection_logs[session].orders++;
  if (message.serial != due || !std::ranges::equal(message.padding, padding_for(due))) {
    failures_->add("session {}: command {} came where {} was due, or with other bytes", session, message.serial, due);
  }
  rep_world_answer(world_.handle(), order.connection, order.ticket, true, 0);
}

void Game::on_left(Session session, const rep_world_notice& left) {
  if (!history_->connection_logs[session].leaving || left.code != REP_LEFT) {
    failures_->add("session {}: the host dropped it: {}", session, rep::detail::view(left.reason));
  }
  const rep_team team = model_.viewers.contains(session) ? model_.viewers.at(session).team : 0;
  model_.viewers.erase(session);
  for (const rep_id id : std::vector(ids_)) {
    if (model_.objects.at(id).owner != session) continue;
    if (random_.chance(0.5)) {
      set_owner(id, anyone());
    } else {
      // The object stays on its owner's team to the end.
      Model::Object& object = model_.objects.at(id);
      object.owner = kNobody;
      if (object.team == 0) object.team = team;
      forget(id);
    }
  }
}

void Game::act() {
  const std::uint32_t choice = random_.below(100);
  if (choice < 12 || ids_.empty()) {
    if (ids_.size() < population_) spawn();
  } else if (choice < 17) {
    send_news();
  } else if (choice < 27) {
    if (const Session session = anyone(); session != kNobody) act_on_viewer(session);
  } else if (choice < 55) {
    const rep_id id = random_.pick(ids_);
    mutate(id, random_.one_of({0.0, 0.0, 0.3, 1.0}));
  } else {
    act_on_object(random_.pick(ids_));
  }
}

void Game::act_on_object(rep_id id) {
  Model::Object& object = model_.objects.at(id);
  const Session session = anyone();
  switch (random_.below(11)) {
    case 0:
      forget(id);
      world_.destroy({id});
      return;
    case 1:
      return place(id, any_point());
    case 2:
      return set_drift(id);
    case 3:
      return set_parent(id);
    case 4:
      return set_owner(id, session);
    case 5:
      object.team = random_.below(kTeams);
      return world_.set_team(rep::AnyId{id}, {object.team});
    case 6:
      if (object.type->position_offset >= 0) object.view_radius = random_.chance(0.3) ? 0 : any_radius();
      return world_.set_view_radius({id}, object.view_radius);
    case 7:
      return rep_world_set_priority(world_.handle(), id, connection_of(session), random_.one_of({0.05F, 1.0F, 20.0F}));
    case 8:
      if (history_->timelines.at(id).group() == 0) world_.set_group({id}, random_.chance(grouped_) ? kLooseGroup : 0);
      return;
    default:
      object.visibility[session] = random_.one_of(
          {REP_VISIBILITY_AUTOMATIC, REP_VISIBILITY_AUTOMATIC, REP_VISIBILITY_SHOWN, REP_VISIBILITY_HIDDEN});
      return rep_world_set_visibility(world_.handle(), id, connection_of(session), object.visibility[session]);
  }
}

void Game::act_on_viewer(Session session) {
  Model::Viewer& viewer = model_.viewers.at(session);
  const std::uint32_t choice = random_.below(10);
  if (choice < 4) {
    viewer.team = random_.below(kTeams);
    world_.set_team(rep::Connection{viewer.connection}, {viewer.team});
  } else if (choice < 9) {
    const std::uint32_t index = random_.below(3);
    place_camera(session, index, {any_point(), random_.chance(0.3) ? 0 : any_radius()});
  } else if (random_.chance(0.2)) {
    world_.set_budget({viewer.connection}, random_.one_of({32, 300, 4000}));
  }
}

void Game::spawn() {
  const ObjectType& type = large_objects_ && random_.chance(0.5)
                               ? *std::ranges::find(object_types(), rep::Traits<net::Ledger>::type, &ObjectType::type)
                               : random_.pick(object_types());
  Model::Object object{.type = &type, .owner = random_.chance(0.5) ? anyone() : kNobody};
  if (random_.chance(0.4)) object.team = random_.below(kTeams);
  if (type.position_offset >= 0 && random_.chance(0.3)) object.view_radius = any_radius();
  const std::uint32_t group = random_.chance(grouped_) ? random_.one_of({1, 1, 2}) : 0;
  const rep_spawn_options options{sizeof options,     object.team, connection_of(object.owner),
                                  object.view_radius, group,       0};
  const rep_id id = rep_world_spawn(world_.handle(), type.type, nullptr, &options);
  if (!history_->timelines.try_emplace(id, id, type, world_.tick(), group).second)
    failures_->add("id {} was reused", id);
  model_.objects[id] = object;
  ids_.push_back(id);
  mutate(id, random_.one_of({0.0, 0.5, 1.0}));
  place(id, any_point());
  set_parent(id);
  set_drift(id);
}

// The object is about to be destroyed.
void Game::forget(rep_id id) {
  Timeline& timeline = history_->timelines.at(id);
  timeline.change(rounded_digest(timeline.type(), rep_world_find(world_.handle(), id, timeline.type().type)));
  destroyed_[id] = model_.objects.at(id);
  model_.objects.erase(id);
  drifts_.erase(id);
  edited_.erase(id);
  std::erase(ids_, id);
}

// Changes one variable, and this share of the others. It leaves the position and the parent alone, because other
// functions change those in the model too.
void Game::mutate(rep_id id, double share) {
  const ObjectType& type = *model_.objects.at(id).type;
  const Variable& chosen = random_.pick(type.variables);
  std::byte* value = edit(id);
  for (const Variable& variable : type.variables) {
    const auto field = static_cast<int>(variable.field);
    if (field == type.position_field || field == type.parent_field) continue;
    if (&variable == &chosen || random_.chance(share)) mutator_.jump(variable, value);
  }
  if (large_objects_ && type.type == rep::Traits<net::Ledger>::type && random_.chance(0.7)) fill(id);
}

void Game::fill(rep_id ledger) {
  auto& entries = reinterpret_cast<net::Ledger*>(edit(ledger))->entries;
  entries.resize(50 + random_.below(650));
  for (std::size_t i = 0; i < entries.size(); ++i) entries.set(i, static_cast<std::uint32_t>(random_.bits()));
}

void Game::place(rep_id id, const Point& at) {
  Model::Object& object = model_.objects.at(id);
  if (object.type->position_offset < 0) return;
  object.at = at;
  std::memcpy(edit(id) + object.type->position_offset, at.data(), sizeof at);
}

// A parent is always older than its child, so there are no cycles.
void Game::set_parent(rep_id id) {
  Model::Object& object = model_.objects.at(id);
  if (object.type->parent_offset < 0) return;
  const std::size_t older = std::ranges::find(ids_, id) - ids_.begin();
  object.parent = older == 0 || random_.chance(0.2) ? 0 : ids_[random_.below(older)];
  std::memcpy(edit(id) + object.type->parent_offset, &object.parent, sizeof object.parent);
}

void Game::set_owner(rep_id id, Session owner) {
  model_.objects.at(id).owner = owner;
  world_.set_owner({id}, {connection_of(owner)});
}

void Game::set_drift(rep_id id) {
  drifts_.erase(id);
  if (random_.chance(0.6)) return;
  const double speed = random_.one_of({0.02, 0.3, 2.0});
  Drift& drift = drifts_[id];
  for (float& part : drift.velocity) part = static_cast<float>(random_.between(-speed, speed));
  drift.variable = random_.below(model_.objects.at(id).type->variables.size());
}

void Game::drift() {
  for (auto& [id, drift] : drifts_) {
    const ObjectType& type = *model_.objects.at(id).type;
    const Variable& variable = type.variables[drift.variable];
    if (static_cast<int>(variable.field) != type.parent_field) mutator_.nudge(variable, edit(id));
    Point at = model_.objects.at(id).at;
    for (std::size_t axis = 0; axis < at.size(); ++axis) {
      if (std::abs(at[axis] + drift.velocity[axis]) > extent_) drift.velocity[axis] *= -1;
      at[axis] += drift.velocity[axis];
    }
    place(id, at);
  }
  // Of a viewer's cameras, the first one pans.
  for (const auto& [session, viewer] : model_.viewers) {
    if (!viewer.cameras.contains(0)) continue;
    Model::Viewpoint camera = viewer.cameras.at(0);
    camera.at[session % 3] += static_cast<float>(random_.between(-0.5, 1));
    place_camera(session, 0, camera);
  }
}

void Game::place_camera(Session session, std::uint32_t index, const Model::Viewpoint& camera) {
  model_.viewers.at(session).cameras[index] = camera;
  world_.set_viewpoint({connection_of(session)}, {camera.at, camera.radius}, index);
}

void Game::send_news() {
  const SentNews news{news_++, random_.pick(ids_), world_.tick()};
  const Session named = anyone();
  const bool alone = named != kNobody && random_.chance(0.5);
  const rep::Connection connection{connection_of(named)};
  const std::vector<std::uint8_t> padding = padding_for(news.serial);
  world_.send(alone ? rep::Recipients(connection) : rep::everyone.except(connection),
              net::News{.serial = news.serial, .about = {news.about}, .padding = padding});
  for (const auto& [session, viewer] : model_.viewers) {
    if ((session == named) == alone) history_->connection_logs[session].news.push_back(news);
  }
}

void Game::record() {
  for (const rep_id id : std::exchange(edited_, {})) {
    Timeline& timeline = history_->timelines.at(id);
    timeline.change(rounded_digest(timeline.type(), rep_world_find(world_.handle(), id, timeline.type().type)));
  }
  std::array<std::vector<Model::Viewpoint>, kMostSessions> viewpoints;
  for (const auto& [session, viewer] : model_.viewers) viewpoints[session] = model_.viewpoints(session);
  const auto access_to = [&](const Model::Object& object) {
    std::array<Access, kMostSessions> access;
    for (const auto& [session, viewer] : model_.viewers)
      access[session] = model_.access(session, viewpoints[session], object);
    return access;
  };
  for (const auto& [id, object] : model_.objects) history_->timelines.at(id).add_tick(access_to(object));
  for (const auto& [id, object] : std::exchange(destroyed_, {})) history_->timelines.at(id).end(access_to(object));
  history_->tick = world_.tick();
}

std::byte* Game::edit(rep_id id) {
  edited_.insert(id);
  return static_cast<std::byte*>(rep_world_edit(world_.handle(), id, model_.objects.at(id).type->type));
}

Point Game::any_point() {
  Point at;
  for (float& part : at) part = static_cast<float>(random_.between(-extent_, extent_));
  return at;
}

Session Game::anyone() {
  return model_.viewers.empty() || random_.chance(0.25) ? kNobody : random_.pick(model_.viewers).first;
}

float Game::any_radius() { return static_cast<float>(extent_ * random_.one_of({0.1, 0.5, 0.8, 1.0, 1.5})); }

rep_connection Game::connection_of(Session session) const {
  return session == kNobody ? 0 : model_.viewers.at(session).connection;
}

}  // namespace property
