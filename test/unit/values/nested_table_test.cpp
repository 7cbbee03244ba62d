// The FlatBuffers form of nested tables, optionals, unions, lists and maps, checked in both directions against the code
// that flatc generates.
#include <gmock/gmock.h>
#include <replicate/value.h>

#include "codec/message/table.h"
#include "gear_generated.h"
#include "gear_hero.net.h"

namespace replicate::impl {
namespace {

namespace net = gear::net;
using flatbuffers::FlatBufferBuilder;
using flatbuffers::Offset;
using testing::HasSubstr;

const Type& trade_type() { return *net::schema().handle()->model->find(Traits<net::Trade>::type); }

class NestedTable : public testing::Test {
 protected:
  // Returns null unless flatc's verifier accepts what we write for this JSON.
  const gear::Trade* write(std::string_view json) {
    Value value(net::schema(), Traits<net::Trade>::type);
    EXPECT_EQ(value.parse(json).message(), "");
    std::vector<const Variable*> clamped;
    TableWriter writer;
    const Bytes bytes = writer.write_message(trade_type(), value.data(), clamped);
    written_.assign(bytes.begin(), bytes.end());
    const bool valid = flatbuffers::Verifier(written_.data(), written_.size()).VerifyBuffer<gear::Trade>(nullptr);
    return valid ? flatbuffers::GetRoot<gear::Trade>(written_.data()) : nullptr;
  }

  // Returns the JSON of what we read from flatc's builder, or else the error.
  std::string read(Offset<gear::Trade> root) {
    builder.Finish(root);
    TableValue value;
    const Error error = value.read(trade_type(), {builder.GetBufferPointer(), builder.GetSize()});
    builder.Clear();
    return error ? error.message : to_json(net::schema(), Traits<net::Trade>::type, value.get());
  }

  Offset<gear::Label> label() { return gear::CreateLabelDirect(builder, "hi"); }

  FlatBufferBuilder builder;

 private:
  Buffer written_;
};

TEST_F(NestedTable, RequiredFieldsAreWrittenEvenWhenEmptyAndAbsentOnesAreNot) {
  const gear::Trade* trade = write(R"({"items":[{}]})");
  ASSERT_NE(trade, nullptr);
  EXPECT_EQ(trade->label()->text()->str(), "");
  EXPECT_EQ(trade->items()->Get(0)->name()->str(), "");
  EXPECT_FALSE(trade->items()->Get(0)->wear().has_value());
  EXPECT_FALSE(trade->age().has_value());
  EXPECT_EQ(trade->shape_type(), gear::Shape::NONE);
  EXPECT_EQ(trade->quest(), nullptr);
}

TEST_F(NestedTable, FlatcFindsTheEntriesOfOurMapsByKey) {
  const gear::Trade* trade = write(
      R"({"items":[{"uid":300,"name":"c"},{"uid":-7,"name":"a","seed":4},{"uid":2,"name":"b","runes":[{"level":3}]}],)"
      R"("stats":[{"name":"é","value":1},{"name":"ab","value":2},{"name":"a","value":3},{"name":"Z","value":4}]})");
  ASSERT_NE(trade, nullptr);
  for (const auto& [uid, name] : {std::pair{-7, "a"}, {2, "b"}, {300, "c"}}) {
    ASSERT_NE(trade->items()->LookupByKey(uid), nullptr) << uid;
    EXPECT_EQ(trade->items()->LookupByKey(uid)->name()->str(), name);
  }
  for (const auto& [name, value] : {std::pair{"é", 1}, {"ab", 2}, {"a", 3}, {"Z", 4}}) {
    ASSERT_NE(trade->stats()->LookupByKey(name), nullptr) << name;
    EXPECT_EQ(trade->stats()->LookupByKey(name)->value(), value);
  }
  EXPECT_EQ(trade->items()->LookupByKey(2)->runes()->Get(0)->level(), 3);
  EXPECT_EQ(trade->items()->LookupByKey(-7)->seed(), 0) << "a field for the host alone is not sent";
}

TEST_F(NestedTable, FlatcReadsOurUnionsOptionalsAndBoxes) {
  const gear::Trade* trade = write(R"({"shape":{"Place":{"x":1,"y":2}},"age":0,"quest":{"next":{"goal":"back"}},)"
                                   R"("shapes":[{"Word":"w"},null,{"Ball":{"radius":3}},{"Place":{"x":4,"y":5}}]})");
  ASSERT_NE(trade, nullptr);
  EXPECT_EQ(trade->shape_as_Place()->y(), 2);
  EXPECT_TRUE(trade->age().has_value());
  EXPECT_EQ(trade->quest()->next()->goal()->str(), "back");
  EXPECT_EQ(trade->quest()->next()->next(), nullptr);
  std::vector<gear::Shape> types;
  for (unsigned i = 0; i < trade->shapes_type()->size(); ++i) {
    types.push_back(trade->shapes_type()->GetEnum<gear::Shape>(i));
  }
  using enum gear::Shape;
  EXPECT_EQ(types, (std::vector{Word, NONE, Ball, Place}));
  EXPECT_EQ(trade->shapes()->GetAsString(0)->str(), "w");
  EXPECT_EQ(trade->shapes()->GetAs<gear::Ball>(2)->radius(), 3);
  EXPECT_EQ(trade->shapes()->GetAs<gear::Tile>(3)->x(), 4);
}

TEST_F(NestedTable, WeReadWhatFlatcWritesInAnyOrderOfKeys) {
  const std::vector runes{gear::CreateRuneDirect(builder, "up")};
  const auto items = builder.CreateVector(
      std::vector{gear::CreateItemDirect(builder, 9, "b", 0.F, &runes, 77), gear::CreateItemDirect(builder, -1, "a")});
  const auto types = builder.CreateVector(std::vector{gear::Shape::Place, gear::Shape::Word, gear::Shape::Ball});
  const auto shapes =
      builder.CreateVector(std::vector{builder.CreateStruct(gear::Tile(1, 2)).Union(),
                                       builder.CreateString("w").Union(), gear::CreateBall(builder).Union()});
  const auto quest = gear::CreateQuestDirect(builder, "go", gear::CreateQuest(builder));
  const auto ball = gear::CreateBall(builder, 2).Union();
  EXPECT_EQ(read(gear::CreateTrade(builder, label(), items, 0, gear::Shape::Ball, ball, types, shapes, 0, quest)),
            R"({"label":{"text":"hi"},"items":[{"uid":-1,"name":"a","wear":null,"runes":[],"seed":0},)"
            R"({"uid":9,"name":"b","wear":0,"runes":[{"word":"up","level":1}],"seed":0}],"stats":[],)"
            R"("shape":{"Ball":{"radius":2}},"shapes":[{"Place":{"x":1,"y":2}},{"Word":"w"},{"Ball":{"radius":1}}],)"
            R"("age":0,"quest":{"goal":"go","next":{"goal":"","next":null}}})");
}

TEST_F(NestedTable, WhatFlatcCanWriteButTheSchemaForbidsIsRefused) {
  const auto stat = gear::CreateStatDirect(builder, "luck");
  const auto stats = builder.CreateVector(std::vector{stat, stat});
  EXPECT_EQ(read(gear::CreateTrade(builder, label(), 0, stats)), "Trade.stats has the same key twice");

  const auto ball = gear::CreateBall(builder).Union();
  EXPECT_THAT(read(gear::CreateTrade(builder, label(), 0, 0, static_cast<gear::Shape>(9), ball)),
              HasSubstr("has no member of the given type"));

  const auto shapes = builder.CreateVector(std::vector{gear::CreateBall(builder).Union()});
  EXPECT_EQ(read(gear::CreateTrade(builder, label(), 0, 0, gear::Shape::NONE, 0, 0, shapes)),
            "Trade.shapes lacks the type of each member");

  Offset<gear::Quest> quest;
  for (int depth = 0; depth <= 33; ++depth) quest = gear::CreateQuest(builder, 0, quest);
  EXPECT_EQ(read(gear::CreateTrade(builder, label(), 0, 0, gear::Shape::NONE, 0, 0, 0, flatbuffers::nullopt, quest)),
            "Quest.next is nested more than 32 deep");
}

}  // namespace
}  // namespace replicate::impl
