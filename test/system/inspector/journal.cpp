// One object with long vectors. The first argument is the number of its samples. When a client joins, those are cut to
// 200, and three long chapters are added. A second argument names a file, and a step does not end while that exists.
#include <chrono>
#include <cstdint>
#include <filesystem>
#include <numeric>
#include <string>
#include <thread>

#include <replicate/module.h>

#include "journal.net.h"

namespace {

namespace net = journal::net;
namespace rep = replicate;

class Journal {
 public:
  Journal(rep::World world, rep::ModuleContext context) : world_(world), id_(world.spawn(net::Journal{})) {
    if (context.arguments().size() > 1) stuck_ = context.arguments()[1];
    net::Journal& journal = *world_.edit(id_);
    // Neither level is a multiple of its step, so both are rounded.
    journal.level = 0.123F;
    const auto length = static_cast<std::uint32_t>(std::stoul(context.arguments()[0]));
    for (std::uint32_t i = 0; i < length; ++i) journal.samples.push_back({.index = i, .level = 0.456F});
    for (int i = 0; i < 120; ++i) journal.notes.push_back({"<b>note " + std::to_string(i) + "</b>"});
    std::iota(std::begin(journal.grid.cells), std::end(journal.grid.cells), 0);
  }

  void step(rep::Step /*step*/) {
    net::dispatch(world_, *this);
    while (std::filesystem::exists(stuck_)) std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }

  void on(rep::Joined /*joined*/) {
    net::Journal& journal = *world_.edit(id_);
    journal.samples.resize(200);
    for (const char letter : {'a', 'b', 'c'}) journal.chapters.push_back({std::string(60'000, letter)});
  }

  void on(const rep::Left&) {}

 private:
  rep::World world_;
  rep::Id<net::Journal> id_;
  std::filesystem::path stuck_;
};

}  // namespace

REPLICATE_MODULE(net::schema(), Journal)
