// A packet that is damaged or out of place costs its sender the connection, and harms nobody else.
#include <random>

#include <flatbuffers/flatbuffers.h>

#include "sim/scenario/scenario.h"

namespace scenario {
namespace {

struct Sample {
  Direction direction;
  Traffic traffic;
  Bytes bytes;
};

constexpr std::array kTraffic{Traffic::Reliable, Traffic::State, Traffic::Messages};

class BadPackets : public Scenario {
 protected:
  // Plays a short session with every kind of packet beside a bystander, and returns the victim's packets. `tamper` may
  // replace one or inject others. Afterwards the victim is gone, and `victim_end` and `host_view` say why.
  std::vector<Sample> play(const std::function<rep::PacketFate(std::size_t index, const Sample&)>& tamper,
                           const std::function<void(Peer&)>& midway = {}) {
    peers.clear();
    start({});
    warnings.clear();
    Peer& bystander = join();
    const auto x = world.spawn(Thing{.a = 1, .list = {1, 2, 3}});
    const auto sampler = world.spawn(Sampler{.name = "sample", .tags = {"a", "bc"}});
    Peer& victim = add();
    std::vector<Sample> samples;
    victim.link.set_filter([&](const rep::SimulatedPacket& packet) {
      samples.push_back({packet.direction, packet.traffic, {packet.bytes.begin(), packet.bytes.end()}});
      return tamper ? tamper(samples.size() - 1, samples.back()) : rep::PacketFate{};
    });
    connect(victim, {.name = "Ada"});
    run(3);
    const rep::Connection newest = world.connections().back();
    const auto avatar = newest != bystander.id() ? world.spawn(Player{}, {.owner = newest}) : Id<Player>{};
    run(2);
    if (midway) midway(victim);
    converse(victim, avatar, x);
    world.destroy(sampler);
    run(4);

    victim.link.set_filter({});
    run(2);
    victim_end = victim.ended;
    story_of_x = victim.story[x];
    host_warnings = warnings;
    victim.may_be_out = true;
    victim.client.disconnect();
    run(3);
    EXPECT_EQ(*world.find(x), (Thing{.a = 2, .list = {1, 2, 3, 4}}));
    EXPECT_THAT(bystander.story[x], ElementsAre("appeared 1", "changed 1>2"));
    EXPECT_THAT(bystander.announced(), ElementsAre(x));
    return samples;
  }

  void expect_dropped_for(Direction direction) const {
    EXPECT_EQ(victim_end.code(), rep::Code::BadPacket) << victim_end.message();
    EXPECT_NE(victim_end.message(), "");
    if (direction == Direction::ToHost) {
      EXPECT_THAT(host_warnings, ElementsAre(HasSubstr(victim_end.message())));
    }
  }

  rep::Error victim_end;
  std::vector<std::string> story_of_x;
  std::vector<std::string> host_warnings;

 private:
  void converse(Peer& victim, Id<Player> avatar, Id<Thing> x) {
    const Bytes bytes{1, 2, 3};
    victim.client.set_input(avatar, Move{.stick = 0.5F, .frame = 3, .jump = true});
    victim.client.send(Poke{.n = 1, .target = x, .bytes = bytes});
    victim.client.send(Order{.n = 2, .bytes = bytes});
    world.send(victim.id(), News{.n = 3, .about = x, .bytes = bytes});
    world.send(victim.id(), Spark{.n = 4});
    world.edit(x)->a = 2;
    world.edit(x)->list.push_back(4);
  }
};

WITH_EACH_ENCODING(BadPackets);

TEST_P(BadPackets, APacketCutAtAnyLengthEndsTheConnectionAndAppliesNothing) {
  const std::vector<Sample> samples = play({});
  ASSERT_FALSE(victim_end);
  const std::vector<std::string> true_story = story_of_x;
  for (std::size_t target = 0; target < samples.size(); ++target) {
    const Bytes& whole = samples[target].bytes;
    for (std::size_t length = 0; length < whole.size(); ++length) {
      SCOPED_TRACE("packet " + std::to_string(target) + " cut to " + std::to_string(length) + " of " +
                   std::to_string(whole.size()));
      const Bytes cut(whole.data(), whole.data() + length);
      play([&](std::size_t index, const Sample&) {
        return index == target ? rep::PacketFate{.bytes = cut} : rep::PacketFate{};
      });
      // A FlatBuffer may end in padding, which nothing reads.
      const bool padding = whole.size() - length < 8 &&
                           std::all_of(whole.data() + length, whole.data() + whole.size(), std::logical_not());
      if (victim_end || !padding) expect_dropped_for(samples[target].direction);
      if (victim_end && !story_of_x.empty()) story_of_x.pop_back();
      EXPECT_THAT(story_of_x, testing::IsSubsetOf(true_story));
      EXPECT_THAT(game.pokes, testing::Each(1));
      EXPECT_THAT(game.orders, testing::Each(2));
      ASSERT_FALSE(HasFailure());
    }
  }
}

TEST_P(BadPackets, ChangedBytesHarmNobodyElse) {
  const std::size_t count = play({}).size();
  int dropped = 0;
  for (std::uint32_t seed = 0; seed < 1000; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    play([&](std::size_t index, const Sample& sample) {
      if (index != seed % count) return rep::PacketFate{};
      Bytes bytes = sample.bytes;
      for (auto flips = 1 + random() % 3; flips > 0; --flips) {
        std::uint8_t& byte = bytes[random() % bytes.size()];
        byte ^= static_cast<std::uint8_t>(1U << random() % 8);
      }
      return rep::PacketFate{.bytes = bytes};
    });
    dropped += victim_end ? 1 : 0;
    EXPECT_TRUE(!victim_end || !victim_end.message().empty());
    ASSERT_FALSE(HasFailure());
  }
  EXPECT_GT(dropped, 200);
}

TEST_P(BadPackets, AnEnvelopeOnTheWrongChannelOrFromTheWrongSideEndsTheConnection) {
  const std::vector<Sample> samples = play({});
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const Sample& sample = samples[i];
    for (const Direction direction : {Direction::ToHost, Direction::ToClient}) {
      for (const Traffic traffic : kTraffic) {
        if (direction == sample.direction && traffic == sample.traffic) continue;
        SCOPED_TRACE("packet " + std::to_string(i) + " to side " + std::to_string(static_cast<int>(direction)) +
                     " as traffic " + std::to_string(static_cast<int>(traffic)));
        play({}, [&](Peer& victim) { victim.link.inject(direction, traffic, sample.bytes); });
        // Packed state has no envelope, so stray bytes may read as a late packet, which is skipped unread.
        const bool unmarked = traffic == Traffic::State && GetParam() == rep::Encoding::Packed;
        if (victim_end || !unmarked) expect_dropped_for(direction);
        ASSERT_FALSE(HasFailure());
      }
    }
  }
}

TEST_P(BadPackets, ASecondGreetingEndsTheConnection) {
  const std::vector<Sample> samples = play({});
  // The first is the client's Join; the host answers with an Outcome and then its Welcome.
  for (const std::size_t index : {0U, 2U}) {
    const Sample& sample = samples.at(index);
    play({}, [&](Peer& victim) { victim.link.inject(sample.direction, sample.traffic, sample.bytes); });
    expect_dropped_for(sample.direction);
    EXPECT_THAT(victim_end.message(), HasSubstr("out of place"));
  }
}

TEST_P(BadPackets, AHostServesALaterClientAtItsOwnLevelAndOtherLevelsAreRefused) {
  usual_level = 2;
  const auto play_with_level = [&](std::size_t greeting, flatbuffers::voffset_t field, std::uint8_t level) {
    play([&](std::size_t index, const Sample& sample) {
      if (index != greeting) return rep::PacketFate{};
      rep::PacketFate fate{.bytes = sample.bytes};
      auto* envelope = flatbuffers::GetMutableRoot<flatbuffers::Table>(fate.bytes->data());
      auto* body = envelope->GetPointer<flatbuffers::Table*>(flatbuffers::FieldIndexToOffset(1));
      EXPECT_TRUE(body->SetField(flatbuffers::FieldIndexToOffset(field), level));
      return fate;
    });
    return victim_end.message();
  };
  // The level is field 7 of the Join, and field 6 of the Welcome.
  EXPECT_EQ(play_with_level(0, 7, 200), "");
  EXPECT_THAT(story_of_x, ElementsAre("appeared 1", "changed 1>2"));
  EXPECT_THAT(play_with_level(0, 7, 0), HasSubstr("no wire level 0"));
  EXPECT_THAT(play_with_level(2, 6, 3), HasSubstr("welcome makes no sense"));
  EXPECT_THAT(play_with_level(2, 6, 0), HasSubstr("welcome makes no sense"));
}

TEST_P(BadPackets, ACommandIsNotRunAgainWhenItsPacketIsRepeated) {
  Peer& a = join();
  Bytes command;
  a.link.set_filter([&](const rep::SimulatedPacket& packet) {
    if (packet.direction == Direction::ToHost && packet.traffic == Traffic::Reliable) {
      command.assign(packet.bytes.begin(), packet.bytes.end());
    }
    return rep::PacketFate{};
  });
  a.client.send(Order{.n = 7});
  run(5);
  a.link.inject(Direction::ToHost, Traffic::Reliable, command);
  expect_ended(a, rep::Code::BadPacket, "ticket");
  EXPECT_THAT(game.orders, ElementsAre(7));
  EXPECT_EQ(game.left[a.id()].code(), rep::Code::BadPacket);
}

TEST_P(BadPackets, AReasonOutsideTheRefusalEnumDoesNotReachTheGame) {
  Peer& a = join();
  const rep::Ticket order = a.client.send(Order{});
  game.on_order = [](rep::From<Order>) -> Verdict { return rep::Refuse<Refusal>{99}; };
  expect_ended(a, rep::Code::BadPacket, "99, which is no scenario.Refusal");
  EXPECT_EQ(a.answers.at(order).status, rep::OutcomeStatus::Unknown);
}

TEST_P(BadPackets, OnePacketCannotStartUpdateAfterUpdateInALane) {
  Peer& a = join_as(rep::Encoding::Tables, {});
  const auto soon = static_cast<std::uint16_t>(world.tick() + 5);
  // clang-format off
  const std::vector<std::uint16_t> flatbuffer{
      12, 0,
      8, 12, 8, 4,  8, 0, 28, 0, 8, 0,                         // An Envelope,
      18, 12, 4, 6, 0, 0, 0, 0, 8, 0,  20, 0, soon, soon, 4, 0,  // with a State,
      2, 0, 24, 0, 36, 0,                                      // with two Parts
      14, 16, 0, 4, 8, 0, 12, 0,                               // in lane 0,
      16, 0, 1, 0, 0, 16, 20, 0,                               // of 1 MiB at age 1
      32, 0, 2, 0, 0, 16, 4, 0,                                // and at age 2,
      1, 0, 0, 0};                                             // that bring one byte.
  // clang-format on
  a.link.inject(Direction::ToClient, Traffic::State,
                {reinterpret_cast<const std::uint8_t*>(flatbuffer.data()), 2 * flatbuffer.size()});
  expect_ended(a, rep::Code::BadPacket, "two updates in one lane");
}

TEST_P(BadPackets, AReplyCannotMultiplyTheHostsWorkBySharingOneInput) {
  Peer& a = join_as(rep::Encoding::Tables, {});
  // clang-format off
  std::vector<std::uint16_t> flatbuffer{
      12, 0,
      8, 12, 8, 4,  8, 0, 24, 0, 9, 0,         // An Envelope,
      14, 8, 0, 0, 0, 0, 4, 0,  16, 0, 4, 0,   // with a Reply,
      1, 0, 12, 0,  6, 8, 4, 0,  8, 0, 4, 0,   // with one Frame
      31, 0};                                  // of 31 inputs,
  // clang-format on
  for (std::uint16_t offset = 128; offset > 4; offset -= 4) flatbuffer.insert(flatbuffer.end(), {offset, 0});
  flatbuffer.insert(flatbuffer.end(), {4, 4, 4, 0});  // which are all this table.
  a.link.inject(Direction::ToHost, Traffic::State,
                {reinterpret_cast<const std::uint8_t*>(flatbuffer.data()), 2 * flatbuffer.size()});
  expect_ended(a, rep::Code::BadPacket, "more inputs than its size allows");
}

TEST_P(BadPackets, NothingIsTakenFromAClientThatHasNotJoined) {
  const std::vector<Sample> samples = play({});
  game.pokes.clear();
  game.orders.clear();
  game.on_hello = [](rep::From<Hello>) -> Verdict { return rep::defer; };
  for (const Sample& sample : samples) {
    if (sample.direction != Direction::ToHost) continue;
    Peer& early = add();
    connect(early);
    run(3);
    early.link.inject(sample.direction, sample.traffic, sample.bytes);
    expect_ended(early, rep::Code::BadPacket, "it sent");
  }
  EXPECT_TRUE(game.pokes.empty() && game.orders.empty());
}

}  // namespace
}  // namespace scenario
