// What users get back, after a load and after leaving.
#include <replicate/value.h>

#include <array>
#include <cstddef>
#include <initializer_list>

#include "match.h"

namespace saves {
namespace {

TEST(Users, ATokensUserOwnsTheirObjectsBeforeAnyStep) {
  const rep::TokenKeys keys = rep::make_token_keys();
  const auto connect_as = [&](Match& match, const std::string& user) {
    std::string token;
    EXPECT_FALSE(rep::mint_token(keys.secret_key, {.user = user}, token));
    return match.connect(token);
  };
  Match first;
  ASSERT_FALSE(first.host.require_tokens({.public_key = keys.public_key}));
  const rep::AnyId id = first.world.spawn(Hero{}, {.owner = connect_as(first, "ada")});
  EXPECT_EQ(first.world.user(id), "ada");

  Match match(first.save());
  ASSERT_FALSE(match.host.require_tokens({.public_key = keys.public_key}));
  EXPECT_THAT(match.owned(connect_as(match, "bob")), IsEmpty());
  match.steps(3);
  EXPECT_FALSE(match.world.owner(id));
  EXPECT_EQ(match.world.user(id), "ada");
  EXPECT_THAT(match.owned(connect_as(match, "ada")), ElementsAre(id));
}

TEST(Users, WithoutKeepOwnedALeaversObjectsAreDestroyedAndASecondConnectionTakesNothing) {
  Match match;
  const rep::Connection ada = match.join("ada");
  const rep::AnyId id = match.world.spawn(Hero{}, {.owner = ada});
  EXPECT_THAT(match.owned(match.join("ada")), IsEmpty());
  match.leave(ada);
  EXPECT_FALSE(match.world.alive(id));
}

TEST(Users, WithKeepOwnedAUserComesBackToAllThatTheyLeft) {
  Match match({.keep_owned = true});
  rep::World world = match.world;
  const rep::Connection ada = match.join("ada");
  world.travel(ada, {4});
  world.set_team(ada, {2});
  const rep::AnyId hero = world.spawn(Hero{}, {.owner = ada, .view_radius = 25});
  const rep::AnyId left_behind = world.spawn(Rock{}, {.owner = ada, .space = rep::Space{0}});
  const rep::AnyId near = world.spawn(Rock{}, {.space = rep::Space{4}});
  const rep::AnyId hidden = world.spawn(Rock{}, {.space = rep::Space{4}});
  world.hide(hidden, ada);
  match.leave(ada);
  EXPECT_FALSE(world.owner(hero));
  EXPECT_EQ(world.user(hero), "ada");

  const rep::Connection again = match.join("ada");
  match.steps(10);
  EXPECT_THAT(match.owned(again), ElementsAre(hero, left_behind));
  EXPECT_EQ(world.team(again), rep::Team{2});
  EXPECT_EQ(world.space(left_behind), rep::Space{0});
  EXPECT_TRUE(world.sees(again, near));
  EXPECT_FALSE(world.sees(again, hidden));
}

TEST(Users, ASaveIsTheSameInWhateverOrderObjectsWereHiddenFromAUser) {
  const auto save_after_hiding = [](std::initializer_list<std::size_t> order) {
    Match match;
    const rep::Connection ada = match.join("ada");
    const std::array rocks{match.world.spawn(Rock{}), match.world.spawn(Rock{}), match.world.spawn(Rock{})};
    for (const std::size_t index : order) match.world.hide(rocks[index], ada);
    return match.save();
  };
  EXPECT_EQ(save_after_hiding({0, 1, 2}), save_after_hiding({2, 0, 1}));
}

TEST(Users, WithKeepOwnedAConnectionWithoutAUserStillLosesItsObjects) {
  Match match({.keep_owned = true});
  const rep::Connection guest = match.connect();
  const rep::AnyId id = match.world.spawn(Hero{}, {.owner = guest});
  match.leave(guest);
  EXPECT_FALSE(match.world.alive(id));
}

TEST(Users, ASecondConnectionTakesOverAndTheFirstsEndChangesNothing) {
  Match match({.keep_owned = true});
  const rep::Connection first = match.join("ada");
  const rep::AnyId id = match.world.spawn(Hero{}, {.owner = first});
  match.world.set_team(first, {2});
  match.step();
  const rep::Connection second = match.join("ada");
  EXPECT_EQ(match.world.owner(id), second);
  EXPECT_EQ(match.world.team(second), rep::Team{2});
  match.world.set_team(second, {3});
  Match loaded(match.save());
  EXPECT_EQ(loaded.world.team(loaded.join("ada")), rep::Team{3});
  match.leave(first);
  EXPECT_EQ(match.world.owner(id), second);
  match.leave(second);
  EXPECT_EQ(match.world.user(id), "ada");
}

TEST(Users, SettingAnOwnerOrDestroyingEndsTheKeeping) {
  Match match({.keep_owned = true});
  rep::World world = match.world;
  const rep::Connection ada = match.join("ada");
  std::vector<rep::AnyId> ids(4);
  for (rep::AnyId& id : ids) id = world.spawn(Rock{}, {.owner = ada});
  match.leave(ada);
  const rep::Connection bob = match.join("bob");
  world.set_owner(ids[0], bob);
  world.set_owner(ids[1], {});
  world.destroy(ids[2]);
  match.leave(bob);
  const rep::AnyId in_its_place = world.spawn(Rock{});
  EXPECT_EQ(world.user(ids[0]), "bob");
  EXPECT_EQ(world.user(ids[1]), "");
  EXPECT_EQ(world.user(in_its_place), "");
  EXPECT_THAT(match.owned(match.join("ada")), ElementsAre(ids[3]));
  EXPECT_THAT(match.owned(match.join("bob")), ElementsAre(ids[0]));
}

TEST(Users, TheObjectsOfAConnectionWithoutAUserLastForOneStepUnlessTheGameTakesThem) {
  Match first;
  const rep::Connection guest = first.connect();
  const rep::AnyId taken = first.world.spawn(Rock{}, {.owner = guest});
  const rep::AnyId left = first.world.spawn(Rock{}, {.owner = guest});
  Bytes save;
  first.step([&] { save = first.save(); });
  Match match(save);
  EXPECT_THAT(match.owned(match.join("")), IsEmpty());
  match.step([&] {
    EXPECT_TRUE(match.world.alive(left));
    match.world.set_owner(taken, {});
  });
  EXPECT_TRUE(match.world.alive(taken));
  EXPECT_FALSE(match.world.alive(left));
}

TEST(Users, AUserWhoIsNamedInARefusedHelloLosesNothing) {
  rep::Schema with_hello;
  ASSERT_FALSE(with_hello.parse(R"(include "replicate.fbs"; table Hi (hello) {} table Box (object) {})"));
  Match match({}, with_hello);
  rep::Client client(with_hello);
  const rep::Value hello(with_hello, with_hello.hello()->type);
  const rep::AnyId box{rep_world_spawn(match.world.handle(), with_hello.find("Box")->type, nullptr, nullptr)};
  rep_client_connect(client.handle(), match.host.local().handle(), hello.data());
  auto notice = rep::detail::sized<rep_world_notice>();
  for (int round = 0; round < 10 && !rep_world_poll(match.world.handle(), &notice); ++round) {
    client.receive({});
    client.flush();
    match.step();
  }
  ASSERT_TRUE(match.world.set_user({notice.connection}, "ada"));
  match.world.set_owner(box, {notice.connection});
  ASSERT_TRUE(rep_world_answer(match.world.handle(), notice.connection, notice.ticket, false, 0));
  match.steps(2);
  EXPECT_FALSE(match.world.owner(box));
  EXPECT_EQ(match.world.user(box), "ada");
}

TEST(Users, ATokensUserOwnsTheirObjectsInTheHelloAndARefusalGivesThemBackToTheEarlierConnection) {
  rep::Schema with_hello;
  ASSERT_FALSE(with_hello.parse(R"(include "replicate.fbs"; table Hi (hello) {} table Box (object) {})"));
  const rep::TokenKeys keys = rep::make_token_keys();
  Match match({.keep_owned = true}, with_hello);
  ASSERT_FALSE(match.host.require_tokens({.public_key = keys.public_key}));
  const rep::Value hello(with_hello, with_hello.hello()->type);
  std::list<rep::Client> clients;
  const auto say_hello = [&] {
    std::string token;
    EXPECT_FALSE(rep::mint_token(keys.secret_key, {.user = "ada"}, token));
    rep::Client& client = clients.emplace_back(with_hello);
    client.set_token(token);
    rep_client_connect(client.handle(), match.host.local().handle(), hello.data());
    auto notice = rep::detail::sized<rep_world_notice>();
    for (int round = 0; round < 10; ++round) {
      if (rep_world_poll(match.world.handle(), &notice) && notice.kind == REP_WORLD_NOTICE_MESSAGE) break;
      client.receive({});
      client.flush();
      match.step();
    }
    return notice;
  };
  const rep_world_notice first = say_hello();
  ASSERT_TRUE(rep_world_answer(match.world.handle(), first.connection, first.ticket, true, 0));
  const rep::AnyId box{rep_world_spawn(match.world.handle(), with_hello.find("Box")->type, nullptr, nullptr)};
  match.world.set_owner(box, {first.connection});

  const rep_world_notice second = say_hello();
  EXPECT_EQ(match.world.owner(box).id, second.connection);
  ASSERT_TRUE(rep_world_answer(match.world.handle(), second.connection, second.ticket, false, 0));
  match.steps(2);
  EXPECT_EQ(match.world.owner(box).id, first.connection);
}

TEST(Users, AKeptObjectStaysOnItsUsersTeamUntilItsOwnerIsSet) {
  Match match({.keep_owned = true});
  const rep::Connection ada = match.join("ada");
  match.world.set_team(ada, {2});
  const rep::AnyId id = match.world.spawn(Hero{}, {.owner = ada});
  match.leave(ada);
  EXPECT_EQ(match.world.team(id), rep::Team{2});
  Match loaded(match.save());
  EXPECT_EQ(loaded.world.team(id), rep::Team{2});
  loaded.world.set_owner(id, {});
  EXPECT_EQ(loaded.world.team(id), rep::Team{});
}

TEST(Users, AConnectionThatChangesItsUserLeavesItsObjectsWithTheFirst) {
  Match match({.keep_owned = true});
  const rep::Connection player = match.join("knight");
  const rep::AnyId id = match.world.spawn(Hero{}, {.owner = player});
  match.world.set_user(player, "mage");
  EXPECT_EQ(match.world.user(id), "knight");
  match.world.set_user(player, "knight");
  EXPECT_EQ(match.world.owner(id), player);
}

TEST(Users, AKeyThatIsTooLongOrAConnectionThatHasGoneIsRefused) {
  Match match;
  const rep::Connection ada = match.join("ada");
  EXPECT_FALSE(match.world.set_user(ada, std::string(REP_MAX_USER_SIZE + 1, 'x')));
  EXPECT_EQ(match.world.identity(ada).user, "ada");
  EXPECT_FALSE(match.world.set_user({99}, "bob"));
}

}  // namespace
}  // namespace saves
