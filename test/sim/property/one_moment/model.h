// What the host had in each tick, and what was sent. Director and the players write it, and the checks read it.
#pragma once

#include <map>
#include <string>
#include <vector>

#include <fmt/core.h>

#include "sim/property/failures.h"
#include "sim/property/one_moment/body.h"

namespace one_moment {

constexpr std::size_t kPlayers = 2;
// The library shows no object later than the rest by more than this.
constexpr rep::Time kMostLag = std::chrono::seconds(2);
// This ends a walk up the parents on a screen, where a late update can make them form a loop.
constexpr std::size_t kLongestChain = 32;

struct Sight {
  rep::Tick unseen_for = 0;   // For how many ticks the host has said that the player does not see the object.
  rep::Tick last_unseen = 0;  // The last tick in which that was sure to be more than a wait for the next send.
  rep::Tick switched = 0;     // The last tick in which the player may have begun or ceased to predict it.
  bool hidden = false;
};

// One object's states, from its spawn to its destruction or the present.
struct Biography {
  rep::Tick last_tick() const { return born + states.size() - 1; }
  const Body& at(rep::Tick tick) const { return states[std::clamp(tick, born, last_tick()) - born]; }
  bool seen_since(std::size_t player, rep::Tick tick) const {
    return sights[player].unseen_for == 0 && sights[player].last_unseen < tick;
  }

  Kind kind;
  rep::Tick born = 0;
  rep::Tick destroyed = 0;  // 0 while it lives.
  rep::Tick regrouped = 0;  // The last tick in which its group changed.
  std::uint32_t group = 0;
  std::vector<Body> states = {};
  std::array<Sight, kPlayers> sights = {};
};

struct SentNews {
  rep::Tick tick = 0;
  rep_id about = 0;
};

// A request or a command.
struct SentShot {
  std::size_t player = 0;
  rep::Time at = {};
  rep_id pawn = 0;
  std::uint32_t input = 0;  // The serial number of the pawn's input in the same step.
  // The objects that were on the screen, apart from any that a rewind does not promise to give.
  std::map<rep_id, Body> shown = {};
  double shown_time = 0;
};

// How often each check applied, which shows that none is idle.
struct Tally {
  std::uint64_t frames = 0;
  std::uint64_t drawn = 0;  // Objects drawn on the interpolated timeline, in all frames.
  std::uint64_t exact = 0;  // Those of them that needed no allowance for late updates.
  std::uint64_t attached = 0;
  std::uint64_t in_step = 0;  // Children that were at their parent's time.
  std::uint64_t closing = 0;  // Children that were on their way to it.
  std::uint64_t switches = 0;
  std::uint64_t handlers = 0;
  std::uint64_t events = 0;  // Those whose handler had to find the object.
  std::uint64_t removals = 0;
  std::uint64_t rewinds = 0;
  std::uint64_t shots = 0;
};

// What a match is played under.
struct Setting {
  // Nothing is late, so everything must come in exactly the host's order.
  bool ideal() const { return steady_link && !tight_budget && !rate_limits && send_interval == 1; }

  std::uint32_t tick_rate = 30;
  std::uint32_t send_interval = 1;
  bool steady_link = false;  // No loss, jitter or stall.
  bool tight_budget = false;
  bool rate_limits = false;
  bool groups = false;
};

struct Model {
  double ticks(rep::Time span) const { return std::chrono::duration<double>(span).count() * setting.tick_rate; }
  std::string name(rep_id id) const { return fmt::format("{} {:x}", objects.at(id).kind.name, id); }
  // Whether the object's change of group may yet be on its way to the screen.
  bool is_regrouping(const Biography& biography, double shown_time) const {
    return biography.regrouped > biography.born &&
           shown_time - static_cast<double>(biography.regrouped) < ticks(kMostLag);
  }

  Setting setting;
  rep::Time now = {};
  rep::Tick tick = 0;  // The last that has ended.
  std::map<rep_id, Biography> objects = {};
  std::vector<SentNews> news = {};  // This and the next are indexed by serial number.
  std::vector<SentShot> shots = {};
  Tally tally = {};
  property::Failures failures = {};
};

inline std::string describe(const Body& body) {
  return fmt::format("(at {:.3f} {:.3f}, yaw {:.2f}, odometer {:.2f}, parent {:x}, stamp {}, life {}, mood {})",
                     body.at.x, body.at.y, body.yaw, body.odometer, body.parent.bits, body.stamp, body.life, body.mood);
}

}  // namespace one_moment
