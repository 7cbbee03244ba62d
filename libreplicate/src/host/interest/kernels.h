// The passes over many distances or debts at once. Each comes in a portable form and one for the processor at hand,
// and they give the same results to the bit.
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

// The squared distances within which an object is near to a viewpoint, and beyond which it is far.
struct Zones {
  float near_squared = -1;
  float far_squared = -1;
};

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

struct ItemBlock {
  Points at;
  std::array<float, kBlock> scales{};  // Each multiplies the object's squared distances.
  std::array<Index, kBlock> objects{};
};

struct ObserverBlock {
  Points at;
  std::array<float, kBlock> near_squared{};
  std::array<float, kBlock> far_squared{};
};

// A viewpoint as it was and as it is.
struct ObserverMove {
  Offset from;
  Offset to;
  Zones old_zones;
  Zones zones;
};

// An object as it was and as it is. Rounding leaves its squared distances in doubt, so each has two scales.
struct ObjectMove {
  Offset from;
  Offset to;
  float least_scale = 1;
  float most_scale = 1;
};

struct Kernels {
  // Appends the objects that the sweep makes near or far.
  void (*find_crossing_objects)(std::span<const ItemBlock> items, const ObserverMove& move,
                                std::vector<Index>& objects);
  // Appends the places of the lenses for which an object's move makes it near or far.
  void (*find_crossing_observers)(std::span<const ObserverBlock> observers, const ObjectMove& move,
                                  std::vector<std::uint32_t>& indices);
  // For each word, 64 slots: clears the bits of those whose debt is less than `least`.
  void (*mark_priorities)(const float* weights, const Stamp* since, Stamp now, float least,
                          std::span<std::uint64_t> words);
};

inline float accumulated_priority(float weight, Stamp since, Stamp now) {
  return weight * static_cast<float>(static_cast<std::int32_t>(now - since));
}

const Kernels& choose_kernels(bool portable);

}  // namespace replicate::impl
