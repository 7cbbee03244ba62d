// Measures what a projection costs a host, for docs/patching.md. One client plays, first with the host's schema and
// then with an older one. The figures are for the commit, which is the only part of a tick that a projection adds to.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <ctime>
#include <functional>
#include <string>
#include <vector>

#include <replicate/client.h>
#include <replicate/host.h>

#include "v3.net.h"

namespace {

namespace rep = replicate;

double cpu_micros() { return 1e6 * static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

struct Scene {
  const char* name;
  std::function<void(rep::World)> fill;
  std::function<void(rep::World)> step;
};

// Prints the CPU time of the median commit, and of the one in which the client's projection is made.
void measure(const Scene& scene, const rep::Schema& of_client, const char* label) {
  rep::Host host(v3::schema());
  rep::World world = host.world();
  rep::Client client(of_client);
  scene.fill(world);
  std::vector<double> micros;
  double on_joining = 0;
  for (int tick = 0; tick < 300; ++tick) {
    const rep::Time now = std::chrono::microseconds(33334) * tick;
    if (tick == 30) client.connect(host.local());
    const bool had_joined = host.stats().joined != 0;
    host.receive(now);
    double start = cpu_micros();
    for ([[maybe_unused]] const rep::Step step : host.steps()) {
      for (auto notice = rep::detail::sized<rep_world_notice>(); rep_world_poll(world.handle(), &notice);)
        rep_world_answer(world.handle(), notice.connection, notice.ticket, true, 0);
      scene.step(world);
      start = cpu_micros();
    }
    micros.push_back(cpu_micros() - start);
    if (!had_joined) on_joining = micros.back();
    host.flush();
    client.receive(now);
    client.flush();
  }
  std::ranges::sort(micros);
  std::printf("%-34s %-8s %9.0f %11.0f\n", scene.name, label, micros[micros.size() / 2], on_joining);
}

Scene heroes(const char* name, std::uint64_t one_in) {
  return {name,
          [](rep::World world) {
            for (int i = 0; i < 10000; ++i) world.spawn(v3::Hero{});
          },
          [one_in](rep::World world) {
            for (const auto& [id, hero] : world.all<v3::Hero>()) {
              if (id.bits % one_in == 0) world.edit(id)->at.x += 0.5F;
            }
          }};
}

Scene map(const char* name, int entries) {
  return {name,
          [entries](rep::World world) {
            v3::Chest& chest = *world.edit(world.spawn(v3::Chest{}));
            for (int i = 0; i < entries; ++i) chest.items.edit(std::to_string(i));
          },
          [](rep::World world) {
            for (const auto& [id, chest] : world.edit_all<v3::Chest>())
              ++chest.items[std::to_string(world.tick())].count;
          }};
}

}  // namespace

int main() {
  std::printf("%-34s %-8s %9s %11s\n", "Scene", "Client", "Commit us", "Joining us");
  for (const Scene& scene :
       {heroes("10,000 objects, all moving", 1), heroes("10,000 objects, 1% moving", 100),
        map("One of 1,000 entries changing", 1000), map("One of 30,000 entries changing", 30000)}) {
    measure(scene, v3::schema(), "current");
    measure(scene, v3::schema().accepted().front(), "older");
  }
}
