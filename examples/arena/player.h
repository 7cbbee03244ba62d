// The client's side of Arena, for a person or a bot. Call `frame` once a frame, and then draw what `client()` shows.
#pragma once

#include <functional>
#include <optional>

#include <replicate/client.h>

#include "physics.h"

namespace arena {

// A car ignores its input while its owner is out of it, and a walker in a car heeds only `door`.
struct Controls {
  net::Drive drive;
  net::Walk walk;
};

class Player {
 public:
  static constexpr rep::CorrectionConfig kCorrections{.ease_time = std::chrono::milliseconds(60), .snap_distance = 3};

  explicit Player(const rep::Endpoint& host);

  // `read_controls` is called once for each new step.
  void frame(rep::Time now, const std::function<Controls()>& read_controls);

  rep::Client& client() { return client_; }
  // Why the connection has ended, if it has.
  const std::optional<rep::Error>& ending() const { return ending_; }

  void on(const rep::Disconnected& notice) { ending_ = notice.error; }

 private:
  void choose_what_to_predict();

  rep::Client client_{net::schema(), {.log = rep::log_to_stderr}};
  Physics physics_;
  std::optional<rep::Error> ending_;
};

}  // namespace arena
