#include "sim/spaces/match.h"

namespace spaces {

void Match::start(rep::HostConfig config) {
  config.log = {[](void* lines, rep_log_level level, const char* line) {
                  if (level != REP_LOG_INFO) static_cast<std::vector<std::string>*>(lines)->emplace_back(line);
                },
                &warnings};
  players.clear();
  host = std::make_unique<rep::Host>(schema(), config);
  world = host->world();
}

Player& Match::connect(const Wire& wire, const rep::LinkConditions& conditions, rep::Space space) {
  Player& player = players.emplace_back(wire, conditions, ++link_seed, exempt);
  const bool in_place = wire.encoding == rep::Encoding::InPlace;
  player.client.connect(in_place ? host->local() : player.link.to(host->local()), Hello{.where = space.id});
  return player;
}

Player& Match::join(const Wire& wire, const rep::LinkConditions& conditions, rep::Space space) {
  Player& player = connect(wire, conditions, space);
  run_until([&] { return std::ranges::count(player.story, "ready") != 0; });
  run(kSecond / 2);
  player.story.clear();
  return player;
}

void Match::tick(const std::function<void()>& step) {
  clock_.advance(rep::Time(1s) / kSecond);
  host->receive(clock_.now());
  for ([[maybe_unused]] const rep::Step due : host->steps()) {
    dispatch(world, *this);
    if (step) step();
  }
  host->flush();
  for (Player& player : players) player.run_frame(clock_.now());
}

void Match::run(int ticks, const std::function<void()>& step) {
  for (int i = 0; i < ticks; ++i) tick(step);
}

void Match::run_until(const std::function<bool()>& done) {
  for (int i = 0; i < 10 * kSecond && !done(); ++i) tick();
  EXPECT_TRUE(done()) << "still waiting after ten seconds";
}

void Match::label(rep::AnyId id, rep::Space space) {
  *static_cast<std::uint32_t*>(rep_world_edit(world.handle(), id.bits, 0)) = space.id;
  if (space == rep::all_spaces) exempt.insert(id);
}

void Match::travel(const Player& player, rep::Space space) {
  world.travel(player.id(), space);
  for (const rep::AnyId id : world.objects_in(space)) label(id, space);
}

void Match::on(rep::From<Hello> hello) { world.travel(hello.sender, {hello->where}); }

void Match::on(rep::From<Order> order) { world.travel(order.sender, {order->where}); }

void Match::on(rep::Joined notice) {
  world.set_viewpoint(notice.connection, {.radius = kRadius});
  if (on_joined) on_joined(notice.connection);
}

}  // namespace spaces
