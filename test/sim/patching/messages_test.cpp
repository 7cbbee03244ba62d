// Messages between a host and clients of older schemas.
#include "match.h"

namespace patching {
namespace {

class Messages : public Match {};
INSTANTIATE_TEST_SUITE_P(Patching, Messages, kEveryWire, wire_name);

TEST_P(Messages, EachVersionGetsTheEventsAndEffectsThatItKnows) {
  const Player& first = join(v1::schema());
  const Player& second = join(v2::schema());
  const Player& third = join(v3::schema());
  world.send(
      rep::everyone,
      v3::Said{.text = "hi", .lines = {"a", "bc"}, .moods = {v3::Mood::Sleepy, v3::Mood::Angry}, .aside = "psst"});
  world.send(rep::everyone, v3::Diary{});
  run();
  world.send(rep::everyone, v3::Thunder{"boom"});
  world.send(rep::everyone, v3::Spark{v3::Mood::Sleepy});
  world.send(second.client.connection(), v3::Spark{v3::Mood::Angry});
  run();
  EXPECT_THAT(first.messages,
              ElementsAre(R"({"text":"hi","lines":["a","bc"],"moods":["Calm","Angry"]})", R"({"mood":"Calm"})"));
  EXPECT_THAT(second.messages, ElementsAre(R"({"text":"hi","lines":["a","bc"],"moods":["Sleepy","Angry"]})",
                                           R"({"mood":"Sleepy"})", R"({"mood":"Angry"})"));
  EXPECT_EQ(third.messages.size(), 4U);
}

TEST_P(Messages, TheGameReadsAnOlderClientsMessagesInItsOwnSchema) {
  Player& old = join(v1::schema());
  heard.clear();
  const std::array<rep::Text, 2> lines{"a", "bc"};
  old.client.send(v1::Say{.text = "hi", .lines = lines, .luck = 3});
  run();
  old.client.send(v1::Shoot{v1::Bow{.arrows = {4, 5}}});
  run();
  EXPECT_THAT(heard, ElementsAre(rep::to_json(v3::Say{.text = "hi", .lines = {"a", "bc"}, .loud = true}),
                                 rep::to_json(v3::Shoot{v3::Bow{.arrows = {4, 5}}})));
  EXPECT_THAT(old.outcomes, ElementsAre("accepted", "accepted"));
}

TEST_P(Messages, AReasonForARefusalThatAClientDoesNotKnowIsZero) {
  Player& first = join(v1::schema());
  Player& second = join(v2::schema());
  for (const v3::Why why : {v3::Why::TooFar, v3::Why::Banned}) {
    judge = [&](const rep_world_notice& notice) {
      rep_world_answer(world.handle(), notice.connection, notice.ticket, false, static_cast<std::int64_t>(why));
    };
    first.client.send(v1::Say{});
    second.client.send(v2::Shoot{});
    run();
  }
  EXPECT_THAT(first.outcomes, ElementsAre("refused 1", "refused 0"));
  EXPECT_THAT(second.outcomes, ElementsAre("refused 1", "refused 2"));
}

TEST_P(Messages, AHelloHasDefaultsForWhatItsClientLacks) {
  std::vector<rep_world_notice> waiting;
  judge = [&](const rep_world_notice& notice) { waiting.push_back(notice); };
  const Player& first = connect(v1::schema());
  run();
  const v2::Hello hello{"Ada"};
  const Player& second = connect(v2::schema(), &hello);
  run(30);
  EXPECT_THAT(heard, ElementsAre(R"({"name":"nobody","skin":4})", R"({"name":"Ada","skin":4})"));
  ASSERT_EQ(waiting.size(), 2U);
  EXPECT_EQ(world.schema({waiting[0].connection}).fingerprint(), v1::schema().fingerprint());
  EXPECT_THAT(first.received, IsEmpty());
  for (const rep_world_notice& notice : waiting)
    rep_world_answer(world.handle(), notice.connection, notice.ticket, true, 0);
  run();
  EXPECT_TRUE(first.client.ready() && second.client.ready());
  EXPECT_THAT(first.outcomes, IsEmpty());
  EXPECT_THAT(second.outcomes, ElementsAre("accepted"));
}

TEST_P(Messages, ARefusedHelloNamesOnlyAReasonThatItsClientKnows) {
  judge = [&](const rep_world_notice& notice) {
    rep_world_answer(world.handle(), notice.connection, notice.ticket, false,
                     static_cast<std::int64_t>(v3::Why::Muted));
  };
  for (const rep::Schema& schema : {v1::schema(), v2::schema(), v3::schema()}) connect(schema);
  run();
  EXPECT_EQ(players[0].ending.message(), "the game refused the hello");
  EXPECT_EQ(players[1].ending.message(), "the game refused the hello");
  EXPECT_THAT(players[1].outcomes, ElementsAre("refused 0"));
  EXPECT_EQ(players[2].ending.message(), "the game refused the hello: Muted");
}

}  // namespace
}  // namespace patching
