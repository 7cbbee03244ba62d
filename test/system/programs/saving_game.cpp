// A game whose world shows whether a save is whole. Each step writes its tick into every rock, and `before_save` writes
// it into the save's data. A world that is loaded with anything else in it fails to start.
//
// With "break-step" or "break-save", that function throws. With "grow", the data is a megabyte. Every player is the
// same user, who is given a hero once.
#include <algorithm>
#include <stdexcept>
#include <string>
#include <vector>

#include <replicate/module.h>

#include "saves.net.h"

namespace {

namespace net = saves::net;
namespace rep = replicate;

class SavingGame {
 public:
  static constexpr rep::HostConfig config{.tick_rate = 500};

  SavingGame(rep::World world, rep::ModuleContext context) : world_(world), context_(context) {
    if (world.loaded()) {
      check_whole();
      return;
    }
    for (std::size_t i = 0; i < kRocks; ++i) world.spawn(net::Rock{});
  }

  void step(rep::Step step) {
    net::dispatch(world_, *this);
    const bool breaks = told("break-step");
    for (auto [id, rock] : world_.edit_all<net::Rock>()) {
      rock.at.x = static_cast<float>(step.tick);
      if (breaks) throw std::runtime_error("only one rock has moved");
    }
  }

  void before_save() {
    if (told("break-save")) throw std::runtime_error("the data is lost");
    world_.set_save_data(data(told("grow") ? 1'000'000 : 0));
  }

  void on(rep::Joined joined) {
    world_.set_user(joined.connection, "ada");
    rep::AnyId hero;
    for (const rep::AnyId id : world_.owned(joined.connection)) hero = id;
    context_.log(hero ? "ada has her hero back" : "ada is new");
    if (!hero) world_.spawn(net::Hero{}, {.owner = joined.connection});
  }
  void on(const rep::Left& /*left*/) const { context_.log("ada has left"); }

 private:
  static constexpr std::size_t kRocks = 300;

  bool told(std::string_view word) const { return std::ranges::count(context_.arguments(), word) != 0; }

  std::vector<std::uint8_t> data(std::size_t padding) const {
    const std::string text = std::to_string(world_.tick()) + std::string(padding, ' ');
    return {text.begin(), text.end()};
  }

  void check_whole() const {
    std::size_t moved = 0;
    for (const auto [id, rock] : world_.all<net::Rock>())
      moved += rock.at.x == static_cast<float>(world_.tick()) ? 1 : 0;
    if (moved != kRocks || !std::ranges::equal(world_.save_data(), data(0)))
      throw std::runtime_error("the save is not whole");
    context_.log("whole at tick " + std::to_string(world_.tick()));
  }

  rep::World world_;
  rep::ModuleContext context_;
};

}  // namespace

REPLICATE_MODULE(net::schema(), SavingGame)
