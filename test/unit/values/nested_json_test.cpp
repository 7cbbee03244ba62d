// The JSON of nested tables, optionals, unions, lists and maps.
#include <gmock/gmock.h>
#include <replicate/value.h>

#include "gear_hero.net.h"

namespace replicate {
namespace {

namespace net = gear::net;
using testing::HasSubstr;

constexpr std::string_view kHero =
    R"({"body":{"at":{"x":1,"y":-2},"marks":[3]},"shape":{"Word":"hé\""},"title":"","sight":"-inf","age":0,)"
    R"("items":[{"uid":-4,"name":"axe","wear":0.5,"runes":[{"word":"up","level":2}],"seed":9},)"
    R"({"uid":7,"name":"","wear":null,"runes":[],"seed":0}],"stats":[{"name":"luck","value":3}],"tags":["a",""],)"
    R"("shapes":[{"Ball":{"radius":2}},null,{"Place":{"x":5,"y":6}}],)"
    R"("quest":{"goal":"go","next":{"goal":"back","next":null}}})";

class NestedJson : public testing::Test {
 protected:
  const net::Hero& hero() const { return *static_cast<const net::Hero*>(value.data()); }
  std::string parse(std::string_view text) { return value.parse(text).message(); }

  Value value{net::schema(), Traits<net::Hero>::type};
};

// The first quest lies in the hero itself, so it does not count towards the depth.
std::string quests(int depth) {
  std::string text = R"({"quest":)";
  for (int i = 0; i < depth; ++i) text += R"({"next":)";
  return text + "{}" + std::string(depth + 1, '}');
}

TEST_F(NestedJson, WhatIsAbsentIsNull) {
  EXPECT_EQ(to_json(hero()), R"({"body":null,"shape":null,"title":"Stranger","sight":"inf","age":null,"items":[],)"
                             R"("stats":[],"tags":[],"shapes":[],"quest":null})");
  ASSERT_EQ(parse(to_json(hero())), "");
  EXPECT_TRUE(hero() == net::Hero{});
}

TEST_F(NestedJson, EveryKindReadsBackAsItWasWritten) {
  ASSERT_EQ(parse(kHero), "");
  EXPECT_EQ(hero().body->at.y, -2);
  EXPECT_EQ(hero().shape.tag(), net::Shape::Tag::Word);
  EXPECT_TRUE(hero().age.has_value());
  EXPECT_EQ(hero().items.at(-4).runes[0].level, 2);
  EXPECT_FALSE(hero().items.at(7).wear.has_value());
  EXPECT_EQ(hero().shapes[2].get_if<net::Tile>()->y, 6);
  EXPECT_EQ(hero().quest->next->goal.view(), "back");
  EXPECT_EQ(to_json(hero()), kHero);
}

TEST_F(NestedJson, AnEmptyObjectIsATableWithItsDefaults) {
  ASSERT_EQ(parse(R"({"body":{},"shape":{"Ball":{}},"quest":{}})"), "");
  EXPECT_TRUE(hero().body.has_value() && hero().quest.has_value());
  EXPECT_EQ(hero().shape.get_if<net::Ball>()->radius, 1);
}

TEST_F(NestedJson, AMapIsSortedByItsKeys) {
  ASSERT_EQ(parse(R"({"stats":[{"name":"b"},{"name":"a","value":1}]})"), "");
  EXPECT_THAT(to_json(hero()), HasSubstr(R"("stats":[{"name":"a","value":1},{"name":"b","value":0}])"));
}

TEST_F(NestedJson, QuestsNest32DeepAndNoDeeper) {
  EXPECT_EQ(parse(quests(32)), "");
  EXPECT_THAT(parse(quests(33)), HasSubstr("next is nested more than 32 deep"));
  EXPECT_THAT(parse(quests(100'000)), HasSubstr("is not JSON"));
}

TEST_F(NestedJson, EachErrorNamesItsPlaceAndLeavesTheValueAlone) {
  ASSERT_EQ(parse(kHero), "");
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {R"({"body":3})", "Hero.body must be a JSON object"},
      {R"({"body":{"to":1}})", R"(Hero.body has no field "to"; it has at, marks)"},
      {R"({"shape":{}})", "Hero.shape must be null, or an object with one of Ball, Place, Word"},
      {R"({"shape":{"Ball":{},"Word":""}})", "Hero.shape must be null, or an object with one of"},
      {R"({"shape":{"Cube":{}}})", R"("Cube"; it has Ball, Place, Word)"},
      {R"({"shape":{"Ball":null}})", "Hero.shape.Ball must be a JSON object"},
      {R"({"shapes":[null,{"Word":1}]})", "Hero.shapes[1].Word must be a string"},
      {R"({"title":null})", "Hero.title must be a string"},
      {R"({"title":")" + std::string(65'536, 'a') + R"("})", "Hero.title has 65536 bytes, and its limit is 65535"},
      {R"({"sight":"nan"})", "Hero.sight must"},
      {R"({"age":256})", "Hero.age cannot hold 256"},
      {R"({"items":{}})", "Hero.items must be an array"},
      {R"({"items":[null]})", "Hero.items[0] must be a JSON object"},
      {R"({"items":[{},{},{},{}]})", "Hero.items has 4 elements, and its max_length is 3"},
      {R"({"items":[{"uid":1},{"uid":2},{"uid":1}]})", "Hero.items[2] has the key of an earlier entry"},
      {R"({"items":[{"wear":"inf"}]})", "Hero.items[0].wear must be a number"},
      {R"({"items":[{"runes":[{},{"level":6}]}]})", "Hero.items[0].runes[1].level must lie in 1..5"},
      {R"({"quest":{"next":{"goal":"far too long"}}})", "Hero.quest.next.goal has 12 bytes, and its limit is 8"},
  };
  for (const auto& [text, message] : mistakes) {
    EXPECT_THAT(parse(text), HasSubstr(message));
    EXPECT_EQ(to_json(hero()), kHero);
  }
}

TEST_F(NestedJson, AnEntryOfAListHasATypeOfItsOwn) {
  for (const auto& [field, text] :
       {std::pair{"Hero.stats", R"({"name":"a","value":1})"}, std::pair{"Hero.shapes", R"({"Place":{"x":1,"y":2}})"}}) {
    const std::vector<VariableInfo> all = variables(net::schema().find("Hero")->layout);
    const auto list = std::ranges::find(all, std::string_view(field), &VariableInfo::path);
    Value entry(net::schema(), static_cast<rep_type>(list->entry_type));
    ASSERT_EQ(entry.parse(text).message(), "");
    EXPECT_EQ(to_json(net::schema(), entry.type(), entry.data()), text);
  }
}

}  // namespace
}  // namespace replicate
