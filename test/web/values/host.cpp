// A host for the test of prediction in JavaScript. It gives each client a Kart, and moves that in 32-bit floats.
#include <emscripten.h>

#include <replicate/c/host.h>
#include <replicate/c/world.h>

namespace {

// The first fields of the two tables in kart.fbs.
struct Kart {
  float x;
  float y;
  float speed;
  float distance;
  double odometer;
  uint64_t steps;
};

struct Drive {
  float throttle;
  float steer;
};

void drive(Kart& kart, const Drive& input, float dt) {
  kart.speed = kart.speed * 0.98F + input.throttle * dt;
  kart.x += kart.speed * dt;
  kart.y += kart.speed * input.steer * dt;
  kart.distance += kart.speed * dt;
  kart.odometer += static_cast<double>(kart.speed) / 3;
  kart.steps += 0x1'0000'0000'0001;
}

}  // namespace

extern "C" EMSCRIPTEN_KEEPALIVE rep_host* test_host_create(const rep_schema* schema) {
  return rep_host_create(schema, nullptr);
}

// `start` is the Kart that a client gets when it joins.
extern "C" EMSCRIPTEN_KEEPALIVE void test_host_frame(rep_host* host, rep_time now, rep_type kart_type,
                                                     rep_type drive_type, const void* start) {
  rep_world* world = rep_host_world(host);
  rep_host_receive(host, now);
  for (rep_step step{}; rep_host_next_step(host, &step);) {
    rep_world_notice notice{};
    notice.size = sizeof(notice);
    while (rep_world_poll(world, &notice)) {
      rep_spawn_options options{};
      options.size = sizeof(options);
      options.owner = notice.connection;
      if (notice.kind == REP_WORLD_NOTICE_JOINED) rep_world_spawn(world, kart_type, start, &options);
    }
    rep_cursor cursor{};
    for (rep_world_begin(world, kart_type, 0, true, &cursor); rep_world_next(world, &cursor);) {
      const auto* input = static_cast<const Drive*>(rep_world_input(world, cursor.id, drive_type));
      drive(*static_cast<Kart*>(cursor.value), *input, step.dt);
    }
  }
  rep_host_flush(host);
}
