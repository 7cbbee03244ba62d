// Which changes to a schema a save outlives, and what is said of the others.
#include <replicate/value.h>

#include "match.h"

namespace saves {
namespace {

constexpr std::string_view kSaved = R"(include "replicate.fbs";
enum Mood : ubyte { Calm, Angry }
enum Aim : ubyte { Eat, Flee }
struct Place { x: float; y: float; }
struct Guess { near: bool; far: int; }
table Item { name: string (key, max_length: 8); count: ubyte; }
table Part { heat: ubyte; }
union Tool { Item, Part }
table Memory { seen: [Item]; tool: Tool; next: Memory; }
table Hero (object) {
  at: Place (position, range: "0..8", step: "0.5");
  timer: float (audience: "host");
  guess: Guess (audience: "host");
  aim: Aim (audience: "host");
  memory: Memory (audience: "host");
  health: ubyte = 9 (range: "0..100");
  mood: Mood;
  name: string (max_length: 8);
  tags: [string] (max_length: 4, max_item_length: 6);
  items: [Item];
  part: Part;
  tool: Tool;
}
table Den (object, audience: "host") { a: int; b: int; }
table Ping (effect) {}
)";

// The JSON of each of the saved hero's fields.
const std::vector<std::string> kFields{
    R"("at":{"x":1.5,"y":2})",
    R"("timer":0.25)",
    R"("guess":{"near":true,"far":-7})",
    R"("aim":"Flee")",
    R"("memory":{"seen":[{"name":"key","count":1}],"tool":{"Part":{"heat":2}},"next":{"seen":[]}})",
    R"("health":80)",
    R"("mood":"Angry")",
    R"("name":"Zoë Ray")",
    R"("tags":["a","bc"])",
    R"("items":[{"name":"rope","count":2},{"name":"rose","count":3}])",
    R"("part":{"heat":5})",
    R"("tool":{"Item":{"name":"axe","count":1}})"};

struct Change {
  std::string name;
  std::vector<std::string> edits;         // Pairs of a text in the saved schema and what replaces it.
  std::vector<std::string> results = {};  // Pairs of a text in the saved hero's JSON and what replaces it.
  std::string warning = {};
  std::string error = {};
};

void PrintTo(const Change& change, std::ostream* out) { *out << change.name; }

Change refused(std::string name, std::vector<std::string> edits, std::string error) {
  return {std::move(name), std::move(edits), {}, {}, std::move(error)};
}

const std::vector<Change> kChanges{
    {"AddingTablesFieldsAndMembers",
     {"table Hero", "table Ant (object) {} table Hero", "heat: ubyte;", "heat: ubyte; gold: int = 3;", "Angry",
      "Angry, Glad", "Item, Part }", "Item, Part, Place }"}},
    {"Renaming", {"health", "life", "Angry", "Cross"}, {"health", "life", "Angry", "Cross"}},
    {"Deprecating", {"mood: Mood", "mood: Mood (deprecated)"}, {kFields[6] + ",", ""}, "Hero.mood: it has been"},
    {"GivingADeprecatedFieldsNameToAnother",
     {"mood: Mood", "old: Mood (deprecated)", "tool: Tool;\n}", "tool: Tool; mood: Mood;\n}"},
     {kFields[6] + ",", ""},
     "Hero.mood: it has been"},
    {"ChangingRangesStepsAndLengths",
     {R"("0..8", step: "0.5")", R"("-9..9", step: "0.25")", "0..100", "0..200", "string (max_length: 8)", "string",
      "(max_length: 4, max_item_length: 6)", "", "key, max_length: 8", "key, max_length: 30"}},
    {"ShorteningAString", {"string (max_length: 8)", "string (max_length: 3)"}, {"Zoë Ray", "Zo"}, "Hero.name: saved"},
    {"ShorteningKeysUntilTwoAreTheSame",
     {"key, max_length: 8", "key, max_length: 2"},
     {R"("rope","count":2},{"name":"rose","count":3)", R"("ro","count":2)", "key", "ke", "axe", "ax"},
     "Hero.items: saved entries now have the same key"},
    {"BoxingAPart", {"heat: ubyte;", "heat: ubyte; next: Part;"}},
    {"ChangingWhatOnlyTheWireKnows",
     {"table Ping (effect) {}", "", "= 9", "= 10", "mood: Mood", R"(mood: Mood (audience: "owner"))"}},
    {"AddingToAStruct", {"x: float;", "z: float; x: float;"}, {R"({"x")", R"({"z":0,"x")"}},
    {"HidingAndShowingFields",
     {"mood: Mood", R"(mood: Mood (audience: "host"))", R"(float (audience: "host"))", "float"}},
    {"MovingAndAddingHostOnlyFields",
     {R"(timer: float (audience: "host");)", "",
      "mood:", R"(plan: Tool (audience: "host"); timer: float (audience: "host"); mood:)", "near: bool; far: int;",
      "far: int; extra: double; near: bool;"}},
    {"RemovingAHostOnlyField",
     {R"(memory: Memory (audience: "host");)", ""},
     {kFields[4] + ",", ""},
     "Hero.memory: it has been removed"},
    {"RetypingAHostOnlyField", {"timer: float", "timer: int"}, {"0.25", "0"}, "Hero.timer: its type has changed"},
    {"RetypingAHostOnlyStructsMember", {"far: int", "far: long"}, {"-7", "0"}, "Hero.guess: the member `far`"},
    {"ReorderingAHostOnlyEnum", {"Eat, Flee", "Flee, Eat"}, {"Flee", "Eat"}, "Aim: its members have been"},
    {"RemovingAHostOnlyTable",
     {R"(table Den (object, audience: "host") { a: int; b: int; })", ""},
     {},
     "Den: this table has been removed, so its 1 saved objects are dropped"},

    refused("RemovingAField", {"mood: Mood;", ""}, "Hero.mood: it has been removed"),
    refused("InsertingAField", {"mood:", "gold: int; mood:"}, "Hero.mood: it has moved"),
    refused("RetypingAField", {"heat: ubyte", "heat: int"}, "Part.heat: its type has changed from `ubyte` to `int`"),
    refused("RenamingAStructsMember", {"y: float", "z: float"}, "Hero.at: the member `y`"),
    refused("ReorderingAnEnum", {"Calm, Angry", "Angry, Calm"}, "Mood: `Angry` has changed from 1 to 0"),
    refused("RemovingAUnionsMember", {"Item, Part }", "Item }"}, "Tool.Part: this member has been removed"),
    refused("MakingAListOfAMap", {"key, ", ""}, "Hero.items: the `key` of its entries has changed"),
    refused("RenamingATable", {"Hero", "Player"}, "Hero: this table of objects has been removed"),
    refused("BeingAnotherGame", {"Hero", "Car", "Den", "Pit"}, "is another game's"),
};

std::string edited(std::string text, const std::vector<std::string>& edits) {
  for (std::size_t i = 0; i < edits.size(); i += 2) {
    const std::size_t at = text.find(edits[i]);
    EXPECT_NE(at, std::string::npos) << edits[i];
    text.replace(at, edits[i].size(), edits[i + 1]);
  }
  return text;
}

rep::Schema parsed(const std::string& text) {
  rep::Schema result;
  EXPECT_EQ(result.parse(text).message(), "");
  return result;
}

rep::AnyId spawn_json(const Match& match, const rep::Schema& in, const char* table, const std::string& json) {
  rep::Value value(in, in.find(table)->type);
  EXPECT_EQ(value.parse(json).message(), "");
  return {rep_world_spawn(match.world.handle(), value.type(), value.data(), nullptr)};
}

class SchemaChange : public testing::TestWithParam<Change> {
 protected:
  SchemaChange() {
    for (const std::string& field : kFields) json += (json.empty() ? "{" : ",") + field;
    json += "}";
    den = spawn_json(first, saved, "Den", R"({"a":1,"b":2})");
    hero = spawn_json(first, saved, "Hero", json);
    first.step();
  }

  const rep::Schema saved = parsed(std::string(kSaved));
  Match first{{}, saved};
  std::string json;
  rep::AnyId den;
  rep::AnyId hero;
};

// The loaded hero is compared with one that is made from the expected JSON in the new schema.
TEST_P(SchemaChange, LoadsOrIsRefusedByName) {
  const Change& change = GetParam();
  const rep::Schema changed = parsed(edited(std::string(kSaved), change.edits));
  Match match({}, changed);
  const rep::Error error = match.host.load(first.save());
  if (!change.error.empty()) {
    EXPECT_EQ(error.code(), rep::Code::SchemaMismatch);
    EXPECT_THAT(error.message(), HasSubstr(change.error));
    EXPECT_EQ(match.save(), Match({}, changed).save());
    return;
  }
  ASSERT_EQ(error.message(), "");
  EXPECT_EQ(match.warnings.empty(), change.warning.empty()) << testing::PrintToString(match.warnings);
  EXPECT_THAT(testing::PrintToString(match.warnings), HasSubstr(change.warning));
  const rep::AnyId expected = spawn_json(match, changed, "Hero", edited(json, change.results));
  match.step();
  const std::string loaded(match.world.json(hero));
  EXPECT_EQ(loaded, match.world.json(expected));
  EXPECT_EQ(match.world.alive(den), changed.find("Den").has_value());
}

INSTANTIATE_TEST_SUITE_P(Saves, SchemaChange, testing::ValuesIn(kChanges), testing::PrintToStringParamName());

}  // namespace
}  // namespace saves
