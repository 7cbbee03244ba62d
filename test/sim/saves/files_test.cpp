// A save as a file: replacing it, and what damage, a full disk or another writer does to it.
#include <atomic>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <random>
#include <set>
#include <thread>

#ifndef _WIN32
#include <sys/resource.h>
#endif

#include "sample.h"

namespace saves {
namespace {

namespace fs = std::filesystem;

Bytes read_bytes(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

void write_bytes(const fs::path& path, const Bytes& bytes) {
  std::ofstream(path, std::ios::binary) << std::string(bytes.begin(), bytes.end());
}

class SaveFile : public testing::Test {
 protected:
  SaveFile() { fs::create_directory(folder); }
  ~SaveFile() override { fs::remove_all(folder); }

  // Changes the world, and writes it. Returns the bytes that the file should now have.
  Bytes write_next() {
    match.world.spawn(Rock{});
    EXPECT_EQ(match.world.save().write(path).message(), "");
    return match.save();
  }
  std::set<std::string> names() const {
    std::set<std::string> all;
    for (const auto& entry : fs::directory_iterator(folder)) all.insert(entry.path().filename().string());
    return all;
  }

  const fs::path folder = fs::path(testing::TempDir()) / ("saves-" + std::to_string(std::random_device()()));
  const std::string path = (folder / "world").string();
  const std::string previous = path + ".previous";
  Match match;
};

// This file must load for ever. Never replace it.
TEST(Saves, TheKeptFileOfVersion1Loads) {
  Match match;
  ASSERT_EQ(match.host.load(SAVES_SOURCE_DIR "/version1.save").message(), "");
  expect_sample(match);
}

TEST(Saves, ASaveThatIsCutOrHasAChangedByteAnywhereIsRefusedAndChangesNothing) {
  const Bytes whole = make_sample();
  Match match;
  for (std::size_t at = 0; at < whole.size(); at += at < 200 || at + 800 > whole.size() ? 1 : 97) {
    const rep::Error cut = match.host.load(std::span(whole).first(at));
    EXPECT_EQ(cut.code(), rep::Code::Invalid);
    EXPECT_EQ(cut.message(), at == 0 ? "the save is empty" : "the save is cut short");
    Bytes changed = whole;
    changed[at] ^= 0x10U;
    EXPECT_THAT(match.host.load(changed).message(), HasSubstr(at >= 1 && at <= 7 ? "not a save" : "is damaged")) << at;
  }
  Bytes longer = whole;
  longer.push_back(0);
  EXPECT_THAT(match.host.load(longer).message(), HasSubstr("it goes on after its end"));
  ASSERT_FALSE(match.host.load(whole));
  expect_sample(match);
}

TEST_F(SaveFile, EachWriteKeepsTheSaveBeforeItAndNothingElse) {
  const Bytes first = write_next();
  EXPECT_THAT(names(), ElementsAre("world"));
  EXPECT_EQ(read_bytes(path), first);
  const Bytes second = write_next();
  for (const char* leftover : {".new", ".previous.new", ".writing"}) write_bytes(path + leftover, {1});
  const Bytes third = write_next();
  EXPECT_THAT(names(), ElementsAre("world", "world.previous"));
  EXPECT_EQ(read_bytes(previous), second);
  EXPECT_EQ(read_bytes(path), third);
  Match loaded;
  EXPECT_FALSE(loaded.host.load(path));
  EXPECT_EQ(loaded.world.count(), 3U);
}

TEST_F(SaveFile, ASaveWithValuesThatANewSchemaDropsIsKeptForGood) {
  const auto schema_with = [](const std::string& type) {
    rep::Schema made;
    EXPECT_FALSE(
        made.parse(R"(include "replicate.fbs"; table Box (object) { xp: )" + type + R"( (audience: "host"); })"));
    return made;
  };
  const rep::Schema narrow = schema_with("int");
  Match before({}, narrow);
  rep_world_spawn(before.world.handle(), narrow.find("Box")->type, nullptr, nullptr);
  before.steps(7);
  ASSERT_FALSE(before.world.save().write(path));
  Match after({}, schema_with("long"));
  ASSERT_FALSE(after.host.load(path));
  for (int i = 0; i < 3; ++i) ASSERT_FALSE(after.world.save().write(path));
  const std::string suffix = ".tick" + std::to_string(before.world.tick());
  EXPECT_THAT(names(), ElementsAre("world", "world.previous", "world" + suffix));
  EXPECT_EQ(read_bytes(path + suffix), before.save());
}

TEST_F(SaveFile, AFileThatDoesNotLoadIsRefusedWithTheCauseAndIsNotReplaced) {
  const Bytes good = write_next();
  write_next();
  Bytes damaged = good;
  damaged[good.size() / 2] ^= 1U;
  Bytes as_text = good;
  std::erase(as_text, '\r');
  rep::Schema other;
  ASSERT_FALSE(other.parse(R"(include "replicate.fbs"; table Car (object) {})"));
  // The version is followed by its checksum.
  Bytes newer = good;
  std::ranges::copy(Bytes{2, 0, 0, 0, 0x97, 0x17, 0x4d, 0x8b}, &newer[12]);
  const std::vector<std::pair<Bytes, std::string>> cases{{damaged, "a checksum is wrong"},
                                                         {{good.begin(), good.end() - 30}, "is cut short"},
                                                         {{}, "is empty"},
                                                         {{'n', 'o', 't', 'e', 's'}, "is not a save"},
                                                         {as_text, "copied as text"},
                                                         {newer, "is from a newer release"},
                                                         {Match({}, other).save(), "is another game's"}};
  for (const auto& [bytes, cause] : cases) {
    write_bytes(path, bytes);
    EXPECT_THAT(Match().host.load(path).message(), testing::AllOf(HasSubstr(path), HasSubstr(cause)));
    EXPECT_THAT(match.world.save().write(path).message(), HasSubstr(cause));
    EXPECT_EQ(read_bytes(path), bytes);
    EXPECT_EQ(read_bytes(previous), good);
  }
}

TEST_F(SaveFile, APreviousSaveThatIsAllThatIsLeftIsNotPutAtRisk) {
  const Bytes good = write_next();
  write_next();
  fs::remove(path);
  EXPECT_EQ(Match().host.load(path).code(), rep::Code::System);
  EXPECT_THAT(Match().world.save().write(path).message(), HasSubstr("it is missing, but"));
  EXPECT_THAT(names(), ElementsAre("world.previous"));
  EXPECT_EQ(read_bytes(previous), good);
}

TEST_F(SaveFile, APathThatCannotBeAFileIsAnError) {
  for (const fs::path& bad : {folder, folder / "", folder / "missing" / "world", fs::path()}) {
    EXPECT_THAT(match.world.save().write(bad.string()).message(), HasSubstr("cannot write the save")) << bad;
    EXPECT_THAT(Match().host.load(bad.string()).message(), HasSubstr("cannot read the save")) << bad;
  }
  EXPECT_THAT(names(), IsEmpty());
}

TEST_F(SaveFile, WritersAtTheSameTimeAreTurnedAwayAndNeverMixed) {
  std::atomic<int> written = 0;
  const auto keep_writing = [&](const rep::Save& save) {
    for (int i = 0; i < 20; ++i) {
      const rep::Error error = save.write(path);
      EXPECT_THAT(error.message(), testing::AnyOf("", HasSubstr("another save is being written")));
      written += error ? 0 : 1;
    }
  };
  const Bytes other = make_sample();
  std::thread rival(keep_writing, Match(other).world.save());
  keep_writing(match.world.save());
  rival.join();
  EXPECT_GT(written, 0);
  EXPECT_THAT(read_bytes(path), testing::AnyOf(other, match.save()));
}

#ifndef _WIN32
TEST_F(SaveFile, AFullDiskCostsNeitherSave) {
  const Bytes older = write_next();
  const Bytes newer = write_next();
  match.world.set_save_data(Bytes(100'000));
  const rep::Save save = match.world.save();
  rlimit before{};
  getrlimit(RLIMIT_FSIZE, &before);
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  for (const std::size_t room : {std::size_t{0}, std::size_t{50'000}, save.bytes().size() - 1}) {
    const rlimit limit{room, before.rlim_max};
    setrlimit(RLIMIT_FSIZE, &limit);
    const rep::Error error = save.write(path);
    setrlimit(RLIMIT_FSIZE, &before);
    EXPECT_EQ(error.code(), rep::Code::System);
    EXPECT_THAT(error.message(), HasSubstr("too large"));
    EXPECT_THAT(names(), ElementsAre("world", "world.previous"));
    EXPECT_EQ(read_bytes(path), newer);
    EXPECT_EQ(read_bytes(previous), older);
  }
  std::signal(SIGXFSZ, handler);
  EXPECT_FALSE(save.write(path));
}

TEST_F(SaveFile, ALinkStaysALinkAndAPrivateFileStaysPrivate) {
  fs::create_symlink("real", path);
  write_next();
  fs::permissions(path, fs::perms::owner_read | fs::perms::owner_write);
  const Bytes last = write_next();
  EXPECT_TRUE(fs::is_symlink(path));
  EXPECT_THAT(names(), ElementsAre("real", "real.previous", "world"));
  EXPECT_EQ(read_bytes(folder / "real"), last);
  EXPECT_EQ(fs::status(path).permissions(), fs::perms::owner_read | fs::perms::owner_write);
}
#endif

}  // namespace
}  // namespace saves
