// Reading and writing a value's fields by name.
#include <cmath>
#include <memory>

#include <gmock/gmock.h>
#include <replicate/value.h>

#include "values.net.h"

namespace replicate {
namespace {

namespace net = values::net;
using testing::HasSubstr;

// Gives the error's message, or an empty string for success.
std::string said(rep_error* error) {
  if (error == nullptr) return "";
  EXPECT_EQ(rep_error_code(error), REP_INVALID);
  std::string message = rep_error_message(error);
  rep_error_free(error);
  return message;
}

// A value whose fields are reached by name.
template <class T>
struct ByName {
  using Path = std::unique_ptr<rep_path, decltype(&rep_path_destroy)>;

  static std::string look_up(std::string_view name, rep_path** path) {
    return said(rep_path_create(net::schema().handle(), Traits<T>::type, {name.data(), name.size()}, path));
  }

  static Path path(std::string_view name) {
    rep_path* found = nullptr;
    EXPECT_EQ(look_up(name, &found), "");
    return {found, rep_path_destroy};
  }

  void* data() const { return rep_value_data(value.get()); }
  std::string json() const { return to_json(net::schema(), Traits<T>::type, data()); }
  void parse(std::string_view text) { ASSERT_EQ(said(rep_value_parse(value.get(), {text.data(), text.size()})), ""); }

  double number(const char* name, size_t i = 0) const { return rep_path_get_number(path(name).get(), data(), i); }
  int64_t integer(const char* name, size_t i = 0) const { return rep_path_get_integer(path(name).get(), data(), i); }
  size_t length(const char* name) const { return rep_path_get_length(path(name).get(), data()); }
  std::string_view text(const char* name, size_t i = 0) const {
    const rep_text found = rep_path_get_text(path(name).get(), data(), i);
    return {found.data, found.size};
  }

  std::string set_number(const char* name, double to, size_t i = 0) {
    return said(rep_path_set_number(path(name).get(), data(), i, to, owner));
  }
  std::string set_integer(const char* name, int64_t to, size_t i = 0) {
    return said(rep_path_set_integer(path(name).get(), data(), i, to, owner));
  }
  std::string set_text(const char* name, std::string_view to, size_t i = 0) {
    return said(rep_path_set_text(path(name).get(), data(), i, {to.data(), to.size()}, owner));
  }
  std::string set_length(const char* name, size_t to) {
    return said(rep_path_set_length(path(name).get(), data(), to, owner));
  }

  std::unique_ptr<rep_value, decltype(&rep_value_destroy)> value{
      rep_value_create(net::schema().handle(), Traits<T>::type), rep_value_destroy};
  rep_value* owner = value.get();
};

using Parcel = ByName<net::Parcel>;
using Chest = ByName<net::Chest>;

constexpr std::string_view kParcel =
    R"({"flag":true,"level":10,"big":-9223372036854775808,"huge":18446744073709551615,"exact":0.25,)"
    R"("colour":"Red","mood":"Happy Grumpy","at":{"x":0,"y":1.25},"turn":{"x":0,"y":1,"z":0,"w":0},)"
    R"("padded":{"tag":0,"weight":0.1},"nested":{"corners":[{"x":0,"y":0},{"x":3,"y":0}],"colour":"Blue"},)"
    R"("chest":"9007199254740993","text":"hé","numbers":[0,-7],"loads":[{"tag":0,"weight":0.5}],"words":["one","two"]})";

TEST(Path, ReadsEveryKindOfField) {
  Parcel parcel;
  parcel.parse(kParcel);
  EXPECT_EQ(parcel.integer("flag"), 1);
  EXPECT_EQ(parcel.number("level"), 10);
  EXPECT_EQ(parcel.integer("big"), INT64_MIN);
  EXPECT_EQ(parcel.number("huge"), 0x1p64);
  EXPECT_EQ(parcel.integer("colour"), -1);
  EXPECT_EQ(parcel.text("colour"), "Red");
  EXPECT_EQ(parcel.text("mood"), "");
  EXPECT_EQ(parcel.number("at.y"), 1.25);
  EXPECT_EQ(parcel.number("turn.y"), 1);
  EXPECT_EQ(parcel.number("turn[1]"), 1);
  EXPECT_EQ(parcel.number("padded.weight"), 0.1);
  EXPECT_EQ(parcel.number("nested.corners[1].x"), 3);
  EXPECT_EQ(parcel.integer("chest"), 9007199254740993);
  EXPECT_EQ(parcel.text("text"), "hé");
  EXPECT_EQ(parcel.length("numbers"), 2U);
  EXPECT_EQ(parcel.integer("numbers[]", 1), -7);
  EXPECT_EQ(parcel.length("loads[].weight"), 1U);
  EXPECT_EQ(parcel.number("loads[].weight"), 0.5);
  EXPECT_EQ(parcel.text("words[]", 1), "two");
}

TEST(Path, BuildsAMessageThatKeepsItsOwnStrings) {
  Parcel p;
  const std::string errors[] = {p.set_integer("flag", 1),
                                p.set_number("level", 10),
                                p.set_number("big", -0x1p63),
                                p.set_integer("huge", -1),
                                p.set_number("exact", 0.25),
                                p.set_text("colour", "Red"),
                                p.set_text("mood", "Grumpy Happy"),
                                p.set_number("at.y", 1.25),
                                p.set_number("turn.y", 1),
                                p.set_number("turn[3]", 0),
                                p.set_number("padded.weight", 0.1),
                                p.set_number("nested.corners[1].x", 3),
                                p.set_integer("nested.colour", 5),
                                p.set_integer("chest", 9007199254740993),
                                p.set_text("text", std::string("hé")),
                                p.set_length("numbers", 2),
                                p.set_integer("numbers[]", -7, 1),
                                p.set_length("loads", 1),
                                p.set_number("loads[].weight", 0.5),
                                p.set_length("words", 1),
                                p.set_text("words[]", std::string("one")),
                                p.set_length("words", 2),
                                p.set_text("words[]", std::string("two"), 1)};
  EXPECT_THAT(errors, testing::Each(""));
  EXPECT_EQ(p.json(), kParcel);
}

TEST(Path, ChangesAParsedMessageAndLeavesTheRest) {
  Parcel parcel;
  parcel.parse(kParcel);
  EXPECT_EQ(parcel.set_text("words[]", "three"), "");
  EXPECT_EQ(parcel.set_text("words[]", parcel.text("words[]").substr(2)), "");
  EXPECT_EQ(parcel.set_length("numbers", 1), "");
  EXPECT_EQ(parcel.set_length("numbers", 3), "");
  EXPECT_EQ(parcel.set_length("loads", 0), "");
  EXPECT_THAT(parcel.json(), HasSubstr(R"("numbers":[0,0,0],"loads":[],"words":["ree","two"])"));
}

TEST(Path, WritesAnObjectWithoutAnOwner) {
  Chest chest;
  chest.owner = nullptr;
  EXPECT_EQ(chest.set_text("label", "treasure"), "");
  EXPECT_EQ(chest.set_text("label", chest.text("label").substr(4)), "");
  EXPECT_EQ(chest.set_integer("gold", 65535), "");
  EXPECT_EQ(chest.set_length("heights", 2), "");
  EXPECT_EQ(chest.set_number("heights[]", 1.5, 1), "");
  EXPECT_EQ(chest.set_length("names", 2), "");
  EXPECT_EQ(chest.set_text("names[]", "Ada", 1), "");
  EXPECT_EQ(chest.text("names[]", 1), "Ada");
  EXPECT_EQ(chest.json(),
            R"({"at":{"x":0,"y":0},"label":"sure","gold":65535,"secret":0,"heights":[0,1.5],"names":["","Ada"]})");
}

TEST(Path, WhatIsNotThereReadsAsNothing) {
  Parcel parcel;
  parcel.parse(kParcel);
  EXPECT_EQ(parcel.number("loads[].weight", 1), 0);
  EXPECT_EQ(parcel.text("words[]", SIZE_MAX), "");
  EXPECT_EQ(rep_path_get_integer(Parcel::path("level").get(), nullptr, 0), 0);
  EXPECT_EQ(rep_path_get_text(Parcel::path("colour").get(), nullptr, 0).size, 0U);
  EXPECT_EQ(rep_path_get_length(Parcel::path("words").get(), nullptr), 0U);
}

TEST(Path, ABadNameIsExplained) {
  const std::pair<const char*, const char*> cases[] = {
      {"", R"(Parcel has no field ""; it has flag, level, big,)"},
      {"old", R"(Parcel has no field "old")"},
      {"at", "Parcel.at is a struct; name one of its fields: x, y"},
      {"at[0]", "Parcel.at is a struct"},
      {"at.z", R"(Parcel.at has no field "z"; it has x, y)"},
      {"level.x", R"(Parcel.level has no part ".x")"},
      {"text[]", R"(Parcel.text has no part "[]")"},
      {"loads[0].tag", R"(Parcel.loads is a vector; its elements are "loads[]")"},
      {"turn[4]", "Parcel.turn needs an index from [0] to [3]"},
      {"nested.corners", "Parcel.nested.corners needs an index from [0] to [1]"},
      {"nested.corners[].x", "needs an index"},
      {"nested.corners[1", "needs an index"},
      {"nested.corners[1x].x", "needs an index"},
      {"nested.corners[99999999999999999999].x", "needs an index"}};
  const auto good = Parcel::path("flag");
  for (const auto& [name, message] : cases) {
    rep_path* path = good.get();
    EXPECT_THAT(Parcel::look_up(name, &path), HasSubstr(message)) << name;
    EXPECT_EQ(path, nullptr);
  }
}

TEST(Path, ABadWriteIsExplainedAndChangesNothing) {
  Parcel parcel;
  parcel.parse(kParcel);
  EXPECT_EQ(parcel.set_integer("level", 256), "Parcel.level cannot hold 256");
  EXPECT_EQ(parcel.set_integer("flag", 2), "Parcel.flag cannot hold 2");
  EXPECT_EQ(parcel.set_integer("colour", 3), "Parcel.colour cannot hold 3");
  EXPECT_EQ(parcel.set_number("level", 1.5), "Parcel.level cannot hold 1.5");
  EXPECT_EQ(parcel.set_number("huge", -1), "Parcel.huge cannot hold -1");
  EXPECT_THAT(parcel.set_number("big", 0x1p63), HasSubstr("cannot hold"));
  EXPECT_THAT(parcel.set_number("exact", 1e39), HasSubstr("cannot hold"));
  EXPECT_THAT(parcel.set_number("exact", NAN), HasSubstr("cannot hold"));
  EXPECT_EQ(parcel.set_text("colour", "Pink"), R"(Parcel.colour has no value "Pink"; it has Red, Green, Blue)");
  EXPECT_EQ(parcel.set_text("words[]", "eleven"), "Parcel.words[] has 6 bytes, and its limit is 5");
  EXPECT_EQ(parcel.set_text("text", "\xff"), "Parcel.text must be UTF-8");
  EXPECT_EQ(parcel.set_length("words", 4), "Parcel.words has 4 elements, and its max_length is 3");
  EXPECT_EQ(parcel.set_integer("numbers[]", 1, 2), "Parcel.numbers has no element 2: its length is 2");
  EXPECT_EQ(parcel.set_integer("exact", 1), "Parcel.exact is no integer: its type is float");
  EXPECT_EQ(parcel.set_number("numbers", 1), "Parcel.numbers is no number: its type is vector");
  EXPECT_EQ(parcel.set_text("level", "1"), "Parcel.level is no string or enum: its type is ubyte");
  EXPECT_EQ(parcel.set_length("text", 1), "Parcel.text is no vector: its type is string");
  EXPECT_THAT(said(rep_path_set_integer(Parcel::path("flag").get(), nullptr, 0, 1, nullptr)), HasSubstr("null value"));
  const Parcel other;
  for (rep_value* owner : {other.owner, static_cast<rep_value*>(nullptr)}) {
    parcel.owner = owner;
    EXPECT_THAT(parcel.set_text("text", "a"), HasSubstr("needs the rep_value"));
    EXPECT_THAT(parcel.set_length("words", 1), HasSubstr("needs the rep_value"));
    EXPECT_THAT(parcel.set_integer("numbers[]", 1), HasSubstr("needs the rep_value"));
  }
  EXPECT_EQ(parcel.json(), kParcel);
}

TEST(Path, DescribesWhatItLeadsTo) {
  rep_variable_info info{};
  info.size = sizeof(info);
  rep_path_describe(Chest::path("heights[]").get(), &info);
  EXPECT_STREQ(info.path, "Chest.heights[]");
  EXPECT_EQ(info.field, 4U);
  EXPECT_EQ(info.step, 0.5);
  rep_path_describe(Parcel::path("nested.colour").get(), &info);
  EXPECT_STREQ(rep_enum_name(info.enumeration, -1), "Red");
  EXPECT_EQ(rep_enum_name(info.enumeration, 1), nullptr);
}

TEST(PathDeathTest, ReadingAnotherKindIsFatal) {
  EXPECT_DEATH(Parcel().number("text"), "Parcel.text is no number: its type is string");
}

TEST(ValueDeathTest, ASchemaThatWasNeverLoadedIsFatalAndNamed) {
  const rep_type type = Traits<net::Chest>::type;
  const net::Chest chest;
  EXPECT_DEATH(Value(Schema(), type), "never loaded");
  EXPECT_DEATH(to_json(Schema(), type, &chest), "never loaded");
}

}  // namespace
}  // namespace replicate
