// Rows for inputs, prediction, predicted spawns, attachment and lag compensation.
#include "bench/growth/match.h"

namespace bench::growth {
namespace {

using enum Axis;
using enum Sides;

using Heroes = std::vector<rep::Id<net::Hero>>;

constexpr rep::LinkConditions kLatency{.latency = std::chrono::milliseconds(50)};

Heroes spawn_heroes(Match& m, int count, int client = 0) {
  Heroes heroes(static_cast<std::size_t>(count));
  for (auto& id : heroes) id = m.world.spawn(net::Hero{.at = m.near()}, {.owner = m.connection(client)});
  return heroes;
}

// The client steers one hero. It predicts that all of them stride, and the host moves each by `stride`.
Run play_heroes(Match& m, const Heroes& heroes, float stride) {
  m.settle();
  m.client_step = [&](Player& player, const rep::Step& step) {
    if (!step.replay) player.client.set_input(heroes[0], net::Move{{1, 0}});
    for (auto [id, hero] : player.client.predicted<net::Hero>()) hero.at.x += 0.1F + player.client.input(id).stick.y;
  };
  int drawn = 0;
  m.frame = [&](Player& player) {
    drawn = count_of(player.client.shown<net::Hero>());
    for (const auto id : heroes) drawn += player.client.predicted(id) != nullptr;
  };
  m.measure_steady([&] {
    for (auto [id, hero] : m.world.edit_all<net::Hero>()) hero.at.x += stride + m.world.input(id).stick.y;
  });
  return m.finish(drawn == 2 * std::ssize(heroes) && m.player().client.stats().corrections > 0);
}

Run predict(int n) {
  Match m;
  m.join(1, kLatency);
  return play_heroes(m, spawn_heroes(m, n), 0.2F);
}

Run predict_beside_replicas(int n) {
  Match m;
  m.join(1, kLatency);
  m.look_at_origin(m.connection());
  m.spawn_near(n);
  return play_heroes(m, spawn_heroes(m, 10), 0.2F);
}

// The client owns none of the heroes, and chooses to predict them all afresh in each frame.
Run predict_others(int n) {
  Match m;
  m.join(1, kLatency);
  m.look_at_origin(m.connection());
  for (int i = 0; i < n; ++i) m.world.spawn(net::Hero{.at = m.near()});
  m.frame = [](Player& player) {
    for (auto [id, hero] : player.client.latest<net::Hero>()) player.client.set_predicted(id, true);
  };
  m.settle();
  m.measure_steady([&] {
    for (auto [id, hero] : m.world.edit_all<net::Hero>()) hero.at.x += 0.1F;
  });
  rep::Client& client = m.player().client;
  return m.finish(count_of(client.predicted<net::Hero>()) == n && client.stats().corrections > 0);
}

Run attach(int n) {
  Match m;
  m.join_watchers(1);
  const auto platform = m.world.spawn(net::Thing{.at = m.near()});
  for (int i = 0; i < n; ++i) m.world.spawn(net::Rider{.on = platform, .at = {1, 1}});
  m.settle();
  int drawn = 0;
  m.frame = [&](Player& player) { drawn = count_of(player.client.shown<net::Rider>()); };
  m.measure_steady([&] { m.world.edit(platform)->at.x += 0.1F; });
  return m.finish(drawn == n);
}

Run predicted_life(int n) {
  Match m;
  m.join(1);
  Heroes heroes;
  m.measure(4, [&] { heroes = spawn_heroes(m, n); });
  const bool predicted = count_of(m.player().client.predicted<net::Hero>()) == n;
  m.measure(4, [&] {
    for (const auto id : heroes) m.world.destroy(id);
  });
  return m.finish(predicted && count_of(m.player().client.predicted<net::Hero>()) == 0);
}

Run inputs(int n) {
  Match m;
  m.join(n);
  for (int i = 0; i < n; ++i) spawn_heroes(m, 4, i);
  m.client_step = [](Player& player, const rep::Step& /*step*/) {
    for (auto [id, hero] : player.client.owned<net::Hero>()) player.client.set_input(id, net::Move{{1, 0}});
  };
  int steered = 0;
  m.measure_steady([&] {
    steered = 0;
    for (auto [id, hero] : m.world.all<net::Hero>()) steered += m.world.input(id).stick.x > 0;
  });
  return m.finish(steered == 4 * n);
}

// The client predicts n spawns in one frame, and draws them until the host has answered.
template <bool accepted>
Run predict_spawns(int n) {
  Match m;
  m.join(1, kLatency);
  m.on_message = [&](const rep_world_notice& notice) {
    const rep::Pending<net::Order> pending{{notice.connection}, {notice.ticket}};
    if (accepted) m.world.spawn(pending, net::Thing{});
    m.world.answer(pending, accepted ? rep::Verdict<>(rep::accept) : rep::Verdict<>(rep::refuse()));
  };
  Things predicted;
  int drawn = 0;
  m.frame = [&](Player& player) {
    rep::Client& client = player.client;
    while (std::ssize(predicted) < n)
      predicted.push_back(client.predict_spawn(client.send(net::Order{}), net::Thing{}));
    for (const auto id : predicted)
      drawn += client.shown(id) != nullptr && count_of(client.predicted<net::Hero>()) == 0;
  };
  m.measure(2 * kDelivery);
  return m.finish(drawn >= n && m.player().heard[REP_CLIENT_NOTICE_VANISHED] == n &&
                  m.replicas() == (accepted ? n : 0));
}

Run predict_spawns_of_one_ticket(int n) {
  Match m;
  m.join(1, kLatency);
  m.on_message = [&](const rep_world_notice& notice) {
    const rep::Pending<net::Order> pending{{notice.connection}, {notice.ticket}};
    for (int i = 0; i < n; ++i) m.world.spawn(pending, net::Thing{});
    m.world.answer(pending, rep::accept);
  };
  m.frame = [&](Player& player) {
    const rep::Ticket ticket = player.client.send(net::Order{});
    for (int i = 0; i < n; ++i) player.client.predict_spawn(ticket, net::Thing{});
  };
  m.measure(1);
  m.frame = {};
  m.measure(kDelivery);
  return m.finish(m.player().heard[REP_CLIENT_NOTICE_VANISHED] == n && m.replicas() == n);
}

// In each tick `moving` targets move and the client sends a command, for which the host rewinds them.
Run play_rewind(int moving, int resting) {
  Match m;
  m.join_watchers(1);
  std::vector<rep::Id<net::Target>> targets(static_cast<std::size_t>(moving + resting));
  for (auto& id : targets) id = m.world.spawn(net::Target{.at = m.near()});
  targets.resize(static_cast<std::size_t>(moving));
  m.settle();
  int rewound = 0;
  m.on_message = [&](const rep_world_notice& notice) {
    const rep::Pending<net::Order> pending{{notice.connection}, {notice.ticket}};
    rewound = 0;
    for (const auto id : targets) rewound += m.world.rewind(pending, id) != nullptr;
    m.world.answer(pending, rep::accept);
  };
  m.frame = [](Player& player) { player.client.send(net::Order{}); };
  m.measure_steady([&] {
    for (const auto id : targets) m.world.edit(id)->at.x += 0.1F;
  });
  return m.finish(rewound == moving);
}

Run rewind(int n) { return play_rewind(n, 0); }
Run rewind_beside_resting(int n) { return play_rewind(50, n); }

constexpr Row kRows[] = {
    {"inputs", "`set_input` and `input` for 4 objects of each of N clients", InJob, Host, 20, inputs},
    {"predict", "Step, correct and draw N `predicted` objects", InJob, Both, 200, predict},
    {"predict/replicas", "The same for 10, with N others in view", BesideJob, Both, 2000, predict_beside_replicas},
    {"predict/others", "`set_predicted` and correct N objects of no owner", InJob, Both, 200, predict_others},
    {"predict/life", "N predicted objects appear and vanish", InJob, Client, 500, predicted_life},
    {"predict-spawn", "`predict_spawn` N objects, which are matched", InJob, Both, 200, predict_spawns<true>},
    {"predict-spawn/refused", "The same, and they are refused", InJob, Client, 200, predict_spawns<false>},
    {"predict-spawn/one-ticket", "N are predicted and matched for one command", InJob, Client, 500,
     predict_spawns_of_one_ticket},
    {"attached", "Move a parent of N `attached` objects, and draw them", InJob, Both, 500, attach},
    {"rewind", "Move and `rewind` N objects with history", InJob, Both, 200, rewind},
    {"rewind/resting", "The same for 50, while N rest", BesideJob, Both, 2000, rewind_beside_resting},
};

}  // namespace

std::span<const Row> prediction_rows() { return kRows; }

}  // namespace bench::growth
