// A host and real clients on virtual time, which every row sets up, plays and times.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include <replicate/client.h>
#include <replicate/host.h>
#include <replicate/simulator.h>

#include "bench/growth/row.h"
#include "growth.net.h"
#include "support/random.h"

namespace bench::growth {

namespace rep = replicate;

using Things = std::vector<rep::Id<net::Thing>>;

// So many ticks let what one tick did reach the clients and be shown there.
constexpr int kDelivery = 16;

// Reads more memory than a processor's caches hold.
void empty_the_caches();

// A host whose limits and budget are out of every row's way.
rep::HostConfig generous_config();

// How many notices of each kind a side has polled.
class NoticeCounts {
 public:
  void add(int kind) { ++counts_.at(static_cast<std::size_t>(kind)); }
  int operator[](int kind) const { return counts_.at(static_cast<std::size_t>(kind)); }

 private:
  std::array<int, 32> counts_{};
};

struct Player {
  Player(const rep::Schema& schema, const rep::ClientConfig& config) : client(schema, config) {}

  int objects() const { return static_cast<int>(client.stats().objects); }
  int messages() const { return heard[REP_CLIENT_NOTICE_MESSAGE]; }
  int changes() const { return heard[REP_CLIENT_NOTICE_CHANGED]; }
  int accepted() const { return static_cast<int>(client.stats().accepted); }

  std::optional<rep::SimulatedLink> link;
  rep::Client client;
  NoticeCounts heard;
};

class Match {
 public:
  // Whether `measure` first empties the caches, which would otherwise still hold all of a job that was set up at N, and
  // little of one at 10 N. It is set in the process of each row.
  static inline bool starts_cold = false;

  explicit Match(const rep::HostConfig& config = generous_config(), const rep::Schema& schema = net::schema());

  // Makes a client that has yet to connect.
  Player& add(const rep::ClientConfig& config = {});
  // Connects more clients and plays until they are ready. With conditions, each has a simulated link.
  void join(int count, const std::optional<rep::LinkConditions>& conditions = {}, const rep::ClientConfig& config = {});

  // A place in the square of 100 m around the origin, and a viewpoint there that sees all of it.
  net::Point near();
  void look_at_origin(rep::Connection connection);
  // Joins clients that look at the origin.
  void join_watchers(int count, const rep::ClientConfig& config = {});
  Things spawn_near(int count, const rep::SpawnOptions& options = {});
  // These objects lie 12 m apart, and far from the origin.
  Things spawn_far(int count, const rep::SpawnOptions& options = {});
  // Moves each a little way round a small circle.
  void move(std::span<const rep::Id<net::Thing>> things);

  void run(int ticks);
  // Plays until the clients have had all that is due, or for a minute at most.
  void settle();
  // Plays and times so many ticks, of which the first calls `first` in its step.
  void measure(int ticks, const std::function<void()>& first = {});
  // Plays until steady, and then times some ticks, with `job` in every step.
  void measure_steady(const std::function<void()>& job);
  // Destroys the clients and then the host, to see what memory each held.
  Run finish(bool done);

  rep::Host& host() { return *host_; }
  Player& player(int index = 0) { return players[static_cast<std::size_t>(index)]; }
  rep::Connection connection(int index = 0) { return player(index).client.connection(); }
  // How many replicas the clients hold together.
  int replicas() const;
  // How many events and effects the clients have had together.
  int messages() const;

 private:
  // These come first, because the public members depend on them.
  rep::Schema schema_;
  std::optional<rep::Host> host_;

 public:
  rep::World world;
  std::deque<Player> players;
  NoticeCounts heard;  // The host's notices.

  // The row's game, all of which is timed. Without `on_message`, the host accepts every message.
  std::function<void()> step;
  std::function<void(const rep_world_notice&)> on_message;
  std::function<void(Player&)> frame;
  std::function<void(Player&, const rep::Step&)> client_step;

 private:
  void tick(const std::function<void()>& extra, bool timed);
  void tick_host(const std::function<void()>& extra);
  void tick_client(Player& player);

  rep::Time period_;
  rep::Time now_{};
  support::BenchRandom random_{1};
  int far_ = 0;
  Run run_;
};

// How many ticks `measure_steady` calls its job in.
constexpr int kWarmUpTicks = 24;
constexpr int kSteadyTicks = 24;
constexpr int kJobTicks = kWarmUpTicks + kSteadyTicks;

template <class Loop>
int count_of(Loop loop) {
  int count = 0;
  for (auto next = loop.begin(); next != loop.end(); ++next) ++count;
  return count;
}

}  // namespace bench::growth
