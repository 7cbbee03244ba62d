// Records a random match, seeks at random, and compares what a client is shown with what the host and its players had.
#include "sim/property/seeds.h"
#include "sim/recording/village.h"

namespace village {
namespace {

constexpr std::uint32_t kSpaces = 3;

class RandomRecording : public testing::TestWithParam<std::uint64_t> {
 protected:
  // The world at the end of one frame of the host.
  struct Moment {
    Picture whole;
    std::array<Picture, kSpaces> spaces;
    std::map<rep::Connection, Picture> views = {};  // Empty unless the tick was sent.
  };

  static rep::HostConfig any_config(support::TestRandom& random) {
    // Some matches start just before the host's stamps wrap.
    return {.budget = 30'000,
            .send_rate = random.one_of({30U, 30U, 10U}),
            .check_edits = random.chance(0.2),
            .first_tick = random.chance(0.8) ? 1 : (rep::Tick{1} << 31U) - 100,
            .fixed_budget = true};
  }

  void SetUp() override {
    village_.join();
    village_.frames(static_cast<int>(random_.below(30)), [&] { game_.step(); });
    game_.public_messages.clear();
    village_.players[0].messages.clear();
    village_.record();
    for (int frame = 0; frame < 400; ++frame) {
      if (frame % 100 == 20) village_.players.emplace_back().client.connect(village_.host.local());
      if (frame == 250) village_.players[1].client.disconnect();
      village_.frame([&] { step(frame); }, random_.chance(0.03) ? 3 : 1);
      note_moment();
    }
    village_.frames(30);
    playback_ = village_.open();
    audience_.client.connect(playback_.endpoint());
  }

  // The long signs make the frames large enough for key frames to fall due.
  void step(int frame) {
    game_.step();
    if (frame % 40 == 0)
      world().destroy(std::exchange(sign_, world().spawn(net::Sign{.text = std::string(9000, 'a')})));
    if (frame % 40 == 2) world().destroy(sign_);
  }

  void note_moment() {
    Moment& moment = past_[world().tick()] = {village_.picture(), {}};
    for (std::uint32_t space = 0; space < kSpaces; ++space) moment.spaces.at(space) = village_.picture({space});
    for (const Audience& player : village_.players) {
      if (player.client.tick() == world().tick()) moment.views[player.client.connection()] = player.picture();
    }
  }

  // Looks at the world in a random way, and then checks some ticks that follow, since those build on the seek.
  void seek_and_check() {
    auto moment = std::next(past_.begin(), random_.below(past_.size()));
    const std::uint32_t space = random_.below(kSpaces + 1);
    const bool as_player = !moment->second.views.empty() && random_.chance(0.5);
    const rep::Connection player = as_player ? random_.pick(moment->second.views).first : rep::Connection();
    if (as_player) playback_.view(player);
    if (!as_player) playback_.view(space < kSpaces ? rep::Space{space} : rep::all_spaces);
    playback_.seek(moment->first);
    audience_.frame();
    for (int left = random_.one_of({1, 5, 60}); left != 0 && moment != past_.end(); --left, ++moment) {
      const auto& [tick, then] = *moment;
      SCOPED_TRACE(testing::Message() << "tick " << tick << ", space " << space << ", player " << player.id);
      audience_.frame(kTick * static_cast<int>(tick - audience_.client.tick()));
      ASSERT_EQ(audience_.client.tick(), tick);
      if (as_player && !then.views.contains(player)) continue;
      const Picture& expected = as_player         ? then.views.at(player)
                                : space < kSpaces ? then.spaces.at(space)
                                                  : then.whole;
      ASSERT_EQ(audience_.picture(), expected);
    }
  }

  std::vector<std::uint32_t> play_messages() {
    playback_.seek(0);
    audience_.frame();
    audience_.frame(1min);
    audience_.frame();
    return std::exchange(audience_.messages, {});
  }

  rep::World world() const { return village_.world; }

  support::TestRandom random_{GetParam()};
  std::uint32_t spaces_ = GetParam() % 2 == 0 ? kSpaces : 1;
  Village village_{any_config(random_)};
  RandomGame game_{world(), random_.bits(), spaces_};
  rep::AnyId sign_;
  std::map<rep::Tick, Moment> past_;
  rep::Playback playback_;
  Audience audience_;
};

TEST_P(RandomRecording, ShowsTheHostsPastAfterAnySeek) {
  playback_.view(rep::all_spaces);
  EXPECT_EQ(play_messages(), game_.public_messages);

  // A player who travels is not given all that it was sent.
  const Audience& last = village_.players.back();
  playback_.view(last.client.connection());
  const std::vector<std::uint32_t> heard = play_messages();
  EXPECT_THAT(heard, testing::IsSupersetOf(last.messages));
  if (spaces_ == 1) {
    EXPECT_THAT(heard, testing::UnorderedElementsAreArray(last.messages));
  }

  for (int i = 0; i < 40 && !HasFailure(); ++i) seek_and_check();
  EXPECT_EQ(audience_.ending, "");
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomRecording, property::chosen_seeds(16), testing::PrintToStringParamName());

}  // namespace
}  // namespace village
