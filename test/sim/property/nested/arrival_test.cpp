// Random matches with nested tables, unions, lists, maps and optionals, between a host and clients of three versions of
// its schema. To try another schema, set REPLICATE_SCHEMA to "FILE.fbs [-I DIR]...".
#include <fstream>
#include <sstream>

#include <gtest/gtest.h>

#include "sim/property/nested/match.h"
#include "sim/property/seeds.h"

namespace nested {
namespace {

constexpr int kVersionCount = 3;

const char* other_schema() { return std::getenv("REPLICATE_SCHEMA"); }  // NOLINT(concurrency-mt-unsafe)

void check(const replicate::Error& error) {
  if (error) throw std::runtime_error(error.message());
}

replicate::Schema load_other_schema() {
  std::vector<std::string> files;
  std::vector<std::string> folders;
  std::istringstream words(other_schema());
  for (std::string word; words >> word;) {
    const bool folder = word == "-I" && words >> word;
    (folder ? folders : files).push_back(word);
  }
  replicate::Schema schema;
  check(schema.load(files, folders));
  return schema;
}

replicate::Schema load_own_schema(int version) {
  const auto number_after = [](const std::string& line, std::size_t at) { return line[at + 9] - '0'; };
  std::string text;
  std::ifstream file(NESTED_SCHEMA);
  for (std::string line; std::getline(file, line); text += '\n') {
    const std::size_t since = line.find("// since ");
    const std::size_t until = line.find("// until ");
    if (until != std::string::npos && version <= number_after(line, until)) line.erase(0, line.find(':') + 1);
    if (since == std::string::npos || version >= number_after(line, since)) text += line;
  }
  replicate::Schema schema;
  check(schema.parse(text, "nested.fbs"));
  return schema;
}

Versions load_versions() {
  Versions all;
  replicate::Schema newest = other_schema() != nullptr ? load_other_schema() : load_own_schema(kVersionCount);
  for (int version = 1; version < kVersionCount && other_schema() == nullptr; ++version) {
    check(newest.accept(all.emplace_back(load_own_schema(version)).schema()));
  }
  all.emplace_back(newest).date_variables(all);
  return all;
}

const Versions& versions() {
  static const Versions all = load_versions();
  return all;
}

class NestedValues : public testing::TestWithParam<std::uint64_t> {};

TEST_P(NestedValues, ReachEachClientAsItsSchemaAndItsAccessAllow) {
  Tally tally;
  EXPECT_EQ(play_match(versions(), GetParam(), tally), "");
}

INSTANTIATE_TEST_SUITE_P(Seeds, NestedValues, property::chosen_seeds(150), testing::PrintToStringParamName());

class RecordedNestedValues : public testing::TestWithParam<std::uint64_t> {};

// A third of the matches are played under the oldest schema and shown under the newest, and a third the other way
// round.
TEST_P(RecordedNestedValues, AreReplayedAsTheHostHadThem) {
  static const Versions oldest = [] {
    Versions one;
    one.emplace_back(versions().front().schema()).date_variables(one);
    return one;
  }();
  Tally tally;
  const Version& viewer = GetParam() % 3 == 1 ? versions().front() : versions().back();
  EXPECT_EQ(replay_match(GetParam() % 3 == 0 ? oldest : versions(), viewer, GetParam(), tally), "");
  EXPECT_GT(tally["replayed"], 0);
}

INSTANTIATE_TEST_SUITE_P(Seeds, RecordedNestedValues, property::chosen_seeds(45), testing::PrintToStringParamName());

// An input travels only if it steers an object, and a host-only object never does.
bool can_travel(const Table& table) {
  if (table.kind == REP_KIND_OBJECT) return table.audience != REP_SEEN_BY_HOST;
  return table.kind != REP_KIND_INPUT || std::ranges::count(versions().back().tables(), table.type, &Table::input) != 0;
}

TEST(NestedTables, EachArrivesEqualInBothEncodings) {
  constexpr std::size_t kEnough = 5;
  for (const Table& table : versions().back().tables()) {
    if (!can_travel(table)) continue;
    Tally tally;
    const auto arrivals = [&](bool tables) { return tally[Seat{.most = {}, .tables = tables}.label(table.name)]; };
    for (std::uint64_t seed = 1; seed <= 20 && std::min(arrivals(false), arrivals(true)) < kEnough; ++seed) {
      EXPECT_EQ(play_match(versions(), seed, tally, table.type), "") << table.name << ", seed " << seed;
    }
    EXPECT_GE(std::min(arrivals(false), arrivals(true)), kEnough) << table.name;
  }
}

TEST(NestedMatches, BringAboutWhatTheirChecksAreFor) {
  if (other_schema() != nullptr) GTEST_SKIP() << "This is about the test's own schema.";
  // The search of packets must be able to find each kind of secret, where that is allowed.
  std::vector<std::string> wanted{"deepest", marker_for({REP_SEEN_BY_TEAM, 0}), marker_for({REP_SEEN_BY_OWNER, 0})};
  for (std::size_t version = 0; version < versions().size(); ++version) {
    wanted.push_back(marker_for({REP_SEEN_BY_EVERYONE, version}));
    for (const int level : {1, 2}) wanted.push_back(fmt::format("version {} at level {}", version + 1, level));
  }
  Tally tally;
  for (std::uint64_t seed = 1; seed <= 40; ++seed) play_match(versions(), seed, tally);
  EXPECT_GT(tally["too deep"], 0);
  for (const bool tables : {false, true}) {
    const Seat seat{.most = {}, .tables = tables};
    for (const std::string& what : wanted) EXPECT_GT(tally[seat.label(what)], 0) << seat.label(what);
  }
}

}  // namespace
}  // namespace nested
