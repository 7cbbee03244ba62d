// Runs one match, or plays one film. This is the only part of the example that calls the ring, so read it to learn the
// lockstep API. The main loop calls frame() every few milliseconds, before the view draws. A frame receives, handles
// the ring's notices, steps the arena through the turns that are due, and sends.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include <replicate/ring.h>

#include "arena.h"
#include "options.h"
#include "pilot.h"

namespace cycles {

struct Totals {
  Tick tick = 0;
  std::uint64_t hash = 0;
  int players = 0;                  // How many were still in the match at `tick`.
  replicate::Time longest_pause{};  // The longest wait between two ticks.
  bool forked = false;
  bool cut_short = false;
};

class Session {
 public:
  using Say = std::function<void(const std::string& line, rep_log_level level)>;

  // Throws if it cannot listen, record or open the film.
  Session(const Options& options, Say say);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  // Call this every few milliseconds until over() is true.
  void frame(replicate::Time now);
  void steer(const Steer& input) { ring_.set_input(input); }
  void set_speed(double speed) { ring_.set_speed(speed); }
  void quit() { quitting_ = true; }

  bool over() const { return over_; }
  // This is empty until play begins.
  const std::optional<Arena>& arena() const { return arena_; }
  replicate::RingMatch match() const { return ring_.match(); }
  std::string_view address() const { return ring_.address(); }
  const Totals& totals() const { return totals_; }
  // Why the match failed. It is empty if all went well.
  const std::string& failure() const { return failure_; }

 private:
  replicate::RingConfig config();
  void begin();
  void start_when_gathered();
  void take_notices();
  void on_start();
  void on_end(const replicate::Error& error);
  void take_turns(replicate::Time now);

  const Options& options_;
  Say say_;
  replicate::Ring<Steer> ring_;
  std::optional<Arena> arena_;
  std::optional<Autopilot> autopilot_;
  Tick last_tick_;
  std::uint32_t gathered_ = 0;
  std::optional<replicate::Time> last_turn_at_;
  bool quitting_ = false;
  bool over_ = false;
  Totals totals_;
  std::string failure_;
};

}  // namespace cycles
