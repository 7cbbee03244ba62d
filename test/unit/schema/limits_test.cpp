// Schemas at and past the limits of docs/schema.md.
#include <algorithm>
#include <string>
#include <vector>

#include <flatbuffers/reflection_generated.h>
#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <replicate/schema.h>

namespace {

using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

const std::string kInclude = "include \"replicate.fbs\"; ";

// `count` lines, in which {0} is the line's number and {1} the one before.
std::string lines(int count, std::string_view pattern) {
  std::string text;
  for (int i = 1; i <= count; ++i) text += fmt::format(fmt::runtime(pattern), i, i - 1) + "\n";
  return text;
}

std::string error_in(const std::string& text) { return replicate::Schema().parse(kInclude + text, "s").message(); }

auto passes(const std::string& limit) {
  return AllOf(HasSubstr("this makes more than " + limit), HasSubstr("which is the limit; "), Not(HasSubstr("\n")));
}

TEST(Limits, OnTablesIsExact) {
  const std::string tables = lines(16384, R"(table T{0} (object) {{ next: ulong (ref: "T{0}", parent); }})");
  replicate::Schema schema;
  ASSERT_EQ(schema.parse(kInclude + tables).message(), "");
  EXPECT_EQ(schema.types().size(), 16384U);
  EXPECT_THAT(error_in(tables + "table Last (event) {}"), AllOf(StartsWith("s:16385: "), passes("16384 tables")));
}

TEST(Limits, OnTheFieldsOfATableIsExact) {
  const std::string table = "table T (object, audience: \"team\") {" + lines(65535, "f{0}: bool;");
  EXPECT_EQ(error_in(table + "}"), "");
  EXPECT_THAT(error_in(table + "last: bool; }"), AllOf(StartsWith("s:65536: "), passes("65535 fields in one")));
}

TEST(Limits, OnNestingIsExact) {
  const auto nested = [](int levels) {
    return error_in("table T (event) {} struct S0 { a: int; }" + lines(levels, "struct S{0} {{ a: S{1}; }}"));
  };
  EXPECT_EQ(nested(64), "");
  EXPECT_THAT(nested(65), AllOf(StartsWith("s:65: error: S65: "), passes("64 levels")));
  EXPECT_THAT(nested(5000), passes("64 levels"));
}

TEST(Limits, OnNestedTablesIsExact) {
  const auto nested = [](int levels, const std::string& fields) {
    return error_in("table T0 { a: int; }" + lines(levels - 1, "table T{0} {{" + fields + "}}") +
                    fmt::format("table Top (event) {{ a: T{}; }}", levels - 1));
  };
  EXPECT_EQ(nested(32, "a: T{1};"), "");
  EXPECT_THAT(nested(33, "a: T{1};"), passes("32 levels"));
  EXPECT_THAT(nested(5000, "a: T{1};"), passes("32 levels"));
  EXPECT_THAT(nested(30, "a: T{1}; b: T{1};"), passes("4194304 values in all"));
  EXPECT_EQ(nested(5000, "a: [T{1}];"), "");
}

TEST(Limits, CountWhatIsDeclared) {
  EXPECT_THAT(error_in(lines(16385, "struct S{0} {{ a: int; }}")), passes("16384 structs"));
  EXPECT_THAT(error_in(lines(16385, "enum E{0} : int {{ A }}")), passes("16384 enums"));
  EXPECT_THAT(error_in(lines(16385, "namespace n{0};")), passes("16384 `namespace`"));
  EXPECT_THAT(error_in(lines(65536, "include \"replicate.fbs\";")), passes("65536 includes"));
  EXPECT_THAT(error_in("enum E : int {" + lines(262145, "V{0},") + "}"), passes("262144 values in all enums"));
  EXPECT_THAT(error_in(lines(5, "table T{0} {{" + lines(60000, "a: int;") + "}}")), passes("262144 fields in all"));
  EXPECT_THAT(error_in("table T (" + lines(524289, "a,") + ") {}"), passes("524288 attributes"));
  EXPECT_THAT(error_in("table " + std::string(1025, 'T') + " (event) {}"), passes("1024 bytes in a name"));
}

TEST(Limits, CountWhatStructsAndArraysMultiplyInto) {
  EXPECT_THAT(error_in("struct S { a: [long:9000]; }"), AllOf(StartsWith("s:1: error: S.a: "), passes("65535 bytes")));
  EXPECT_THAT(error_in("struct S { a: [bool:65536]; }"), HasSubstr("the limit of 65535"));
  EXPECT_THAT(error_in("struct S0 { a: bool; }" + lines(60, "struct S{0} {{ a: S{1}; b: S{1}; }}")),
              AllOf(StartsWith("s:16: error: S16.b: "), passes("65535 bytes")));

  const std::string large = "struct Large { a: [bool:60000]; }";
  for (const char* user : {"table T{0} (event) {{ a: Large; }}", "struct S{0} {{ a: Large; }}",
                           "table T{0} (event) {{ a: [Large] (max_length: 1); }}"}) {
    EXPECT_THAT(error_in(large + lines(300, user)), passes("4194304 values in all")) << user;
  }
  EXPECT_THAT(error_in(large + lines(10, "table T{0} (event) {{ " + std::string(1000, 'a') + ": Large; }}")),
              passes("268435456 bytes in the full names"));
  EXPECT_THAT(error_in(lines(300, R"(table T{0} (object, audience: "team") {{ a: string (max_length: 1000000); }})")),
              passes("268435456 bytes of memory"));
}

TEST(Limits, OnMistakesReportedIsAHundred) {
  for (const char* mistake : {"table T{0} (event) {{ a: Missing{0}; }}", "table T{0} (event, effect) {{}}", "\u00a0"}) {
    EXPECT_THAT(error_in(lines(100, mistake)), Not(HasSubstr("more mistakes")));
    const std::string error = error_in(lines(10000, mistake));
    EXPECT_EQ(std::ranges::count(error, '\n'), 100) << mistake;
    EXPECT_THAT(error, EndsWith("more mistakes than the limit of 100 that are reported; mend these first"));
  }
}

// The expected fingerprint is the one that release 1.0 gives, which hashes all the enum's members again for each use.
TEST(Limits, AnEnumThatIsUsedVeryOftenKeepsItsFingerprint) {
  replicate::Schema schema;
  ASSERT_FALSE(schema.parse(kInclude + "enum E : short { Zero," + lines(300, "V{0},") +
                            "} struct S { a: [E:3000]; } table T (event) { s: S; }"));
  EXPECT_EQ(schema.fingerprint(), 0x729b6797bfbcdedaU);
}

// A binary schema whose `count` records all share one description, and have one field: an array of record 0 if
// `nested`, or else of 60,000 bytes.
std::string error_in_binary(int count, bool nested, const std::string& name = "S") {
  flatbuffers::FlatBufferBuilder builder;
  const auto type = nested ? reflection::CreateType(builder, reflection::Array, reflection::Obj, 0, 1)
                           : reflection::CreateType(builder, reflection::Array, reflection::UByte, -1, 60000);
  std::vector fields{reflection::CreateFieldDirect(builder, "a", type)};
  const std::vector records(count, reflection::CreateObjectDirect(builder, name.c_str(), &fields, true, 1, 60000));
  const auto objects = builder.CreateVector(records);
  const auto enums = builder.CreateVector(std::vector<flatbuffers::Offset<reflection::Enum>>());
  reflection::FinishSchemaBuffer(builder, reflection::CreateSchema(builder, objects, enums));
  return replicate::Schema().load_binary({builder.GetBufferPointer(), builder.GetSize()}).message();
}

TEST(Limits, HoldForABinarySchemaToo) {
  EXPECT_EQ(error_in_binary(1, false), "");
  EXPECT_THAT(error_in_binary(100, false), passes("4194304 values in all"));
  EXPECT_THAT(error_in_binary(16385, false), passes("16384 structs"));
  EXPECT_THAT(error_in_binary(1, true), passes("64 levels"));
  EXPECT_THAT(error_in_binary(1, false, std::string(1025, 'S')), passes("1024 bytes in a name"));
}

}  // namespace
