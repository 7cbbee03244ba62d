// Measures how long a client's replicas go without a refresh when the budget is short. The benchmark feeds it after
// each measured tick, outside the host's time.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "bench/scene.h"
#include "bench/workload.h"

namespace bench {

// The mean and the worst age, over every object and tick that was observed.
class Ages {
 public:
  void add(std::uint32_t ticks) {
    sum_ += ticks;
    ++count_;
    worst_ = std::max(worst_, ticks);
  }
  void merge(const Ages& other) {
    sum_ += other.sum_;
    count_ += other.count_;
    worst_ = std::max(worst_, other.worst_);
  }

  double mean_ms() const { return count_ == 0 ? 0 : kTickMs * static_cast<double>(sum_) / static_cast<double>(count_); }
  double worst_ms() const { return kTickMs * worst_; }

 private:
  static constexpr double kTickMs = 1000.0 / kTickRate;

  std::uint64_t sum_ = 0;
  std::uint64_t count_ = 0;
  std::uint32_t worst_ = 0;
};

struct AgesByDistance {
  Ages near;  // Within 20 m.
  Ages far;   // Beyond 50 m.
  Ages all;

  void merge(const AgesByDistance& other) {
    near.merge(other.near);
    far.merge(other.far);
    all.merge(other.all);
  }
};

// How long one client's replicas have gone without a refresh. A mover is somewhere new in every tick, so its replica
// was refreshed exactly when its position changed. One that is missing ages from the tick when it came into view.
class Staleness {
 public:
  explicit Staleness(const Scene& scene) : radius_(scene.radius), movers_(scene.movers) {}

  // Call this once a tick for each mover. `replica` is its position on the client, or null.
  template <class Place>
  void observe(std::uint32_t index, std::uint64_t id, const Body& truth, const Body& avatar, const Place* replica) {
    Mover& mover = movers_[index];
    const float distance = std::hypot(truth.x - avatar.x, truth.y - avatar.y);
    if (distance > radius_) {
      mover = {};
      return;
    }
    const float x = replica != nullptr ? replica->x : -1;
    const float y = replica != nullptr ? replica->y : -1;
    const bool same = mover.id == id && mover.x == x && mover.y == y;
    mover = {id, x, y, same ? mover.age + 1 : 0};
    ages_.all.add(mover.age);
    if (distance < 20) ages_.near.add(mover.age);
    if (distance > 50) ages_.far.add(mover.age);
  }

  const AgesByDistance& ages() const { return ages_; }

 private:
  struct Mover {
    std::uint64_t id = 0;
    float x = 0;
    float y = 0;
    std::uint32_t age = 0;
  };

  float radius_;
  std::vector<Mover> movers_;
  AgesByDistance ages_;
};

}  // namespace bench
