// Messages that hold tables, unions and maps.
#include "match.h"

namespace nested {
namespace {

using Messages = Match;

TEST_P(Messages, AnObjectsOwnMapCanBeSentInACommand) {
  edit().items.set({.uid = 3, .name = "axe", .enchantments = {{.spell = "fire"}}, .contents = {{.uid = 4}}});
  run(1s);
  const Trade trade{.offer = owner.client.latest(id)->items, .shapes = {Sphere{2}, {}, Box{{1, 2}}}, .note = "fair"};
  owner.client.send(trade);
  run(1s);
  EXPECT_THAT(trades, ElementsAre(rep::to_json(trade)));
}

TEST_P(Messages, AFieldThatOnlyTheHostSeesIsLeftOutOfAnEvent) {
  world.send(rep::everyone, Gift{.item = {.uid = 1, .worth = 2, .seed = 3}, .about = Sphere{4}});
  run(1s);
  EXPECT_THAT(other.gifts, ElementsAre(Gift{.item = {.uid = 1, .worth = 2}, .about = Sphere{4}}));
}

TEST_P(Messages, ACommandThatIsNestedTooDeeplyIsNotSent) {
  for (const int levels : {32, 33}) {
    Trade trade;
    Link* last = &trade.chain.emplace();
    for (int i = 0; i < levels; ++i) last = &last->next.emplace();
    owner.client.send(trade);
    run(1s);
  }
  EXPECT_THAT(owner.outcomes, ElementsAre(rep::OutcomeStatus::Accepted, rep::OutcomeStatus::Invalid));
}

TEST_P(Messages, AClientIsToldThatItsHelloTakesTooMuchMemory) {
  Greeting greeting;
  for (std::uint32_t uid = 0; uid < 2000; ++uid) greeting.gifts[uid];
  other.client.disconnect();
  run(1s);
  other.client.connect(other.link.to(host.local()), greeting);
  run(1s);
  EXPECT_THAT(other.ended, HasSubstr("262144 bytes in memory"));
}

ON_EACH_WIRE(Messages);

}  // namespace
}  // namespace nested
