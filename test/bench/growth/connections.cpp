// Rows for the life of connections: joining, leaving and resuming.
#include <string>

#include "bench/growth/match.h"

namespace bench::growth {
namespace {

using enum Axis;
using enum Sides;

using namespace std::chrono_literals;

// Starts to connect more clients, whose joining the caller then plays.
void connect(Match& m, int count) {
  for (int i = 0; i < count; ++i) m.add().client.connect(m.host().local());
}

Run join(int n) {
  Match m;
  for (int i = 0; i < 10; ++i) m.world.spawn(net::Score{});
  connect(m, n);
  m.measure(6);
  return m.finish(m.heard[REP_WORLD_NOTICE_LOADED] == n && m.replicas() == 10 * n);
}

Run join_with_tokens(int n) {
  Match m;
  const rep::TokenKeys keys = rep::make_token_keys();
  bool fine = !m.host().require_tokens({.public_key = keys.public_key});
  for (int i = 0; i < n; ++i) {
    std::string token;
    fine = !rep::mint_token(keys.secret_key, {.user = std::to_string(i)}, token) && fine;
    Player& player = m.add();
    player.client.set_token(token);
    player.client.connect(m.host().local());
  }
  m.measure(4);
  return m.finish(fine && m.world.identity(m.connection(n - 1)).user == std::to_string(n - 1));
}

Run join_refused(int n) {
  Match m;
  m.host().refuse_joins("full");
  connect(m, n);
  m.measure(4);
  m.host().allow_joins();
  return m.finish(m.player(n - 1).client.state() == rep::ClientState::Disconnected && m.host().stats().joined == 0);
}

Run load(int n) {
  Match m;
  for (int i = 0; i < n; ++i) m.world.spawn(net::Score{});
  m.run(2);
  connect(m, 1);
  m.measure(kDelivery);
  return m.finish(m.player().client.ready() && m.replicas() == n);
}

// Ten clients join, look at 20 objects and leave.
Run play_visit(Match& m) {
  m.spawn_near(20);
  m.settle();
  const int first = static_cast<int>(m.players.size());
  connect(m, 10);
  m.measure(4);
  m.measure(4, [&] {
    for (int i = first; i < first + 10; ++i) m.look_at_origin(m.connection(i));
  });
  const bool seen = m.players.back().objects() == 20;
  for (int i = first; i < first + 10; ++i) m.player(i).client.disconnect();
  m.measure(4);
  return m.finish(seen && m.heard[REP_WORLD_NOTICE_LEFT] == 10);
}

Run visit_beside_far_objects(int n) {
  Match m;
  m.join_watchers(1);
  m.spawn_far(n);
  return play_visit(m);
}

Run visit_beside_private_objects(int n) {
  Match m;
  m.join_watchers(1);
  m.world.set_team(m.connection(), rep::Team{1});
  const Things things = m.spawn_far(2 * n);
  for (int i = 0; i < n; ++i) {
    m.world.show(things[2 * i], rep::Team{1});
    m.world.show(things[2 * i + 1], m.connection());
    m.world.spawn(net::Plan{}, {.team = {1}});
    m.world.spawn(net::Purse{}, {.owner = m.connection()});
  }
  return play_visit(m);
}

enum class Ending { Disconnect, Kick, Close };

// The clients all watch the same 20 objects, and each owns one more that only it sees.
template <Ending ending>
Run leave(int n) {
  Match m;
  m.join_watchers(n);
  m.spawn_near(20);
  for (int i = 0; i < n; ++i) m.world.spawn(net::Purse{}, {.owner = m.connection(i)});
  m.settle();
  for (int i = 0; i < n && ending == Ending::Disconnect; ++i) m.player(i).client.disconnect();
  m.measure(6, [&] {
    for (int i = 0; i < n && ending == Ending::Kick; ++i) m.world.kick(m.connection(i), "go");
    if (ending == Ending::Close) m.host().close();
  });
  return m.finish(m.host().stats().connections == 0 && m.replicas() == 0 &&
                  m.host().closed() == (ending == Ending::Close));
}

Run leave_with_objects(int n) {
  Match m;
  m.join_watchers(1);
  m.spawn_near(n, {.owner = m.connection()});
  for (const auto id : m.spawn_far(n)) m.world.show(id, m.connection());
  m.settle();
  m.frame = [](Player& player) { player.client.disconnect(); };
  m.measure(4);
  return m.finish(m.player().heard[REP_CLIENT_NOTICE_VANISHED] == 2 * n && static_cast<int>(m.world.count()) == n);
}

// The links are cut until both sides have given them up, while the objects change, and then they heal.
Run play_resume(int clients, int objects, int far_objects, std::uint32_t budget = generous_config().budget) {
  rep::HostConfig config = generous_config();
  config.budget = budget;
  config.timeout = 500ms;
  config.grace = 60s;
  Match m(config);
  m.join(clients, rep::LinkConditions{}, {.resume_after = 500ms});
  for (int i = 0; i < clients; ++i) m.look_at_origin(m.connection(i));
  const Things things = m.spawn_near(objects);
  m.spawn_far(far_objects);
  m.settle();
  for (Player& player : m.players) player.link->set({.loss = 1});
  m.measure(24, [&] { m.move(things); });
  for (Player& player : m.players) player.link->set({});
  // After so long an outage, positions go whole.
  m.measure(64);
  return m.finish(m.heard[REP_WORLD_NOTICE_RETURNED] == clients && m.players.back().changes() == objects);
}

Run resume_clients(int n) { return play_resume(n, 20, 0); }
Run resume_objects(int n) { return play_resume(1, n, 0); }
Run resume_objects_over_budget(int n) { return play_resume(1, n, 0, 2400); }
Run resume_beside_far_objects(int n) { return play_resume(1, 200, n); }

// An idle client costs little but its cache misses, so every tick starts from empty caches.
Run idle(int n) {
  Match m;
  m.join(n);
  std::size_t listed = 0;
  m.step = [&] {
    listed = m.world.connections().size();
    m.host().set_paused(m.world.tick() % 8 == 0);
  };
  m.run(8);
  for (int i = 0; i < 8; ++i) m.measure(1);
  return m.finish(static_cast<int>(listed) == n);
}

Run connection_calls(int n) {
  Match m;
  m.join(n);
  const rep::Connection last = m.connection(n - 1);
  m.world.set_team(last, rep::Team{1});
  int answered = 0;
  m.measure_steady([&] {
    const rep::Host& host = m.host();
    for (int i = 0; i < 2000; ++i) {
      m.world.set_budget(last, 1000);
      answered += m.world.stats(last)->ready && m.world.identity(last).user.empty() && m.world.team(last).id == 1 &&
                  static_cast<int>(host.stats().connections) == n && !host.closed() && host.address().empty() &&
                  host.next_step_time() > 0s;
    }
  });
  return m.finish(answered == 2000 * kJobTicks);
}

Run client_calls(int n) {
  Match m;
  m.join_watchers(1);
  m.spawn_near(n);
  m.settle();
  int answered = 0;
  m.frame = [&](Player& player) {
    rep::Client& client = player.client;
    for (int i = 0; i < 100; ++i) {
      client.set_smoothing({.prediction = i % 2 != 0, .interpolation = i % 2 != 0});
      answered += client.ready() && !client.interrupted() && !client.paused() && client.progress() == 1 &&
                  client.connection() && client.tick_rate() == 30 && client.tick() != 0 &&
                  client.shown_time() <= client.host_time() + 1;
    }
  };
  m.measure_steady({});
  return m.finish(answered == 100 * kJobTicks);
}

constexpr Row kRows[] = {
    {"join", "N clients `connect` at once", InJob, Host, 150, join},
    {"join/tokens", "The same with `require_tokens` and `set_token`", InJob, Host, 30, join_with_tokens},
    {"join/refused", "The same after `refuse_joins`", InJob, Host, 100, join_refused},
    {"join/load", "A client joins and loads N objects", InJob, Both, 2000, load},
    {"join/far", "10 clients join and leave, with N objects out of view", BesideJob, Host, 10000,
     visit_beside_far_objects},
    {"join/private", "The same with 4 N objects for another client or its team", BesideJob, Host, 1000,
     visit_beside_private_objects},
    {"leave", "N clients `disconnect` at once", InJob, Host, 150, leave<Ending::Disconnect>},
    {"leave/kick", "`kick` N clients", InJob, Host, 150, leave<Ending::Kick>},
    {"leave/close", "`close` a host with N clients", InJob, Host, 150, leave<Ending::Close>},
    {"leave/objects", "A client leaves that owns N objects and is shown N", InJob, Both, 1000, leave_with_objects},
    {"resume", "N clients lose their links and resume", InJob, Host, 30, resume_clients},
    {"resume/objects", "A client resumes, and N objects have changed", InJob, Both, 600, resume_objects},
    {"resume/objects/over-budget", "The same under a tight budget", InJob, Both, 1000, resume_objects_over_budget},
    {"resume/far", "A client resumes, with N objects out of view", BesideJob, Host, 10000, resume_beside_far_objects},
    {"clients/idle", "`receive`, `steps`, `flush`, `connections` and `set_paused` with N clients", InJob, Host, 1000,
     idle},
    {"clients/calls",
     "`stats`, `identity`, `team`, `set_budget`, `closed`, `address` and `next_step_time` among N clients", BesideJob,
     Host, 20, connection_calls},
    {"client/calls", "`set_smoothing`, `state`, `progress` and the other getters of a client with N objects", BesideJob,
     Client, 2000, client_calls},
};

}  // namespace

std::span<const Row> connection_rows() { return kRows; }

}  // namespace bench::growth
