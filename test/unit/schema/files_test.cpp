// Schemas on disk: the loader, replicate-gen and replicate_add_schema.
#include <sys/wait.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <replicate/schema.h>

namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

const std::string kInclude = "include \"replicate.fbs\";\n";
const std::string kGame = kInclude + "namespace game;\ntable Ship (object, audience: \"everyone\") { hp: int; }\n";

// Each test runs in an empty folder of its own.
class Files : public testing::Test {
 protected:
  void SetUp() override {
    std::string pattern = testing::TempDir() + "schema test XXXXXX";
    ASSERT_NE(mkdtemp(pattern.data()), nullptr);
    folder_ = pattern;
    fs::current_path(folder_);
  }

  void TearDown() override {
    fs::current_path(before_);
    fs::remove_all(folder_);
  }

  static void write(const fs::path& path, const std::string& text) {
    fs::create_directories(fs::absolute(path).parent_path());
    std::ofstream(path, std::ios::binary) << text;
  }

  static std::string read(const fs::path& path) {
    std::ostringstream text;
    text << std::ifstream(path).rdbuf();
    return text.str();
  }

  static std::string error_of(const std::vector<std::string>& paths) {
    return replicate::Schema().load(paths).message();
  }

  static std::uint64_t fingerprint_of(const std::vector<std::string>& paths) {
    replicate::Schema schema;
    EXPECT_EQ(schema.load(paths).message(), "");
    return schema ? schema.fingerprint() : 0;
  }

  // Leaves what it printed in the files "out" and "err".
  static int run(const std::string& program, const std::string& arguments) {
    const int status = std::system(fmt::format("'{}' {} >out 2>err", program, arguments).c_str());
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  }

 private:
  fs::path before_ = fs::current_path();
  fs::path folder_;
};

using Generator = Files;

std::string utf16(std::u16string_view text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : text) {
    bytes += static_cast<char>(big_endian ? unit >> 8U : unit);
    bytes += static_cast<char>(big_endian ? unit : unit >> 8U);
  }
  return bytes;
}

TEST_F(Files, MeanTheSameHoweverTheyWereSaved) {
  std::string windows;
  for (const char c : kGame) windows += c == '\n' ? std::string("\r\n") : std::string(1, c);
  const std::u16string wide = std::u16string(windows.begin(), windows.end()) + u"// é 🚀\r\n";
  write("clean.fbs", kGame);
  for (const std::string& bytes : {windows, "\xef\xbb\xbf" + windows, utf16(u"\ufeff" + wide, false),
                                   utf16(u"\ufeff" + wide, true), utf16(wide, false)}) {
    write("saved.fbs", bytes);
    EXPECT_EQ(fingerprint_of({"saved.fbs"}), fingerprint_of({"clean.fbs"}));
  }
  write("saved.fbs", utf16(wide + u"table A (object, audience: \"é🚀\") {}", true));
  EXPECT_THAT(error_of({"saved.fbs"}), StartsWith("saved.fbs:5: error: A: `audience` is \"é🚀\""));
}

TEST_F(Files, MayHaveHalfASurrogatePairInACommentButNotInAName) {
  const std::u16string include(kInclude.begin(), kInclude.end());
  write("clean.fbs", kInclude + "table A (event) {}");
  for (const char16_t half : {char16_t{0xd83d}, char16_t{0xde80}}) {
    // The line break after the half must survive, or the table becomes a part of the comment.
    write("saved.fbs", utf16(include + u"// " + half + u"\ntable A (event) {} // " + half, false));
    EXPECT_EQ(fingerprint_of({"saved.fbs"}), fingerprint_of({"clean.fbs"}));
    write("saved.fbs", utf16(include + u"table A" + half + u" (event) {}", false));
    EXPECT_THAT(error_of({"saved.fbs"}), StartsWith("saved.fbs:2: error: column 8 has "));
  }
}

TEST_F(Files, MayHaveLatin1InACommentAndOldMacLineEnds) {
  write("clean.fbs", kInclude + "table A (event) {}");
  write("saved.fbs", kInclude + "// caf\xe9\rtable A (event) {}");
  EXPECT_EQ(fingerprint_of({"saved.fbs"}), fingerprint_of({"clean.fbs"}));
}

TEST_F(Files, InUtf32AreRefused) {
  std::string bytes("\xff\xfe\0\0", 4);
  for (const char c : kGame) bytes += {c, '\0', '\0', '\0'};
  write("saved.fbs", bytes);
  EXPECT_THAT(error_of({"saved.fbs"}), StartsWith("saved.fbs: error: this is not text"));
}

TEST_F(Files, AnAddOnCombinesWithTheGameInAnyOrder) {
  write("game.fbs", kGame);
  write(
      "mods/mines.fbs",
      R"fbs(include "../game.fbs"; namespace mines; table Mine (object) { on: ulong (ref: "game.Ship", parent); })fbs");
  write("chat.fbs", kInclude + "table Ship (event) {}");
  EXPECT_EQ(fingerprint_of({"game.fbs", "mods/mines.fbs", "chat.fbs"}), fingerprint_of({"chat.fbs", "mods/mines.fbs"}));
  replicate::Schema schema;
  ASSERT_FALSE(schema.load({"game.fbs", "mods/mines.fbs", "chat.fbs"}));
  EXPECT_EQ(schema.types().size(), 3U);
  EXPECT_EQ(schema.find("Ship")->kind, REP_KIND_EVENT) << "a namespace ends with its file";
}

TEST_F(Files, MayIncludeEachOther) {
  write("a.fbs", kInclude + R"fbs(include "b.fbs"; table A (object) { b: ulong (ref: "B", parent); })fbs");
  write("b.fbs", kInclude + R"fbs(include "a.fbs"; table B (object) { a: ulong (ref: "A", parent); })fbs");
  EXPECT_EQ(fingerprint_of({"a.fbs"}), fingerprint_of({"b.fbs"}));
}

TEST_F(Files, MayHaveBlanksRoundTheDotsOfANameAndBeginWithDocumentation) {
  write("clean.fbs", kInclude + "namespace a.b.c; struct S { x: int; } table A (event) { s: a.b.c.S; }");
  write("loose.fbs", "/// Text.\n" + kInclude +
                         "namespace a . b. /* */ c; struct S { x: int; } table A (event) { s: a .b .\nc.S; }");
  EXPECT_EQ(fingerprint_of({"loose.fbs"}), fingerprint_of({"clean.fbs"}));
  write("loose.fbs", kInclude + "namespace a . b;\ntable A (event) { x: int (range: \"2..1\"); }");
  EXPECT_THAT(error_of({"loose.fbs"}), StartsWith("loose.fbs:3: error: A.x:"));
}

TEST_F(Files, MayUseTheSyntaxOfLaterVersionsOfFlatBuffers) {
  write("clean.fbs", kInclude + R"fbs(
    enum E : ubyte { A, B = 4, C }
    struct S { cells: [int:2]; }
    table T { s: S; }
    union U { T, Other: T }
    union V { T = 7 }
    table A (event) { e: E; u: U; v: V; list: [T]; bytes: [ubyte]; })fbs");
  write("later.fbs", kInclude + R"fbs(
    enum E : ubyte { A (deprecated), B = 4 (id: 1, hash: "x"), C }
    struct S { cells: [int:2] (key); }
    table T { s: S (key); }
    union U : int { T = 500 (deprecated), Other: T = 600 }
    union V : ubyte { T = 7 }
    table A (event) { e: E; u: U; v: V; list: [T]; bytes: [ubyte] (vector64); })fbs");
  EXPECT_EQ(fingerprint_of({"later.fbs"}), fingerprint_of({"clean.fbs"}));
}

TEST_F(Files, AMistakeNamesTheFileThatHoldsIt) {
  write("game.fbs", "include \"sub/part.fbs\";\n" + kGame + "table Bad (event, object) {}");
  write("sub/part.fbs", kInclude + "\ntable Part (event) { text: string (bits: 3); }");
  EXPECT_THAT(error_of({"game.fbs"}),
              AllOf(HasSubstr("game.fbs:5: error: Bad:"), HasSubstr("sub/part.fbs:3: error: Part.text:")));
  write("sub/part.fbs", kInclude + "enum E { A }");
  EXPECT_THAT(error_of({"game.fbs"}), StartsWith("sub/part.fbs:2: error: E:"));
}

TEST_F(Files, ThatCannotBeReadAreExplained) {
  write("game.fbs", "\ninclude \"replicat.fbs\";");
  write("image.fbs", std::string("PNG\0\1", 5));
  EXPECT_EQ(error_of({"gmae.fbs"}), "gmae.fbs: error: there is no such file; did you mean `game.fbs`?");
  EXPECT_THAT(error_of({"game.fbs"}),
              AllOf(StartsWith("game.fbs:2: error:"), HasSubstr("did you mean `replicate.fbs`?")));
  EXPECT_THAT(error_of({"."}), HasSubstr("is a folder"));
  EXPECT_THAT(error_of({"image.fbs"}), HasSubstr("not text"));
  EXPECT_THAT(error_of({}), HasSubstr("no schema was given"));
}

TEST_F(Files, MayFormAChainAsLongAsTheLimitOnFiles) {
  for (int i = 1; i < 4096; ++i) write(fmt::format("{}.fbs", i), fmt::format("include \"{}.fbs\";", i + 1));
  write("4096.fbs", kGame);
  EXPECT_EQ(fingerprint_of({"1.fbs"}), fingerprint_of({"4096.fbs"}));
  write("0.fbs", "include \"1.fbs\";");
  EXPECT_THAT(error_of({"0.fbs"}), StartsWith("4096.fbs: error: this makes more than 4096 files, which is the limit"));
}

TEST_F(Files, WithoutAnEndAreRefusedAtTheLimitOnText) {
  EXPECT_THAT(error_of({"/dev/zero"}), HasSubstr("more than 33554432 bytes of text"));
}

TEST_F(Files, MayHaveAnyCharacterInTheirNames) {
  write("game.fbs", "include \"ship – “new”.fbs\";");
  EXPECT_THAT(error_of({"game.fbs"}), HasSubstr("was not found: it has the en dash – (U+2013)"));
  write("ship – “new”.fbs", kGame);
  EXPECT_EQ(error_of({"game.fbs"}), "");
}

TEST_F(Generator, WritesTheHeaderAndPrintsTheFingerprint) {
  write("game.fbs", kGame);
  ASSERT_EQ(run(GENERATOR, "game.fbs -o new/folder"), 0) << read("err");
  EXPECT_THAT(read("out"), HasSubstr(fmt::format("{:016x}", fingerprint_of({"game.fbs"}))));
  EXPECT_THAT(read("new/folder/game.net.h"), HasSubstr("namespace game::net {"));
}

TEST_F(Generator, TakesANamespaceIncludeFoldersAndADepfile) {
  write("shared/base.fbs", kGame);
  write("game.fbs", "include \"base.fbs\";");
  ASSERT_EQ(run(GENERATOR, "game.fbs -o . -Ishared --namespace=my::wire --depfile deps"), 0) << read("err");
  EXPECT_THAT(read("game.net.h"), AllOf(HasSubstr("namespace my::wire {"), testing::Not(HasSubstr("game::net"))));
  EXPECT_THAT(read("deps"),
              AllOf(StartsWith("./game.net.h:"), HasSubstr("schema\\ test"), HasSubstr("shared/base.fbs")));
}

TEST_F(Generator, FailsWithStatus1AndWritesNothing) {
  write("game.fbs", kGame + "table Bad (event, object) {}");
  EXPECT_EQ(run(GENERATOR, "game.fbs -o ."), 1);
  EXPECT_THAT(read("err"), StartsWith("game.fbs:4: error: Bad:"));
  write("game.fbs", kGame + "namespace other; table Ship (event) {}");
  EXPECT_EQ(run(GENERATOR, "game.fbs -o . --namespace one"), 1);
  EXPECT_THAT(read("err"), HasSubstr("both ::one::Ship in C++"));
  EXPECT_EQ(run(GENERATOR, "game.fbs -o game.fbs/below"), 1);
  EXPECT_THAT(read("err"), HasSubstr("cannot write"));
  EXPECT_FALSE(fs::exists("game.net.h"));
}

TEST_F(Generator, WritesAHeaderThatCompilesThoughEveryMacroOfTheSystemIsAName) {
  write("system.h", R"(#include <cinttypes>
    #include <cmath>
    #include <csignal>
    #include <netdb.h>
    #include <sys/stat.h>
    #include <replicate/dispatch.h>
    #if __has_include(<X11/Xlib.h>)
    #include <X11/Xlib.h>
    #endif
  )");
  const std::string options = "-std=gnu++20 -x c++ -I. '-I" SOURCE_DIR "/libreplicate/include' ";
  ASSERT_EQ(run(COMPILER, options + "-dM -E system.h"), 0) << read("err");
  std::istringstream macros(read("out"));
  std::string members;
  std::string uses;
  for (std::string directive, name, rest; macros >> directive >> name && std::getline(macros, rest);) {
    if (name.starts_with('_') || name.ends_with('_') || name.find('(') != std::string::npos || rest == " " + name)
      continue;
    members += name + ",\n";
    uses += "net::Macro::" + name + "_,\n";
  }
  ASSERT_THAT(members, HasSubstr("\nSIGINT,"));
  write("game.fbs", kInclude + "enum Macro : int {" + members + "} table Hit (event) {}");
  ASSERT_EQ(run(GENERATOR, "game.fbs -o ."), 0) << read("err");
  write("game.cpp", "#include <system.h>\n#include <game.net.h>\nnet::Macro all[] = {" + uses + "};");
  EXPECT_EQ(run(COMPILER, options + "-fsyntax-only game.cpp"), 0) << read("err");
}

TEST_F(Generator, WritesALargeNegativeNumberSoThatMsvcKeepsItsSign) {
  write("game.fbs", kGame + "table Hit (event) { low: long = -3000000000; }");
  ASSERT_EQ(run(GENERATOR, "game.fbs -o ."), 0) << read("err");
  EXPECT_THAT(read("game.net.h"), HasSubstr("low = -3000000000LL;"));
}

TEST_F(Generator, IncludesOnlyTheHeadersThatItsFieldsNeed) {
  write("game.fbs", kGame + "table Hit (event) { damage: int = null; }");
  ASSERT_EQ(run(GENERATOR, "game.fbs -o ."), 0) << read("err");
  EXPECT_THAT(read("game.net.h"), AllOf(HasSubstr("<replicate/optional.h>"), testing::Not(HasSubstr("map.h"))));
}

TEST_F(Generator, ExplainsWrongUsageWithStatus2) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "no schema"},
      {"game.fbs", "add -o DIR"},
      {"game.fbs -o", "-o needs a value"},
      {"game.fbs -o . --namespce x", "did you mean `--namespace`?"},
      {"game.fbs -o . --namespace a.b", "not a C++ namespace"}};
  for (const auto& [arguments, complaint] : cases) {
    EXPECT_EQ(run(GENERATOR, arguments), 2) << arguments;
    EXPECT_THAT(read("err"), HasSubstr(complaint));
  }
}

TEST_F(Generator, HasHelpAndAVersion) {
  EXPECT_EQ(run(GENERATOR, "--help"), 0);
  EXPECT_THAT(read("out"), StartsWith("Usage: replicate-gen"));
  EXPECT_EQ(run(GENERATOR, "--version"), 0);
  EXPECT_EQ(read("out"), fmt::format("replicate-gen {}\n", replicate::version()));
}

TEST_F(Generator, RunsFromCMakeForAnotherDirectoryAndAgainWhenAnIncludeChanges) {
  write("CMakeLists.txt", fmt::format(R"(cmake_minimum_required(VERSION 3.25)
    project(game CXX)
    add_executable(replicate::gen IMPORTED)
    set_target_properties(replicate::gen PROPERTIES IMPORTED_LOCATION "{0}")
    add_library(replicate::headers INTERFACE IMPORTED)
    target_include_directories(replicate::headers INTERFACE "{1}/libreplicate/include")
    target_compile_features(replicate::headers INTERFACE cxx_std_20)
    include("{1}/cmake/ReplicateSchema.cmake")
    add_subdirectory(schema)
    add_library(game OBJECT game.cpp)
    target_link_libraries(game PRIVATE game_net))",
                                      GENERATOR, SOURCE_DIR));
  write("schema/CMakeLists.txt", "replicate_add_schema(game_net SCHEMA game.fbs NAMESPACE wire)");
  write("schema/game.fbs", "include \"ship.fbs\";");
  write("schema/ship.fbs", kGame);
  write("game.cpp", "#include \"game.net.h\"\nwire::Ship ship{.hp = 1};\n");
  ASSERT_EQ(run(CMAKE, "-B build -G '" CMAKE_GENERATOR "' '-DCMAKE_CXX_COMPILER=" COMPILER "'"), 0) << read("err");
  ASSERT_EQ(run(CMAKE, "--build build"), 0) << read("out") << read("err");

  write("schema/ship.fbs", kGame + "table Bad (event, object) {}");
  EXPECT_NE(run(CMAKE, "--build build"), 0);
  EXPECT_THAT(read("out") + read("err"), HasSubstr("ship.fbs:4: error: Bad:"));
}

}  // namespace
