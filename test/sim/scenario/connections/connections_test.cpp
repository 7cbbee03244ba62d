// Joining, being refused, and leaving.
#include <cstring>

#include "sim/scenario/scenario.h"

namespace scenario {
namespace {

template <class T>
T read_at(const Bytes& bytes, std::size_t at) {
  T value{};
  std::memcpy(&value, &bytes.at(at), sizeof value);
  return value;
}

// Where a FlatBuffers table keeps a field, given where the offset to that table lies.
std::size_t field_at(const Bytes& bytes, std::size_t reference, std::size_t field) {
  const std::size_t table = reference + read_at<std::uint32_t>(bytes, reference);
  const std::size_t vtable = table - read_at<std::int32_t>(bytes, table);
  return table + read_at<std::uint16_t>(bytes, vtable + 4 + 2 * field);
}

using Connections = Scenario;
WITH_EACH_ENCODING(Connections);

TEST_P(Connections, AnotherProtocolVersionIsRefused) {
  Peer& a = add();
  a.link.set_filter([](const rep::SimulatedPacket& packet) {
    if (packet.direction != Direction::ToHost) return rep::PacketFate{};
    Bytes join(packet.bytes.begin(), packet.bytes.end());
    // Envelope.body, then Join.protocol.
    join.at(field_at(join, field_at(join, 0, 1), 0)) = 99;
    return rep::PacketFate{.bytes = join};
  });
  connect(a);
  expect_ended(a, rep::Code::ProtocolMismatch, "99");
}

TEST_P(Connections, AnotherSchemaIsRefused) {
  rep::Schema other;
  ASSERT_FALSE(other.parse(R"(include "replicate.fbs"; table Flag (object, audience: "everyone") { up: bool; })"));
  Peer& a = add({}, {}, other);
  a.client.connect(a.link.to(host->local()));
  expect_ended(a, rep::Code::SchemaMismatch, "schemas differ");
}

TEST_P(Connections, AnotherBuildIsRefusedAndBothAreNamed) {
  start({.build_id = "1.4"});
  Peer& same = add({}, {.build_id = "1.4"});
  Peer& older = add(kBadLink, {.build_id = "1.3"});
  Peer& nameless = add();
  for (Peer& peer : peers) connect(peer);
  expect_ended(older, rep::Code::BuildMismatch, R"("1.4" and the client's "1.3")");
  expect_ended(nameless, rep::Code::BuildMismatch, "1.4");
  settle();
  EXPECT_THAT(world.connections(), ElementsAre(same.id()));
  EXPECT_THAT(game.left, IsEmpty());
}

TEST_P(Connections, AFullHostSaysSoAndGivesAFreedPlaceANewId) {
  start({.max_connections = 1});
  Peer& a = join();
  Peer& b = add();
  connect(b);
  expect_ended(b, rep::Code::Full, "full");
  a.client.disconnect();
  expect_ended(a, rep::Code::Left, "left");
  connect(b);
  settle();
  EXPECT_GT(b.id(), a.id());
}

TEST_P(Connections, ASilentHostIsGivenUpWithinTenSeconds) {
  Peer& a = add({.loss = 1});
  connect(a);
  expect_ended(a, rep::Code::Unreachable, "no answer from");
  EXPECT_LT(now(), 10 * kSecond);
}

TEST_P(Connections, ARefusedHelloCarriesTheGamesReasonAndSeesNothing) {
  world.spawn(Level{});
  game.on_hello = [](rep::From<Hello> hello) -> Verdict {
    if (hello->name == "Ada") return rep::accept;
    return rep::refuse(Refusal::Banned);
  };
  Peer& ada = add(kBadLink);
  Peer& bob = add(kBadLink);
  connect(ada, {.name = "Ada"});
  connect(bob, {.name = "Bob"});
  expect_ended(bob, rep::Code::Refused, "Banned");
  settle();
  EXPECT_EQ(bob.answers.at({}), (Answer{rep::OutcomeStatus::Refused, Refusal::Banned}));
  EXPECT_EQ(ada.answers.at({}), Answer{rep::OutcomeStatus::Accepted});
  EXPECT_THAT(bob.story, IsEmpty());
}

TEST_P(Connections, AHelloMayWaitLongerThanTheConnectTimeOutButNotForEver) {
  start({.verdict_timeout = 14s});
  std::vector<rep::Pending<Hello>> waiting;
  game.on_hello = [&](rep::From<Hello> hello) -> Verdict {
    waiting.push_back(hello);
    return rep::defer;
  };
  Peer& admitted = add();
  Peer& forgotten = add();
  for (Peer& peer : peers) connect(peer);
  run(12 * kSecond);
  EXPECT_EQ(admitted.client.state(), rep::ClientState::Connecting);
  EXPECT_TRUE(world.answer(waiting.at(0), rep::accept));
  expect_ended(forgotten, rep::Code::Refused, "in time");
}

TEST_P(Connections, ProgressRisesUntilEveryObjectForEveryoneIsHeld) {
  start({.fixed_budget = true});
  const auto level = world.spawn(Level{});
  for (std::uint32_t i = 0; i < 50'000; ++i) world.edit(level)->cells.push_back(i * 2654435761U);
  const auto door = world.spawn(Door{});
  spawn_things(100);
  Peer& a = add({.latency = 50ms, .loss = 0.05});
  connect(a);
  std::vector<float> progress;
  while (!a.client.ready()) {
    progress.push_back(a.client.progress());
    ASSERT_LT(progress.back(), 1);
    ASSERT_LT(now(), 30 * kSecond);
    tick([&] { world.edit(level)->cells.push_back(1); });
  }
  EXPECT_TRUE(a.holds(level) && a.holds(door));
  EXPECT_EQ(a.client.progress(), 1);
  EXPECT_TRUE(std::ranges::is_sorted(progress));
  EXPECT_NEAR(progress[progress.size() / 2], 0.5, 0.2);
  run(kSecond);
  EXPECT_EQ(a.times_ready, 1);
  EXPECT_THAT(game.loaded, ElementsAre(a.id()));
}

TEST_P(Connections, WhatAClientOwnedIsDestroyedHoweverItGoes) {
  Peer& bystander = join();
  const std::vector<std::tuple<rep::Code, std::string, std::function<void(Peer&)>>> ways{
      {rep::Code::Left, "left", [](Peer& peer) { peer.client.disconnect(); }},
      {rep::Code::Kicked, "camping", [&](Peer& peer) { world.kick(peer.id(), "camping"); }},
      {rep::Code::TimedOut, "10 s", [](Peer& peer) { peer.link.set({.loss = 1}); }}};
  for (const auto& [code, reason, go] : ways) {
    Peer& a = join(kBadLink);
    const auto avatar = spawn_avatar(a);
    world.spawn(Purse{}, {.owner = a.id()});
    run(kSecond);
    go(a);
    expect_ended(a, code, reason);
    run(kSecond);
    EXPECT_EQ(game.left[a.id()].code(), code);
    EXPECT_EQ(world.count(), 0U);
    EXPECT_THAT(bystander.story[avatar], ElementsAre("appeared 0", "destroyed 0"));
    EXPECT_THAT(world.connections(), ElementsAre(bystander.id()));
  }
}

TEST_P(Connections, TheGameMayHandObjectsOverWhenTheirOwnerLeaves) {
  Peer& a = join();
  Peer& heir = join();
  const auto purse = world.spawn(Purse{.a = 7}, {.owner = a.id()});
  const auto statue = world.spawn(Thing{}, {.owner = a.id()});
  const auto avatar = spawn_avatar(a);
  game.on_left = [&](rep::Connection who) {
    EXPECT_EQ(world.owner(purse), who);
    world.set_owner(purse, heir.id());
    world.set_owner(statue, {});
  };
  run(3);
  a.client.disconnect();
  expect_ended(a, rep::Code::Left, "left");
  run(5);
  EXPECT_EQ(heir[purse].a, 7);
  EXPECT_TRUE(world.alive(statue));
  EXPECT_FALSE(world.alive(avatar));
}

TEST_P(Connections, AKickedClientHearsTheGamesLastWords) {
  Peer& a = join(kBadLink);
  tick([&] {
    world.send(a.id(), News{.n = 5});
    world.kick(a.id(), "cheating");
  });
  expect_ended(a, rep::Code::Kicked, "cheating");
  EXPECT_THAT(numbers_of(a.news), ElementsAre(5));
}

TEST_P(Connections, ACutShorterThanTheTimeOutLosesNothingReliable) {
  Peer& a = join({.latency = 50ms});
  const auto x = world.spawn(Thing{});
  a.link.set({.loss = 1});
  int n = 0;
  run(8 * kSecond, [&] {
    world.edit(x)->a = n;
    a.client.send(Order{.n = n});
    world.send(a.id(), News{.n = n++});
  });
  settle();
  run(kSecond);
  EXPECT_EQ(numbers_of(a.news), first_numbers(n));
  EXPECT_EQ(game.orders, first_numbers(n));
}

}  // namespace
}  // namespace scenario
