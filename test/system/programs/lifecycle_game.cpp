// A game that logs its arguments and the start of a drain. With "slow" its steps overrun, and with "finish" it ends
// the match when a client has joined. With "wait FILE" it is stuck while the file exists.
#include <algorithm>
#include <filesystem>
#include <thread>
#include <utility>

#include <replicate/module.h>

#include "values.net.h"

namespace {

namespace net = values::net;
namespace rep = replicate;

class LifecycleGame {
 public:
  static constexpr rep::HostConfig config{.tick_rate = 100};

  LifecycleGame(rep::World world, rep::ModuleContext context) : world_(world), context_(context) {
    for (const std::string word : context.arguments()) context.log("argument <" + word + ">");
  }

  void step(rep::Step /*step*/) {
    net::dispatch(world_, *this);
    if (told("slow")) std::this_thread::sleep_for(std::chrono::milliseconds(30));
    while (told("wait") && std::filesystem::exists(context_.arguments().back())) {
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    if (context_.drain_left() && !std::exchange(warned_, true)) context_.log("last round");
  }

  static rep::VerdictFor<net::Parcel> on(rep::From<net::Parcel> /*parcel*/) { return rep::accept; }
  void on(rep::Joined /*joined*/) const {
    if (told("finish")) context_.stop("the match is over");
  }
  static void on(const rep::Left& /*left*/) {}

 private:
  bool told(std::string_view word) const { return std::ranges::count(context_.arguments(), word) != 0; }

  rep::World world_;
  rep::ModuleContext context_;
  bool warned_ = false;
};

}  // namespace

REPLICATE_MODULE(net::schema(), LifecycleGame)
