// A game that logs the parcels that it is sent. With the argument "throw", it fails on the first.
#include <stdexcept>

#include <replicate/module.h>
#include <replicate/value.h>

#include "values.net.h"

namespace {

namespace net = values::net;
namespace rep = replicate;

class MessageGame {
 public:
  static constexpr rep::HostConfig config{.max_connections = 8, .build_id = "post"};

  MessageGame(rep::World world, rep::ModuleContext context) : world_(world), context_(context) {
    world_.spawn(net::Chest{.label = "a\",}", .secret = 7}, {});
  }

  void step(rep::Step) { net::dispatch(world_, *this); }

  rep::VerdictFor<net::Parcel> on(rep::From<net::Parcel> parcel) {
    if (!context_.arguments().empty() && std::string_view(context_.arguments()[0]) == "throw") {
      throw std::runtime_error("a parcel\nexploded");
    }
    context_.log("parcel " + rep::to_json(*parcel));
    return rep::accept;
  }

  void on(rep::Joined joined) {
    world_.spawn(net::Chest{.at = {5, -5}, .gold = 20, .secret = 7}, {.owner = joined.connection, .view_radius = 50});
  }

  void on(const rep::Left&) {}

 private:
  rep::World world_;
  rep::ModuleContext context_;
};

}  // namespace

REPLICATE_MODULE(net::schema(), MessageGame)
