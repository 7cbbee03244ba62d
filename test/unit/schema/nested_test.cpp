// The generated C++ of nested tables, optionals, unions, lists and maps, as values that a game holds.
#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "nested.net.h"

namespace {

namespace net = nested::net;
namespace rep = replicate;
using namespace std::string_view_literals;
using testing::ElementsAre;

template <class Field, class Expected>
constexpr bool kIs = std::is_same_v<Field, Expected>;

static_assert(kIs<decltype(net::Creature::physics), net::Physics>);
static_assert(kIs<decltype(net::Creature::burning), rep::Optional<net::Burning>>);
static_assert(kIs<decltype(net::Creature::target), rep::Optional<rep::Id<net::Creature>>>);
static_assert(kIs<decltype(net::Creature::stats), rep::Map<std::string_view, net::Stat>>);
static_assert(kIs<decltype(net::Creature::tags), rep::Sequence<rep::String<>>>);
static_assert(kIs<decltype(net::Creature::scores), rep::Vector<int, 65535>>);
static_assert(kIs<decltype(net::Node::next), rep::Indirect<net::Node>>);
static_assert(kIs<decltype(net::Trade::words), rep::List<rep::Text>> && kIs<decltype(net::Chat::text), rep::String<>>);
static_assert(kIs<net::Types, rep::TypeList<net::Chat, net::Creature, net::Trade>>);
static_assert(std::is_aggregate_v<net::Creature> && std::is_standard_layout_v<net::Creature>);
static_assert(std::is_trivially_copyable_v<rep::Optional<net::Sphere>> && std::is_trivially_copyable_v<net::Twins>);
static_assert(std::is_nothrow_move_constructible_v<net::Creature> && std::is_nothrow_move_assignable_v<net::Creature>);
static_assert(std::random_access_iterator<rep::Sequence<net::Node>::const_iterator>);
static_assert(rep::Optional<int>(2).value_or(3) == 2 && net::Twins{}.tag() == net::Twins::Tag::NONE);

// Reads a member that is not there, as the library does.
template <class Member, class Holder>
const Member& stored_at(const Holder& holder, std::size_t offset) {
  return *reinterpret_cast<const Member*>(reinterpret_cast<const char*>(&holder) + offset);
}

template <class T>
void expect_defaults_of_the_model() {
  const rep::TypeInfo type = net::schema().find(rep::Traits<T>::type).value();
  const rep::LayoutInfo layout = rep::describe(type.layout);
  EXPECT_EQ(static_cast<int>(type.kind), static_cast<int>(rep::Traits<T>::kind)) << type.name;
  EXPECT_EQ(layout.alignment, alignof(T)) << type.name;
  EXPECT_TRUE(T{} == *static_cast<const T*>(layout.defaults)) << type.name;
}

TEST(Nested, DefaultsAreAsDeclared) {
  const net::Creature creature;
  EXPECT_EQ(creature.title, "Stranger");
  EXPECT_EQ(creature.motto, "\"é\"?\?/\\\0!"sv);
  EXPECT_EQ(creature.sight, INFINITY);
  EXPECT_EQ(creature.depth, -INFINITY);
  EXPECT_FALSE(creature.burning || creature.mana || creature.shape || creature.skills);
  EXPECT_EQ(net::Trade{}.note, "Deal?");
  expect_defaults_of_the_model<net::Creature>();
  expect_defaults_of_the_model<net::Trade>();
  expect_defaults_of_the_model<net::Reading>();
  expect_defaults_of_the_model<net::Shape>();
}

TEST(Nested, ATableWhoseDefaultIsNanEqualsItsCopy) {
  EXPECT_TRUE(std::isnan(net::Reading{}.value));
  EXPECT_TRUE(net::Reading{} == net::Reading{});
  EXPECT_FALSE(net::Reading{} == net::Reading{.value = 1});
  EXPECT_FALSE(net::Reading{.precise = 1} == net::Reading{});
  EXPECT_FALSE(net::Reading{} == net::Reading{.count = 1});
}

TEST(Nested, ACopySharesNothingThatCanBeSeen) {
  const net::Creature creature{.burning = net::Burning{.seconds = 9},
                               .shape = net::Box{.material = "iron"},
                               .mana = 5,
                               .items = {{.uid = 7, .name = "axe", .enchantments = {{.level = 2}}}},
                               .shapes = {net::Sphere{}, "label"},
                               .tags = {"tall", "old"},
                               .skills = net::Node{.next = net::Node{.number = 2}}};
  const std::vector<void (*)(net::Creature&)> edits{
      [](net::Creature& copy) { copy.burning->cause = "acid"; },
      [](net::Creature& copy) { copy.shape.get_if<net::Box>()->material = "tin"; },
      [](net::Creature& copy) { copy.items[7].enchantments.edit(0).spell = "dark"; },
      [](net::Creature& copy) { copy.shapes.edit(1) = "other"; },
      [](net::Creature& copy) { copy.tags.set(1, "young"); },
      [](net::Creature& copy) { copy.skills->next->number = 3; }};
  for (const auto edit : edits) {
    net::Creature copy = creature;
    EXPECT_TRUE(copy == creature);
    edit(copy);
    EXPECT_FALSE(copy == creature);
    const net::Creature moved = std::move(copy);
    EXPECT_FALSE(moved == creature);
    copy = creature;
    EXPECT_TRUE(copy == creature);
  }
}

TEST(DynamicString, HoldsAnyTextAndMayBeAssignedAPartOfItself) {
  rep::String<> text;
  EXPECT_STREQ(text.c_str(), "");
  text = std::string(1000, 'a') + "end";
  EXPECT_EQ(text.size(), 1003U);
  text = text.view().substr(1000);
  EXPECT_STREQ(text.c_str(), "end");
  EXPECT_EQ(text, rep::String<8>("end"));
  text = "";
  EXPECT_TRUE(text.empty());
}

TEST(Optional, BehavesLikeTheStandardOne) {
  net::Creature creature;
  EXPECT_EQ(creature.mana.value_or(7), 7);
  creature.mana = 0;
  EXPECT_TRUE(creature.mana == 0 && creature.mana != std::nullopt && creature.mana != net::Creature{}.mana);
  const std::optional<short> standard = creature.mana;
  EXPECT_TRUE(standard == 0 && creature.mana == standard);
  creature.mana = {};
  EXPECT_TRUE(creature.mana != 0 && creature.mana == std::optional<short>());
  creature.mana = standard;
  EXPECT_EQ(*creature.mana, 0);

  creature.burning = {.seconds = 5};
  EXPECT_EQ(creature.burning->seconds, 5);
  EXPECT_EQ(creature.burning.emplace().seconds, 3);
  creature.burning = {};
  EXPECT_FALSE(creature.burning.has_value());
}

TEST(Optional, HoldsItsDefaultsWhileItIsEmpty) {
  rep::Optional<net::Burning> burning = net::Burning{.seconds = 1, .cause = "lava"};
  burning = std::nullopt;
  EXPECT_TRUE(stored_at<net::Burning>(burning, 0) == net::Burning{});
  rep::Optional<net::Burning> other = std::move(burning);
  other = std::move(burning);                                          // NOLINT(bugprone-use-after-move)
  EXPECT_TRUE(stored_at<net::Burning>(burning, 0) == net::Burning{});  // NOLINT(bugprone-use-after-move)
  EXPECT_TRUE(stored_at<net::Burning>(other, 0) == net::Burning{});
}

TEST(Variant, HoldsOneMemberThatIsNamedByTypeTagOrIndex) {
  net::Shape shape = net::Sphere{2};
  EXPECT_TRUE(shape.holds<net::Sphere>() && shape.holds<net::Shape::Tag::Sphere>() && shape.holds<1>());
  EXPECT_EQ(shape.get_if<net::Sphere>()->radius, 2);
  EXPECT_EQ(shape.get_if<net::Box>(), nullptr);
  shape = "round";
  EXPECT_EQ(net::name(shape.tag()), "Label");
  EXPECT_EQ(shape.visit([](const auto& member) { return kIs<decltype(member), const rep::String<>&>; }), true);
  shape.emplace<parts::net::Vec2>({1, 2}).y += 1;
  EXPECT_TRUE(shape == (parts::net::Vec2{1, 3}));
  shape = {};
  EXPECT_EQ(shape.visit([](const auto& /*member*/) { return 1; }), 0);

  net::Twins left;
  net::Twins right;
  left.emplace<net::Twins::Tag::Left>();
  right.emplace<net::Twins::Tag::Right>();
  EXPECT_EQ(right.index(), 2U);
  EXPECT_FALSE(left == right);
}

TEST(Variant, HoldsTheDefaultsOfTheMembersThatAreNotThere) {
  constexpr std::size_t kBox = alignof(net::Box);
  net::Shape shape = net::Box{.material = "iron"};
  ASSERT_EQ(&stored_at<net::Box>(shape, kBox), shape.get_if<net::Box>());
  shape = net::Sphere{};
  EXPECT_TRUE(stored_at<net::Box>(shape, kBox) == net::Box{});
  const net::Shape other = std::move(shape);
  EXPECT_TRUE(stored_at<net::Box>(shape, kBox) == net::Box{});  // NOLINT(bugprone-use-after-move)
}

TEST(Variant, MayHoldItselfAndBeAssignedFromItsOwnMember) {
  net::Formula formula = net::Sum{.left = net::Sum{.left = net::Constant{1}}, .right = net::Constant{2}};
  formula = formula.get_if<net::Sum>()->left;
  EXPECT_TRUE(formula == net::Sum{.left = net::Constant{1}});
  formula = std::move(formula.get_if<net::Sum>()->left);
  EXPECT_TRUE(formula == net::Constant{1});
}

TEST(Indirect, MakesLinkedListsAndTrees) {
  net::Node node{.number = 1, .next = net::Node{.number = 2, .next = net::Node{.number = 3}}};
  node.next = std::move(node.next->next);
  EXPECT_TRUE(node.next == net::Node{.number = 3});
  node.children.push_back(node);
  node.next = {.number = 4};
  EXPECT_EQ(node.children[0].next->number, 3);
  node.next = {};
  EXPECT_TRUE(node.next == std::nullopt);
  EXPECT_EQ(node.next.value_or({.number = 5}).number, 5);
}

TEST(Sequence, KeepsTheGamesOrder) {
  rep::Sequence<rep::String<>> words{"b", "d"};
  words.insert(0, "a");
  words.push_back(words[0]);
  words.insert(2, "c");
  EXPECT_THAT(words, ElementsAre("a", "b", "c", "d", "a"));
  words.erase(std::find(words.begin(), words.end(), "b") - words.begin());
  words.resize(2);
  EXPECT_THAT(words, ElementsAre("a", "c"));
  EXPECT_THAT(rep::Sequence<rep::String<>>(words.begin() + 1, words.end()), ElementsAre("c"));

  rep::Sequence<net::Enchantment> spells;
  spells.resize(1);
  EXPECT_EQ(spells.back().spell, "light");
}

TEST(Map, KeepsOneEntryForEachKeyInOrder) {
  rep::Map<std::string_view, net::Stat> stats{{"wit", 1}, {"luck", 2}, {"wit", 3}};
  stats["might"].value += 5;
  stats.set({"luck", 4});
  EXPECT_THAT(stats, ElementsAre(net::Stat{"luck", 4}, net::Stat{"might", 15}, net::Stat{"wit", 3}));
  for (const net::Stat& stat : stats) stats.edit(stat.name).value = 0;
  EXPECT_EQ(stats.at("wit").value, 0);
  EXPECT_TRUE(stats.erase("might"));
  EXPECT_FALSE(stats.erase("might") || stats.contains("might") || stats.find("might") != nullptr);

  net::Creature creature;
  EXPECT_EQ(creature.gear[net::Slot::Hand].slot, net::Slot::Hand);
  EXPECT_EQ(creature.grudges[{9}].against.bits, 9U);
}

TEST(Map, IsFilledEditedAndThinnedOutInLoops) {
  const std::vector<net::Stat> given{{"wit", 1}, {"luck", 2}, {"might", 2}, {"charm", 3}};
  const rep::Map<std::string_view, net::Stat> before(given.begin(), given.end());
  auto stats = before;
  for (net::Stat& stat : stats.edit_all()) stat.value -= 2;
  EXPECT_EQ(stats.erase_if([](const net::Stat& stat) { return stat.value == 0; }), 2);
  EXPECT_THAT(stats, ElementsAre(net::Stat{"charm", 1}, net::Stat{"wit", -1}));
  EXPECT_EQ(before.at("wit").value, 1);
  EXPECT_EQ(stats.erase_if([](const net::Stat&) { return true; }), 2);
  for (const net::Stat& stat : stats.edit_all()) ADD_FAILURE() << stat.value;
}

template <class Changes>
std::vector<std::string> describe(const Changes& changes) {
  std::vector<std::string> lines;
  lines.reserve(changes.size());
  for (const auto& change : changes) {
    lines.push_back((change.added() ? "+" : change.removed() ? "-" : "~") + std::to_string(change.key));
  }
  return lines;
}

TEST(Changed, SaysWhichEntriesAndPartsCameOrWent) {
  const net::Creature before{.shape = net::Sphere{}, .items = {{.uid = 1}, {.uid = 2}, {.uid = 3}}, .tags = {"a", "b"}};
  net::Creature after = before;
  after.items.erase(1);
  after.items[3].enchantments.push_back({});
  after.items[4].name = "rope";
  after.tags.pop_back();
  after.burning.emplace();
  after.shape.reset();

  const rep::Changed<net::Creature> notice{{{}, after}, before, nullptr};
  const auto items = notice.changes(&net::Creature::items);
  ASSERT_THAT(describe(items), ElementsAre("-1", "~3", "+4"));
  EXPECT_EQ(items[2].after->name, "rope");
  EXPECT_THAT(describe(changes(items[1].before->enchantments, items[1].after->enchantments)), ElementsAre("+0"));
  EXPECT_THAT(describe(notice.changes(&net::Creature::tags)), ElementsAre("-1"));
  EXPECT_TRUE(notice.added(&net::Creature::burning) && notice.removed(&net::Creature::shape));
  EXPECT_FALSE(notice.removed(&net::Creature::burning) || notice.added(&net::Creature::skills));
}

TEST(NestedDeathTest, ReachingWhatIsNotThereIsFatalAndNamed) {
  net::Creature creature;
  EXPECT_DEATH(creature.burning->seconds = 1, "an optional field is empty");
  EXPECT_DEATH(creature.skills->number = 1, "an optional field is empty");
  EXPECT_DEATH(creature.items.at(1), "no entry with this key");
}

}  // namespace
