// Helpers for scores and timers that must stop at their limits. The host's rules use them in each step, and the
// window's timers in each frame.
#pragma once

#include <algorithm>
#include <limits>

namespace cubes {

// Adds `amount`, which may be negative, and keeps the result between 0 and `most`.
template <class T>
void add(T& counter, int amount, T most = std::numeric_limits<T>::max()) {
  counter = static_cast<T>(std::clamp<int>(counter + amount, 0, most));
}

inline void count_down(float& seconds, float dt) { seconds = std::max(0.0F, seconds - dt); }

}  // namespace cubes
