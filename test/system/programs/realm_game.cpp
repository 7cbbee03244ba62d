// A game of nested fields. Each client has a hero, which takes on whatever the client sends and changes by itself in
// each step. With an argument, there are also three heroes that never change, and the second has that many items.
#include <cstdint>
#include <iterator>
#include <map>
#include <string>

#include <replicate/module.h>
#include <replicate/value.h>

#include "realm_orders.net.h"

namespace {

namespace net = realm::net;
namespace rep = replicate;

constexpr net::Tile kHome{3000, -2000};

net::Hero make_hero() {
  net::Hero hero;
  hero.body.emplace().at = kHome;
  hero.bag.emplace();
  return hero;
}

// Its items have two runes each, except for three with very many.
void fill_hoard(net::Hero& hero, rep::AnyId carver, int items) {
  hero.title = "<b>Hoarder</b>";
  hero.shape = net::Rod{.length = 9, .notches = {1, 2}};
  hero.tags = {"rich", "slow"};
  hero.stats["luck"].value = 7;
  for (int uid = 0; uid < items; ++uid) {
    net::Item& item = hero.bag->items[static_cast<std::uint16_t>(uid)];
    item.name = "item " + std::to_string(uid);
    const bool heavy = uid >= 60 && uid < 63;
    const net::Rune rune{.word = heavy ? std::string(3000, 'r').c_str() : "<i>rune</i>", .carver = carver};
    for (int i = 0; i < (heavy ? 120 : 2); ++i) item.runes.push_back(rune);
  }
  net::Quest* quest = &hero.quest.emplace();
  for (int depth = 1; depth < 30; ++depth) quest = &quest->next.emplace();
  quest->goal = "the end";
}

// Its second quest begins with so much text that the inspector has no room for the rest.
net::Hero make_seeker() {
  net::Hero hero;
  net::Quest& second = hero.quest.emplace().next.emplace();
  second.errands.push_back({.goal = "chore"});
  net::Quest* quest = &second;
  for (int i = 0; i < 5; ++i) (quest = &quest->next.emplace())->goal = std::string(60'000, 'q');
  quest->next.emplace().goal = "the last";
  return hero;
}

class RealmGame {
 public:
  RealmGame(rep::World world, rep::ModuleContext context) : world_(world), context_(context) {
    if (context.arguments().empty()) return;
    const rep::Id<net::Hero> carver = world.spawn(net::Hero{.title = "Carver"});
    fill_hoard(*world.edit(world.spawn(make_hero())), carver, std::stoi(context.arguments()[0]));
    world.spawn(make_seeker());
  }

  void step(rep::Step step) {
    net::dispatch(world_, *this);
    if (step.dt == 0) return;
    for (const auto& [connection, id] : heroes_) {
      if (net::Hero* hero = world_.edit(id)) {
        hero->guard = world_.input(id).guard;
        wear_down(*hero, static_cast<std::uint32_t>(world_.tick()));
      }
    }
  }

  static rep::VerdictFor<net::Hello> on(rep::From<net::Hello> /*hello*/) { return rep::accept; }

  void on(rep::Joined joined) {
    heroes_[joined.connection.id] = world_.spawn(make_hero(), {.owner = joined.connection, .view_radius = 500});
  }

  rep::VerdictFor<net::Stock> on(rep::From<net::Stock> stock) {
    net::Hero& hero = hero_of(stock.sender);
    for (const net::Item& item : stock->items) hero.bag->items.set(item).seed = 5;
    hero.stats = stock->stats;
    for (const auto& tag : stock->tags) hero.tags.push_back(tag);
    return rep::accept;
  }

  rep::VerdictFor<net::Become> on(rep::From<net::Become> become) {
    net::Hero& hero = hero_of(become.sender);
    hero.shape = become->shape;
    hero.title = become->title;
    hero.quest = become->quest;
    hero.body->mood = become->mood;
    return rep::accept;
  }

  rep::VerdictFor<net::Travel> on(rep::From<net::Travel> travel) {
    context_.log("travel " + rep::to_json(*travel));
    return rep::accept;
  }

  void on(const rep::Left& left) { heroes_.erase(left.connection.id); }

 private:
  net::Hero& hero_of(rep::Connection connection) { return *world_.edit(heroes_.at(connection.id)); }

  // Makes small changes at every depth.
  static void wear_down(net::Hero& hero, std::uint32_t tick) {
    if (tick % 4 != 0) return;
    hero.body->facing.x = static_cast<std::int16_t>(tick % 100);
    hero.body->doubt = 1;
    if (auto* rod = hero.shape.get_if<net::Rod>()) rod->notches.resize(tick % 7);
    if (hero.quest.has_value() && tick % 12 == 0) hero.quest->next.emplace().goal = std::to_string(tick);
    if (hero.tags.size() > 6) hero.tags.erase(2);
    auto& items = hero.bag->items;
    if (items.size() > 10) items.erase(std::next(items.begin(), 4)->uid);
    if (items.empty()) return;
    net::Item& item = items.edit(std::next(items.begin(), static_cast<int>(tick / 4 % items.size()))->uid);
    item.wear = item.wear.has_value() ? rep::Optional<std::int32_t>() : 3;
    item.price = tick;
    if (!item.runes.empty()) ++item.runes.edit(0).level;
  }

  rep::World world_;
  rep::ModuleContext context_;
  std::map<std::uint64_t, rep::Id<net::Hero>> heroes_;
};

}  // namespace

REPLICATE_MODULE(net::schema(), RealmGame)
