// Each mistake in a schema is reported once, with its line and how to mend it.
#include <ostream>
#include <sstream>
#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <replicate/schema.h>

namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

constexpr std::string_view kPrelude =
    "include \"replicate.fbs\"; namespace game; struct Vec2 { x: float; y: float; } enum Why : ubyte { No, Never }\n"
    "table Move (input) {}\n";

std::vector<std::string> mistakes_in(const std::string& text) {
  replicate::Schema schema;
  const replicate::Error error = schema.parse(text, "game.fbs");
  EXPECT_EQ(error.code(), replicate::Code::BadSchema);
  EXPECT_FALSE(schema);
  std::vector<std::string> lines;
  std::istringstream stream(error.message());
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

// `text` follows the prelude, so it starts on line 3.
struct Case {
  std::string name;
  std::string text;
  std::string place;
  std::string wrong;
  std::string fix;

  friend std::ostream& operator<<(std::ostream& out, const Case& test) { return out << test.name; }
};

// Each field is on line 5, in a table that is otherwise right.
Case in_table(const std::string& kind, const std::string& name, const std::string& field, const std::string& wrong,
              const std::string& fix) {
  return {name, "table T (" + kind + ") {\n  first: int;\n  f: " + field + ";\n}", "5: error: T.f", wrong, fix};
}

Case field(const std::string& name, const std::string& text, const std::string& wrong, const std::string& fix) {
  return in_table(R"(object, audience: "everyone", controlled_by: "Move")", name, text, wrong, fix);
}

Case table(const std::string& name, const std::string& attributes, const std::string& wrong, const std::string& fix) {
  return {name, "table T " + attributes + " {\n  at: int;\n}", "3: error: T", wrong, fix};
}

std::vector<Case> number_cases() {
  return {
      field("UnquotedStep", R"(float (range: "0..1", step: 0.01))", "without quotes", R"(write step: "0.01")"),
      field("UnquotedRange", "int (range: -5 .. 5)", "without quotes", R"(write range: "-5..5")"),
      field("EmptyFloatRange", R"(float (range: "1..1", step: "0.1"))", "is empty", "lower end first"),
      field("BackwardRange", R"(int (range: "5..-5"))", "is empty", "lower end first"),
      field("GarbledRange", R"(int (range: "0-10"))", "not two numbers", "MIN..MAX"),
      field("RangeTooWide", R"(ubyte (range: "0..256"))", "does not fit `ubyte`", "within 0..255"),
      field("FractionalRange", R"(int (range: "0..1.5"))", "does not fit `int`", "whole numbers"),
      field("RangeBeyondFloat", R"(float (range: "0..1e39", step: "1e30"))", "does not fit `float`", "use double"),
      field("RangeWithoutStep", R"(float (range: "0..1"))", "needs a `step`", "add one such as"),
      field("StepWithoutRange", R"(Vec2 (step: "0.1"))", "needs a `range`", "add one such as"),
      field("NegativeStep", R"(float (range: "0..1", step: "-1"))", R"(is "-1")", "above 0"),
      field("StepOverRange", R"(float (range: "0..1", step: 2))", "larger than", "smaller step"),
      field("StepFinerThanFloat", R"(float (range: "0..100000", step: "0.001"))", "cannot hold", "at least 0.0079"),
      field("Over32Bits", R"(double (range: "0..1e6", step: "0.0001"))", "32 bits", "at least 0.00024"),
      field("StepOnInteger", R"(int (range: "0..9", step: 3))", "`step` needs a float", "remove it"),
      field("RangeOnBool", R"(bool (range: "0..1"))", "`range` needs", "remove it"),
      field("DefaultOutside", R"(int = 11 (range: "1..10"))", "default 11 is outside", "widen the range"),
      field("ExplicitZeroOutside", R"(float = 0 (range: "1..2", step: "0.5"))", "default 0 is outside", "widen"),
      field("InfiniteDefault", R"(float = inf (range: "0..1", step: "0.5"))", "not finite", "ordinary number"),
      field("AngleUnit", R"(float (angle: "degress"))", R"(is "degress")", "did you mean `degrees`?"),
      field("AngleOnInteger", "int (angle)", "`angle` needs a float", "change the type"),
      field("AngleWithRange", R"(float (angle, range: "0..6", step: 1))", "whole circle", "`bits`"),
      field("AngleBits", "float (angle, bits: 25)", R"(is "25")", "from 2 to 24"),
      field("BitsAlone", "int (bits: 5)", "`bits` needs", "use `range`"),
      field("QuaternionOfTwo", "Vec2 (quaternion)", "four floats", "change the type"),
      field("SmoothInteger", R"(int (smooth: "linear"))", "`smooth` needs a float", "remove it"),
      field("SmoothVector", R"([float] (max_length: 2, smooth: "linear"))", "outside any vector", "remove it"),
      field("SmoothAsAngle", R"(float (smooth: "angle"))", "need that attribute too", "remove it"),
  };
}

std::vector<Case> field_cases() {
  return {
      field("UnknownAttribute", "Vec2 (postion)", "no attribute `postion`", "did you mean `position`?"),
      field("ForeignAttribute", "int (tooltip)", "no attribute `tooltip`", R"(attribute "tooltip";)"),
      field("RepeatedAttribute", "int (notify, notify)", "twice", "remove one"),
      field("FlagSetFalse", "int (notify: false)", "cannot be false", "leave it out"),
      field("FlagWithValue", R"(int (notify: "no"))", "takes no value", "alone"),
      field("TableAttribute", "int (priority: 2)", "means nothing here", "an object's table"),
      field("UnknownType", "vec2", "no type `vec2`", "did you mean `game.Vec2`?"),
      field("MisspeltScalar", "flaot", "no type `flaot`", "did you mean `float`?"),
      field("ForgottenTypeInclude", "Inventory", "no type `Inventory`", "include the file"),
      field("ZeroLength", "string (max_length: 0)", "is 0", "from 1 to"),
      field("LengthOfNumber", "int (max_length: 2)", "needs a string or a vector", "`range`"),
      field("ItemLengthOfString", "string (max_length: 2, max_item_length: 2)", "vector of strings", "remove it"),
      field("ArrayInTable", "[int:3]", "fixed-length array", "put the array in a struct"),
      field("NarrowReference", "uint (ref)", "64-bit id", "`ulong`"),
      field("ReferenceToInput", R"(ulong (ref: "Move"))", "not an object table", "name one"),
      field("ReferenceDefault", "ulong = 1 (ref)", "starts as null", "remove the default"),
      field("PlainParent", "ulong (parent)", "single reference", "f: ulong (ref, parent)"),
      field("SeveralParents", "[ulong] (ref, parent, max_length: 2)", "single reference", "(ref, parent)"),
      field("ScalarPosition", "float (position)", "two or three", "struct Vec2"),
      field("NearbyField", R"(int (audience: "nearby"))", R"(is "nearby")", R"(one of "everyone", "team")"),
      field("PredictedVector", "[int] (max_length: 2, predicted)", "cannot be predicted", "fixed array"),
      field("PredictedSecret", R"(int (predicted, audience: "host"))", "no client sees", R"("owner")"),
      field("PressInObject", "bool (press)", "means nothing here", "field of an input"),
      in_table("input", "StringInInput", "string (max_length: 2)", "no strings or vectors", "command"),
      in_table("input", "PressedFloat", "float (press)", "a bool or an integer", "change the type"),
      in_table("command", "PositionInCommand", "Vec2 (position)", "means nothing here", "object, effect or event"),
      in_table("event", "AudienceInEvent", R"(int (audience: "owner"))", "means nothing here", "object"),
  };
}

std::vector<Case> table_cases() {
  return {
      table("TwoKinds", "(event, effect)", "both `effect` and `event`", "keep one"),
      table("MisspeltKind", "(comand)", "no attribute `comand`", "did you mean `command`?"),
      table("UnquotedAudience", "(object, audience: owner)", "without quotes", R"(write audience: "owner")"),
      table("ZeroPriority", R"((object, audience: "team", priority: 0))", "is 0", "above 0"),
      table("UnknownInput", R"((object, audience: "team", controlled_by: "Mvoe"))", "not an input", "`game.Move`?"),
      table("UnknownRefusal", R"((command, refusal: "Whyy"))", "not an enum", "did you mean `game.Why`?"),
      table("RefusedEvent", R"((event, refusal: "Why"))", "means nothing here", "hello, request or command"),
      {"TwoPositions", "table T (object) {\n a: Vec2 (position);\n b: Vec2 (\n position);\n}", "6: error: T.b",
       "`a` is already the table's position", "remove `position`"},
      {"TwoParents", "table T (object) {\n a: ulong (ref, parent);\n b: ulong (ref, parent);\n}", "5: error: T.b",
       "`a` is already the table's parent", "remove `parent`"},
      {"TwoHellos", "table A (hello) {}\ntable B (hello) {}", "4: error: B", "`game.A` is already", "merge"},
      {"HashCollision", "namespace;\ntable costarring (event) {}\ntable liquid (event) {}", "5: error: liquid",
       "same 32-bit hash as `costarring`", "rename"},
      {"KindOnStruct", "struct S (object) { a: int; }", "3: error: S", "means nothing here", "a table"},
      {"RangeOnEnum", R"(enum E : int (range: "0..1") { A })", "3: error: E", "means nothing here", "a field"},
      {"MemberUsedTwice", "struct S {\n a: float (step: 1);\n}\ntable T (event) { p: S; q: S; }", "4: error: S.a",
       "needs a `range`", "add one"},
      {"RoundedKey", "table E {\n k: float (key, angle);\n} table T (event) { m: [E]; }", "4: error: E.k",
       "two keys one", "remove `range`"},
      {"HiddenKey", "table E {\n k: int (key, audience: \"owner\");\n} table T (event) { m: [E]; }", "4: error: E.k",
       "sees its keys", "move the audience"},
      {"InheritedDefault", "table P { n: int; } table T (event) {\n p: P (range: \"1..5\");\n}", "4: error: T.p",
       "change the defaults of `P`", "on the fields of `P`"},
      {"TwoNestedPositions", "table P { at: Vec2 (position); }\ntable T (object) { a: P; b: P; }", "4: error: T",
       "both T.a.at.x and T.b.at.x", "the field that leads to"},
      {"NestedStringInInput", "table P {\n s: string;\n} table T (input) { p: P; }", "4: error: P.s",
       "holds no strings", "in a command"},
      {"LongDefault", "table T (event) {\n s: string = \"long\" (max_length: 3);\n}", "4: error: T.s",
       "at most 3 bytes", "its limit"},
      {"StructInItself", "struct S {\n s: S;\n}", "4: error: S.s", "hold itself", "remove"},
      {"StringInStruct", "struct S {\n s: string;\n}", "4: error: S.s", "only scalar", "to the table"},
      {"EnumAfterUse", "table T (event) {\n e: E;\n}\nenum E : int { A }", "4: error: T.e", "before it is", "above"},
      {"EnumWithoutZero", "enum E : int { A = 1 }\ntable T (event) {\n e: E;\n}", "5: error: T.e", "not part of enum",
       "as a default"},
      {"Duplicate", "\ntable Move (input) {}", "4: error: Move", "already exists", "rename"},
      {"NoSemicolon", "table T (event) {\n a: int\n b: int;\n}", "4: error: T.a", "not closed", "`;`"},
      {"Comma", "table T (event) {\n a: int, b: int;\n}", "4: error: T.a", "not closed", "`;`"},
      {"NoBrace", "table T (event) {\n a: int;\n", "3: error", "never ends", "closing }"},
      {"OpenComment", "\n/* so far\n", "4: error", "never ends", "closing */"},
      {"TooManyValues", "struct S { a: [bool:40000]; }\ntable T (event) { a: S;\n b: S; }", "5: error: T.b",
       "more than 65535", "use a vector"},
  };
}

class Mistake : public testing::TestWithParam<Case> {};

TEST_P(Mistake, IsReportedOnceWithItsLineAndFix) {
  const Case& test = GetParam();
  const auto lines = mistakes_in(std::string(kPrelude) + test.text);
  ASSERT_THAT(lines, ElementsAre(StartsWith("game.fbs:" + test.place + ": ")));
  const std::size_t fix = lines[0].find("; ");
  ASSERT_NE(fix, std::string::npos) << lines[0];
  EXPECT_THAT(lines[0].substr(0, fix), HasSubstr(test.wrong));
  EXPECT_THAT(lines[0].substr(fix), HasSubstr(test.fix));
}

INSTANTIATE_TEST_SUITE_P(Numbers, Mistake, testing::ValuesIn(number_cases()), testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Fields, Mistake, testing::ValuesIn(field_cases()), testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Tables, Mistake, testing::ValuesIn(table_cases()), testing::PrintToStringParamName());

TEST(Mistakes, AreAllReportedInOneRunInOrder) {
  EXPECT_THAT(
      mistakes_in(R"(struct Vec2 { x: float; y: float; }
table Player (object) {
  at: Vec2 (position, range: "9..-9", step: 0.01);
  /* name: int; */ name: string (max_length: 0)
  gold: int (audiense: "owner");
})"),
      ElementsAre(
          R"(game.fbs:2: error: Player: `object` is not declared; add `include "replicate.fbs";` at the top of the file)",
          StartsWith("game.fbs:3: error: Player.at: FlatBuffers takes only"),
          StartsWith("game.fbs:3: error: Player.at: the range \"9..-9\" is empty"),
          StartsWith("game.fbs:4: error: Player.name: `max_length` is 0"),
          StartsWith("game.fbs:4: error: Player.name: the field is not closed"),
          StartsWith("game.fbs:5: error: Player.gold: there is no attribute")));
}

TEST(Mistakes, IncludeASchemaWithNothingInIt) {
  EXPECT_THAT(mistakes_in(""), ElementsAre(StartsWith("game.fbs: error: the schema has no table with a kind")));
}

TEST(Mistakes, LeaveALoadedSchemaAsItWas) {
  replicate::Schema schema;
  ASSERT_FALSE(schema.parse(kPrelude));
  EXPECT_TRUE(schema.parse("table"));
  EXPECT_TRUE(schema.find("Move"));
}

}  // namespace
