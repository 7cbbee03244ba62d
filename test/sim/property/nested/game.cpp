#include "sim/property/nested/game.h"

#include <array>

namespace nested {

Game::Game(rep_world* world, std::uint64_t seed, Record& record)
    : world_(world),
      record_(record),
      random_(seed),
      editor_(random_.bits(), Editor::Limits::Passed),
      object_tables_(tables_in_play(record, record.host(), {REP_KIND_OBJECT})),
      message_tables_(tables_in_play(record, record.host(), {REP_KIND_EVENT, REP_KIND_EFFECT})),
      teams_(record.seats.size()) {}

void Game::step(bool resting) {
  poll();
  for (Seat& seat : record_.seats) check_messages(seat);
  for (const auto& [id, object] : objects_) check_input(id, object);
  if (!resting) {
    for (std::uint32_t count = random_.one_of({0, 1, 2, 4, 12}); count > 0; --count) act();
  }
  for (auto& [id, object] : objects_) note(id, object);
  for (auto& [id, object] : std::exchange(destroyed_, {})) note(id, object);
}

void Game::poll() {
  for (auto notice = replicate::detail::sized<rep_world_notice>(); rep_world_poll(world_, &notice);) {
    if (notice.kind == REP_WORLD_NOTICE_MESSAGE) {
      const Shape& shape = *record_.host().find(notice.type)->shape;
      arrived_[notice.connection].push_back({notice.type, image_of(shape, notice.message)});
      rep_world_answer(world_, notice.connection, notice.ticket, true, 0);
    } else if (notice.kind == REP_WORLD_NOTICE_JOINED) {
      const std::array<float, 3> centre{};
      rep_world_set_viewpoint(world_, notice.connection, 0, centre.data(), 70);
    } else if (notice.kind == REP_WORLD_NOTICE_LEFT) {
      record_.failures.add("the host lost a client: {}", replicate::detail::view(notice.reason));
    }
  }
}

void Game::check_messages(Seat& seat) {
  for (const Message& message : std::exchange(arrived_[seat.connection], {})) {
    const Table& table = *record_.host().find(message.type);
    const bool reliable = table.kind != REP_KIND_REQUEST;
    const std::string wrong = take_message(reliable ? seat.commands : seat.requests, table, message.image, reliable);
    if (!wrong.empty())
      record_.failures.add("{} from version {}: {}", seat.label(table.name), seat.most.version + 1, wrong);
    ++record_.tally[seat.label(table.name)];
  }
}

void Game::check_input(rep_id id, const Object& object) {
  const Table* table = record_.host().find(record_.objects[id].table->input);
  if (table == nullptr || object.owner == kNobody) return;
  const Seat& seat = record_.seats[object.owner];
  const Image image = image_of(*table->shape, rep_world_input(world_, id, table->type));
  if (image == table->shape->defaults) return;
  if (std::ranges::find(seat.inputs, image, &Message::image) == seat.inputs.end()) {
    const Image& last = seat.inputs.empty() ? table->shape->defaults : seat.inputs.front().image;
    record_.failures.add("{} was not sent. Against the last: {}", seat.label(table->name),
                         difference(*table->shape, image, last));
  }
  ++record_.tally[seat.label(table->name)];
}

void Game::act() {
  const std::uint32_t choice = random_.below(100);
  if (choice < 6 || object_tables_.empty()) return send();
  if (objects_.size() < 2 || (choice < 9 && objects_.size() < 6)) return spawn();
  const rep_id id = random_.pick(objects_).first;
  if (choice >= 15) return edit(id);
  if (choice != 14) return change_access(id);
  note(id, objects_[id]);
  rep_world_destroy_object(world_, id);
  record_.objects[id].destroyed = rep_world_tick(world_);
  destroyed_.insert(objects_.extract(id));
}

void Game::spawn() {
  const Table& table = *random_.pick(object_tables_);
  const Value value = editor_.make(table);
  const void* first = random_.chance(0.9) ? rep_value_data(value.get()) : nullptr;
  const rep_id id = rep_world_spawn(world_, table.type, first, nullptr);
  if (random_.chance(0.7)) rep_world_set_visibility(world_, id, 0, REP_VISIBILITY_SHOWN);
  record_.objects[id].table = &table;
  objects_[id] = {};
  editor_.add_id(id);
  change_access(id);
}

void Game::edit(rep_id id) {
  const Table& table = *record_.objects[id].table;
  void* value = rep_world_edit(world_, id, table.type);
  for (int count = random_.one_of({1, 1, 3}); count > 0; --count) editor_.edit(table, value);
  if (random_.chance(0.01)) check_rounding(table, value);
  objects_[id].edited = true;
}

void Game::check_rounding(const Table& table, void* value) {
  const Shape& shape = *table.shape;
  const Image expected = as_received(shape, image_of(shape, value), shape, REP_SEEN_BY_HOST);
  rep_round(shape.schema, table.type, value);
  const std::string wrong = difference(shape, image_of(shape, value), expected);
  if (!wrong.empty()) record_.failures.add("{} after rep_round: {}", table.name, wrong);
}

void Game::change_access(rep_id id) {
  const std::size_t index = random_.below(record_.seats.size());
  const Seat& seat = record_.seats[index];
  Object& object = objects_[id];
  const std::uint32_t choice = random_.below(10);
  if (choice < 5) {
    object.owner = seat.connection != 0 && seat.most.audience == REP_SEEN_BY_OWNER ? index : kNobody;
    rep_world_set_owner(world_, id, object.owner != kNobody ? seat.connection : 0);
  } else if (choice < 7) {
    object.team = random_.below(3);
    rep_world_set_team(world_, id, object.team);
  } else if (choice == 7) {
    const auto visibility = random_.one_of({REP_VISIBILITY_HIDDEN, REP_VISIBILITY_AUTOMATIC, REP_VISIBILITY_SHOWN});
    rep_world_set_visibility(world_, id, seat.connection, visibility);
  } else if (seat.connection != 0 && seat.most.audience >= REP_SEEN_BY_TEAM) {
    teams_[index] = random_.one_of({0, 1, 1, 2});
    rep_world_set_connection_team(world_, seat.connection, teams_[index]);
  }
}

void Game::send() {
  if (message_tables_.empty() || std::ranges::count(record_.seats, 0, &Seat::connection) != 0) return;
  const Table& table = *random_.pick(message_tables_);
  const Value value = editor_.make(table);
  const Image image = image_of(*table.shape, rep_value_data(value.get()));
  const rep_recipients everyone{};
  if (!rep_world_send(world_, &everyone, table.type, rep_value_data(value.get()))) {
    if (table.kind == REP_KIND_EVENT) record_.failures.add("{} could not be sent", table.name);
    return;
  }
  for (Seat& seat : record_.seats) {
    const Table* known = record_.versions[seat.most.version].find(table.type);
    if (known == nullptr) continue;
    (table.kind == REP_KIND_EVENT ? seat.events : seat.effects)
        .push_back({table.type, as_received(*table.shape, image, *known->shape, REP_SEEN_BY_OWNER)});
  }
}

void Game::note(rep_id id, Object& object) {
  History& history = record_.objects[id];
  Moment moment{rep_world_tick(world_), nullptr, {}};
  for (std::size_t seat = 0; seat < teams_.size(); ++seat) moment.access.push_back(access_of(object, seat));
  if (std::exchange(object.edited, false)) {
    const Shape& shape = *history.table->shape;
    moment.image = std::make_shared<Image>(image_of(shape, rep_world_find(world_, id, history.table->type)));
    if (depth_of(shape, *moment.image) > kMostDepth) ++record_.tally["too deep"];
  } else if (moment.access != history.moments.back().access) {
    moment.image = history.moments.back().image;
  }
  if (moment.image) history.moments.push_back(std::move(moment));
}

rep_seen_by Game::access_of(const Object& object, std::size_t seat) const {
  if (object.owner == seat) return REP_SEEN_BY_OWNER;
  const rep_team team = object.team != 0 || object.owner == kNobody ? object.team : teams_[object.owner];
  return team != 0 && team == teams_[seat] ? REP_SEEN_BY_TEAM : REP_SEEN_BY_EVERYONE;
}

void Game::check_json() {
  for (const auto& [id, object] : objects_) {
    const History& history = record_.objects[id];
    const Shape& shape = *history.table->shape;
    const Value value(rep_value_create(shape.schema, shape.type));
    if (const replicate::Error error{rep_value_parse(value.get(), rep_world_json(world_, id))}) {
      return record_.failures.add("the host's JSON is refused: {}", error.message());
    }
    const std::string wrong = difference(shape, image_of(shape, rep_value_data(value.get())),
                                         as_received(shape, *history.moments.back().image, shape, REP_SEEN_BY_HOST));
    if (!wrong.empty()) record_.failures.add("{} in the host's JSON: {}", history.table->name, wrong);
  }
}

}  // namespace nested
