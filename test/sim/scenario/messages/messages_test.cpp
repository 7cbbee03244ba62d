// Each kind of message has its own delivery.
#include "sim/scenario/scenario.h"

namespace scenario {
namespace {

std::set<int> distinct(const std::vector<int>& numbers) { return {numbers.begin(), numbers.end()}; }

using Messages = Scenario;
WITH_EACH_ENCODING(Messages);

TEST_P(Messages, EventsAndCommandsArriveOnceAndInOrder) {
  Peer& a = join(kBadLink);
  std::vector<rep::Ticket> tickets;
  for (int n = 0; n < 200; ++n) {
    tickets.push_back(a.client.send(Order{.n = n}));
    tick([&] { world.send(rep::everyone, News{.n = n}); });
  }
  settle();
  EXPECT_EQ(numbers_of(a.news), first_numbers(200));
  EXPECT_EQ(game.orders, first_numbers(200));
  for (const rep::Ticket ticket : tickets) EXPECT_EQ(a.answers.at(ticket).status, rep::OutcomeStatus::Accepted);
}

TEST_P(Messages, EffectsArriveAtMostOnce) {
  Peer& a = join(kBadLink);
  for (int n = 0; n < 200; ++n) tick([&] { world.send(rep::everyone, Spark{.n = n}); });
  settle();
  EXPECT_EQ(distinct(a.sparks).size(), a.sparks.size());
  EXPECT_NEAR(static_cast<double>(a.sparks.size()), 160, 25);
}

TEST_P(Messages, RequestsRunAtMostOnceAndEachGetsOneOutcome) {
  Peer& a = join(kBadLink);
  game.on_poke = [](rep::From<Poke> poke) -> Verdict {
    if (poke->n % 2 == 0) return rep::accept;
    return rep::refuse(Refusal::TooSoon);
  };
  std::vector<rep::Ticket> tickets;
  for (int n = 0; n < 200; ++n) {
    tickets.push_back(a.client.send(Poke{.n = n}));
    tick();
  }
  run(5 * kSecond);
  const std::set<int> ran = distinct(game.pokes);
  EXPECT_EQ(ran.size(), game.pokes.size());
  EXPECT_NEAR(static_cast<double>(ran.size()), 160, 25);
  for (int n = 0; n < 200; ++n) {
    const Answer verdict =
        n % 2 == 0 ? Answer{rep::OutcomeStatus::Accepted} : Answer{rep::OutcomeStatus::Refused, Refusal::TooSoon};
    EXPECT_EQ(a.answers.at(tickets[n]), ran.contains(n) ? verdict : Answer{rep::OutcomeStatus::Unknown}) << n;
  }
}

TEST_P(Messages, GoOnlyToTheirRecipients) {
  Peer& a = join();
  Peer& b = join();
  world.set_team(b.id(), {2});
  look(b.id(), kFarAway);
  const auto x = world.spawn(Thing{});
  run(3);
  const std::array<rep::Recipients, 6> recipients{
      rep::everyone, rep::everyone.except(a.id()), a.id(), rep::Team{2}, rep::watchers(x), rep::Team{}};
  int n = 0;
  for (const rep::Recipients& to : recipients) {
    world.send(to, News{.n = n});
    world.send(to, Spark{.n = n++});
  }
  world.send(rep::nearby, Spark{.n = 6, .at = {99, 0, 0}});
  world.send(rep::nearby, Spark{.n = 7, .at = {500, 0, 0}});
  Peer& late = join();
  run(5);
  EXPECT_THAT(numbers_of(a.news), ElementsAre(0, 2, 4));
  EXPECT_THAT(a.sparks, ElementsAre(0, 2, 4, 6));
  EXPECT_THAT(numbers_of(b.news), ElementsAre(0, 1, 3));
  EXPECT_THAT(b.sparks, ElementsAre(0, 1, 3));
  EXPECT_THAT(late.news, IsEmpty());
}

TEST_P(Messages, AVerdictMayBeDeferredPastTheWaitForALostRequest) {
  Peer& a = join({.latency = 50ms});
  rep::Pending<Poke> poke;
  rep::Pending<Order> order;
  game.on_poke = [&](rep::From<Poke> from) -> Verdict {
    poke = from;
    return rep::defer;
  };
  game.on_order = [&](rep::From<Order> from) -> Verdict {
    order = from;
    return rep::defer;
  };
  const std::array tickets{a.client.send(Poke{}), a.client.send(Order{})};
  run(6 * kSecond);
  EXPECT_FALSE(a.answers.contains(tickets[0]) || a.answers.contains(tickets[1]));
  EXPECT_TRUE(world.answer(poke, rep::accept));
  EXPECT_TRUE(world.answer(order, rep::refuse(Refusal::Banned)));
  EXPECT_FALSE(world.answer(order, rep::accept));
  run(10);
  EXPECT_EQ(a.answers.at(tickets[0]), Answer{rep::OutcomeStatus::Accepted});
  EXPECT_EQ(a.answers.at(tickets[1]), (Answer{rep::OutcomeStatus::Refused, Refusal::Banned}));
}

TEST_P(Messages, AVerdictThatNeverComesTimesOut) {
  start({.verdict_timeout = 1s});
  Peer& a = join();
  rep::Pending<Order> order;
  game.on_order = [&](rep::From<Order> from) -> Verdict {
    order = from;
    return rep::defer;
  };
  const rep::Ticket ticket = a.client.send(Order{});
  EXPECT_NEAR(run_until([&] { return a.answers.contains(ticket); }), kSecond + 3, 3);
  EXPECT_EQ(a.answers.at(ticket).status, rep::OutcomeStatus::Unanswered);
  EXPECT_FALSE(world.answer(order, rep::accept));
}

TEST_P(Messages, APausedHostRefusesUnseenAndStillLetsClientsJoin) {
  Peer& a = join();
  const auto avatar = spawn_avatar(a);
  a.steer = [&] { a.client.set_input(avatar, Move{.stick = 1}); };
  run(10);
  host->set_paused(true);
  const std::array tickets{a.client.send(Poke{}), a.client.send(Order{})};
  run(10, [&] { EXPECT_EQ(world.input(avatar), Move{}); });
  for (const rep::Ticket ticket : tickets) EXPECT_EQ(a.answers.at(ticket).status, rep::OutcomeStatus::Paused);
  EXPECT_TRUE(game.pokes.empty() && game.orders.empty());
  join();
  settle();
  host->set_paused(false);
  tick([&] { EXPECT_EQ(world.input(avatar).stick, 1); });
}

TEST_P(Messages, OneWithAnIntegerOutOfRangeIsNotSentAsAnother) {
  Peer& a = join();
  const rep::Ticket wrong = a.client.send(Order{.n = 1, .slot = 9});
  const rep::Ticket right = a.client.send(Order{.n = 2, .slot = 2});
  run(kSecond);
  EXPECT_EQ(a.answers.at(wrong).status, rep::OutcomeStatus::Invalid);
  EXPECT_EQ(a.answers.at(right).status, rep::OutcomeStatus::Accepted);
  EXPECT_THAT(game.orders, ElementsAre(2));
}

TEST_P(Messages, OneWithTooLongAVectorIsNotSentCutShort) {
  start({.max_size = 4000000});
  Peer& a = add({}, {.max_size = 4000000});
  connect(a);
  const Bytes bytes(2000001);
  const rep::Ticket ticket = a.client.send(Order{.bytes = bytes});
  run(kSecond);
  EXPECT_EQ(a.answers.at(ticket).status, rep::OutcomeStatus::Invalid);
  EXPECT_THAT(game.orders, IsEmpty());
}

TEST_P(Messages, AHelloWithAnIntegerOutOfRangeIsNotSentAsAnother) {
  Peer& a = add();
  connect(a, {.seat = 4});
  expect_ended(a, rep::Code::Invalid, "Hello.seat");
  EXPECT_EQ(host->stats().joined, 0U);
}

TEST_P(Messages, MistakesThatReachNobodyAreWarnedOfOnce) {
  start({.verdict_timeout = 1s});
  Peer& a = join();
  for (int i = 0; i < 2; ++i) {
    world.send(rep::Team{0}, News{});
    world.hide(world.spawn(Thing{}, {.ticket = {1}}), rep::Team{0});
    world.set_view_radius(world.spawn(Door{}), 5);
    a.client.send(Order{});
  }
  a.client.flush();
  for (rep::Time now = 1s; now < 4s; now += 1s) {
    host->receive(now);
    host->flush();
    a.client.receive(now);
    a.client.flush();
  }
  EXPECT_THAT(warnings,
              ElementsAre(HasSubstr("team 0"), HasSubstr("a ticket and no owner"), HasSubstr("set for team 0"),
                          HasSubstr("cannot be a viewpoint"), HasSubstr("call dispatch")));
  peers.clear();
  start({});
}

TEST_P(Messages, WithoutAConnectionTheOutcomeIsUnknown) {
  Peer& a = add({.latency = 100ms});
  const rep::Ticket too_early = a.client.send(Order{.n = 1});
  connect(a);
  const rep::Ticket while_joining = a.client.send(Order{.n = 2});
  run(2 * kSecond);
  const rep::Ticket on_leaving = a.client.send(Order{.n = 3});
  a.client.disconnect();
  expect_ended(a, rep::Code::Left, "left");
  run(kSecond);
  EXPECT_EQ(a.answers.at(too_early).status, rep::OutcomeStatus::Unknown);
  EXPECT_EQ(a.answers.at(while_joining).status, rep::OutcomeStatus::Accepted);
  EXPECT_EQ(a.answers.at(on_leaving).status, rep::OutcomeStatus::Unknown);
  EXPECT_THAT(game.orders, ElementsAre(2, 3));
}

TEST_P(Messages, TheHostConsumesOneInputEachTick) {
  Peer& a = join({.latency = 50ms});
  const auto avatar = spawn_avatar(a);
  int frame = 0;
  a.steer = [&] { a.client.set_input(avatar, Move{.frame = ++frame}); };
  run(kSecond);
  int last = 0;
  tick([&] { last = world.input(avatar).frame; });
  run(5 * kSecond, [&] { EXPECT_EQ(world.input(avatar).frame, ++last); });
}

TEST_P(Messages, APressIsNeitherLostNorDoubled) {
  Peer& a = join(kBadLink);
  const auto avatar = spawn_avatar(a);
  run_until([&] { return a.client.owns(avatar); });
  int frame = 0;
  std::vector<int> pressed;
  std::vector<int> jumped;
  const Bytes dice = noise(600);
  a.steer = [&] {
    const bool jump = frame < 600 && dice[frame] < 60;
    if (jump) pressed.push_back(frame);
    a.client.set_input(avatar, Move{.frame = frame++, .jump = jump});
  };
  run(700, [&] {
    if (world.input(avatar).jump) jumped.push_back(world.input(avatar).frame);
  });
  EXPECT_EQ(jumped, pressed);
}

TEST_P(Messages, AStickStaysUntilSetAgainAndCentresWhenTheClientFallsSilent) {
  Peer& a = join();
  const auto avatar = spawn_avatar(a);
  run(3);
  a.client.set_input(avatar, Move{.stick = 0.5F, .jump = true});
  int jumps = 0;
  run(kSecond, [&] { jumps += world.input(avatar).jump ? 1 : 0; });
  EXPECT_EQ(jumps, 1);
  a.drop(Direction::ToHost);
  run(3, [&] { EXPECT_FLOAT_EQ(world.input(avatar).stick, 0.5F); });
  run(kSecond / 2);
  tick([&] { EXPECT_EQ(world.input(avatar), Move{}); });
}

TEST_P(Messages, OneClientSteersSeveralObjectsButOnlyItsOwn) {
  Peer& a = join({.latency = 100ms});
  Peer& b = join();
  const auto left = spawn_avatar(a);
  const auto right = spawn_avatar(a, kFarAway);
  const auto foreign = spawn_avatar(b);
  a.steer = [&] {
    a.client.set_input(left, Move{.frame = 1});
    a.client.set_input(right, Move{.frame = 2});
    a.client.set_input(foreign, Move{.frame = 3});
  };
  const auto frames = [&] {
    return std::array{world.input(left).frame, world.input(right).frame, world.input(foreign).frame};
  };
  run(kSecond);
  tick([&] { EXPECT_THAT(frames(), ElementsAre(1, 2, 0)); });
  world.set_owner(left, b.id());
  run(kSecond, [&] { EXPECT_THAT(frames(), ElementsAre(0, 2, 0)); });
}

TEST_P(Messages, SteeringTooManyObjectsIsWarnedOfOnce) {
  std::vector<std::string>* lines = &warnings;
  const auto keep = [](void* user, rep_log_level, const char* line) {
    static_cast<decltype(lines)>(user)->emplace_back(line);
  };
  Peer& a = add({}, {.log = {keep, lines}});
  connect(a);
  run_until([&] { return a.client.ready(); });
  for (int i = 0; i < 32; ++i) world.spawn(Player{}, {.owner = a.id()});
  a.steer = [&] {
    for (const auto [id, player] : a.client.owned<Player>()) a.client.set_input(id, {.stick = 1});
  };
  run(kSecond);
  EXPECT_THAT(warnings, testing::Contains(HasSubstr("at most 31 objects")).Times(1));
}

}  // namespace
}  // namespace scenario
