// A schema means the same, and has the same fingerprint, with every standard library and in every locale.
#include <clocale>
#include <limits>
#include <string>

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "common/parse_real.h"
#include "schema/text/load_text.h"

namespace replicate::impl {
namespace {

using common::parse_real;

std::uint64_t fingerprint_of_text(const std::string& text) {
  const LoadedSchema loaded = load_schema_text("include \"replicate.fbs\"; " + text);
  EXPECT_EQ(loaded.error.message, "");
  return loaded.model ? loaded.model->fingerprint : 0;
}

TEST(ParseReal, ReadsEveryFormOfDecimalNumber) {
  EXPECT_EQ(parse_real("12"), 12.0);
  EXPECT_EQ(parse_real("-0.01"), -0.01);
  EXPECT_EQ(parse_real(".5"), 0.5);
  EXPECT_EQ(parse_real("5."), 5.0);
  EXPECT_EQ(parse_real("1.25E+2"), 125.0);
  EXPECT_EQ(parse_real("001.25e-3"), 1.25e-3);
  EXPECT_EQ(parse_real("0e999"), 0.0);
}

TEST(ParseReal, RoundsToTheNearestDouble) {
  EXPECT_EQ(parse_real("9007199254740993"), 0x1p53) << "a tie goes to the even neighbour";
  EXPECT_EQ(parse_real("9007199254740993.00000000000000000000001"), 0x1p53 + 2);
  EXPECT_EQ(parse_real("1e23"), 0x1.52d02c7e14af6p76);
  EXPECT_EQ(parse_real("1.7976931348623157e308"), std::numeric_limits<double>::max());
  EXPECT_EQ(parse_real("5e-324"), std::numeric_limits<double>::denorm_min());
}

TEST(ParseReal, RefusesAnythingElse) {
  for (const char* text : {"",      "-",   ".",   "+1",  " 1",    "1 ",     "1,5",
                           "1.2.3", "--1", "e5",  "1e",  "1e+",   "1e+-2",  "1e2.5",
                           "0x10",  "1f",  "inf", "nan", "1e309", "1e-400", "1e99999999999999999999"}) {
    EXPECT_EQ(parse_real(text), std::nullopt) << text;
  }
}

TEST(Fingerprint, IsTheSameInALocaleWithADecimalComma) {
  const std::string text = R"(table T (event) { a: float = 0.25 (range: "-1.5..1.5", step: "0.01"); })";
  const std::uint64_t usual = fingerprint_of_text(text);
  const auto choose = [](const char* name) { return std::setlocale(LC_NUMERIC, name) != nullptr; };
  if (!choose("de_DE.UTF-8") && !choose("German")) GTEST_SKIP() << "no German locale is installed";
  EXPECT_STREQ(std::localeconv()->decimal_point, ",");
  EXPECT_EQ(parse_real("0.5"), 0.5);
  EXPECT_EQ(parse_real("0,5"), std::nullopt);
  EXPECT_EQ(fingerprint_of_text(text), usual);
  EXPECT_TRUE(choose("C"));
}

// These fingerprints are those of a build that sorted with libstdc++, as release 1.0 did. It exchanged the two names in
// the first and third case, and not in the second.
TEST(Fingerprint, OfALongEnumWithTwoNamesForOneValueStaysTheSame) {
  const auto with_two_names_for = [](int value) {
    std::string members;
    for (int i = 0; i < 40; ++i) members += fmt::format("Key{} = {},", i, i <= value ? i : i - 1);
    return fingerprint_of_text("enum Key : ubyte {" + members +
                               R"(} table T (object, audience: "everyone") { key: Key; })");
  };
  EXPECT_EQ(with_two_names_for(19), 0xadaecb59b6a48ff2U);
  EXPECT_EQ(with_two_names_for(20), 0x8773063a5aea82c9U);
  EXPECT_EQ(with_two_names_for(21), 0xd09c09cf08922348U);
}

}  // namespace
}  // namespace replicate::impl
