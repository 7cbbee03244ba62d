// The file of a recording: what is in it, and what becomes of one that is cut short, damaged or of another kind.
#ifdef __linux__
#include <sys/resource.h>
#endif

#include <csignal>
#include <fstream>
#include <sstream>

#include "sim/recording/village.h"

namespace village {
namespace {

using testing::HasSubstr;

// A short match that is the same in every run.
class RecordedMatch : public testing::Test {
 protected:
  void SetUp() override {
    village_.join();
    village_.record();
    village_.frames(100, [&] { game_.step(); });
    whole_ = village_.open();
    bytes_ = village_.file.read();
  }

  // Plays to the end, and gives what is shown there.
  static Picture last_picture(rep::Playback& playback) {
    Audience audience;
    audience.client.connect(playback.endpoint());
    playback.view(rep::all_spaces);
    audience.frame();
    audience.frame(1min);
    EXPECT_EQ(audience.ending, "");
    return audience.picture();
  }

  Picture picture_at(rep::Tick tick) {
    Audience audience;
    audience.client.connect(whole_.endpoint());
    whole_.view(rep::all_spaces);
    whole_.seek(tick);
    audience.frame();
    return audience.picture();
  }

  Village village_;
  RandomGame game_{village_.world, 1, 2};
  rep::Playback whole_;
  std::vector<std::uint8_t> bytes_;
};

TEST_F(RecordedMatch, HoldsNothingThatOnlyTheHostSees) {
  EXPECT_TRUE(holds_text(bytes_, "Dear diary"));
  EXPECT_FALSE(holds_text(bytes_, "unseen"));
}

TEST_F(RecordedMatch, PlaysToItsLastWholeRecordWhereverItIsCut) {
  std::set<rep::Tick> ends;
  for (std::size_t size = bytes_.size() - 1; size > 40; size -= 37) {
    rep::Playback playback;
    if (const rep::Error error = playback.open(std::span(bytes_).first(size))) {
      EXPECT_EQ(error.message(), "the recording is cut short");
      continue;
    }
    const rep::Tick last = playback.status().last_tick;
    EXPECT_EQ(playback.status().warning, "the recording is cut short; it plays up to tick " + std::to_string(last));
    if (ends.insert(last).second) {
      EXPECT_EQ(last_picture(playback), picture_at(last));
    }
  }
  EXPECT_GE(ends.size(), 4);
}

TEST_F(RecordedMatch, PlaysUpToTheRecordThatIsDamaged) {
  bytes_[bytes_.size() - 200] ^= 1U;
  village_.file.write(bytes_);
  rep::Playback playback;
  ASSERT_EQ(playback.open(village_.file.path).message(), "");
  EXPECT_THAT(playback.status().warning, testing::AllOf(HasSubstr(village_.file.path), HasSubstr("checksum is wrong")));
  EXPECT_LT(playback.status().last_tick, whole_.status().last_tick);
  EXPECT_FALSE(last_picture(playback).empty());
}

TEST_F(RecordedMatch, SaysWhyAFileIsRefused) {
  const auto refusal = [&](const std::vector<std::uint8_t>& bytes) {
    village_.file.write(bytes);
    return rep::Playback().open(village_.file.path).message();
  };
  std::vector<std::uint8_t> as_text = bytes_;
  std::erase(as_text, '\r');
  EXPECT_THAT(refusal(as_text), HasSubstr("copied as text"));
  EXPECT_THAT(refusal({}), HasSubstr("is empty"));
  EXPECT_THAT(refusal({'h', 'e', 'l', 'l', 'o'}), HasSubstr("is not a recording"));
  EXPECT_THAT(rep::Playback().open(village_.file.path + "-missing").message(), HasSubstr("cannot read the recording"));
}

TEST_F(RecordedMatch, EndsTheClientIfTheFileChangesUnderIt) {
  Audience audience;
  audience.client.connect(whole_.endpoint());
  village_.file.write({});
  audience.frame();
  audience.frame(1min);
  EXPECT_THAT(audience.ending, HasSubstr(village_.file.path));
}

// version1.txt is what the host and its second player had when the file was made. Neither file may ever be made again.
// The first tick is reached from the first key frame, and the second from a later one.
TEST(RecordingOfVersion1, StillPlays) {
  rep::Playback playback;
  ASSERT_EQ(playback.open(RECORDING_SOURCE_DIR "/version1.recording").message(), "");
  EXPECT_STREQ(playback.status().warning, "");
  Audience audience;
  audience.client.connect(playback.endpoint());
  std::ostringstream shown;
  const auto show = [&](rep::Tick tick, const char* view) {
    playback.seek(tick);
    audience.frame();
    for (const auto& [id, json] : audience.picture())
      shown << "tick " << tick << " " << view << " " << id.bits << " " << json << "\n";
  };
  for (const rep::Tick tick : {rep::Tick{104}, playback.status().last_tick}) {
    playback.view(rep::all_spaces);
    show(tick, "all");
    playback.view(playback.players().at(1));
    show(tick, "player");
  }
  playback.view(rep::all_spaces);
  playback.seek(0);
  audience.frame();
  audience.messages.clear();
  audience.frame(1min);
  shown << "messages";
  for (const std::uint32_t number : audience.messages) shown << " " << number;
  std::ifstream expected(RECORDING_SOURCE_DIR "/version1.txt");
  EXPECT_EQ(shown.str() + "\n", std::string(std::istreambuf_iterator<char>(expected), {}));
}

TEST(Recorder, ThatIsStillRunningHasAFileThatPlays) {
  Village village;
  village.record();
  village.world.spawn(net::Sign{.text = "Inn"});
  village.frames(70);
  rep::Playback playback;
  ASSERT_EQ(playback.open(village.file.path).message(), "");
  EXPECT_GE(playback.status().last_tick + 30, village.world.tick());
  EXPECT_THAT(playback.status().warning, HasSubstr("is cut short"));
}

TEST(Recorder, ThatIsClosedBeforeASendHasThePublicMessagesOfTheLastTick) {
  Village village;
  village.record();
  village.frames(2);
  village.host.receive(village.host.next_step_time());
  for ([[maybe_unused]] const rep::Step step : village.host.steps())
    village.world.send(rep::everyone, net::Shout{.number = 9, .text = "Match over"});
  rep::Playback playback = village.open();
  Audience audience;
  audience.client.connect(playback.endpoint());
  audience.frame();
  audience.frame(1min);
  EXPECT_THAT(audience.messages, testing::ElementsAre(9));
}

TEST(Recorder, MustStartAfterASaveIsLoaded) {
  rep::Host host(net::schema());
  const std::vector<std::uint8_t> save = host.world().save().bytes();
  rep::Recorder recorder;
  ASSERT_FALSE(recorder.start(host.world(), {.keep = 1s}));
  EXPECT_THAT(host.load(save).message(), HasSubstr("before its first step, object, client or recorder"));
}

TEST(Recorder, IsClosedByItsHostAndMayOutliveIt) {
  const TemporaryFile file;
  rep::Recorder recorder;
  {
    Village village;
    ASSERT_EQ(recorder.start(village.world, {file.path, 1s}).message(), "");
    village.frames(5);
  }
  rep::Playback playback;
  ASSERT_EQ(playback.open(file.path).message(), "");
  EXPECT_STREQ(playback.status().warning, "");
  EXPECT_FALSE(recorder.clip({}).empty());
}

TEST(Recorder, HoldsAFrameThatIsLargerThanARecord) {
  Village village;
  village.record({});
  for (int i = 0; i < 300; ++i)
    village.world.spawn(net::Sign{.text = std::string(4000, static_cast<char>('a' + i % 26))});
  village.frames(2);
  rep::Playback playback = village.open();
  Audience audience;
  audience.client.connect(playback.endpoint());
  audience.frame();
  EXPECT_TRUE(audience.picture() == village.picture());
}

TEST(Recorder, ReportsAFileThatCannotBeMadeOrWritten) {
  Village village;
  EXPECT_THAT(village.recorder.start(village.world, {village.file.path + "/inside"}).message(),
              HasSubstr("cannot write the recording"));
  EXPECT_FALSE(village.recorder);
  village.record();
  EXPECT_EQ(village.recorder.close().message(), "");
  EXPECT_THAT(rep::Playback().open(village.file.path).message(), HasSubstr("has no ticks"));
}

#ifdef __linux__
TEST(RecorderDeathTest, PlaysOnAndKeepsItsMemoryWhenTheDiskIsFull) {
  const auto fill_the_disk = [] {
    Village village;
    village.record();
    std::signal(SIGXFSZ, SIG_IGN);
    const rlimit limit{20'000, 20'000};
    setrlimit(RLIMIT_FSIZE, &limit);
    village.frames(100, [&] { village.world.spawn(net::Sign{.text = std::string(300, 'a')}); });
    const std::string failure = village.recorder.close().message();
    rep::Playback playback;
    const bool plays = !playback.open(village.file.path) && playback.status().last_tick >= 30;
    const bool kept = !playback.open(village.recorder.clip({})) && playback.status().last_tick == village.world.tick();
    std::cerr << failure << (plays && kept ? ", and the rest is well" : "");
  };
  EXPECT_EXIT((fill_the_disk(), std::_Exit(0)), testing::ExitedWithCode(0),
              "cannot write the recording .*File too large, and the rest is well");
}
#endif

}  // namespace
}  // namespace village
