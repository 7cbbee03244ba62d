// How far from the truth three bots see the cars and the ball. A frame is drawn between a player's last two inputs. So
// an object's error is its distance from the path that it took on the host between those two inputs.
#include <algorithm>
#include <cstdio>
#include <map>

#include <gtest/gtest.h>

#include "match.h"
#include "pose.h"

namespace arena::test {
namespace {

// A seated walker ignores its stick, so the stick can tell the host the number of each input.
net::Walk stick_for(int number) {
  const int sixty_fourths = number / 64;
  return {.east = static_cast<float>(number % 64) / 64, .north = static_cast<float>(sixty_fourths) / 64};
}
int number_of(const net::Walk& walk) { return static_cast<int>(std::lround(64 * (walk.east + 64 * walk.north))); }

float distance_from_path(net::Place place, net::Place from, net::Place to) {
  const net::Place seen = Pose{from, std::atan2(to.y - from.y, to.x - from.x)}.to_local(place);
  return distance(seen, {std::clamp(seen.x, 0.0F, distance(from, to)), 0});
}

// What one player cares about, as drawn or as the host had it.
struct Moment {
  Pose own_car;
  net::Place ball;
  net::Place other_car;

  bool ball_is_deep_in_car() const {
    const net::Place local = own_car.to_local(ball);
    const net::Place nearest{std::clamp(local.x, -kCarBox.x, kCarBox.x), std::clamp(local.y, -kCarBox.y, kCarBox.y)};
    return kBallRadius - distance(local, nearest) > 0.25F;
  }
};

template <class Cars, class Props>
Moment moment_of(int player, Cars cars, Props props) {
  Moment moment;
  for (auto [id, car] : cars) {
    if (car.player == player) moment.own_car = pose_of(car);
    if (car.player == (player + 1) % 3) moment.other_car = car.at;
  }
  for (auto [id, prop] : props) {
    if (prop.kind != net::PropKind::Ball) continue;
    moment.ball = prop.at;
    break;
  }
  return moment;
}

float percentile_99(std::vector<float>& errors) {
  float* place = errors.data() + errors.size() * 99 / 100;
  std::nth_element(errors.data(), place, errors.data() + errors.size());
  return *place;
}

struct Figures {
  float own_car = 0;  // These three are 99th percentiles, in metres.
  float ball = 0;
  float other_car = 0;
  double ball_in_car = 0;  // The share of frames.
};

struct Record {
  int player = 0;
  int inputs = 0;
  std::map<int, Moment> truth;  // By the number of the input.
  std::vector<std::pair<int, Moment>> frames;
};

Figures summarise(const std::array<Record, 3>& records) {
  std::vector<float> own_car;
  std::vector<float> ball;
  std::vector<float> other_car;
  double drawn_in_car = 0;
  double truly_in_car = 0;
  for (const Record& record : records) {
    for (const auto& [input, drawn] : record.frames) {
      if (!record.truth.contains(input - 1) || !record.truth.contains(input)) continue;
      const Moment& from = record.truth.at(input - 1);
      const Moment& to = record.truth.at(input);
      own_car.push_back(distance_from_path(drawn.own_car.at, from.own_car.at, to.own_car.at));
      ball.push_back(distance_from_path(drawn.ball, from.ball, to.ball));
      other_car.push_back(distance_from_path(drawn.other_car, from.other_car, to.other_car));
      drawn_in_car += drawn.ball_is_deep_in_car() ? 1 : 0;
      truly_in_car += to.ball_is_deep_in_car() ? 1 : 0;
    }
  }
  EXPECT_GT(ball.size(), 3 * records[0].frames.size() * 9 / 10);
  if (ball.empty()) return {};
  const auto frames = static_cast<double>(ball.size());
  const Figures figures{percentile_99(own_car), percentile_99(ball), percentile_99(other_car), drawn_in_car / frames};
  std::printf("own car %.3f m, ball %.3f m, other car %.3f m; ball in car %.2f%% (on the host %.2f%%)\n",
              figures.own_car, figures.ball, figures.other_car, 100 * figures.ball_in_car, 100 * truly_in_car / frames);
  return figures;
}

// The first three seconds, in which the players join, come before `length` and do not count.
Figures measure(unsigned seed, std::size_t crates, rep::Time length) {
  Match match(seed, crates);
  const rep::World world = match.host.world();
  std::array<Record, 3> records;
  for (std::size_t i = 0; i < records.size(); ++i) {
    match.guests[i].controls = [&guest = match.guests[i], &record = records[i]] {
      return Controls{guest.bot.decide(guest.client()).drive, stick_for(++record.inputs)};
    };
  }
  match.after_step = [&] {
    for (std::size_t i = 0; i < records.size(); ++i) {
      for (auto [id, walker] : world.owned<net::Walker>(match.guests[i].client().connection())) {
        records[i].player = walker.player;
        records[i].truth.emplace(number_of(world.input(id)),
                                 moment_of(walker.player, world.all<net::Car>(), world.all<net::Prop>()));
      }
    }
  };
  match.run(3s);
  match.after_frame = [&] {
    for (std::size_t i = 0; i < records.size(); ++i) {
      const rep::Client& client = match.guests[i].client();
      records[i].frames.emplace_back(records[i].inputs,
                                     moment_of(records[i].player, client.shown<net::Car>(), client.shown<net::Prop>()));
    }
  };
  match.run(length);
  const rep::ClientStats stats = match.guests[0].client().stats();
  std::printf("seed %u, %zu crates, %.1f kB/s: ", seed, crates,
              static_cast<double>(stats.bytes_in) / std::chrono::duration<double, std::milli>(match.now).count());
  return summarise(records);
}

void expect_within_targets(const Figures& figures, float factor) {
  EXPECT_LE(figures.own_car, factor * 0.07F);
  EXPECT_LE(figures.ball, factor * 0.15F);
  EXPECT_LE(figures.other_car, factor * 0.37F);
}

// The match is chaotic. In about one of four, the host's own ball is inside a car for more than 0.2% of the time. So if
// a change makes the last check fail, first compare the two shares that are printed.
TEST(Accuracy, CarsAndBallAreDrawnWhereTheHostHasThem) {
  const Figures figures = measure(11, kUsualCrates, 60s);
  expect_within_targets(figures, 1);
  EXPECT_LT(figures.ball_in_car, 0.002);
}

TEST(Accuracy, TwoHundredCratesAtMostDoubleTheErrors) { expect_within_targets(measure(11, 200, 10s), 2); }

// This prints the figures of docs/physics.md, and takes a few minutes.
TEST(Accuracy, DISABLED_TenMatchesOfEachKind) {
  for (const std::size_t crates : {kUsualCrates, std::size_t{200}}) {
    for (unsigned seed = 11; seed <= 101; seed += 10) measure(seed, crates, 60s);
  }
}

}  // namespace
}  // namespace arena::test
