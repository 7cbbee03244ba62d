// The loops that go over many distances or accumulated priorities at once, and the layout of their data. The grid runs
// the first two at the end of a step, and the scheduler runs the third when the tick is flushed.
//
// Each loop has a portable form and an AVX2 form, and the two give the same results to the bit.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "host/objects/store.h"

namespace replicate::impl {

using Position = std::array<double, 3>;
// A position relative to the corner of a cell. Floats are precise enough for that, however far out the cell lies.
using Offset = std::array<float, 3>;

template <class Real>
Real distance_squared(const std::array<Real, 3>& a, const std::array<Real, 3>& b) {
  const Real x = a[0] - b[0];
  const Real y = a[1] - b[1];
  const Real z = a[2] - b[2];
  return x * x + y * y + z * z;
}

// The squared distance within which an object is near to an observer, and the one beyond which it is far. grid.h
// explains both. With the defaults, everything is far.
struct Zones {
  float near_squared = -1;
  float far_squared = -1;
};

// How many objects or observers are measured at once. Each has one lane of a block.
constexpr std::size_t kBlock = 8;

// A lane that is not in use holds NaN, which is never near and never far.
struct Points {
  Points() { axes[0].fill(NAN); }

  Offset get(std::size_t lane) const { return {axes[0][lane], axes[1][lane], axes[2][lane]}; }
  void set(std::size_t lane, const Offset& at) {
    for (std::size_t axis = 0; axis < 3; ++axis) axes[axis][lane] = at[axis];
  }

  std::array<std::array<float, kBlock>, 3> axes{};
};

// Some of the objects in a cell, at their anchors.
struct ItemBlock {
  Points at;
  std::array<float, kBlock> scales{};  // Each multiplies the object's squared distances.
  std::array<Index, kBlock> objects{};
};

// Some of the observers in a cell, at their anchors.
struct ObserverBlock {
  Points at;
  std::array<float, kBlock> near_squared{};
  std::array<float, kBlock> far_squared{};
};

// An observer before and after a change, relative to one cell.
struct ObserverMove {
  Offset from;
  Offset to;
  Zones old_zones;
  Zones zones;
};

// An object before and after a move, relative to one cell. Rounding makes its squared distances uncertain, so they are
// tested with a scale that is a little too small and with one that is a little too large.
struct ObjectMove {
  Offset from;
  Offset to;
  float least_scale = 1;
  float most_scale = 1;
};

struct Kernels {
  // Appends the objects that become near or become far through an observer's move.
  void (*find_crossing_objects)(std::span<const ItemBlock> items, const ObserverMove& move,
                                std::vector<Index>& objects);
  // Appends the indices of the observers for which an object becomes near or becomes far through its move.
  void (*find_crossing_observers)(std::span<const ObserverBlock> observers, const ObjectMove& move,
                                  std::vector<std::uint32_t>& indices);
  // `words` has a bit for each slot. Clears the bit of every slot whose accumulated priority is less than `least`.
  void (*filter_by_priority)(const float* weights, const Stamp* since, Stamp now, float least,
                             std::span<std::uint64_t> words);
};

// An object's weight, times the ticks for which it has waited to be sent.
inline float accumulated_priority(float weight, Stamp since, Stamp now) {
  return weight * static_cast<float>(static_cast<std::int32_t>(now - since));
}

// Returns the fastest forms that this processor can run, or with `portable` the plain ones.
const Kernels& choose_kernels(bool portable);

}  // namespace replicate::impl
