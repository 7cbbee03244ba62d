// What loading makes of a valid schema: its variables, their order and bits, and the fingerprint.
#include <fstream>
#include <numbers>
#include <random>
#include <set>
#include <sstream>
#include <string>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "codec/value/value.h"
#include "schema/names.h"
#include "schema/text/load_text.h"

namespace replicate::impl {
namespace {

using testing::ElementsAre;

const std::string kFolder = SOURCE_DIR "/test/unit/schema/";

std::shared_ptr<const Schema> model_of(const std::string& text) {
  const LoadedSchema loaded = load_schema_text("include \"replicate.fbs\"; " + text);
  if (loaded.error) throw std::runtime_error(loaded.error.message);
  return loaded.model;
}

Layout layout_of(const std::string& fields, const std::string& before = "") {
  // A layout points into its schema.
  static std::vector<std::shared_ptr<const Schema>> kept;
  kept.push_back(model_of(before + " table T (object, audience: \"everyone\") {" + fields + "}"));
  return kept.back()->types.front()->layout;
}

template <class Member>
auto each(const Layout& layout, Member member) {
  std::vector<std::remove_cvref_t<decltype(layout.variables[0].*member)>> values;
  values.reserve(layout.variables.size());
  for (const Variable& variable : layout.variables) values.push_back(variable.*member);
  return values;
}

TEST(Model, IntegersTakeTheBitsOfTheirRange) {
  const Layout layout = layout_of(R"(a: bool; b: short; c: int (range: "-3..4"); d: int (range: "7..7"); e: long;
      f: ulong (range: "18446744073709551614..18446744073709551615"); g: E; h: F;)",
                                  "enum E : int { A = -1, B, C } enum F : ubyte (bit_flags) { X, Y = 4 }");
  EXPECT_THAT(each(layout, &Variable::bits), ElementsAre(1, 16, 3, 0, 64, 1, 2, 5));
  EXPECT_THAT(each(layout, &Variable::lowest), ElementsAre(0, -32768, -3, 7, INT64_MIN, -2, -1, 0));
  EXPECT_THAT(each(layout, &Variable::word), ElementsAre(0, 1, 2, 3, 4, 6, 7, 8));
}

TEST(Model, ZeroIsExactWhereTheRangeStartsOnAStep) {
  const Layout layout =
      layout_of(R"(a: float (range: "-0.3..0.3", step: "0.1"); b: float (range: "-0.25..1", step: "0.1");)");
  EXPECT_THAT(each(layout, &Variable::origin), ElementsAre(0, -0.25));
  EXPECT_THAT(each(layout, &Variable::lowest), ElementsAre(-3, 0));
  EXPECT_THAT(each(layout, &Variable::span), ElementsAre(6, 12));
}

TEST(Model, TheFinestStepAllowedSurvivesTheTripThroughMemory) {
  const Layout layout = layout_of(R"(a: float (range: "0..100000", step: "0.0079");
                                     b: double (range: "1e12..1.000001e12", step: "0.002");)");
  Buffer value = layout.defaults;
  for (const Variable& variable : layout.variables) {
    for (auto wire = static_cast<Word>(variable.span - 5000); wire <= variable.span; ++wire) {
      std::array<Word, 2> words{wire, wire};
      dequantise(variable, words.data(), value.data());
      ASSERT_EQ(quantise(variable, value.data(), words.data()), Fit::Good);
      ASSERT_EQ(words[variable.word], wire) << variable.path;
    }
  }
}

TEST(Model, VariablesAreOrderedBySightWhileFieldsKeepTheirPlaces) {
  const auto schema = model_of(R"(table T (object, audience: "nearby") {
      secret: ubyte (audience: "host"); gold: long (audience: "owner"); gone: int (deprecated);
      name: string (max_length: 4); plan: short (audience: "team"); })");
  const Type& type = *schema->objects[0];
  EXPECT_THAT(each(type.layout, &Variable::path), ElementsAre("T.name", "T.plan", "T.gold", "T.secret"));
  EXPECT_THAT(each(type.layout, &Variable::offset), ElementsAre(16, 28, 8, 0));
  EXPECT_THAT(each(type.layout, &Variable::word), ElementsAre(0, 2, 3, 5));
  EXPECT_THAT(type.visible, ElementsAre(1, 2, 3, 4));
  EXPECT_EQ(type.fields[2].id, 3);
  EXPECT_EQ(type.fields[1].first_variable, 2U);
  EXPECT_EQ(type.layout.size, 32U);
}

TEST(Model, AFieldsAttributesReachTheMembersThatHaveNoneOfTheirOwn) {
  const Layout layout = layout_of(R"(s: S (range: "0..10", step: "0.5");)", R"(
      struct Q (quaternion) { w: float; x: float; y: float; z: float; }
      struct S { a: float; b: float (step: 2); yaw: float (angle); n: ubyte; q: Q; c: [float:2]; })");
  using enum Coding;
  EXPECT_THAT(each(layout, &Variable::coding),
              ElementsAre(Quantised, Quantised, Angle, Integer, Quaternion, Quantised, Quantised));
  EXPECT_THAT(each(layout, &Variable::span), ElementsAre(20, 5, 4095, 255, 0, 20, 20));
  EXPECT_DOUBLE_EQ(layout.variables[2].step, std::numbers::pi / 2048);
  EXPECT_EQ(layout.variables[4].real_part, 0);
  EXPECT_EQ(layout.variables[6].path, "T.s.c[1]");
  const auto cluster = each(layout, &Variable::cluster);
  EXPECT_EQ(cluster[0], cluster[4]);
  EXPECT_NE(cluster[4], cluster[5]);
  EXPECT_EQ(cluster[5], cluster[6]);
}

TEST(Model, PositionsAndRotationsAreSmoothUnlessToldOtherwise) {
  const Layout layout = layout_of(R"(at: V (position); a: float (angle); b: float (angle, smooth: "step"); c: float;
      d: float (smooth: "linear"); e: float (angle, smooth: "angle"); list: [float] (angle, max_length: 2);)",
                                  "struct V { x: float; y: float; }");
  EXPECT_THAT(each(layout, &Variable::smooth), ElementsAre(true, true, true, false, false, true, true, false));
  EXPECT_THAT(each(*layout.variables.back().element, &Variable::smooth), ElementsAre(false));
}

TEST(Model, AnEnumWithoutZeroStartsAtItsFirstMember) {
  const Layout layout = layout_of("list: [E] (max_length: 1);", "enum E : ubyte { A = 3, B }");
  EXPECT_THAT(layout.variables[0].element->defaults, ElementsAre(3));
}

TEST(Model, TablesThatNothingReachesAreIgnored) {
  const std::string used = "table T (event) { a: int; }";
  const auto model = model_of(used + "union U { Unused } table Unused { a: float (step: 1); u: U; }");
  EXPECT_EQ(model->tables.size(), 1);
  EXPECT_EQ(model->fingerprint, model_of(used)->fingerprint);
}

TEST(Model, AnObjectWithNoPlaceIsSeenByEveryone) {
  EXPECT_EQ(model_of("table T (object) { a: int; }")->types.front()->audience, Audience::Everyone);
}

TEST(Model, APositionMayLieAtAnyDepth) {
  const auto position_of = [](const std::string& fields) {
    const auto model = model_of(R"(struct Tile { x: int; y: int; } struct Pose { turn: float; at: Tile (position); }
        table Point { x: float; y: float; z: float; } table Body { speed: Tile; at: Tile (position); }
        table T (object) {)" + fields +
                                "}");
    std::string paths;
    for (const std::uint32_t index : model->types[0]->position)
      paths += model->types[0]->layout.variables[index].path + " ";
    return paths;
  };
  EXPECT_EQ(position_of("pose: Pose;"), "T.pose.at.x T.pose.at.y ");
  EXPECT_EQ(position_of("p: Point (position);"), "T.p.x T.p.y T.p.z ");
  EXPECT_EQ(position_of("body: Body; own: Tile (position);"), "T.own.x T.own.y ");
  EXPECT_EQ(position_of("a: Body; b: Body (position);"), "T.b.at.x T.b.at.y ");
  EXPECT_EQ(position_of("list: [Body];"), "");
}

TEST(Model, TheFingerprintFollowsEverythingNested) {
  std::set<std::uint64_t> seen;
  for (const char* text : {
           "table P { k: int; } table T (event) { p: P; }",
           "table P { k: int; } table T (event) { p: P (required); }",
           "table P { k: int = null; } table T (event) { p: P; }",
           "table P { k: int; } table T (event) { p: [P]; }",
           "table P { k: uint; } table T (event) { p: [P]; }",
           "table P { k: int (key); } table T (event) { p: [P]; }",
           "table P { k: int; } union U { P } table T (event) { p: U; }",
           "table P { k: int; } union U { P = 2 } table T (event) { p: U; }",
           "table P { k: int; } union U { P } table T (event) { p: [U]; }",
           "table P { k: int; } union U { P = 2 } table T (event) { p: [U]; }",
           "table T (event) { p: string; }",
           "table T (event) { p: string = \"0\"; }",
       }) {
    EXPECT_TRUE(seen.insert(model_of(text)->fingerprint).second) << text;
  }
}

void expect_valid_defaults(const Layout& layout) {
  ASSERT_EQ(layout.defaults.size(), layout.size);
  for (const Variable& variable : layout.variables) {
    if (variable.element) expect_valid_defaults(*variable.element);
    EXPECT_TRUE(variable.words == 0 || admit_value(variable, Buffer(layout.defaults).data())) << variable.path;
  }
}

TEST(Model, EveryDefaultIsAValidValue) {
  const LoadedSchema loaded = load_schema_files(std::array{kFolder + "every_kind.fbs"});
  ASSERT_EQ(loaded.error.message, "");
  for (const auto& type : loaded.model->types) expect_valid_defaults(type->layout);
}

TEST(Model, KeysAreFnv1aOfTheQualifiedName) {
  EXPECT_EQ(model_of("table foobar (event) {}")->types[0]->key, 0xbf9cf968U);
  EXPECT_EQ(model_of("namespace a.b; table C (event) {}")->types[0]->key, key_of("a.b.C"));
}

const std::string kBase = R"(struct V { x: float; y: float; } enum Why : ubyte { No, Never }
    table Move (input) { jump: bool; }
    table Ask (request, refusal: "Why") { what: [ulong] (ref: "P", max_length: 4); }
    table P (object, controlled_by: "Move") { at: V (position, range: "-8..8", step: "0.5"); hp: int = 5; })";

std::uint64_t fingerprint_with(const std::string& from, const std::string& to) {
  std::string text = kBase;
  return model_of(text.replace(text.find(from), from.size(), to))->fingerprint;
}

TEST(Fingerprint, IsPinned) { EXPECT_EQ(model_of(kBase)->fingerprint, 0xd78dca3448c22be0U); }

TEST(Fingerprint, IgnoresWhatTheOtherSideNeedNotKnow) {
  const std::vector<std::pair<std::string, std::string>> edits{
      {"table P", "// A comment.\r\n\t table\nP"},
      {R"("-8..8", step: "0.5")", R"(" -8.0 .. +8", step: "5e-1")"},
      {"(object,", R"((priority: 3, radius: 9, max_rate: 2, notify, audience: "nearby", object,)"},
      {"struct V", "struct Unused { a: int; } struct V"},
      {"hp: int", "hp: int32"},
  };
  for (const auto& [from, to] : edits) EXPECT_EQ(fingerprint_with(from, to), model_of(kBase)->fingerprint) << to;
  EXPECT_EQ(model_of("table A (event) {} table B (event) {}")->fingerprint,
            model_of("table B (event) {} table A (event) {}")->fingerprint);
}

TEST(Fingerprint, ChangesWithAnythingOnTheWireOrItsMeaning) {
  const std::vector<std::pair<std::string, std::string>> edits{
      {"-8..8", "-8..9"},
      {"-8..8", "-7..9"},
      {"0.5", "0.25"},
      {"hp:", "mp:"},
      {"hp: int", "hp: uint"},
      {"= 5", "= 6"},
      {"= 5", R"(= 5 (audience: "owner"))"},
      {"= 5", "= 5 (predicted)"},
      {"hp:", "old: int (deprecated); hp:"},
      {"x: float; y", "y: float; x"},
      {"(request", "(command"},
      {"Never", "Never = 2"},
      {"Never", "Later"},
      {R"(ref: "P")", "ref"},
      {"max_length: 4", "max_length: 5"},
      {"jump: bool", "jump: bool (press)"},
      {"(object", "(object, atomic"},
      {"(object", R"((object, audience: "team")"},
      {R"(, controlled_by: "Move")", ""},
      {"(position", R"((position, smooth: "step")"},
      {"struct V", "namespace n; struct V"},
      {"struct V", "table New (event) {} struct V"},
  };
  std::set<std::uint64_t> seen{model_of(kBase)->fingerprint};
  for (const auto& [from, to] : edits) EXPECT_TRUE(seen.insert(fingerprint_with(from, to)).second) << to;
}

TEST(Loader, GivesAModelOrAnErrorForAnyDamagedText) {
  std::ostringstream whole;
  whole << std::ifstream(kFolder + "every_kind.fbs").rdbuf();
  std::mt19937 random(1);
  for (int round = 0; round < 500; ++round) {
    std::string text = whole.str();
    const std::string piece = text.substr(random() % text.size(), random() % 6);
    text.replace(random() % text.size(), random() % 6, piece);
    const LoadedSchema loaded = load_schema_text(text, kFolder + "damaged.fbs");
    ASSERT_NE(loaded.model != nullptr, static_cast<bool>(loaded.error)) << text;
  }
}

TEST(Loader, GivesAModelOrAnErrorForAnyDamagedBinary) {
  const Buffer whole = load_schema_files(std::array{kFolder + "every_kind.fbs"}).binary;
  EXPECT_THAT(load_schema_binary(Bytes(whole).first(100)).error.message, testing::HasSubstr("not a binary schema"));
  std::mt19937 random(1);
  for (int round = 0; round < 2000; ++round) {
    Buffer binary = whole;
    binary[random() % binary.size()] = static_cast<std::uint8_t>(random());
    const LoadedSchema loaded = load_schema_binary(binary);
    ASSERT_NE(loaded.model != nullptr, static_cast<bool>(loaded.error)) << round;
  }
}

}  // namespace
}  // namespace replicate::impl
