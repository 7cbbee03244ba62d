// A match with prediction, interpolation and lag compensation, over a slow link.
//
// The notes must hold for any steering of the clock, delay of interpolation or easing. So an input depends on the
// number of its frame and not on the time, and what is shown is judged only by where it may never be.
#include <cmath>

#include "wire.h"

namespace frozen {
namespace {

constexpr std::int64_t kUnixTime = 1800000000;
constexpr rep::Time kLatency = 150ms;
constexpr int kShovedAt = 15;
constexpr int kComparedAt = 50;
constexpr float kLeap = 10;

// A buoy's heading says what it does. The runner moves a unit a tick. The others rest, and then leap in one tick,
// which for a jumper is a teleport.
constexpr float kRunner = 0;
constexpr float kHopper = 45;
constexpr float kJumper = 90;

// One state packet goes in four ticks, so a leap is of each age when it is told. A buoy's z says which it takes.
rep::Tick leap_tick(const net::Buoy& buoy) { return 70 + static_cast<rep::Tick>(buoy.at.z); }

void sail(net::Boat& boat, const net::Helm& helm) { boat.at.x += static_cast<float>(helm.beat % 7) / 4; }

std::string yes_if(bool holds) { return holds ? " yes" : " no"; }

class Committee {
 public:
  explicit Committee(rep::World world) : world_(world), gull_(world.spawn(net::Gull{})) {
    world.spawn(net::Buoy{.heading = kRunner});
    for (const float z : {0.0F, 1.0F, 2.0F, 3.0F}) {
      for (const float role : {kHopper, kJumper}) world.spawn(net::Buoy{.at = {0, 0, z}, .heading = role});
    }
  }

  void step(rep::Step step) {
    net::dispatch(world_, *this);
    if (step.tick == 12) world_.answer(hail_, rep::accept);
    for (auto [id, boat] : world_.edit_all<net::Boat>()) {
      steer(boat, world_.input(id));
      if (beat_ == 60) world_.destroy(id);
    }
    world_.edit(gull_)->at.x = static_cast<float>(step.tick) - 90;
    for (auto [id, buoy] : world_.edit_all<net::Buoy>()) {
      if (buoy.heading == kRunner) buoy.at.x = static_cast<float>(step.tick) - 90;
      if (buoy.heading == kRunner || step.tick != leap_tick(buoy)) continue;
      buoy.at.x = kLeap;
      if (buoy.heading == kJumper) world_.teleport(id);
    }
    // Each takes several packets, so they travel on several lanes.
    for (int i = 0; i < 3 && step.tick == 140; ++i) {
      net::Chart& chart = *world_.edit(world_.spawn(net::Chart{}));
      for (int depth = 0; depth < 400; ++depth) chart.depths.push_back(depth * depth * (i + 2));
    }
  }

  rep::Verdict<net::Why> on(rep::From<net::Hail> hail) {
    const rep::Identity identity = world_.identity(hail.sender);
    notes.add("user " + std::string(identity.user) + ", has claim" +
              yes_if(identity.claims.find(R"("crew":4)") != std::string_view::npos));
    hail_ = hail;
    return rep::defer;
  }
  rep::Verdict<net::Why> on(rep::From<net::Ping> ping) {
    if (ping->n == 0) return rep::defer;
    if (ping->n < 0) return rep::refuse(net::Why::Busy);
    world_.spawn(ping, net::Lamp{.watts = 5});
    return rep::accept;
  }
  static rep::Verdict<net::Why> on(rep::From<net::Load> /*load*/) { return rep::accept; }
  void on(rep::From<net::Shot> shot) {
    const net::Buoy* buoy = world_.rewind(shot, rep::Id<net::Buoy>{shot->target.bits});
    const net::Gull* gull = world_.rewind(shot, rep::Id<net::Gull>{shot->target.bits});
    const auto agrees = [&](const auto* object) { return object && std::abs(object->at.x - shot->seen) < 0.25F; };
    notes.add("rewound " + std::to_string(shot->target.bits) + " to what was shown" +
              yes_if(agrees(buoy) || agrees(gull)));
  }
  void on(rep::Joined joined) {
    world_.spawn(net::Boat{}, {.owner = joined.connection});
    world_.set_viewpoint(joined.connection, {.at = {0, 0, 0}, .radius = 400});
  }
  void on(const rep::Left& left) { notes.add("left", left.error.code()); }

  Notes notes;

 private:
  // A repeated input moves nothing. The shove is what the client cannot foresee.
  void steer(net::Boat& boat, const net::Helm& helm) {
    if (helm.beat <= beat_) return;
    if (helm.beat != beat_ + 1) notes.add("missed the frame before " + std::to_string(helm.beat));
    beat_ = helm.beat;
    sail(boat, helm);
    if (beat_ == kShovedAt) boat.at.y += 5;
    if (beat_ == kComparedAt) notes.add("after frame " + std::to_string(beat_), boat);
  }

  rep::World world_;
  rep::Id<net::Gull> gull_;
  rep::Pending<net::Hail> hail_;
  int beat_ = 0;
};

class Racer {
 public:
  Racer(const rep::Endpoint& endpoint, rep::Encoding encoding, const std::string& token)
      : client_(net::schema(), {.encoding = encoding}) {
    client_.set_token(token);
    client_.connect(endpoint, net::Hail{});
  }

  void run_frame(rep::Time now) {
    client_.receive(now);
    net::dispatch(client_, *this);
    for (const rep::Step step : client_.steps()) {
      for (auto [id, boat] : client_.predicted<net::Boat>()) steer(id, boat, step);
    }
    for (auto [id, buoy] : client_.shown<net::Buoy>()) {
      if (buoy.heading != kRunner) watch(id, buoy);
    }
    act(now);
    client_.flush();
  }

  void on(const net::Splash& /*splash*/) {}
  void on(const net::Report& /*report*/) {}
  void on(const rep::Changed<net::Buoy>& /*buoy*/) {}
  void on(const rep::Appeared<net::Chart>& chart) { notes.add("appeared", *chart); }
  void on(const rep::Vanished<net::Lamp>& lamp) {
    notes.add("lamp of " + std::to_string(lamp->watts) + " vanished, cause " +
              std::to_string(static_cast<int>(lamp.cause)) + " successor " + std::to_string(lamp.successor.bits));
  }
  template <class T>
  void on(const rep::Outcome<T>& outcome) {
    notes.add("outcome " + std::to_string(outcome.ticket.id) + " status " +
              std::to_string(static_cast<int>(outcome.status)));
  }

  Notes notes;

 private:
  void steer(rep::Id<net::Boat> id, net::Boat& boat, rep::Step step) {
    if (!step.replay) client_.set_input(id, {.beat = ++frame_});
    sail(boat, client_.input(id));
    if (!step.replay && frame_ == kComparedAt) notes.add("after frame " + std::to_string(frame_), boat);
  }

  void watch(rep::Id<net::Buoy> id, const net::Buoy& buoy) {
    const std::string name = "buoy " + std::to_string(id.bits);
    const float x = buoy.at.x;
    if (x == 0 || x == kLeap) notes.once(name + " is shown at " + std::to_string(static_cast<int>(x)));
    if (x != 0 && client_.shown_time() < static_cast<double>(leap_tick(buoy) - 1)) notes.once(name + " moves early");
    if (x > kLeap) notes.once(name + " overshoots");
    if (x > 0 && x < kLeap && buoy.heading == kJumper) notes.once(name + " is drawn on the way");
  }

  void act(rep::Time now) {
    if (now == 1500ms) client_.send(net::Ping{.n = 0});
    if (now == 2000ms) client_.predict_spawn(client_.send(net::Ping{.n = 1}), net::Lamp{.watts = 1});
    if (now == 2100ms) client_.predict_spawn(client_.send(net::Ping{.n = -1}), net::Lamp{.watts = 2});
    if (now == 6500ms) shoot();
    if (now == 8500ms) {
      const rep::Time round_trip(client_.stats().round_trip);
      notes.add("round trip is near the link's" + yes_if(round_trip >= 2 * kLatency && round_trip < 4 * kLatency));
      client_.disconnect();
    }
  }

  // The gull is updated seldom, so it is shown later than the runner.
  void shoot() {
    for (auto [id, gull] : client_.shown<net::Gull>()) client_.send(net::Shot{.target = id, .seen = gull.at.x});
    for (auto [id, buoy] : client_.shown<net::Buoy>()) {
      if (buoy.heading == kRunner) client_.send(net::Shot{.target = id, .seen = buoy.at.x});
    }
  }

  rep::Client client_;
  int frame_ = 0;
};

}  // namespace

void play_regatta(Tape& tape, const std::string& side, rep::Encoding encoding, const std::string& folder) {
  tape.latency = kLatency;
  // The verdict times out later than a client gives up a request of which it has heard nothing.
  rep::Host host(net::schema(), {.tick_rate = 20, .send_rate = 5, .verdict_timeout = 5s, .max_rewind = 3s});
  check(host.require_tokens({.public_key = read(folder + "/token.key.pub"),
                             .audience = "port",
                             .unix_time = [](void* /*user*/) { return kUnixTime; }}));
  check(host.listen(tape.endpoint("host")));
  Committee committee(host.world());

  std::string token;
  check(rep::mint_token(read(folder + "/token.key"),
                        {.user = "pilot", .audience = "port", .expires = kUnixTime + 60, .extra = R"({"crew":4})"},
                        token));
  Racer racer(tape.endpoint("host"), encoding, token);
  for (; tape.now < kEnd; tape.now += kFrame) {
    if (side != "client") {
      host.receive(tape.now);
      for (const rep::Step step : host.steps()) committee.step(step);
      host.flush();
    }
    if (side != "host") racer.run_frame(tape.now);
  }
  print("client", racer.notes);
  print("host", committee.notes);
}

}  // namespace frozen
