// Who sees an object and who gets a message, in a world of several spaces.
#include <replicate/inspect.h>

#include "sim/spaces/match.h"

namespace spaces {
namespace {

using testing::HasSubstr;
using testing::UnorderedElementsAre;

class Spaces : public testing::Test, public Match {};

TEST_F(Spaces, DungeonsAtTheSameCoordinatesDoNotSeeEachOther) {
  std::vector<std::set<rep::AnyId>> contents;
  for (std::uint32_t i = 0; i < 4; ++i) {
    contents.push_back({spawn<Thing>({i}), spawn<Level>({i}), spawn<Tower>({i}), spawn<Plan>({i}, {}, {.team = {1}})});
    spawn({i}, Thing{.at = {200, 0}});
    world.set_team(join({}, {}, {i}).id(), {1});
  }
  run();
  for (std::uint32_t i = 0; i < 4; ++i) EXPECT_EQ(players[i].shown(), contents[i]);
}

TEST_F(Spaces, NeitherOwningNorShowingReachesIntoAnotherSpace) {
  Player& player = join();
  world.set_team(player.id(), {1});
  const std::set<rep::AnyId> ids{spawn<Thing>(kCave, {.at = {300, 0}}, {.owner = player.id()}),
                                 spawn<Thing>(kCave, {.at = {300, 0}}), spawn<Thing>(kCave, {.at = {300, 0}}),
                                 spawn<Thing>(kCave, {.at = {300, 0}})};
  world.show(*std::next(ids.begin(), 1), player.id());
  world.show(*std::next(ids.begin(), 2), rep::Team{1});
  world.show(*std::next(ids.begin(), 3));
  run();
  EXPECT_THAT(player.shown(), IsEmpty());
  for (const rep::Space space : {rep::Space{}, kCrypt}) {
    for (const rep::AnyId id : ids) {
      world.set_space(id, space);
      label(id, space);
    }
    run();
    EXPECT_EQ(player.shown(), space == kCrypt ? std::set<rep::AnyId>() : ids);
  }
}

TEST_F(Spaces, AnObjectInAllSpacesIsSeenFromEachAtAnyDistanceUnlessHidden) {
  Player& outside = join();
  Player& inside = join({}, {}, kCave);
  const auto moon = spawn(rep::all_spaces, Thing{.at = {400, 0}});
  const auto crater = spawn<Thing>({}, {.parent = moon});
  run();
  EXPECT_THAT(outside.shown(), UnorderedElementsAre(moon, crater));
  EXPECT_THAT(inside.shown(), ElementsAre(moon));
  world.hide(moon, inside.id());
  run();
  EXPECT_THAT(inside.shown(), IsEmpty());
}

TEST_F(Spaces, ChildrenFollowTheParentThatTheyName) {
  const auto cart = spawn<Thing>(kCave);
  const auto rider = world.spawn(Rider{.parent = cart});
  const auto hat = world.spawn(Rider{.parent = rider});
  const auto leaver = world.spawn(Rider{.parent = cart});
  tick();
  EXPECT_THAT(world.objects_in(kCave), ElementsAre(cart, rider, hat, leaver));
  world.edit(leaver)->parent = {};
  world.set_space(cart, kCrypt);
  EXPECT_THAT(world.objects_in(kCrypt), ElementsAre(cart, rider, hat));
  world.set_space(cart, rep::all_spaces);
  tick();
  EXPECT_THAT(world.objects_in(rep::all_spaces), ElementsAre(cart));
  EXPECT_EQ(world.space(hat), kCrypt);
  EXPECT_EQ(world.space(leaver), kCave);
}

TEST_F(Spaces, AViewpointIsOffWhileItsObjectIsInAnotherSpace) {
  Player& player = join({}, {}, kCave);
  const auto camera = world.spawn(Thing{.where = 1, .at = {300, 0}}, {.owner = player.id(), .view_radius = 10});
  const auto seen = spawn(kCave, Thing{.at = {305, 0}});
  run();
  EXPECT_THAT(player.shown(), UnorderedElementsAre(camera, seen));
  world.set_space(camera, kCrypt);
  run();
  EXPECT_THAT(player.shown(), IsEmpty());
  const auto there = spawn(kCrypt, Thing{.at = {305, 0}});
  travel(player, kCrypt);
  run();
  EXPECT_THAT(player.shown(), UnorderedElementsAre(camera, there));
}

TEST_F(Spaces, MessagesStayInTheSpaceThatTheyAreSentTo) {
  Player& outside = join();
  Player& inside = join({}, {}, kCave);
  for (const Player& player : players) world.set_team(player.id(), {1});
  const auto bat = spawn<Thing>(kCave);
  run();
  const std::vector<rep::Recipients> all{rep::everyone,
                                         rep::nearby,
                                         rep::everyone.in(kCave),
                                         rep::nearby.in(kCave),
                                         rep::watchers(bat),
                                         rep::everyone.in(rep::all_spaces),
                                         rep::nearby.in(rep::all_spaces),
                                         rep::Team{1},
                                         inside.id(),
                                         rep::everyone.in(kCrypt),
                                         rep::everyone.except(inside.id()).in(kCave),
                                         rep::Recipients(REP_TO_EVERYONE, kCave.id)};
  for (std::uint32_t n = 0; n < all.size(); ++n) {
    world.send(all[n], News{.where = rep::all_spaces.id, .n = n});
    world.send(all[n], Spark{.where = rep::all_spaces.id, .n = n});
  }
  world.send(rep::nearby.in(kCave), News{.n = 99, .at = {200, 0}});
  run();
  EXPECT_THAT(outside.news, ElementsAre(0, 1, 5, 6, 7, 11));
  EXPECT_THAT(inside.news, ElementsAre(2, 3, 4, 5, 6, 7, 8));
  for (const Player& player : players) EXPECT_EQ(player.sparks, player.news);
}

TEST_F(Spaces, ASpaceIsListedWhileSomethingIsInIt) {
  Player& player = join({}, {}, kCrypt);
  const auto bat = spawn<Thing>(kCave);
  const auto tree = spawn<Thing>({});
  spawn<Thing>(rep::all_spaces);
  EXPECT_THAT(world.spaces(), ElementsAre(rep::Space{}, kCave, kCrypt));
  EXPECT_THAT(world.objects_in({}), ElementsAre(tree));
  world.destroy(bat);
  EXPECT_THAT(world.objects_in(kCave), IsEmpty());
  player.client.disconnect();
  run();
  EXPECT_THAT(world.spaces(), ElementsAre(rep::Space{}));
}

TEST_F(Spaces, AConnectionCannotTravelToAllSpaces) {
  Player& player = join();
  player.client.send(Order{.where = rep::all_spaces.id});
  run();
  EXPECT_THAT(player.story, ElementsAre("outcome"));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("cannot travel to all spaces")));
}

TEST_F(Spaces, TheInspectorNamesTheSpaceThatHidesAnObject) {
  Player& player = join({}, {.latency = 100ms}, kCave);
  const auto ghost = spawn<Thing>(kCrypt);
  tick();
  const rep::Inspector inspector(world);
  const auto explain = [&] { return inspector.explain(player.id(), ghost).value(); };
  EXPECT_EQ(explain().why, REP_RELEVANCE_IN_OTHER_SPACE);
  EXPECT_STREQ(explain().sentence, "Not relevant: it is in space 2, and this connection in space 1.");
  EXPECT_EQ(inspector.objects().at(0).space, kCrypt.id);
  EXPECT_EQ(inspector.objects(rep::Box{{-1, -1, -1}, {1, 1, 1}}).size(), 1U);
  travel(player, kCrypt);
  tick();
  EXPECT_EQ(explain().why, REP_RELEVANCE_TRAVELING);
  run();
  EXPECT_EQ(explain().why, REP_RELEVANCE_WITHIN_RADIUS);
  world.set_space(ghost, rep::all_spaces);
  tick();
  EXPECT_EQ(explain().why, REP_RELEVANCE_IN_ALL_SPACES);
}

}  // namespace
}  // namespace spaces
