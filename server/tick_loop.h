// The server's main loop, which runs a game on a host in real time. Each pass receives, steps the game for every tick
// that is due, and flushes. It then checks whether the server should stop, and sleeps until the next tick, or for 10 ms
// at most.
#pragma once

#include <functional>
#include <optional>

#include <replicate/host.h>

#include "cli/process.h"
#include "server/agones/reporter.h"
#include "server/controls.h"
#include "server/game.h"
#include "server/monitoring/server_stats.h"
#include "server/options.h"
#include "server/saver.h"

namespace replicate::server {

class TickLoop {
 public:
  // Runs on the tick thread once a tick has been sent. It may read and change the host. When several ticks are run
  // together to catch up, it is called for each, with the same tick number and host figures and an equal share of the
  // cost.
  using Listener = std::function<void(const ServerStats& stats, const TickCost& cost)>;

  // `saver` is null if the world is not saved.
  TickLoop(Host& host, const Schema& schema, Game& game, Saver* saver, Controls& controls,
           const agones::Reporter& agones, const Options& options, const rep_host_config& config, Listener after_tick);

  // Runs at least one tick, and ends when the controls have a reason to stop. Throws if the game fails.
  void run(const cli::StopCondition& stop);
  // Saves the world after `run` has returned, if it is to be saved. Throws if that fails.
  void save_last();

 private:
  void run_once();
  void record_ticks(int ticks);
  void pause_if_due();
  void stop_if_due(const cli::StopCondition& stop);
  bool empty_for_too_long() const;

  Host& host_;
  Game& game_;
  Saver* saver_;
  Controls& controls_;
  const agones::Reporter& agones_;
  std::optional<Tick> pause_at_;
  Time drain_;
  std::optional<Time> stop_when_empty_;
  bool stop_when_unjoined_;  // Whether to stop if nobody joins after an Agones allocation.
  Time occupied_at_{};       // When the server last had a client.
  Listener after_tick_;
  ServerStats stats_;
  // The time spent since the last tick. It builds up over passes, so that a tick is charged with the network work
  // before it.
  TickCost cost_{};
};

// Tells every client why the server is closing, and waits until they have heard or the host gives up on them.
void close_host(Host& host, std::string_view reason);

}  // namespace replicate::server
