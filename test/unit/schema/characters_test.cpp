// Schemas that were pasted from a web page or a word processor, or typed with an input method.
#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <replicate/schema.h>

namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

// `text` starts on line 2.
std::string error_in(const std::string& text) {
  return replicate::Schema().parse("include \"replicate.fbs\"; attribute \"note\";\n" + text, "game.fbs").message();
}

struct Case {
  std::string character;
  std::string name;
  std::string fix;
};

const std::vector<Case> kCases{
    {"“", "curly quote “ (U+201C)", "straight quote `\"`"},
    {"’", "curly quote ’ (U+2019)", "straight quote `\"`"},
    {"„", "curly quote „ (U+201E)", "straight quote `\"`"},
    {"«", "angle quote « (U+00AB)", "straight quote `\"`"},
    {"\u00a0", "no-break space (U+00A0)", "plain space"},
    {"\u202f", "narrow no-break space (U+202F)", "plain space"},
    {"\u2009", "thin space (U+2009)", "plain space"},
    {"\u3000", "full-width space (U+3000)", "plain space"},
    {"\u2028", "line separator (U+2028)", "line break"},
    {"\u200b", "zero-width space (U+200B)", "delete it"},
    {"\u00ad", "soft hyphen (U+00AD)", "delete it"},
    {"\u200e", "direction mark (U+200E)", "delete it"},
    {"\ufeff", "byte order mark (U+FEFF)", "delete it"},
    {"–", "en dash – (U+2013)", "plain `-`"},
    {"−", "minus sign − (U+2212)", "plain `-`"},
    {"…", "ellipsis … (U+2026)", "plain `..`"},
    {"！", "full-width character ！ (U+FF01)", "plain `!`"},
    {"；", "full-width character ； (U+FF1B)", "plain `;`"},
    {"｝", "full-width character ｝ (U+FF5D)", "plain `}`"},
    {"ﬂ", "ligature ﬂ (U+FB02)", "plain `fl`"},
};

TEST(Characters, InPlaceOfAsciiAreNamedWithTheirLineAndFix) {
  for (const auto& [character, name, fix] : kCases) {
    EXPECT_THAT(error_in("table T (event) {\n  " + character + "a: int; }"),
                AllOf(StartsWith("game.fbs:3: error: column 3 has the "), HasSubstr(name), HasSubstr(fix),
                      Not(HasSubstr("\n"))));
  }
}

TEST(Characters, AreNamedInsideEveryKindOfValue) {
  for (const auto& [character, name, fix] : kCases) {
    for (std::string field :
         {R"(int (range: "@1..5"))", R"(float (range: "0..1", step: "0.1@"))", R"(string (max_length: "1@000"))",
          R"(int (audience: "@owner"))", R"(ulong (ref: "T@"))", R"(int = "@1")"}) {
      field.replace(field.find('@'), 1, character);
      EXPECT_THAT(error_in("table T (object, audience: \"team\") {\n  a: " + field + ";\n}"),
                  AllOf(StartsWith("game.fbs:3: error: T.a: "), HasSubstr(name), HasSubstr(fix)));
    }
  }
}

TEST(Characters, OfAnyKindMayBeInCommentsAndInTheGamesOwnAttributes) {
  std::string all = "é 名";
  for (const Case& each : kCases) all += each.character;
  EXPECT_EQ(error_in("// \x93" + all + "\n/* \xa0" + all + " */ table T (event, note: \"" + all + "\") {}"), "");
}

TEST(Characters, AreReportedOnceALineAndInOrder) {
  EXPECT_EQ(error_in("\u00a0\u00a0table T (event, note: “größe”) {\n\u00a0}"),
            "game.fbs:2: error: column 1 has the no-break space (U+00A0); replace it with a plain space\n"
            "game.fbs:2: error: column 25 has the curly quote “ (U+201C); replace it with a straight quote `\"`\n"
            "game.fbs:2: error: column 31 has the curly quote ” (U+201D); replace it with a straight quote `\"`\n"
            "game.fbs:3: error: column 1 has the no-break space (U+00A0); replace it with a plain space");
}

TEST(Characters, ACurlyQuoteThatLeavesAStringOpenIsNamed) {
  EXPECT_THAT(error_in(R"(table T (event) { a: float (range: "0..1”, step: "0.1"); })"),
              StartsWith("game.fbs:2: error: column 41 has the curly quote ” (U+201D)"));
  EXPECT_THAT(error_in("table T (event, note: \"open) {} // “fine”"), HasSubstr("add the closing \""));
}

TEST(Characters, LettersControlsAndBytesOfOtherEncodingsAreNamedToo) {
  EXPECT_EQ(error_in("table T (event) { größe: int; }"),
            "game.fbs:2: error: column 21 has the character ö (U+00F6); outside comments and strings, use only ASCII");
  EXPECT_THAT(error_in("table T (event) {}\x1a"), HasSubstr("control character (U+001A); delete it"));
  EXPECT_EQ(error_in("table T (event, note: \x93hi\x94) {}"),
            "game.fbs:2: error: column 23 has a byte that is not UTF-8 (0x93); save the file as UTF-8");
  EXPECT_THAT(error_in("table T (event) { a: int (range: \"\x96 1..1\"); }"), HasSubstr("not UTF-8 (0x96)"));
}

}  // namespace
