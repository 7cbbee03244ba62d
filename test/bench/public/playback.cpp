#include "bench/public/playback.h"

#include <algorithm>
#include <optional>
#include <stdexcept>
#include <unordered_map>

#include <fmt/core.h>

#include "bench/public/rounding.h"

namespace bench::public_scenes {
namespace {

template <class State>
class Playback : public Game {
 public:
  Playback(Match& match, const Trace<State>& trace) : match_(match), trace_(trace) {}

  // After the trace's last tick, the world stays as it is.
  void host_step(rep::Step step) override {
    const int tick = ticks_played();
    if (tick == trace_.ticks) return;
    if (tick == 0) first_host_tick_ = step.tick;
    rep::World world = match_.world();
    std::erase_if(alive_,
                  [&](const Object& object) { return object.life->end_tick() == tick && world.destroy(object.id); });
    for (const Object& object : alive_) *world.edit(object.id) = object.life->at(tick);
    for (; next_life_ < trace_.lives.size() && trace_.lives[next_life_].first_tick == tick; ++next_life_) {
      const Life<State>& life = trace_.lives[next_life_];
      alive_.push_back({world.spawn(life.at(tick)), &life});
      life_of_[alive_.back().id.bits] = &life;
    }
    objects_by_tick_.push_back(alive_.size());
  }

  // A client may be behind under loss, or while the first objects arrive. Otherwise it would be missing updates that
  // the bytes are meant to pay for.
  void client_frame() override {
    const rep::Tick host_tick = match_.client().tick();
    if (ticks_played() == 0 || host_tick < first_host_tick_ || host_tick == checked_host_tick_) return;
    checked_host_tick_ = host_tick;
    const int tick = std::min(static_cast<int>(host_tick - first_host_tick_), trace_.ticks - 1);
    const bool current = client_is_at(tick);
    settled_ = current && tick == trace_.ticks - 1;
    if (current || !match_.lossless() || tick < trace_.warm_up_ticks) return;
    throw std::runtime_error(fmt::format(
        "the client is behind the host {} ticks into the play, though nothing was lost; it is sent at most {} bytes a "
        "tick, and there are {} objects",
        tick, Match::kBudget, objects_by_tick_[tick]));
  }

  // Whether the client holds the world as the trace leaves it.
  bool settled() const { return settled_; }

 private:
  struct Object {
    rep::Id<State> id;
    const Life<State>* life;
  };

  // Whether the client holds exactly the objects and values of this tick. Throws if it holds what the host never had.
  bool client_is_at(int tick) {
    std::size_t held = 0;
    std::size_t current = 0;
    for (const auto [id, replica] : match_.client().template latest<State>()) {
      const auto found = life_of_.find(id.bits);
      const std::optional<int> age = found == life_of_.end() ? std::nullopt : age_of(replica, *found->second, tick);
      if (!age) {
        throw std::runtime_error(
            fmt::format("{} ticks into the play, the client holds a value that the host never had: {}", tick,
                        match_.client().json(id)));
      }
      ++held;
      if (*age == 0) ++current;
    }
    match_.totals().checked += held;
    return current == held && held == objects_by_tick_[tick];
  }

  // How many ticks before `tick` one must look to find every field of the replica, or nothing if a field was never so.
  // After a loss the fields may be from different ticks, and the object may since have been destroyed.
  static std::optional<int> age_of(const State& replica, const Life<State>& life, int tick) {
    Fields found;
    for (int earlier = std::min(tick, life.end_tick() - 1); earlier >= life.first_tick; --earlier) {
      found |= matching_fields(life.at(earlier), replica);
      if (found.all()) return tick - earlier;
    }
    return std::nullopt;
  }

  int ticks_played() const { return static_cast<int>(objects_by_tick_.size()); }

  Match& match_;
  const Trace<State>& trace_;
  std::size_t next_life_ = 0;
  std::vector<Object> alive_;
  std::unordered_map<std::uint64_t, const Life<State>*> life_of_;  // By the bits of an id, for the dead too.
  std::vector<std::size_t> objects_by_tick_;
  rep::Tick first_host_tick_ = 0;  // The host's number for the trace's tick 0.
  rep::Tick checked_host_tick_ = 0;
  bool settled_ = false;
};

}  // namespace

template <class State>
Totals play_trace(const rep::Schema& schema, const Trace<State>& trace, const Conditions& conditions) {
  Match match(schema, trace.tick_rate, conditions);
  Playback<State> playback(match, trace);
  match.play(playback, trace.warm_up_ticks);
  match.measure(playback, trace.ticks - trace.warm_up_ticks);
  match.play_until(
      playback, [&] { return playback.settled(); }, "the client never caught up with the host's last tick");
  return match.totals();
}

template Totals play_trace(const rep::Schema&, const Trace<scenes::net::Asteroid>&, const Conditions&);
template Totals play_trace(const rep::Schema&, const Trace<scenes::net::Mover>&, const Conditions&);
template Totals play_trace(const rep::Schema&, const Trace<traces::net::Actor>&, const Conditions&);
template Totals play_trace(const rep::Schema&, const Trace<traces::net::RigidBody>&, const Conditions&);

}  // namespace bench::public_scenes
