// Measures saving and loading the world scene's objects, for docs/saves.md. Only the copy is made on the tick thread.
// The ticks between the saves move objects, so that no save finds what the last one left in the caches.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <replicate/host.h>

#include "bench.net.h"
#include "support/random.h"

namespace {

namespace rep = replicate;
using bench::net::Thing;

constexpr int kObjects = 100'000;
constexpr int kRounds = 21;

class Timings {
 public:
  template <class Action>
  void add(Action action) {
    const auto start = std::chrono::steady_clock::now();
    action();
    ms_.push_back(std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
  }
  void print(const char* what) {
    const double first = ms_.front();
    std::ranges::sort(ms_);
    std::printf("%-28s %9.2f %9.2f %9.2f\n", what, first, ms_[ms_.size() / 2], ms_.back());
  }

 private:
  std::vector<double> ms_;
};

void run_tick(rep::Host& host) {
  host.receive(host.next_step_time());
  for ([[maybe_unused]] const rep::Step step : host.steps()) {
    for (auto [id, thing] : host.world().edit_all<Thing>()) thing.at.z = thing.at.z > 1 ? 0 : thing.at.z + 0.1F;
  }
  host.flush();
}

void check(const rep::Error& error) {
  if (error) rep_fatal(error.message().c_str());
}

// With `spaces`, every object also has a rule to be saved.
void measure(std::uint32_t spaces, const std::string& path) {
  support::BenchRandom random(1);
  rep::Host host(bench::net::schema());
  for (int i = 0; i < kObjects; ++i) {
    const Thing thing{{random.between(0, 8000), random.between(0, 8000), 0}, random.between(0, 6), 100, 0};
    host.world().spawn(thing, {.space = rep::Space{spaces != 0 ? 1 + random.below(spaces) : 0}});
  }
  Timings copying;
  Timings writing;
  Timings loading;
  for (int round = 0; round < kRounds; ++round) {
    run_tick(host);
    std::optional<rep::Save> save;
    copying.add([&] { save = host.world().save(); });
    writing.add([&] { check(save->write(path)); });
    rep::Host loaded(bench::net::schema());
    loading.add([&] { check(loaded.load(path)); });
    if (loaded.world().count() != kObjects) rep_fatal("the loaded world has lost objects");
  }
  std::printf("%d objects in %u spaces: %ju bytes\n%-28s %9s %9s %9s\n", kObjects, std::max(spaces, 1U),
              std::filesystem::file_size(path), "ms of wall time", "first", "median", "most");
  copying.print("save, on the tick thread");
  writing.print("write, on any thread");
  loading.print("load");
  std::filesystem::remove(path);
  std::filesystem::remove(path + ".previous");
}

}  // namespace

int main() {
  const std::string name = "bench-" + std::to_string(std::random_device()()) + ".save";
  for (const std::uint32_t spaces : {0, 1000})
    measure(spaces, (std::filesystem::temp_directory_path() / name).string());
}
