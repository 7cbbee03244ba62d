// The attributes `shared` and `attached` came after release 1.0. A game's own attributes of those names must keep their
// meaning, which is none, so Replicate's also have reserved names.
#include <array>
#include <cstdint>
#include <set>
#include <string>

#include <flatbuffers/idl.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <replicate/schema.h>

namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

const std::string kPrelude = "include \"replicate.fbs\"; struct Vec2 { x: float; y: float; }\n";
const std::string kOwnAttributes = R"(attribute "shared"; attribute "attached";)";

// A valid schema, with more attributes for its input and for its parent field.
std::string game(const std::string& on_input, const std::string& on_parent) {
  return "table Move (input" + on_input + ") { go: bool; }\n" +
         R"(table Man (object, controlled_by: "Move") { at: Vec2 (position); on: ulong (ref, parent)" + on_parent +
         "); }";
}

std::uint64_t fingerprint_of(const std::string& text) {
  replicate::Schema schema;
  EXPECT_EQ(schema.parse(kPrelude + text).message(), "");
  return schema ? schema.fingerprint() : 0;
}

// The text is made into a binary schema by FlatBuffers alone, as flatc would do it.
std::uint64_t binary_fingerprint_of(const std::string& text) {
  flatbuffers::Parser parser;
  std::array<const char*, 2> folders{SOURCE_DIR "/schemas", nullptr};
  EXPECT_TRUE(parser.Parse((kPrelude + text).c_str(), folders.data(), "game.fbs")) << parser.error_;
  parser.Serialize();
  replicate::Schema schema;
  EXPECT_EQ(schema.load_binary({parser.builder_.GetBufferPointer(), parser.builder_.GetSize()}).message(), "");
  return schema ? schema.fingerprint() : 0;
}

// `text` is on line 2.
void expect_mistake(const std::string& text, const std::string& subject, const std::string& words) {
  EXPECT_THAT(replicate::Schema().parse(kPrelude + text, "game.fbs").message(),
              AllOf(StartsWith("game.fbs:2: error: " + subject + ": "), HasSubstr(words), Not(HasSubstr("\n"))));
}

TEST(LaterAttributes, EachChangesTheFingerprint) {
  const std::set fingerprints{fingerprint_of(game("", "")), fingerprint_of(game(", shared", "")),
                              fingerprint_of(game("", ", attached")), fingerprint_of(game(", shared", ", attached"))};
  EXPECT_EQ(fingerprints.size(), 4U);
}

TEST(LaterAttributes, AGamesOwnKeepTheFingerprintOfRelease1) {
  constexpr std::uint64_t kOfRelease1 = 0xbe7082eb2dbdabb5;
  EXPECT_EQ(fingerprint_of(game("", "")), kOfRelease1);
  EXPECT_EQ(fingerprint_of(kOwnAttributes + game(", shared", ", attached")), kOfRelease1);
}

TEST(LaterAttributes, AGamesOwnMayStandAnywhereAndHaveValues) {
  EXPECT_EQ(
      fingerprint_of(kOwnAttributes + R"(enum E : byte (shared) { A } struct S (attached) { a: int (attached: 2); }
                                               table T (event, shared: "yes") { e: E (attached); s: S; })"),
      fingerprint_of("enum E : byte { A } struct S { a: int; } table T (event) { e: E; s: S; }"));
}

TEST(LaterAttributes, SharedOnAStringIsStillThatOfFlatBuffers) {
  EXPECT_EQ(fingerprint_of(game(", shared", "") + "table Chat (event) { text: string (shared, max_length: 9); }"),
            fingerprint_of(game(", shared", "") + "table Chat (event) { text: string (max_length: 9); }"));
}

TEST(LaterAttributes, AGameMayOwnOneNameAndUseTheOther) {
  EXPECT_EQ(fingerprint_of(R"(attribute "shared";)" + game(", shared", ", attached")),
            fingerprint_of(game("", ", attached")));
}

TEST(LaterAttributes, TheReservedNamesAlwaysMeanReplicates) {
  const std::uint64_t both = fingerprint_of(game(", shared", ", attached"));
  const std::string reserved = game(", replicate_shared", ", replicate_attached");
  EXPECT_EQ(fingerprint_of(reserved), both);
  EXPECT_EQ(fingerprint_of(kOwnAttributes + reserved), both);
  EXPECT_EQ(fingerprint_of(game(", shared, replicate_shared", ", replicate_attached, attached")), both);
}

TEST(LaterAttributes, OnlyTheReservedNamesCountInABinarySchema) {
  EXPECT_EQ(binary_fingerprint_of(game(", replicate_shared", ", replicate_attached")),
            fingerprint_of(game(", shared", ", attached")));
  EXPECT_EQ(binary_fingerprint_of(game(", shared", ", attached")), fingerprint_of(game("", "")));
}

TEST(LaterAttributes, SharedBelongsOnAnInputsTable) {
  expect_mistake(R"(table T (object, audience: "everyone", shared) { a: int; })", "T", "an input's table");
  expect_mistake("table T (command, shared) { a: int; }", "T", "an input's table");
  expect_mistake("table T (input) { a: int (replicate_shared); }", "T.a", "an input's table");
  expect_mistake(R"(table T (input, shared: "no") { a: int; })", "T", "takes no value");
  expect_mistake("table T (input, shard) { a: int; }", "T", "did you mean `shared`?");
}

TEST(LaterAttributes, AttachedBelongsOnTheParentOfAnObjectWithAPublicPosition) {
  const auto object = [](const std::string& fields) { return "table T (object) { " + fields + " }"; };
  expect_mistake("table T (object, attached) { at: Vec2 (position); }", "T", "an object's `parent` field");
  expect_mistake("table T (event) { on: ulong (ref, attached); }", "T.on", "an object's `parent` field");
  expect_mistake(object("at: Vec2 (position); on: ulong (ref, attached);"), "T.on",
                 "write `on: ulong (ref, parent, attached)`");
  expect_mistake(object("on: ulong (ref, parent, attached);"), "T.on", "mark a field `position`");
  expect_mistake(object(R"(at: Vec2 (position); on: ulong (ref, parent, attached, audience: "owner");)"), "T.on",
                 "remove their audience");
  expect_mistake(object(R"(at: Vec2 (position, audience: "host"); on: ulong (ref, parent, attached);)"), "T.on",
                 "remove their audience");
  expect_mistake(object(R"(at: Vec2 (position); on: ulong (ref, parent, attached: "no");)"), "T.on", "takes no value");
  expect_mistake(object("at: Vec2 (position); on: [ulong] (ref, parent, attached, max_length: 2);"), "T.on", "parent");
}

TEST(LaterAttributes, AnObjectWithoutAnInputMayBePredicted) {
  EXPECT_NE(fingerprint_of("table Ball (object) { at: Vec2 (position, predicted); }"), 0U);
}

}  // namespace
