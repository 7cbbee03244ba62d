// Reaching nested tables, optionals, unions, lists and maps by name, as a binding for another language does.
#include <memory>

#include <gmock/gmock.h>
#include <replicate/value.h>

#include "gear_hero.net.h"

namespace replicate {
namespace {

namespace net = gear::net;
using testing::ElementsAre;
using testing::HasSubstr;
using Path = std::unique_ptr<rep_path, decltype(&rep_path_destroy)>;

std::string said(rep_error* error) { return Error(error).message(); }

std::string look_up(std::string_view name, rep_type type, rep_path** path) {
  return said(rep_path_create(net::schema().handle(), type, detail::text(name), path));
}

Path path(std::string_view name, rep_type type = Traits<net::Hero>::type) {
  rep_path* found = nullptr;
  EXPECT_EQ(look_up(name, type, &found), "");
  return {found, rep_path_destroy};
}

VariableInfo info_of(std::string_view name) {
  auto info = detail::sized<VariableInfo>();
  rep_path_describe(path(name).get(), &info);
  return info;
}

class NestedPath : public testing::Test {
 protected:
  double number(const char* name, size_t i = 0) const { return rep_path_get_number(path(name).get(), &hero, i); }
  std::string_view text(const char* name, size_t i = 0) const {
    return detail::view(rep_path_get_text(path(name).get(), &hero, i));
  }
  std::string set(const char* name, double to, size_t i = 0) {
    return said(rep_path_set_number(path(name).get(), &hero, i, to, nullptr));
  }
  std::string set_text(const char* name, std::string_view to, size_t i = 0) {
    return said(rep_path_set_text(path(name).get(), &hero, i, detail::text(to), nullptr));
  }
  std::string resize(const char* name, size_t length) {
    return said(rep_path_set_length(path(name).get(), &hero, length, nullptr));
  }

  net::Hero hero;
};

TEST_F(NestedPath, WhatIsAbsentReadsAsItsDefaultAndStaysAbsent) {
  EXPECT_EQ(number("body?") + number("age?") + number("quest?") + number("quest.next.next?"), 0);
  EXPECT_EQ(number("shape.Ball.radius"), 1);
  EXPECT_EQ(text("shape"), "NONE");
  EXPECT_EQ(text("title"), "Stranger");
  EXPECT_EQ(text("quest.next.goal"), "");
  EXPECT_EQ(rep_path_get_length(path("body.marks").get(), &hero), 0);
  EXPECT_TRUE(hero == net::Hero{});
}

TEST_F(NestedPath, SettingAValueMakesAllOnItsWayPresent) {
  ASSERT_EQ(set("body.at.y", -3) + set("age", 0) + set_text("quest.next.goal", "back"), "");
  EXPECT_EQ(hero.body->at.y, -3);
  EXPECT_EQ(*hero.age, 0);
  EXPECT_EQ(hero.quest->next->goal.view(), "back");
  EXPECT_EQ(number("body?") + number("age?") + number("quest?") + number("quest.next?"), 4);
}

TEST_F(NestedPath, ClearingAPartForgetsWhatItHeld) {
  ASSERT_EQ(resize("body.marks", 2) + set("age", 9) + set_text("quest.next.goal", "back"), "");
  ASSERT_EQ(set("body?", 0) + set("age?", 0) + set("quest?", 0), "");
  EXPECT_TRUE(hero == net::Hero{});
  ASSERT_EQ(set("body?", 1) + set("age?", 1) + set("quest?", 1), "");
  EXPECT_TRUE(hero.body->marks.empty() && *hero.age == 0 && !hero.quest->next.has_value());
}

TEST_F(NestedPath, AUnionHoldsTheMemberThatWasSetLast) {
  ASSERT_EQ(set("shape.Ball.radius", 4) + set_text("shape", "Ball"), "");
  EXPECT_EQ(hero.shape.get_if<net::Ball>()->radius, 4);
  ASSERT_EQ(set_text("shape.Word", "round"), "");
  EXPECT_EQ(text("shape"), "Word");
  EXPECT_EQ(number("shape.Ball.radius"), 1);
  ASSERT_EQ(set("shape", 2), "");
  EXPECT_TRUE(hero.shape.holds<net::Tile>());
  EXPECT_EQ(text("shape.Word"), "");
  ASSERT_EQ(set_text("shape", "NONE"), "");
  EXPECT_TRUE(hero == net::Hero{});
}

TEST_F(NestedPath, AListIsResizedAndItsEntriesAreSetByIndex) {
  ASSERT_EQ(resize("tags", 2) + resize("shapes", 3), "");
  ASSERT_EQ(set_text("tags[]", "new", 1) + set("shapes[].Place.x", 8, 2), "");
  EXPECT_THAT(to_json(hero), HasSubstr(R"("tags":["","new"],"shapes":[null,null,{"Place":{"x":8,"y":0}}])"));
  EXPECT_EQ(text("shapes[]", 2), "Place");
  EXPECT_EQ(text("tags[]", 2), "");
  ASSERT_EQ(resize("tags", 0), "");
  EXPECT_TRUE(hero.tags.empty());
}

TEST_F(NestedPath, AMapGrowsByKeyAndAnEntrysOwnTypeReachesDeeper) {
  const VariableInfo items = info_of("items");
  const auto item_type = static_cast<rep_type>(items.entry_type);
  rep_collection** field = nullptr;
  ASSERT_EQ(said(rep_path_edit_collection(path("items").get(), &hero, 0, &field)), "");
  for (const std::int32_t uid : {5, -1}) {
    void* item = rep_collection_emplace(field, items.element, &uid, sizeof(uid));
    ASSERT_EQ(said(rep_path_set_length(path("runes", item_type).get(), item, 1, nullptr)), "");
    ASSERT_EQ(said(rep_path_set_number(path("runes[].level", item_type).get(), item, 0, 3, nullptr)), "");
  }
  EXPECT_EQ(hero.items.at(5).runes[0].level, 3);
  EXPECT_EQ(number("items[].uid", 0), -1);
  ASSERT_EQ(set("items[].wear", 0.5, 1), "");
  EXPECT_EQ(*hero.items.at(5).wear, 0.5);
  EXPECT_EQ(rep_collection_size(rep_path_get_collection(path("items[].runes").get(), &hero, 1)), 1);
  EXPECT_EQ(rep_path_get_collection(path("items[].runes").get(), &hero, 2), nullptr);
  ASSERT_EQ(resize("items", 1), "");
  EXPECT_FALSE(hero.items.contains(5));
}

TEST_F(NestedPath, ASetterThatFailsChangesNothing) {
  hero.items[1].name = "axe";
  const net::Hero before = hero;
  EXPECT_THAT(set("body.at.x", 40'000), HasSubstr("cannot hold 40000"));
  EXPECT_THAT(set("quest?", 2), HasSubstr("cannot hold 2"));
  EXPECT_THAT(set("shape", 4), HasSubstr("cannot hold 4"));
  EXPECT_THAT(set("shape.Ball.radius", INFINITY), HasSubstr("cannot hold inf"));
  EXPECT_THAT(set_text("quest.next.goal", "far too long"), HasSubstr("its limit is 8"));
  EXPECT_THAT(set_text("shape.Word", "\xff"), HasSubstr("must be UTF-8"));
  EXPECT_THAT(set("items[].uid", 2), HasSubstr("is a map's key"));
  EXPECT_THAT(set("items[].wear", 2, 1), HasSubstr("has no element 1: its length is 1"));
  EXPECT_THAT(set("items", 2), HasSubstr("is no number: its type is collection"));
  EXPECT_THAT(resize("items", 2), HasSubstr("each new entry needs a key"));
  EXPECT_THAT(resize("tags", 65'536), HasSubstr("its max_length is 65535"));
  rep_collection** field = nullptr;
  EXPECT_THAT(said(rep_path_edit_collection(path("body.marks").get(), &hero, 0, &field)), HasSubstr("no collection"));
  EXPECT_TRUE(hero == before);
}

TEST_F(NestedPath, ABadNameSaysWhatWouldBeRight) {
  std::string deepest = "quest";
  for (int depth = 0; depth < 32; ++depth) deepest += ".next";
  EXPECT_EQ(set_text((deepest + ".goal").c_str(), "end"), "");
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"body", "Hero.body is a table; name one of its fields: at, marks"},
      {"shape.Cube", R"(has no field "Cube"; it has Ball, Place, Word)"},
      {"title?", R"(Hero.title has no part "?")"},
      {"body?.at", R"(has no part ".at")"},
      {"items.name", R"(its elements are "items[]")"},
      {"items[].runes[].word", "look it up in the entry's own type"},
      {deepest + ".next.goal", "is nested more than 32 deep"},
  };
  for (const auto& [name, message] : mistakes) {
    rep_path* found = nullptr;
    EXPECT_THAT(look_up(name, Traits<net::Hero>::type, &found), HasSubstr(message));
    EXPECT_EQ(found, nullptr);
  }
}

TEST_F(NestedPath, TheSchemaDescribesPositionsBoxesAndKeys) {
  const TypeInfo type = net::schema().find("Hero").value_or(TypeInfo{});
  std::vector<std::string> position;
  for (const std::uint32_t index : std::span(type.position_variables, type.position_variable_count)) {
    position.emplace_back(variables(type.layout)[index].path);
  }
  EXPECT_THAT(position, ElementsAre("Hero.body.at.x", "Hero.body.at.y"));
  EXPECT_TRUE(info_of("quest.next?").boxed);
  EXPECT_FALSE(info_of("items").boxed);
  EXPECT_STREQ(variables(info_of("items").element).at(info_of("items").key).path, "Item.uid");
  EXPECT_EQ(info_of("tags").key, -1);
}

}  // namespace
}  // namespace replicate
