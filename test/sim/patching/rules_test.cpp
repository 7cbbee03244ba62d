// Which changes to a schema are compatible, and what is said of the others.
#include <sstream>

#include "match.h"

namespace patching {
namespace {

constexpr std::string_view kReleased = R"(include "replicate.fbs";
enum Mood : ubyte { Calm, Angry, Sad }
enum Why : ubyte { No }
struct Place { x: float; y: float; }
table Item { name: string (key); count: ubyte; inside: [Item]; }
table Part { heat: ubyte; }
union Tool { Item, Part }
table Hero (object, controlled_by: "Move") {
  at: Place (position, range: "0..8", step: "0.5");
  timer: float (audience: "host");
  health: ubyte = 9 (range: "0..100");
  armour: ubyte;
  mood: Mood;
  name: string = "Ada" (max_length: 8);
  tags: [string] (max_length: 4, max_item_length: 6);
  yaw: float (angle, bits: 8);
  items: [Item];
  part: Part;
  tool: Tool;
  boss: ulong (ref: "Hero", parent);
}
table Den (object, audience: "host") { a: int; b: int; }
table Move (input) { jump: bool (press); }
table Say (command, refusal: "Why") { text: string; }
table Ping (effect) { }
table Wheel { speed: float (predicted); }
table Cart (object) { wheel: Wheel; }
)";

struct Change {
  std::string name;
  std::vector<std::string> edits;        // Pairs of a text in the released schema and what replaces it.
  std::vector<std::string> errors = {};  // The start of each line.
};

void PrintTo(const Change& change, std::ostream* out) { *out << change.name; }

const std::vector<Change> kChanges{
    {"AddingTables", {"table Ping", "table Hi (hello) {} table Ant (object) {} table Ping"}},
    {"AddingFields", {"parent);", "parent); more: int;", "heat: ubyte;", "heat: ubyte; more: [int];"}},
    {"AddingEnumValuesAndUnionMembers", {"Sad }", "Sad, Glad }", "Item, Part }", "Item, Part, Place }"}},
    {"Deprecating", {"armour: ubyte", "armour: ubyte (deprecated)", "tool: Tool", "tool: Tool (deprecated)"}},
    {"RenamingInPlace", {"armour", "shield", "Angry", "Cross", "struct Place", "struct Spot", "at: Place", "at: Spot"}},
    {"HidingAField", {"armour: ubyte", R"(armour: string (audience: "host"))"}},
    {"HidingAndRenamingAField", {"armour: ubyte", R"(shield: ubyte (audience: "host"))"}},
    {"HidingATable", {R"((object, controlled_by: "Move"))", R"((object, audience: "host"))"}},
    {"ShowingAHostOnlyField", {R"(timer: float (audience: "host"))", "timer: int"}},
    {"InsertingAHostOnlyField", {"mood:", R"(plan: Tool (audience: "host"); mood:)"}},
    {"RemovingAHostOnlyFieldWhileRenamingAndDeprecating",
     {R"(timer: float (audience: "host");)", "", "health", "life", "armour: ubyte", "armour: ubyte (deprecated)"}},
    {"HidingAndRenamingTheLastFieldWhileAddingOne",
     {"heat: ubyte;", R"(inner_heat: ubyte (audience: "host"); gold: string;)"}},
    {"RenamingTwoFieldsAfterANewHostOnlyOne",
     {"health:", R"(plan: int (audience: "host"); health:)", "armour", "shield", "mood:", "temper:"}},
    {"GivingADeprecatedFieldsNameToAnother",
     {"armour: ubyte", "old_armour: ubyte (deprecated)", "parent);", "parent); armour: uint;"}},
    {"ChangingAHostOnlyTable", {"a: int; b: int;", "b: string;"}},
    {"RemovingAHostOnlyTable", {R"(table Den (object, audience: "host") { a: int; b: int; })", ""}},
    {"Tuning",
     {"(object, ", "(object, priority: 3, max_rate: 2, radius: 9, history, ", "armour: ubyte",
      "armour: ubyte (notify)"}},
    {"BoxingAPart", {"heat: ubyte;", "heat: ubyte; next: Part;"}},
    {"NestingAMessage", {"table Ping (effect) {", "table Ping (effect) { say: Say;"}},

    {"RemovingATable",
     {"table Ping (effect) { }", ""},
     {"old.fbs:25: error: Ping: the newer schema lacks this effect"}},
    {"ChangingAKind",
     {"(effect)", "(event)"},
     {"new.fbs:25: error: Ping: its kind has changed from `effect` to `event`"}},
    {"RemovingAField", {"armour: ubyte;", ""}, {"new.fbs:8: error: Hero.armour: it has been removed; put it back"}},
    {"InsertingAField",
     {"armour:", "more: ubyte; armour:"},
     {"new.fbs:12: error: Hero.armour: it has moved from id 3 to id 4"}},
    {"ChangingAType",
     {"armour: ubyte", "armour: ushort"},
     {"new.fbs:12: error: Hero.armour: its type has changed from `ubyte` to `ushort`"}},
    {"MakingAFieldOptional", {"armour: ubyte", "armour: ubyte = null"}, {"new.fbs:12: error: Hero.armour: its type"}},
    {"RequiringAPart", {"part: Part", "part: Part (required)"}, {"new.fbs:18: error: Hero.part: its type"}},
    {"ChangingARangeAndAStep",
     {"0..100", "0..200", "0.5", "0.25"},
     {"new.fbs:9: error: Hero.at: its `step`", "new.fbs:11: error: Hero.health: its `range`"}},
    {"ChangingBits", {"bits: 8", "bits: 9"}, {"new.fbs:16: error: Hero.yaw: its `bits`"}},
    {"ChangingLengths",
     {"max_length: 8", "max_length: 9", "max_item_length: 6", "max_item_length: 7"},
     {"new.fbs:14: error: Hero.name: its `max_length` has changed from 8 to 9",
      "new.fbs:15: error: Hero.tags: its `max_item_length`"}},
    {"ChangingDefaults",
     {"= 9", "= 8", "Ada", "Bob"},
     {"new.fbs:11: error: Hero.health: its default", "new.fbs:14: error: Hero.name: its default"}},
    {"ChangingAnAudience",
     {"part: Part", R"(part: Part (audience: "owner"))"},
     {"new.fbs:18: error: Hero.part: its `audience`"}},
    {"ChangingATablesAttributes",
     {R"(controlled_by: "Move")", R"(audience: "team")", R"(, refusal: "Why")", ""},
     {"new.fbs:8: error: Hero: its `audience`", "new.fbs:8: error: Hero: its `controlled_by`",
      "new.fbs:24: error: Say: its `refusal`"}},
    {"ChangingAUse",
     {" (press)", "", "armour: ubyte", "armour: ubyte (predicted)"},
     {"new.fbs:12: error: Hero.armour: its `predicted`", "new.fbs:23: error: Move.jump: its `press`"}},
    {"ChangingAFieldOfARecursiveEntry", {"count: ubyte", "count: int"}, {"new.fbs:5: error: Item.count: its type"}},
    {"MovingAKey", {"string (key); count: ubyte", "string; count: ubyte (key)"}, {"new.fbs:5: error: Item: its `key`"}},
    {"ChangingAStruct",
     {"y: float;", "y: float; z: float;"},
     {"new.fbs:9: error: Hero.at: the members of the struct `Place`"}},
    {"RenumberingAnEnum",
     {"Angry, Sad", "Sad"},
     {"new.fbs:2: error: Mood: `Angry` has been removed", "new.fbs:2: error: Mood: `Sad` has changed from 2 to 1"}},
    {"WideningAnEnum", {"Why : ubyte", "Why : ushort"}, {"new.fbs:3: error: Why: its type has changed"}},
    {"WideningAFieldsEnum",
     {"Mood : ubyte", "Mood : ushort"},
     {"new.fbs:13: error: Hero.mood: its type has changed from `Mood : ubyte` to `Mood : ushort`"}},
    {"BoxingAPredictedPart",
     {"speed: float (predicted);", "speed: float (predicted); rider: Cart;"},
     {"new.fbs:26: error: Wheel.speed: it is no longer predicted"}},
    {"GainingAPosition",
     {"wheel: Wheel;", "wheel: Wheel; at: Place (position);"},
     {"new.fbs:27: error: Cart: without a position it was sent to every client"}},
    {"ReorderingAUnion",
     {"Item, Part }", "Part }"},
     {"new.fbs:7: error: Tool.Item: this member has been removed",
      "new.fbs:7: error: Tool.Part: its number has changed"}},
    {"LosingAParent", {"parent)", "deprecated)"}, {"new.fbs:8: error: Hero: `boss` is no longer sent as its parent"}},
    {"HidingAPosition",
     {"(position,", R"((position, audience: "host",)"},
     {"new.fbs:8: error: Hero: `at` is no longer sent as its position"}},
};

class Rules : public testing::TestWithParam<Change> {};
INSTANTIATE_TEST_SUITE_P(Patching, Rules, testing::ValuesIn(kChanges), testing::PrintToStringParamName());

TEST_P(Rules, Hold) {
  const Change& change = GetParam();
  std::string text(kReleased);
  for (std::size_t i = 0; i < change.edits.size(); i += 2) {
    ASSERT_THAT(text, HasSubstr(change.edits[i]));
    text.replace(text.find(change.edits[i]), change.edits[i].size(), change.edits[i + 1]);
  }
  rep::Schema older;
  rep::Schema newer;
  ASSERT_EQ(older.parse(kReleased, "old.fbs").message(), "");
  ASSERT_EQ(newer.parse(text, "new.fbs").message(), "");
  std::istringstream said{std::string(newer.accept(older).message())};
  std::vector<std::string> lines;
  for (std::string line; std::getline(said, line);) lines.push_back(line);
  std::vector<testing::Matcher<std::string>> expected;
  expected.reserve(change.errors.size());
  for (const std::string& start : change.errors) expected.push_back(testing::StartsWith(start));
  EXPECT_THAT(lines, testing::ElementsAreArray(expected));
  // A host works out its conversions when it is made.
  const rep::Host host(newer);
}

}  // namespace
}  // namespace patching
