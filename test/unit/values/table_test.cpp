// A value's FlatBuffers form, checked in both directions against the code that flatc generates.
#include "codec/message/table.h"
#include "codec/message/table_builder.h"

#include <array>
#include <functional>
#include <limits>
#include <random>

#include <gmock/gmock.h>
#include <replicate/value.h>

#include "codec/reflect/json.h"
#include "values.net.h"
#include "values_generated.h"

namespace replicate::impl {
namespace {

namespace net = values::net;
using flatbuffers::FlatBufferBuilder;
using testing::ElementsAre;
using testing::HasSubstr;

template <class T>
const Type& type_of() {
  return *net::schema().handle()->model->find(Traits<T>::type);
}

template <class T>
Buffer write(const T& message, std::vector<std::string>* paths = nullptr) {
  TableWriter writer;
  std::vector<const Variable*> corrected;
  const Bytes bytes = writer.write_message(type_of<T>(), &message, corrected);
  for (const Variable* variable : corrected) {
    if (paths != nullptr) paths->push_back(variable->path);
  }
  return {bytes.begin(), bytes.end()};
}

Buffer bytes_of(const FlatBufferBuilder& builder) {
  return {builder.GetBufferPointer(), builder.GetBufferPointer() + builder.GetSize()};
}

template <class Table>
bool flatc_accepts(const Buffer& bytes) {
  return flatbuffers::Verifier(bytes.data(), bytes.size()).VerifyBuffer<Table>(nullptr);
}

net::Parcel full_parcel() {
  static const std::array<std::int16_t, 3> numbers{-100, 0, 7};
  static const std::array<net::Padded, 2> loads{{{1, 0.5}, {9, -2}}};
  static const std::array<Text, 2> words{"one", ""};
  net::Parcel parcel;
  parcel.flag = true;
  parcel.level = 10;
  parcel.big = std::numeric_limits<std::int64_t>::min();
  parcel.huge = std::numeric_limits<std::uint64_t>::max();
  parcel.exact = 0;
  parcel.colour = net::Colour::Red;
  parcel.at = {-8, 1.25F};
  parcel.padded = {4, 0.25};
  parcel.nested.corners[1] = {3, 4};
  parcel.chest = {77};
  parcel.text = "héllo";
  parcel.numbers = numbers;
  parcel.loads = loads;
  parcel.words = words;
  return parcel;
}

// The error for a Parcel that flatc's code built. `prepare` makes strings and vectors, and returns what adds the
// fields.
using AddFields = std::function<void(values::ParcelBuilder&)>;
std::string refusal_of(const std::function<AddFields(FlatBufferBuilder&)>& prepare) {
  FlatBufferBuilder builder;
  const AddFields add = prepare(builder);
  values::ParcelBuilder parcel(builder);
  add(parcel);
  builder.Finish(parcel.Finish());
  const Error error = TableValue().read(type_of<net::Parcel>(), bytes_of(builder));
  EXPECT_EQ(error.code, REP_BAD_PACKET);
  return error.message;
}

std::string refusal_of(const AddFields& add) {
  return refusal_of([&](FlatBufferBuilder&) { return add; });
}

TEST(Table, FlatcReadsWhatWeWrite) {
  const Buffer bytes = write(full_parcel());
  ASSERT_TRUE(flatc_accepts<values::Parcel>(bytes));
  const auto& parcel = *flatbuffers::GetRoot<values::Parcel>(bytes.data());
  EXPECT_TRUE(parcel.flag());
  EXPECT_EQ(parcel.level(), 10);
  EXPECT_EQ(parcel.big(), std::numeric_limits<std::int64_t>::min());
  EXPECT_EQ(parcel.huge(), std::numeric_limits<std::uint64_t>::max());
  EXPECT_EQ(parcel.exact(), 0);
  EXPECT_EQ(parcel.colour(), values::Colour::Red);
  EXPECT_EQ(parcel.at()->y(), 1.25F);
  EXPECT_EQ(parcel.turn()->w(), 1);
  EXPECT_EQ(parcel.padded()->weight(), 0.25);
  EXPECT_EQ(parcel.nested()->corners()->Get(1)->y(), 4);
  EXPECT_EQ(parcel.chest(), 77);
  EXPECT_EQ(parcel.text()->str(), "héllo");
  EXPECT_THAT(std::vector(parcel.numbers()->begin(), parcel.numbers()->end()), ElementsAre(-100, 0, 7));
  EXPECT_EQ(parcel.loads()->Get(1)->weight(), -2);
  EXPECT_EQ((parcel.loads()->Data() - bytes.data()) % 8, 0);
  EXPECT_EQ(parcel.words()->Get(0)->str(), "one");
}

TEST(Table, WeReadWhatFlatcWritesAndAbsentFieldsTakeTheirDefaults) {
  FlatBufferBuilder builder;
  const auto text = builder.CreateString("hi");
  const auto loads = builder.CreateVectorOfStructs(std::vector<values::Padded>{{2, 8.5}});
  const auto words = builder.CreateVectorOfStrings({"a", "bc"});
  const values::Point at(0.5F, -1);
  values::ParcelBuilder parcel(builder);
  parcel.add_big(-5);
  parcel.add_at(&at);
  parcel.add_text(text);
  parcel.add_loads(loads);
  parcel.add_words(words);
  builder.Finish(parcel.Finish());

  TableValue value;
  ASSERT_EQ(value.read(type_of<net::Parcel>(), bytes_of(builder)).message, "");
  const auto& read = *static_cast<const net::Parcel*>(value.get());
  EXPECT_EQ(read.big, -5);
  EXPECT_EQ(read.at.x, 0.5F);
  EXPECT_EQ(read.text, "hi");
  ASSERT_EQ(read.loads.size(), 1);
  EXPECT_EQ(read.loads[0].weight, 8.5);
  EXPECT_THAT(std::vector(read.words.begin(), read.words.end()), ElementsAre("a", "bc"));
  EXPECT_EQ(read.level, 3);
  EXPECT_EQ(read.exact, 1.5F);
  EXPECT_EQ(read.turn.w, 1);
  EXPECT_TRUE(read.numbers.empty());
}

TEST(Table, AValueReadAtAnyAlignmentOutlivesItsBytesAndAMove) {
  const Buffer bytes = write(full_parcel());
  for (std::size_t shift = 0; shift < 8; ++shift) {
    Buffer shifted(shift);
    shifted.insert(shifted.end(), bytes.begin(), bytes.end());
    TableValue first;
    ASSERT_FALSE(first.read(type_of<net::Parcel>(), Bytes(shifted).subspan(shift)));
    std::ranges::fill(shifted, 0xff);
    const TableValue moved = std::move(first);
    EXPECT_EQ(to_json(*static_cast<const net::Parcel*>(moved.get())), to_json(full_parcel()));
  }
}

TEST(Table, WritingMakesEveryValueValidAndSaysWhichWereNot) {
  const std::array<std::int16_t, 5> numbers{500, 600, 3, 4, 5};
  const std::array<Text, 1> words{"abcdé"};
  net::Parcel parcel;
  parcel.level = 0;
  parcel.exact = std::numeric_limits<float>::quiet_NaN();
  parcel.at = {1.3F, 99};
  parcel.text = "ok\xff";
  parcel.numbers = numbers;
  parcel.words = words;

  std::vector<std::string> corrected;
  TableValue value;
  ASSERT_EQ(value.read(type_of<net::Parcel>(), write(parcel, &corrected)).message, "");
  const std::string json = to_json(*static_cast<const net::Parcel*>(value.get()));
  for (const char* part : {R"("level":1,)", R"("exact":1.5,)", R"("at":{"x":1.25,"y":8})", R"("text":"ok")",
                           R"("numbers":[100,100,3,4])", R"("words":["abcd"])"}) {
    EXPECT_THAT(json, HasSubstr(part));
  }
  EXPECT_THAT(corrected, ElementsAre("Parcel.level", "Parcel.exact", "Parcel.at.y", "Parcel.text", "Parcel.numbers",
                                     "Parcel.numbers[]", "Parcel.words[]"));
}

TEST(Table, AStructsPaddingNeverReachesTheWire) {
  std::array<net::Padded, 1> loads{};
  net::Parcel parcel;
  parcel.loads = loads;
  const Buffer clean = write(parcel);
  *offset_by(&parcel.padded, 3) = 0xaa;
  *offset_by(loads.data(), 3) = 0xaa;
  EXPECT_EQ(write(parcel), clean);
}

TEST(Table, AnObjectCarriesOnlyTheListedFields) {
  net::Chest chest;
  chest.label = "oak";
  chest.gold = 99;
  chest.heights = {0.5F, 4};
  chest.names = {"Ada"};
  const TableView table(type_of<net::Chest>(), &chest);
  TableBuilder builder;
  builder.begin({});
  const std::size_t opened = builder.open();
  for (const std::size_t field : {1, 4, 5}) builder.add(table, table.fields[field]);
  const Bytes bytes = builder.finish(builder.close(opened, table));
  EXPECT_TRUE(flatc_accepts<values::Chest>({bytes.begin(), bytes.end()}));

  TableValue value;
  ASSERT_EQ(value.read(type_of<net::Chest>(), bytes).message, "");
  std::string json;
  append_json(type_of<net::Chest>(), value.get(), FieldAccess::Owner, json);
  EXPECT_EQ(json, R"({"at":{"x":0,"y":0},"label":"oak","gold":10,"heights":[0.5,4],"names":["Ada"]})");
}

TEST(Table, AValueThatTheSchemaForbidsIsRefusedByName) {
  using Parcel = values::ParcelBuilder;
  const values::Point outside(0, 8.5F);
  const values::Turn no_turn(0, 0, 0, 0);
  EXPECT_THAT(refusal_of([](Parcel& p) { p.add_level(11); }), HasSubstr("Parcel.level"));
  EXPECT_THAT(refusal_of([](Parcel& p) { p.add_exact(std::numeric_limits<float>::infinity()); }), HasSubstr("exact"));
  EXPECT_THAT(refusal_of([](Parcel& p) { p.add_colour(values::Colour{2}); }), HasSubstr("Parcel.colour"));
  EXPECT_THAT(refusal_of([](Parcel& p) { p.add_mood(values::Mood{8}); }), HasSubstr("Parcel.mood"));
  EXPECT_THAT(refusal_of([&](Parcel& p) { p.add_at(&outside); }), HasSubstr("Parcel.at.y"));
  EXPECT_THAT(refusal_of([&](Parcel& p) { p.add_turn(&no_turn); }), HasSubstr("Parcel.turn"));
}

TEST(Table, StringsAndVectorsAreHeldToTheirLimits) {
  const auto text = [](const std::string& value) {
    return refusal_of([&](FlatBufferBuilder& builder) -> AddFields {
      return [offset = builder.CreateString(value)](auto& parcel) { parcel.add_text(offset); };
    });
  };
  const auto numbers = [](const std::vector<std::int16_t>& value) {
    return refusal_of([&](FlatBufferBuilder& builder) -> AddFields {
      return [offset = builder.CreateVector(value)](auto& parcel) { parcel.add_numbers(offset); };
    });
  };
  EXPECT_EQ(text("thirteen long"), "Parcel.text has 13 bytes, and its limit is 12");
  EXPECT_EQ(text("\xc0\x80"), "Parcel.text is not UTF-8");
  EXPECT_EQ(numbers({1, 2, 3, 4, 5}), "Parcel.numbers has 5 elements, and its max_length is 4");
  EXPECT_THAT(numbers({1, 101}), HasSubstr("Parcel.numbers[]"));
}

TEST(Table, SharedStringsAreReadButCannotMultiplyTheWork) {
  const auto read_pages = [](std::size_t count) {
    FlatBufferBuilder builder;
    const std::vector pages(count, builder.CreateString(std::string(4000, 'x')));
    builder.Finish(values::CreateBook(builder, builder.CreateVector(pages)));
    return TableValue().read(type_of<net::Book>(), bytes_of(builder)).message;
  };
  EXPECT_EQ(read_pages(100), "");
  EXPECT_THAT(read_pages(1000), HasSubstr("too much shared text"));
}

TEST(Table, WhateverMutatedBytesWeAcceptAreValid) {
  const Buffer original = write(full_parcel());
  std::mt19937 random(1);
  TableValue value;
  int accepted = 0;
  constexpr int kRounds = 30'000;
  for (int round = 0; round < kRounds; ++round) {
    Buffer bytes = original;
    for (auto edits = 1 + random() % 3; edits > 0; --edits) {
      std::uint8_t& byte = bytes[random() % bytes.size()];
      byte = static_cast<std::uint8_t>(random() % 2 == 0 ? random() : byte + 4 * (random() % 9) - 16);
    }
    if (random() % 8 == 0) bytes.resize(random() % bytes.size());
    if (const Error error = value.read(type_of<net::Parcel>(), bytes)) {
      ASSERT_EQ(error.code, REP_BAD_PACKET) << round;
      continue;
    }
    ++accepted;
    std::vector<std::string> corrected;
    write(*static_cast<const net::Parcel*>(value.get()), &corrected);
    ASSERT_THAT(corrected, ElementsAre()) << round;
  }
  EXPECT_GT(accepted, kRounds / 20);
  EXPECT_LT(accepted, kRounds * 9 / 10);
}

}  // namespace
}  // namespace replicate::impl
