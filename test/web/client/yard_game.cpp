// The host's side of yard.fbs. host.js has the same `walk`, and every number in it is exact in a float.
#include <cstdint>
#include <map>
#include <string>

#include <replicate/module.h>

#include "yard.net.h"

namespace {

namespace net = yard::net;
namespace rep = replicate;

class Yard {
 public:
  static constexpr rep::HostConfig config{.tick_rate = 32};

  Yard(rep::World world, rep::ModuleContext context) : world_(world), context_(context) { world_.spawn(net::Ball{}); }

  void step(rep::Step step) {
    net::dispatch(world_, *this);
    for (auto [id, player] : world_.edit_all<net::Player>()) {
      const net::Move& move = world_.input(id);
      player.at.x += 8 * move.stick * step.dt;
      if (move.jump) ++player.jumps;
      player.stick = move.stick;
    }
    for (auto [id, ball] : world_.edit_all<net::Ball>()) ball.x += 1;
    for (auto [id, chest] : world_.edit_all<net::Chest>()) ++chest.dust;
    if (flashing_) world_.send(rep::everyone, net::Flash{.tick = static_cast<std::uint32_t>(step.tick)});
  }

  rep::VerdictFor<net::Hello> on(rep::From<net::Hello> hello) {
    if (hello->name == "Mallory") return rep::refuse(net::Refusal::Banned);
    players_[hello.sender.id] =
        world_.spawn(net::Player{.name = hello->name, .gold = 10}, {.owner = hello.sender, .view_radius = 4096});
    return rep::accept;
  }

  void on(rep::Joined joined) {
    world_.send(joined.connection, net::Said{.text = "welcome"});
    if (world_.find(players_[joined.connection.id])->name == "Brief") world_.kick(joined.connection, "that is all");
  }

  void on(const rep::Left& left) { context_.log("left: " + std::string(left.error.message())); }

  rep::VerdictFor<net::Buy> on(rep::From<net::Buy> buy) {
    net::Player& player = *world_.edit(players_[buy.sender.id]);
    if (buy->price > player.gold) return rep::refuse(net::Refusal::TooDear);
    player.gold -= buy->price;
    return rep::accept;
  }

  rep::VerdictFor<net::Launch> on(rep::From<net::Launch> launch) {
    if (!launch->allowed) return rep::refuse();
    world_.spawn(launch, net::Rocket{.fuel = 9});
    return rep::accept;
  }

  static rep::VerdictFor<net::Ask> on(rep::From<net::Ask> /*ask*/) { return rep::accept; }

  void on(rep::From<net::Say> say) { world_.send(rep::everyone, net::Said{.text = say->text}); }

  rep::VerdictFor<net::Order> on(rep::From<net::Order> order) {
    net::Player& player = *world_.edit(players_[order.sender.id]);
    switch (order->action) {
      case net::Action::Shove:
        player.at.y += 4;
        break;
      case net::Action::Travel:
        world_.travel(order.sender, rep::Space{7});
        break;
      case net::Action::Kick:
        world_.kick(order.sender, "asked for it");
        break;
      case net::Action::MakeChest:
        player.chest = world_.spawn(net::Chest{});
        break;
      case net::Action::OpenChest:
        world_.edit(player.chest)->open = true;
        break;
      case net::Action::BreakChest:
        world_.destroy(player.chest);
        break;
      case net::Action::Flash:
        flashing_ = true;
        break;
      case net::Action::Withhold:
        return rep::defer;
    }
    return rep::accept;
  }

 private:
  rep::World world_;
  rep::ModuleContext context_;
  std::map<std::uint64_t, rep::Id<net::Player>> players_;
  bool flashing_ = false;
};

}  // namespace

REPLICATE_MODULE(net::schema(), Yard)
