// Rows for effects, events, requests and commands.
#include <algorithm>

#include "bench/growth/match.h"

namespace bench::growth {
namespace {

using enum Axis;
using enum Sides;

enum class To { Connection, Team, Watchers, Nearby };

// Each client is on a team of its own and owns an avatar, which is its viewpoint and which no other client sees.
Things join_apart(Match& m, int count) {
  m.join(count);
  Things avatars;
  for (int i = 0; i < count; ++i) {
    m.world.set_team(m.connection(i), rep::Team{static_cast<std::uint32_t>(i + 1)});
    avatars.push_back(m.spawn_far(1, {.owner = m.connection(i), .view_radius = 5})[0]);
  }
  m.settle();
  return avatars;
}

// Each client is sent 10 effects a tick, and is the only one to get them.
template <To to>
Run effects(int n) {
  Match m;
  const Things avatars = join_apart(m, n);
  m.step = [&] {
    for (int i = 0; i < n; ++i) {
      const rep::Recipients recipients = to == To::Connection ? rep::Recipients(m.connection(i))
                                         : to == To::Team     ? rep::Recipients(m.world.team(m.connection(i)))
                                         : to == To::Watchers ? rep::watchers(avatars[i])
                                                              : rep::nearby;
      for (int k = 0; k < 10; ++k) m.world.send(recipients, net::Puff{m.world.find(avatars[i])->at});
    }
  };
  m.run(2);
  m.measure(4);
  m.step = {};
  m.run(8);
  return m.finish(m.messages() == 60 * n);
}

Run nearby_beside_viewpoints(int n) {
  Match m;
  m.join(1);
  m.spawn_far(n, {.owner = m.connection(), .view_radius = 5});
  m.world.set_viewpoint(m.connection(), {{0, 0, 0}, 5});
  m.settle();
  m.measure_steady([&] {
    for (int i = 0; i < 200; ++i) m.world.send(rep::nearby, net::Puff{});
  });
  m.run(kDelivery);
  return m.finish(m.messages() == 200 * kJobTicks);
}

Run broadcast(int n) {
  Match m;
  m.join(n);
  m.measure(8, [&] {
    for (int i = 0; i < 10; ++i) {
      m.world.send(rep::everyone.except(m.connection()), net::Note{});
      m.world.send(rep::everyone, net::Puff{});
    }
  });
  return m.finish(m.messages() == 20 * n - 10);
}

template <class Message>
Run burst(int n) {
  Match m;
  m.join(1);
  m.measure(8, [&] {
    for (int i = 0; i < n; ++i) m.world.send(m.connection(), Message{});
  });
  return m.finish(m.messages() == n);
}

Run events_about_objects(int n) {
  Match m;
  m.join_watchers(1);
  m.measure(kDelivery, [&] {
    for (const auto id : m.spawn_near(n)) m.world.send(m.connection(), net::Note{.about = id});
  });
  return m.finish(m.messages() == n);
}

Run event_about_objects(int n) {
  Match m;
  m.join_watchers(1);
  m.measure(kDelivery, [&] {
    const Things things = m.spawn_near(n);
    const std::vector<rep::AnyId> ids(things.begin(), things.end());
    m.world.send(m.connection(), net::Mention{.items = ids});
  });
  return m.finish(m.messages() == 1);
}

Run queued_events(int n) {
  Match m;
  m.join(1);
  m.world.set_budget(m.connection(), 1200);
  for (int i = 0; i < n; ++i) m.world.send(m.connection(), net::Note{});
  m.measure_steady([&] {
    for (int i = 0; i < 20; ++i) m.world.send(m.connection(), net::Note{});
  });
  return m.finish(m.messages() > kJobTicks);
}

Run large_messages(int n) {
  Match m;
  m.join(1);
  const std::vector<std::uint32_t> items(static_cast<std::size_t>(n), 7);
  m.frame = [&](Player& player) { player.client.send(net::Upload{.items = items}); };
  m.measure(1, [&] { m.world.send(m.connection(), net::Download{.items = items}); });
  m.frame = {};
  m.measure(kDelivery);
  return m.finish(m.messages() == 1 && m.player().accepted() == 1);
}

// Each client sends so many messages in the next frame, which is timed.
template <class Message>
void measure_sending(Match& m, int count) {
  m.frame = [&](Player& player) {
    for (int i = 0; i < count; ++i) player.client.send(Message{});
  };
  m.measure(1);
  m.frame = {};
}

template <class Message>
Run ask(int n) {
  Match m;
  m.join(1);
  measure_sending<Message>(m, n);
  m.measure(kDelivery);
  return m.finish(m.player().accepted() == n);
}

Run commands_of_clients(int n) {
  Match m;
  m.join(n);
  measure_sending<net::Order>(m, 10);
  m.measure(4);
  return m.finish(m.player(n - 1).accepted() == 10);
}

using Deferred = std::vector<rep::Pending<net::Order>>;

void defer_into(Match& m, Deferred& deferred) {
  m.on_message = [&](const rep_world_notice& notice) { deferred.push_back({{notice.connection}, {notice.ticket}}); };
}

Run answer(int n) {
  Match m;
  m.join(1);
  Deferred deferred;
  defer_into(m, deferred);
  for (int i = 0; i < n; ++i) m.player().client.send(net::Order{});
  m.run(kDelivery);
  std::ranges::reverse(deferred);
  m.measure(8, [&] {
    for (const auto& pending : deferred) m.world.answer(pending, rep::accept);
  });
  return m.finish(m.player().accepted() == n);
}

// The client sends 10 commands in each frame, and the host accepts them.
Run play_commands(Match& m, const std::function<void()>& step = {}) {
  m.frame = [](Player& player) {
    for (int i = 0; i < 10; ++i) player.client.send(net::Order{});
  };
  m.measure_steady(step);
  m.frame = {};
  m.run(2);
  return m.finish(m.player().accepted() == 10 * kJobTicks);
}

template <class Message>
Run beside_pending(int n) {
  Match m;
  m.join(1);
  Deferred deferred;
  defer_into(m, deferred);
  for (int i = 0; i < n; ++i) m.player().client.send(Message{});
  for (int i = 0; i < 600 && std::ssize(deferred) < n; ++i) m.run(1);
  m.on_message = {};
  return play_commands(m);
}

Run commands_beside_history(int n) {
  Match m;
  m.join_watchers(1);
  for (int i = 0; i < n; ++i) m.world.spawn(net::Target{.at = m.near()});
  m.settle();
  return play_commands(m);
}

Run abandon(int n) {
  Match m;
  m.join(1);
  Deferred deferred;
  defer_into(m, deferred);
  for (int i = 0; i < n; ++i) m.player().client.send(net::Order{});
  m.run(kDelivery);
  m.frame = [](Player& player) { player.client.disconnect(); };
  m.measure(4);
  return m.finish(m.player().heard[REP_CLIENT_NOTICE_OUTCOME] == n && std::ssize(deferred) == n);
}

constexpr Row kRows[] = {
    {"effects/connection", "`send` 10 effects to each of N connections", InJob, Host, 100, effects<To::Connection>},
    {"effects/team", "The same to each of N teams", InJob, Host, 100, effects<To::Team>},
    {"effects/watchers", "The same to the `watchers` of N objects", InJob, Host, 100, effects<To::Watchers>},
    {"effects/nearby", "The same to those `nearby` N places", InJob, Host, 100, effects<To::Nearby>},
    {"effects/nearby/viewpoints", "200 effects `nearby`, with N viewpoints elsewhere", BesideJob, Host, 200,
     nearby_beside_viewpoints},
    {"effects/burst", "N effects to one client", InJob, Both, 500, burst<net::Puff>},
    {"events/burst", "N events to one client", InJob, Both, 500, burst<net::Note>},
    {"events/everyone", "10 events and 10 effects to `everyone` of N", InJob, Host, 50, broadcast},
    {"events/objects", "N events that each wait for a new object", InJob, Both, 500, events_about_objects},
    {"events/references", "One event that waits for N new objects", InJob, Both, 1000, event_about_objects},
    {"events/queued", "Events drain at the budget, with N queued", BesideJob, Both, 3000, queued_events},
    {"messages/large", "An event and a command of N elements", InJob, Both, 15000, large_messages},
    {"requests", "`send` N requests", InJob, Both, 500, ask<net::Ask>},
    {"commands", "`send` N commands", InJob, Both, 500, ask<net::Order>},
    {"commands/clients", "N clients each send 10 commands", InJob, Host, 50, commands_of_clients},
    {"commands/answer", "`answer` N deferred commands", InJob, Both, 1000, answer},
    {"commands/abandon", "A client leaves with N commands unanswered", InJob, Client, 1000, abandon},
    {"commands/pending", "10 commands a tick, with N deferred", BesideJob, Both, 1000, beside_pending<net::Order>},
    {"requests/pending", "The same with N requests deferred", BesideJob, Both, 1000, beside_pending<net::Ask>},
    {"commands/history", "10 commands a tick, with N objects with history in view", BesideJob, Both, 1000,
     commands_beside_history},
};

}  // namespace

std::span<const Row> message_rows() { return kRows; }

}  // namespace bench::growth
