// The predictive encoding: that a client decodes exactly the host's values whatever becomes of the packets, and what
// steady motion costs once the host has learnt it.
#include <cfloat>
#include <cmath>
#include <random>

#include <replicate/inspect.h>

#include "sim/scenario/scenario.h"

namespace scenario {
namespace {

constexpr int kBodies = 12;

// Bodies that fly, fall and tumble, and are now and then knocked onto a new course or brought to rest.
class PredictedDeltas : public Scenario {
 protected:
  struct Body {
    Id<Sampler> id;
    Vec3 at;
    Vec3 velocity;
    Vec3 axis{0, 0, 1};
    double angle = 0;
    double spin = 0;
  };

  Peer& join_at(std::uint32_t level, const rep::LinkConditions& conditions = {.latency = 50ms}) {
    Peer& peer = add(conditions, {.wire_level = level});
    connect(peer);
    run_until([&] { return peer.client.ready(); });
    return peer;
  }

  void spawn_bodies() {
    past_.clear();
    bodies_.assign(kBodies, {});
    for (Body& body : bodies_) {
      body.id = world.spawn(Sampler{});
      knock(body);
    }
  }

  // Plays on, and checks every client's newest state in each tick. Each sampled field must be the host's of some tick,
  // and of the client's own tick if `current` is set.
  void play(int ticks, double knocks = 0.02, bool current = false) {
    for (int i = 0; i < ticks && !HasFailure(); ++i) {
      tick([&] { move(knocks); });
      for (Peer& peer : peers) check(peer, current);
    }
  }

  // Bits for each delta, with every header.
  double bits_to(const Peer& peer, int ticks, double knocks = 0) {
    const std::uint64_t before = bytes_to(peer);
    play(ticks, knocks);
    return 8.0 * static_cast<double>(bytes_to(peer) - before) / ticks / kBodies;
  }

  // Drops the replies that a client sends, or its state packets, with this chance.
  static void lose(Peer& peer, Direction direction, double share) {
    peer.link.set(direction, {.latency = 50ms, .loss = share});
  }

  std::vector<Body> bodies_;
  std::size_t checked_ = 0;

 private:
  float between(float least, float most) {
    return least + (most - least) * static_cast<float>(random_() % 10000) / 10000;
  }

  void knock(Body& body) {
    const float speed = random_() % 5 == 0 ? 0 : 0.3F;
    body.velocity = {between(-speed, speed), between(-speed, speed), between(-speed, speed)};
    const Vec3 axis{between(-1, 1), between(-1, 1), between(0.1F, 1)};
    const float length = std::hypot(axis.x, axis.y, axis.z);
    body.axis = {axis.x / length, axis.y / length, axis.z / length};
    body.spin = speed * between(0.1F, 0.5F);
  }

  void move(double knocks) {
    for (Body& body : bodies_) {
      if (between(0, 1) < knocks) knock(body);
      for (const auto part : {&Vec3::x, &Vec3::y, &Vec3::z}) {
        if (std::abs(body.at.*part + body.velocity.*part) > 60) body.velocity.*part *= -1;
        body.at.*part += body.velocity.*part;
      }
      body.angle += body.spin;
      const auto sine = static_cast<float>(std::sin(body.angle / 2));
      Sampler& sampler = *world.edit(body.id);
      sampler.pose.at = body.at;
      sampler.turn = {body.axis.x * sine, body.axis.y * sine, body.axis.z * sine,
                      static_cast<float>(std::cos(body.angle / 2))};
      sampler.radians = static_cast<float>(body.angle);
      if (knocks != 0) {
        sampler.exact = body.at.x;
        sampler.precise = body.angle;
        sampler.u8 = static_cast<std::uint8_t>(std::fmod(body.angle, 256));
      }
      past_[body.id][world.tick()] = sample_of(rounded(sampler));
    }
  }

  static Sampler rounded(Sampler sampler) {
    rep_round(schema().handle(), rep::Traits<Sampler>::type, &sampler);
    return sampler;
  }

  struct Sample {
    Vec3 at;
    Quat turn;
    float radians;
    float exact;
    double precise;
  };

  static Sample sample_of(const Sampler& sampler) {
    return {sampler.pose.at, sampler.turn, sampler.radians, sampler.exact, sampler.precise};
  }

  void check(const Peer& peer, bool current) {
    for (const Body& body : bodies_) {
      const Sampler* replica = peer.client.latest(body.id);
      const auto& past = past_[body.id];
      const auto newest = std::make_reverse_iterator(past.upper_bound(peer.client.tick()));
      if (replica == nullptr || newest == past.rend()) continue;
      const Sample held = sample_of(*replica);
      const auto was_given = [&](auto part) {
        return std::any_of(newest, current ? std::next(newest) : past.rend(),
                           [&](const auto& then) { return then.second.*part == held.*part; });
      };
      ASSERT_TRUE(was_given(&Sample::at) && was_given(&Sample::turn) && was_given(&Sample::radians) &&
                  was_given(&Sample::exact) && was_given(&Sample::precise))
          << "connection " << peer.id().id << " in tick " << peer.client.tick();
      ++checked_;
    }
  }

  std::mt19937 random_{7};
  std::map<rep::AnyId, std::map<rep::Tick, Sample>> past_;
};

INSTANTIATE_TEST_SUITE_P(Scenario, PredictedDeltas, testing::Values(rep::Encoding::Packed), name_of);

TEST_P(PredictedDeltas, SteadyMotionCostsAFewBitsOnceItIsLearnt) {
  const Peer& old = join_at(1);
  const Peer& a = join_at(2);
  spawn_bodies();
  play(10 * kSecond, 0, true);
  // Each body has three coordinates, an angle and a quaternion that change.
  const std::uint64_t old_before = bytes_to(old);
  const double bits = bits_to(a, 10 * kSecond);
  EXPECT_LT(bits, 22);
  EXPECT_GT(8.0 * static_cast<double>(bytes_to(old) - old_before) / (10 * kSecond) / kBodies, 3 * bits);
}

TEST_P(PredictedDeltas, EveryPacketThatArrivesGivesTheWholeSampleOfItsTick) {
  Peer& a = join_at(2);
  spawn_bodies();
  play(kSecond, 0);
  lose(a, Direction::ToClient, 0.3);
  lose(a, Direction::ToHost, 0.3);
  // A body that stops is not sent again until a loss is noticed, so none is knocked here.
  play(30 * kSecond, 0, true);
  EXPECT_GT(checked_, 10'000U);
}

TEST_P(PredictedDeltas, NoValueIsWrongWhenTheHostGivesUpOnPacketsThatArrived) {
  Peer& a = join_at(2);
  spawn_bodies();
  play(5 * kSecond);
  // The shorter outages lose the acknowledgements of some packets for good, and the longer ones pass the time-out.
  for (const int outage : {5, 20, 28, 31, 33, 36, 40, 45, 70, 150, 270}) {
    const std::uint64_t given_up = host->stats().lost_packets;
    lose(a, Direction::ToHost, 1);
    play(outage, 0.02, true);
    lose(a, Direction::ToHost, 0);
    play(2 * kSecond, 0.02, true);
    if (outage >= 40) {
      EXPECT_GT(host->stats().lost_packets, given_up);
    }
  }
  EXPECT_EQ(a.link.stats(Direction::ToClient).lost, 0U);
}

TEST_P(PredictedDeltas, NoValueIsWrongAcrossResumesAndResyncs) {
  start({.grace = 60s});
  Peer& a = join_at(2, kBadLink);
  spawn_bodies();
  for (int round = 0; round < 4; ++round) {
    play(4 * kSecond);
    for (const Body& body : bodies_) a.client.resync(body.id);
    play(2 * kSecond);
    lose(a, round % 2 == 0 ? Direction::ToHost : Direction::ToClient, 1);
    play(12 * kSecond);
    a.link.set(kBadLink);
    play(10 * kSecond);
  }
  EXPECT_GE(a.client.stats().resumed, 4U);
  EXPECT_GT(host->stats().resyncs, 0U);
}

TEST_P(PredictedDeltas, ClientsWithOtherRoundTripsLossesBudgetsAndCodebooksAreAllRight) {
  for (const std::uint32_t send_rate : {30U, 15U, 10U}) {
    peers.clear();
    start({.send_rate = send_rate});
    join_at(2, {});
    join_at(2, kBadLink);
    world.set_budget(join_at(2, {.latency = 200ms, .loss = 0.05}).id(), 64);
    // Its round trip is longer than the host's memory of samples.
    join_at(2, {.latency = 600ms});
    spawn_bodies();
    play(20 * kSecond);
    join_at(2);
    play(10 * kSecond, 0.3);
    settle();
  }
}

TEST_P(PredictedDeltas, TheCodesFollowAGameWhoseMotionChanges) {
  const Peer& a = join_at(2);
  spawn_bodies();
  play(10 * kSecond, 0);
  const double calm = bits_to(a, 10 * kSecond);
  play(60 * kSecond, 0.5);
  for (Body& body : bodies_) body.spin = 0.1;
  play(kSecond, 0);
  const double at_once = bits_to(a, kSecond);
  play(90 * kSecond, 0);
  const double later = bits_to(a, 10 * kSecond);
  EXPECT_LT(later, 0.8 * at_once);
  EXPECT_LT(later, 1.3 * calm);
}

TEST_P(PredictedDeltas, AClientThatIsSentLittleIsSentNoCodebook) {
  join_at(2);
  Peer& idle = join_at(2);
  spawn_bodies();
  for (const Body& body : bodies_) hide(body.id, &idle);
  run(kSecond);
  std::size_t longest = 0;
  idle.link.set_filter([&](const rep::SimulatedPacket& packet) {
    if (packet.direction == Direction::ToClient) longest = std::max(longest, packet.bytes.size());
    return rep::PacketFate{};
  });
  play(20 * kSecond);
  idle.link.set_filter({});
  EXPECT_THAT(longest, testing::AllOf(testing::Gt(0U), testing::Le(7U)));
}

TEST_P(PredictedDeltas, NumbersThatJumpCostNoMoreThanAtLevelOneAndAreNeverWrong) {
  const std::array fields{&Wide::f0, &Wide::f1, &Wide::f5, &Wide::f6, &Wide::f20, &Wide::f21};
  const Peer& old = join_at(1, {.latency = 100ms});
  const Peer& a = join_at(2, {.latency = 100ms});
  const Peer& lossy = join_at(2, {.latency = 50ms, .loss = 0.2});
  std::map<Id<Wide>, std::set<std::pair<std::size_t, int>>> given;
  for (int i = 0; i < 40; ++i) given[world.spawn(Wide{})] = {};
  std::mt19937 random(1);
  const auto jump = [&] {
    for (auto& [id, values] : given) {
      const std::size_t field = random() % fields.size();
      values.emplace(field, world.edit(id)->*fields[field] = static_cast<std::int16_t>(1 + random() % 30000));
    }
  };
  run(5 * kSecond, jump);
  const std::uint64_t old_before = bytes_to(old);
  const std::uint64_t before = bytes_to(a);
  for (int i = 0; i < 10 * kSecond; ++i) {
    tick(jump);
    for (const auto& [id, values] : given) {
      for (std::size_t field = 0; field < fields.size(); ++field) {
        ASSERT_TRUE(values.contains({field, lossy[id].*fields[field]})) << "in tick " << i;
      }
    }
  }
  EXPECT_LT(bytes_to(a) - before, (bytes_to(old) - old_before) * 105 / 100);
}

// A full update gives the client its baseline. If that differed from the host's by a bit, every later delta would too.
TEST_P(PredictedDeltas, EveryExtremeValueIsABaselineForEveryOther) {
  const auto aim_at = [](std::uint64_t bits, float range, double precise) {
    Aim aim{.range = range, .count = static_cast<std::int64_t>(bits), .precise = precise, .serial = bits};
    aim.target.bits = bits;
    aim.colour = bits % 2 == 0 ? Colour::Red : Colour::Blue;
    aim.on = bits % 2 == 0;
    return aim;
  };
  // The second and third have ids of generation 0, which name no object and reach a client as 0.
  const std::array aims{aim_at(0, 0, 0),
                        aim_at(7, -0.0F, -0.0),
                        aim_at(UINT32_MAX, FLT_TRUE_MIN, DBL_TRUE_MIN),
                        aim_at(1ULL << 32U, FLT_MAX, DBL_MAX),
                        aim_at(1ULL << 63U, -FLT_MAX, -DBL_MAX),
                        aim_at(UINT64_MAX, 1, 1)};
  join_at(1);
  join_at(2);
  for (const Aim& first : aims) {
    for (const Aim& second : aims) {
      const Id<Turret> id = world.spawn(Turret{.aim = first});
      run(kSecond / 2);
      // The float changes first, so that the host is sending predicted deltas when the rest does.
      run(kSecond / 2, [&] { world.edit(id)->aim.range = static_cast<float>(now()); });
      world.edit(id)->aim = second;
      run(kSecond / 2);
      Aim expected = second;
      if (expected.target.bits <= UINT32_MAX) expected.target = {};
      for (const Peer& peer : peers) ASSERT_EQ(peer[id].aim, expected) << "from " << first.serial;
      world.destroy(id);
    }
  }
}

TEST_P(PredictedDeltas, AClientMayNotAskForALevelThatTheLibraryLacks) {
  EXPECT_FALSE(rep::ClientConfig{.wire_level = 2}.check());
  EXPECT_THAT(rep::ClientConfig{.wire_level = 3}.check().message(), HasSubstr("wire level must be at most 2"));
}

}  // namespace
}  // namespace scenario
