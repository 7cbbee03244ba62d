// In a flat world, a camera may still be above or below the plane.
#include <cmath>

#include <flat.net.h>
#include <gtest/gtest.h>
#include <replicate/client.h>
#include <replicate/host.h>

namespace flat {
namespace {

namespace rep = replicate;
using namespace std::chrono_literals;

TEST(FlatWorld, ACameraOffThePlaneSeesWhatIsWithinItsRadius) {
  for (const float height : {0.0F, -0.5F, -10.0F, 70.0F, 99.0F, 200.0F}) {
    rep::Host host(net::schema());
    rep::World world = host.world();
    rep::Client client(net::schema());
    client.connect(host.local());
    for (int i = 0; i < 2000; ++i) world.spawn(net::Tile{.at = {static_cast<float>(i) / 4, static_cast<float>(i % 7)}});
    for (int tick = 0; tick < 200; ++tick) {
      const auto x = static_cast<float>(tick);
      world.set_viewpoint(client.connection(), {{x, 0, height}, 100});
      host.receive(tick * 34ms);
      for ([[maybe_unused]] const rep::Step step : host.steps()) {
      }
      host.flush();
      client.receive(tick * 34ms);
      client.flush();
      if (tick % 20 != 19) continue;
      for (const auto [id, tile] : world.all<net::Tile>()) {
        const double distance = std::hypot(tile.at.x - x, tile.at.y, height);
        if (distance > 99.99 && distance <= 110) continue;
        ASSERT_EQ(world.sees(client.connection(), id), distance < 100) << height << " up, " << distance << " away";
      }
    }
  }
}

}  // namespace
}  // namespace flat
