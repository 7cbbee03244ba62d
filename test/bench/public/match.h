// A host and one real client, joined by a simulated link that counts their bytes. Every measurement of the public
// benchmark plays one match, on virtual time.
#pragma once

#include <cstdint>
#include <functional>

#include <replicate/client.h>
#include <replicate/host.h>
#include <replicate/simulator.h>

namespace bench::public_scenes {

namespace rep = replicate;

struct Conditions {
  rep::Time round_trip = std::chrono::milliseconds(100);
  double loss = 0;  // The share of packets lost in each direction.
  std::uint64_t seed = 1;
  std::uint32_t wire_level = 0;  // As in ClientConfig, so 0 is the highest.
};

struct Bytes {
  std::uint64_t payload = 0;  // With Replicate's own headers.
  std::uint64_t headers = 0;  // Those of IPv4, UDP, ENet and encryption.
};

// What a match measured, after its warm-up.
struct Totals {
  int ticks = 0;
  std::uint32_t tick_rate = 0;
  Bytes to_client = {};
  Bytes to_host = {};
  std::uint64_t items = 0;    // The updates, messages or inputs that the bytes paid for, where they are counted.
  std::uint64_t checked = 0;  // The replicas, messages or inputs that were compared with their originals.
};

// What the two ends of a match do. Each `step` runs once a tick, and `client_frame` runs once a frame.
class Game {
 public:
  virtual ~Game() = default;
  virtual void host_step(rep::Step step) = 0;
  virtual void client_frame() = 0;
  virtual void client_step(rep::Step /*step*/) {}
};

class Match {
 public:
  // The most payload that a client is sent in a tick. It is high, so that the bytes measure the encoding alone.
  static constexpr std::uint32_t kBudget = 38'400;

  // Returns once the client is ready. Throws if it cannot join.
  Match(const rep::Schema& schema, std::uint32_t tick_rate, const Conditions& conditions);
  Match(const Match&) = delete;

  rep::World world() { return host_.world(); }
  rep::Client& client() { return client_; }
  bool lossless() const { return lossless_; }
  Totals& totals() { return totals_; }

  // Plays until the host has run this many more steps. `measure` also adds them and their bytes to the totals.
  void play(Game& game, int ticks);
  void measure(Game& game, int ticks);
  // Plays until `done` holds. Throws with the text `failure` if that takes a minute of virtual time.
  void play_until(Game& game, const std::function<bool()>& done, const char* failure);

 private:
  void play_frame(Game& game);
  void count(const rep::SimulatedPacket& packet);

  rep::Host host_;
  rep::SimulatedLink link_;
  rep::Client client_;
  bool lossless_;
  rep::Time now_{};
  std::int64_t steps_ = 0;
  bool measuring_ = false;
  Totals totals_;
};

}  // namespace bench::public_scenes
