// Schemas whose files are in memory.
#include <cstddef>
#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <replicate/schema.h>

namespace {

using replicate::SchemaFile;

constexpr std::string_view kShipFile = R"(include "replicate.fbs"; include "parts/engine.fbs"; include "vec.fbs";
table Ship (object) { at: Vec (position); engine: Engine; })";
constexpr std::string_view kEngineFile = R"(include "../vec.fbs"; table Engine { thrust: Vec; })";
constexpr std::string_view kVecFile = "struct Vec { x: float; y: float; }";

std::uint64_t ship_fingerprint() {
  replicate::Schema whole;
  const char* text = R"(include "replicate.fbs"; struct Vec { x: float; y: float; } table Engine { thrust: Vec; }
                        table Ship (object) { at: Vec (position); engine: Engine; })";
  EXPECT_EQ(whole.parse(text).message(), "");
  return whole.fingerprint();
}

std::string error_in_memory(const std::vector<SchemaFile>& files) {
  return replicate::Schema().load({"game.fbs"}, {}, files).message();
}

TEST(MemoryFiles, IncludesAreRelativeAndAFileThatTwoNameIsReadOnce) {
  replicate::Schema schema;
  const std::vector<SchemaFile> files{
      {"my game/game.fbs", kShipFile}, {"./my game\\parts\\engine.fbs", kEngineFile}, {"my game/vec.fbs", kVecFile}};
  ASSERT_EQ(schema.load({"my game\\game.fbs"}, {}, files).message(), "");
  EXPECT_EQ(schema.fingerprint(), ship_fingerprint());
}

TEST(MemoryFiles, IncludeFoldersAndByteOrderMarksWorkAsOnDisk) {
  const std::string marked = "\xEF\xBB\xBF// A point.\r\n" + std::string(kVecFile) + "\r\n";
  const std::vector<SchemaFile> files{
      {"game.fbs", kShipFile}, {"sdk/parts/engine.fbs", kEngineFile}, {"sdk/vec.fbs", marked}};
  replicate::Schema schema;
  ASSERT_EQ(schema.load({"game.fbs"}, {"sdk"}, files).message(), "");
  EXPECT_EQ(schema.fingerprint(), ship_fingerprint());
}

TEST(MemoryFiles, TheFileSystemIsNeverRead) {
  const std::string real = SOURCE_DIR "/test/unit/schema/every_kind.fbs";
  ASSERT_EQ(replicate::Schema().load({real}).message(), "");
  EXPECT_THAT(replicate::Schema().load({real}, {}, {}).message(), testing::HasSubstr("there is no such file"));
  const std::string including = "include \"" + real + "\";";
  EXPECT_THAT(error_in_memory({{"game.fbs", including}}), testing::HasSubstr("add it to the files that are given"));
}

TEST(MemoryFiles, MistakesNameTheirFileAndLine) {
  EXPECT_THAT(error_in_memory({{"game.fbs", "include \"vecs.fbs\";"}, {"vec.fbs", kVecFile}}),
              testing::EndsWith("\"vecs.fbs\" was not found; did you mean `vec.fbs`?"));
  EXPECT_THAT(error_in_memory({{"game.fbs", "include \"a/b.fbs\";"}, {"a/b.fbs", "\nstruct V { x: flaot; }"}}),
              testing::StartsWith("a/b.fbs:2: error: V.x"));
  EXPECT_THAT(error_in_memory({{"game.fbs", kShipFile}, {"./game.fbs", kVecFile}}),
              testing::HasSubstr("two different files have this path"));
}

TEST(MemoryFiles, TextMayIncludeThemUnlessTheOptionsAreFromBeforeTheyExisted) {
  const std::vector<rep_schema_file> files{{"parts/engine.fbs", {kEngineFile.data(), kEngineFile.size()}},
                                           {"vec.fbs", {kVecFile.data(), kVecFile.size()}}};
  rep_schema_options options{sizeof(options), nullptr, 0, files.data(), files.size()};
  const rep_text text{kShipFile.data(), kShipFile.size()};
  rep_schema* schema = nullptr;
  ASSERT_EQ(replicate::Error(rep_schema_parse(text, "game.fbs", &options, &schema)).message(), "");
  EXPECT_EQ(rep_schema_fingerprint(schema), ship_fingerprint());
  rep_schema_free(schema);

  options.size = offsetof(rep_schema_options, files);
  EXPECT_THAT(replicate::Error(rep_schema_parse(text, "game.fbs", &options, &schema)).message(),
              testing::HasSubstr("name its folder with -I"));
}

}  // namespace
