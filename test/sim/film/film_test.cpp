// Recording a lockstep match and replaying it, also from films that are cut short, damaged or of another game.
#include <filesystem>
#include <fstream>
#include <random>
#include <set>

#include <gmock/gmock.h>
#include <boost/crc.hpp>

#include "sim/film/recording.h"

namespace films {
namespace {

using testing::HasSubstr;

constexpr const char* kVersion1 = FILM_SOURCE_DIR "/version1.film";
constexpr std::size_t kSignatureSize = 12;
constexpr std::size_t kHeadSize = kSignatureSize + 8;

std::string read(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

std::string number(std::size_t value) { return {reinterpret_cast<const char*>(&value), 4}; }

std::string checked(const std::string& bytes) {
  boost::crc_32_type crc;
  crc.process_bytes(bytes.data(), bytes.size());
  return bytes + number(crc.checksum());
}

// Splits a film into its records. Each keeps its size and its checksums.
std::vector<std::string> records_of(const std::string& film) {
  std::vector<std::string> records;
  for (std::size_t at = kHeadSize; at < film.size(); at += records.back().size()) {
    std::uint32_t size = 0;
    film.copy(reinterpret_cast<char*>(&size), 4, at);
    records.push_back(film.substr(at, size + 12));
  }
  return records;
}

rep::Schema edited_schema(const std::string& from, const std::string& to) {
  rep::Schema schema;
  const rep::Error error = schema.parse(replaced(read(FILM_SOURCE_DIR "/pad.fbs"), from, to));
  if (error) throw std::runtime_error(error.message());
  return schema;
}

struct Film : testing::Test {
  ~Film() override { std::filesystem::remove(path); }

  Replay play(const std::string& bytes) const {
    std::filesystem::remove(path);  // Some file systems wait for the disk when a file is emptied and rewritten.
    std::ofstream(path, std::ios::binary) << bytes;
    return Replay(path);
  }

  bool is_a_start_of_whole(const Replay& part) const {
    return std::ranges::mismatch(part.hashes, whole.hashes).in1 == part.hashes.end();
  }

  const std::string path = testing::TempDir() + std::to_string(std::random_device()()) + ".film";
  const std::string film = read(kVersion1);
  const Replay whole{kVersion1};
};

TEST_F(Film, Version1PlaysForGood) {
  EXPECT_FALSE(whole.ending) << whole.ending.message();
  ASSERT_EQ(whole.hashes.size(), 90U);
  EXPECT_EQ(whole.hashes.back(), 0x1cd61ca7c69df3efU);
  EXPECT_EQ(whole.present, 0b101U);
  EXPECT_TRUE(whole.desyncs.empty());
  const rep::RingMatch match = whole.ring.match();
  EXPECT_EQ(match.players, 3U);
  EXPECT_EQ(match.setup.tick_rate, kSetup.tick_rate);
  EXPECT_EQ(match.setup.seed, kSeed);
  EXPECT_TRUE(std::ranges::equal(match.setup.settings, kSettings));
}

TEST_F(Film, ReplaysToTheLiveHashes) {
  for (const Script& script : {Script{{200}, 1, 1}, Script{{90, 40, 90}}, Script{{99, 99, 20, 99, 99, 60, 99, 99}}}) {
    const Game live = record(path, script);
    const Replay replay(path);
    EXPECT_EQ(live.hashes.size(), script.last_ticks[0]);
    EXPECT_EQ(replay.hashes, live.hashes);
    EXPECT_FALSE(replay.ending) << replay.ending.message();
    EXPECT_TRUE(replay.desyncs.empty());
  }
}

TEST_F(Film, InputThatRepeatsTakesAFewBytesASecond) {
  record(path, {{2000, 2000}, 1000, 1000});
  EXPECT_EQ(Replay(path).hashes.size(), 2000U);
  EXPECT_LT(read(path).size(), 2000 + 100 * 80U);
}

TEST_F(Film, AGameThatGoesAstrayIsToldAtTheNextRecordedHash) {
  EXPECT_EQ(Replay(kVersion1, net::schema(), 31).desyncs, std::vector<rep::Tick>{33});
}

TEST_F(Film, CutAtAnyBytePlaysItsWholeRecordsAndSaysSo) {
  std::set<std::size_t> lengths;
  for (std::size_t size = 1; size < film.size(); ++size) {
    const Replay part = play(film.substr(0, size));
    ASSERT_EQ(part.ending.code(), rep::Code::Interrupted) << size << ": " << part.ending.message();
    ASSERT_THAT(part.ending.message(), HasSubstr("cut short"));
    ASSERT_TRUE(is_a_start_of_whole(part)) << size;
    lengths.insert(part.hashes.size());
  }
  EXPECT_EQ(lengths.size(), records_of(film).size() - 1);
  EXPECT_EQ(*lengths.rbegin(), whole.hashes.size());
}

TEST_F(Film, AChangeToAnyByteIsFoundBeforeItIsPlayed) {
  for (std::size_t at = 0; at < film.size(); ++at) {
    std::string changed = film;
    changed[at] = static_cast<char>(changed[at] ^ 1 << at % 8);
    const Replay part = play(changed);
    ASSERT_THAT(part.ending.message(), HasSubstr(at >= 1 && at <= 7 ? "is not a film" : "is damaged")) << at;
    ASSERT_TRUE(is_a_start_of_whole(part)) << at;
  }
}

TEST_F(Film, ABadFileGetsItsCause) {
  const std::string head = film.substr(0, kHeadSize);
  const std::vector<std::string> records = records_of(film);
  std::string utf16 = "\xff\xfe";
  for (const char byte : film) utf16 += {byte, 0};
  const std::pair<std::string, const char*> cases[] = {
      {"", "is empty"},
      {"\x89PNG\r\n\x1a\n and so on", "is not a film"},
      {replaced(film, "\n", "\r\n"), "copied as text"},
      {replaced(film, "\r\n", "\n"), "copied as text"},
      {replaced(film, "\x89", "\xef\xbf\xbd"), "copied as text"},
      {utf16, "copied as text"},
      {film.substr(0, kSignatureSize) + checked(number(2)), "newer release: it has version 2"},
      {head + checked(number(0xffffffff)), "impossible size"},
      {head + checked(number(8)) + checked("nonsense"), "malformed"},
      {head + records[1], "does not begin with a match"},
      {head + records[0] + records[2], "missing or out of place"},
      {head + records[0] + records[1] + records.back(), "missing or out of place"},
      {film + film, "something follows its end"},
  };
  for (const auto& [bytes, cause] : cases) {
    EXPECT_THAT(play(bytes).ending.message(), testing::AllOf(HasSubstr(cause), HasSubstr(path)));
  }
  EXPECT_THAT(Replay(path + ".absent").ending.message(), HasSubstr("No such file"));
  EXPECT_EQ(Replay(FILM_SOURCE_DIR).ending.code(), rep::Code::System);
  EXPECT_THAT(rep::Ring<Pad>(net::schema()).record(path + "/below").message(), HasSubstr("cannot write the film"));
}

TEST_F(Film, AnotherInputTableIsNamed) {
  const char* const cases[][3] = {
      {"-3..400", "-3..401", "\"count\" has another type, range or step"},
      {"0.125", "0.25", "\"stick.x\" has another"},
      {"single: float", "single: double", "\"single\" has another"},
      {"Idle, Top", "Idle, Low, Top", "the enum of \"gear\""},
      {"ubyte:2", "ubyte:1", "only the film has the field \"keys.down[1]\""},
      {"wide: ulong;", "wide: ulong; more: bool;", "the film lacks the field \"more\""},
  };
  for (const auto& [from, to, cause] : cases) {
    const rep::Error error = rep::Ring<Pad>(edited_schema(from, to)).play_film(kVersion1);
    EXPECT_EQ(error.code(), rep::Code::SchemaMismatch);
    EXPECT_THAT(error.message(), HasSubstr(cause));
  }
}

TEST_F(Film, OutlivesOtherTablesAndANewOrderOfFields) {
  const rep::Schema grown = edited_schema("table Pad", "table A (input) { a: int; } table B (event) {} table Pad");
  EXPECT_EQ(Replay(kVersion1, grown).hashes, whole.hashes);

  // `single` and `yaw` have the same size, so the struct is still a Pad with those two swapped.
  std::string text = replaced(read(FILM_SOURCE_DIR "/pad.fbs"), "single: float", "SWAP");
  const std::string yaw = R"(yaw: float (angle: "degrees", bits: 8))";
  rep::Schema swapped;
  ASSERT_FALSE(swapped.parse(replaced(replaced(text, yaw, "single: float"), "SWAP", yaw)));
  rep::Ring<Pad> ring(swapped);
  ASSERT_FALSE(ring.play_film(kVersion1));
  ring.set_speed(INFINITY);
  ring.receive(kFrame);
  Game game;
  for (const rep::Turn<Pad> turn : ring.turns()) {
    std::vector<Pad> pads(turn.inputs.begin(), turn.inputs.end());
    for (Pad& pad : pads) std::swap(pad.single, pad.yaw);
    game.step({turn.tick, turn.present, pads});
  }
  EXPECT_EQ(game.hashes, whole.hashes);
}

TEST_F(Film, PlaysAtTheSpeedAskedFor) {
  rep::Ring<Pad> ring(net::schema());
  ASSERT_FALSE(ring.play_film(kVersion1));
  rep::Time now{};
  ring.receive(now);
  for (const double speed : {1.0, 0.0, 2.5, 0.5}) {
    ring.set_speed(speed);
    int ticks = 0;
    for (int frame = 0; frame < 100; ++frame) {
      ring.receive(now += kFrame);
      for ([[maybe_unused]] const rep::Turn<Pad> turn : ring.turns()) ++ticks;
    }
    EXPECT_NEAR(ticks, speed * kSetup.tick_rate, 1);
  }
}

}  // namespace
}  // namespace films
