#include "sim/property/nested/player.h"

namespace nested {

using namespace std::chrono_literals;

Player::Player(replicate::Host& host, std::size_t seat, std::uint32_t wire_level, std::uint64_t seed, Record& record)
    : host_(host),
      record_(record),
      index_(seat),
      seat_(record.seats[seat]),
      version_(record.versions[seat_.most.version]),
      wire_level_(wire_level),
      random_(seed),
      editor_(random_.bits(), Editor::Limits::Kept),
      message_tables_(tables_in_play(record, version_, {REP_KIND_REQUEST, REP_KIND_COMMAND})),
      conditions_{.latency = random_.one_of({0ms, 20ms, 60ms, 150ms}),
                  .jitter = random_.one_of({0ms, 15ms, 50ms, 150ms}),
                  .loss = random_.one_of({0.0, 0.05, 0.2, 0.4}),
                  .duplicates = random_.one_of({0.0, 0.1, 0.5})},
      link_({}, random_.bits()),
      client_(version_.schema(), {.encoding = seat_.tables ? replicate::Encoding::Tables : replicate::Encoding::Packed,
                                  .connect_timeout = 600s,
                                  .timeout = 600s,
                                  .wire_level = wire_level}) {
  client_.set_smoothing({.interpolation = random_.chance(0.5)});
  link_.set_filter([this](const replicate::SimulatedPacket& packet) {
    search(packet);
    return replicate::PacketFate{};
  });
}

void Player::frame(replicate::Time now, bool resting) {
  if (!joining_ && (resting || random_.chance(0.2))) join();
  if (!joining_) return;
  if (seat_.connection != 0) change_link(resting);
  client_.receive(now);
  seat_.connection = client_.connection().id;
  for (auto notice = replicate::detail::sized<rep_client_notice>(); rep_client_poll(client_.handle(), &notice);) {
    on(notice);
  }
  // Reading the shown timeline is what interpolates.
  for (const auto& [id, replica] : replicas_) {
    rep_client_find(client_.handle(), REP_TIMELINE_SHOWN, id, record_.objects[id].table->type);
  }
  if (!resting && !message_tables_.empty() && random_.chance(0.1)) send();
  for (rep_step step; rep_client_next_step(client_.handle(), &step);) {
    if (!resting && random_.chance(0.3)) steer();
  }
  client_.flush();
}

void Player::join() {
  joining_ = true;
  Value hello;
  if (const Table* table = version_.find(rep_schema_hello(version_.schema().handle()))) {
    hello = editor_.make(*table);
    seat_.commands.push_back(as_the_host_gets(*table, hello));
  }
  rep_client_connect(client_.handle(), link_.to(host_.local()).handle(), hello ? rep_value_data(hello.get()) : nullptr);
}

void Player::change_link(bool resting) {
  if (resting) conditions_.loss = 0;
  if (outage_ > 0 && --outage_ > 0) return;
  link_.set(conditions_);
  if (conditions_.loss == 0 || !random_.chance(0.015)) return;
  outage_ = random_.one_of({3, 10, 40});
  link_.set(random_.one_of({replicate::Direction::ToHost, replicate::Direction::ToClient}), {.loss = 1});
}

void Player::search(const replicate::SimulatedPacket& packet) {
  for (const Clearance needed : find_markers(packet.bytes)) {
    if (seat_.most.and_also(needed) != seat_.most) fail("a packet holds the secret " + marker_for(needed));
    ++record_.tally[seat_.label(marker_for(needed))];
  }
}

Message Player::as_the_host_gets(const Table& table, const Value& value) const {
  const Image image = image_of(*table.shape, rep_value_data(value.get()));
  return {table.type, as_received(*table.shape, image, *record_.host().find(table.type)->shape, REP_SEEN_BY_OWNER)};
}

void Player::send() {
  const Table& table = *random_.pick(message_tables_);
  const Value value = editor_.make(table);
  (table.kind == REP_KIND_COMMAND ? seat_.commands : seat_.requests).push_back(as_the_host_gets(table, value));
  rep_client_send(client_.handle(), table.type, rep_value_data(value.get()));
}

void Player::steer() {
  for (const auto& [id, replica] : replicas_) {
    const Table* table = version_.find(record_.objects[id].table->input);
    if (table == nullptr || !rep_client_owns(client_.handle(), id)) continue;
    const Value value = editor_.make(*table);
    seat_.inputs.push_front(as_the_host_gets(*table, value));
    rep_client_set_input(client_.handle(), id, table->type, rep_value_data(value.get()));
  }
}

void Player::on(const rep_client_notice& notice) {
  const Table* table = version_.find(notice.type);
  switch (notice.kind) {
    case REP_CLIENT_NOTICE_DISCONNECTED:
      return fail("disconnected: " + std::string(replicate::detail::view(notice.reason)));
    case REP_CLIENT_NOTICE_OUTCOME:
      // A request may be lost, or be too large for its one packet.
      if (notice.status == REP_STATUS_ACCEPTED || table->kind == REP_KIND_REQUEST) return;
      return fail(fmt::format("{} has the status {}", table->name, static_cast<int>(notice.status)));
    case REP_CLIENT_NOTICE_MESSAGE:
      return on_message(*table, notice.value);
    case REP_CLIENT_NOTICE_APPEARED:
    case REP_CLIENT_NOTICE_CHANGED:
      return on_object(*table, notice);
    case REP_CLIENT_NOTICE_VANISHED:
      replicas_.erase(notice.id);
      return;
    default:
      return;
  }
}

void Player::on_message(const Table& table, const void* value) {
  const bool reliable = table.kind == REP_KIND_EVENT;
  const Image image = image_of(*table.shape, value);
  const std::string wrong = take_message(reliable ? seat_.events : seat_.effects, table, image, reliable);
  if (!wrong.empty()) fail(fmt::format("{}: {}", table.name, wrong));
  ++record_.tally[seat_.label(table.name)];
}

void Player::on_object(const Table& table, const rep_client_notice& notice) {
  const Shape& shape = *table.shape;
  const Image image = image_of(shape, notice.value);
  Image& mirror = replicas_[notice.id].mirror;
  if (notice.kind == REP_CLIENT_NOTICE_APPEARED) {
    mirror = image;
    editor_.add_id(notice.id);
  } else if (!update_mirror(shape, mirror, notice.before, notice.value, notice.fields)) {
    fail(fmt::format("{}: rep_collection_compare reported an entry wrongly", table.name));
  }
  if (mirror != image) fail(fmt::format("the mirror of {}: {}", table.name, difference(shape, mirror, image)));
  if (wire_level_ >= 2 || table.atomic) check_moment(table, notice, image);
  if (depth_of(shape, image) == kMostDepth) ++record_.tally[seat_.label("deepest")];
  ++record_.tally[seat_.label(table.name)];
  ++record_.tally[seat_.label(fmt::format("version {} at level {}", seat_.most.version + 1, wire_level_))];
}

// A replica must be the host's object of one tick, which is no later than the notice's and no earlier than the last.
void Player::check_moment(const Table& table, const rep_client_notice& notice, const Image& image) {
  const History& history = record_.objects[notice.id];
  // The last values that come with a removal are a delta, which cannot bring about a change of access.
  const auto access_differs = [&](const Moment& a, const Moment& b) { return a.access[index_] != b.access[index_]; };
  const bool one_access = std::ranges::adjacent_find(history.moments, access_differs) == history.moments.end();
  if (notice.tick >= history.destroyed && !one_access) return;
  std::size_t& earliest = replicas_[notice.id].moment;
  std::string wrong;
  for (std::size_t i = history.moments.size(); i-- > earliest;) {
    if (history.moments[i].tick > notice.tick) continue;
    const std::string text = difference(*table.shape, image, expected(history, history.moments[i]));
    if (text.empty()) {
      earliest = i;
      return;
    }
    if (wrong.empty()) wrong = text;
  }
  fail(fmt::format("{} {:#x} is of no one tick. Against tick {}: {}", table.name, notice.id, notice.tick, wrong));
}

Image Player::expected(const History& history, const Moment& moment) const {
  const Shape& own = *version_.find(history.table->type)->shape;
  return as_received(*history.table->shape, *moment.image, own, moment.access[index_]);
}

std::string Player::lack() const {
  if (seat_.connection == 0) return "a player has not joined";
  if (!seat_.events.empty() || !seat_.commands.empty()) return "a reliable message has not arrived";
  for (const auto& [id, history] : record_.objects) {
    const std::string text = lack(id, history);
    if (!text.empty()) return fmt::format("player {}, {} {:#x}: {}", index_, history.table->name, id, text);
  }
  return {};
}

std::string Player::lack(rep_id id, const History& history) const {
  const Table* table = version_.find(history.table->type);
  const bool allowed =
      table != nullptr && history.destroyed == UINT64_MAX && table->audience <= history.moments.back().access[index_];
  const bool seen = allowed && rep_world_sees(rep_host_world(host_.handle()), seat_.connection, id);
  if (seen != replicas_.contains(id)) return seen ? "it has not appeared" : "it has not vanished";
  if (!seen) return {};
  const Image wanted = expected(history, history.moments.back());
  for (const rep_timeline timeline : {REP_TIMELINE_LATEST, REP_TIMELINE_SHOWN}) {
    const void* replica = rep_client_find(client_.handle(), timeline, id, table->type);
    if (replica == nullptr) return "it is not held";
    const std::string text = difference(*table->shape, image_of(*table->shape, replica), wanted);
    if (!text.empty()) return fmt::format("on timeline {}, {}", static_cast<int>(timeline), text);
  }
  const std::string text = difference(*table->shape, replicas_.at(id).mirror, wanted);
  return text.empty() ? text : "in the mirror, " + text;
}

void Player::fail(const std::string& what) {
  record_.failures.add("{}, version {}, wire level {}: {}", seat_.label(fmt::format("player {}", index_)),
                       seat_.most.version + 1, wire_level_, what);
}

}  // namespace nested
