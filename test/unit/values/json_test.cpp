// Writing a value as JSON, and reading it back.
#include <array>
#include <limits>

#include <gmock/gmock.h>
#include <replicate/value.h>

#include "values.net.h"

namespace replicate {
namespace {

namespace net = values::net;
using testing::HasSubstr;

constexpr std::string_view kParcel =
    R"({"flag":true,"level":10,"big":-9223372036854775808,"huge":18446744073709551615,"exact":3.4028235e+38,)"
    R"("colour":"Red","mood":"Happy Grumpy","at":{"x":-8,"y":1.25},"turn":{"x":0,"y":1,"z":0,"w":0},)"
    R"("padded":{"tag":4,"weight":0.1},"nested":{"corners":[{"x":0.1,"y":2},{"x":3,"y":4}],"colour":"Blue"},)"
    R"("chest":"9007199254740993","text":"h\"é\\","numbers":[-100,7],"loads":[{"tag":1,"weight":0.5}],)"
    R"("words":["one",""]})";

template <class T>
Value value_of() {
  return Value(net::schema(), Traits<T>::type);
}

std::string json_of(const Value& value) { return to_json(net::schema(), value.type(), value.data()); }

TEST(Json, AValueStartsAtTheDefaults) {
  EXPECT_EQ(json_of(value_of<net::Parcel>()), to_json(net::Parcel{}));
  EXPECT_EQ(json_of(value_of<net::Chest>()),
            R"({"at":{"x":0,"y":0},"label":"","gold":10,"secret":0,"heights":[],"names":[]})");
  EXPECT_THAT(to_json(net::Parcel{}), HasSubstr(R"("chest":null)"));
}

TEST(Json, AMessageReadsBackAsItWasWritten) {
  Value value = value_of<net::Parcel>();
  ASSERT_EQ(value.parse(std::string(kParcel)).message(), "");
  const auto& parcel = *static_cast<const net::Parcel*>(value.data());
  EXPECT_EQ(parcel.chest.bits, 9007199254740993U);
  EXPECT_EQ(parcel.text, "h\"é\\");
  EXPECT_EQ(parcel.nested.corners[1].y, 4);
  EXPECT_EQ(to_json(parcel), kParcel);
}

TEST(Json, AnObjectOwnsItsVectorsAndParsingAgainStartsFromTheDefaults) {
  Value value = value_of<net::Chest>();
  ASSERT_FALSE(value.parse(R"({"gold":5,"heights":[0.5,4],"names":["Ada"]})"));
  const net::Chest copy = *static_cast<const net::Chest*>(value.data());
  ASSERT_FALSE(value.parse(R"({"label":"oak"})"));
  EXPECT_EQ(to_json(copy), R"({"at":{"x":0,"y":0},"label":"","gold":5,"secret":0,"heights":[0.5,4],"names":["Ada"]})");
  EXPECT_EQ(json_of(value), R"({"at":{"x":0,"y":0},"label":"oak","gold":10,"secret":0,"heights":[],"names":[]})");
}

TEST(Json, TextCannotControlATerminal) {
  net::Parcel parcel;
  parcel.text = "\x1b[2J\n\x7f\xc2\x9b\xe2\x80\xae\xff\xe2\x80";  // NOLINT(misc-misleading-bidirectional)
  EXPECT_THAT(to_json(parcel), HasSubstr(R"("\u001b[2J\u000a\u007f\u009b\u202e\ufffd\ufffd\ufffd")"));
}

TEST(Json, ValuesWithNoWireFormStillGiveJson) {
  net::Parcel parcel;
  parcel.exact = std::numeric_limits<float>::quiet_NaN();
  parcel.colour = net::Colour{2};
  parcel.at.x = -0.0F;
  EXPECT_THAT(to_json(parcel), HasSubstr(R"("exact":null,"colour":2,"mood":"","at":{"x":0,)"));
}

TEST(Json, ASmallBufferGetsATerminatedPrefixAndTheWholeLength) {
  const net::Book book;
  std::array<char, 5> out{};
  EXPECT_EQ(rep_json(net::schema().handle(), Traits<net::Book>::type, &book, out.data(), out.size()), 12);
  EXPECT_STREQ(out.data(), R"({"pa)");
}

TEST(Json, AMistakeNamesItsFieldAndChangesNothing) {
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {R"({"level":)", "is not JSON"},
      {"{} {}", "is not JSON"},
      {std::string(100'000, '['), "is not JSON"},
      {"[]", "Parcel must be a JSON object"},
      {R"({"levle":1})", R"(Parcel has no field "levle"; it has flag, level, big)"},
      {R"({"at":{"z":1}})", R"(Parcel.at has no field "z"; it has x, y)"},
      {R"({"flag":1})", "Parcel.flag must be true or false"},
      {R"({"level":11})", "Parcel.level must lie in 1..10"},
      {R"({"level":259})", "Parcel.level cannot hold 259"},
      {R"({"level":1.5})", "Parcel.level must be a whole number"},
      {R"({"huge":-1})", "Parcel.huge must be a whole number that is not negative"},
      {R"({"exact":1e39})", "Parcel.exact is too large"},
      {R"({"at":{"y":9}})", "Parcel.at.y must lie in -8..8"},
      {R"({"colour":"Pink"})", R"(Parcel.colour has no value "Pink"; it has Red, Green, Blue)"},
      {R"({"colour":2})", "Parcel.colour must be a value of values.Colour"},
      {R"({"turn":{"w":0}})", "Parcel.turn must be a quaternion of length 1"},
      {R"({"nested":{"corners":[]}})", "Parcel.nested.corners must be an array of 2"},
      {R"({"text":5})", "Parcel.text must be a string"},
      {R"({"words":["a","toolong"]})", "Parcel.words[1] has 7 bytes, and its limit is 5"},
      {R"({"numbers":[1,2,3,4,5]})", "Parcel.numbers has 5 elements, and its max_length is 4"},
  };
  Value value = value_of<net::Parcel>();
  ASSERT_FALSE(value.parse(kParcel));
  for (const auto& [json, message] : mistakes) {
    const Error error = value.parse(json);
    EXPECT_EQ(error.code(), Code::Invalid) << message;
    EXPECT_THAT(error.message(), HasSubstr(message));
  }
  EXPECT_EQ(json_of(value), kParcel);
}

TEST(Rounded, AnObjectGetsItsWireValuesInVectorsToo) {
  net::Chest chest;
  chest.at = {1.3F, -50};
  chest.heights = {0.3F, 1, 9};
  const net::Chest copy = rounded(chest);
  EXPECT_EQ(copy.at.x, 1.25F);
  EXPECT_EQ(copy.at.y, -8);
  EXPECT_THAT(copy.heights, testing::ElementsAre(0.5F, 1, 4));
  EXPECT_EQ(chest.heights[0], 0.3F);
}

TEST(Rounded, AMessageIsCutToItsLengths) {
  const std::array<std::int16_t, 5> numbers{};
  net::Parcel parcel;
  parcel.exact = std::numeric_limits<float>::infinity();
  parcel.text = "elevenbytesé";
  parcel.numbers = numbers;
  const net::Parcel copy = rounded(parcel);
  EXPECT_EQ(copy.exact, 1.5F);
  EXPECT_EQ(copy.text, "elevenbytes");
  EXPECT_EQ(copy.numbers.size(), 4);
}

}  // namespace
}  // namespace replicate
