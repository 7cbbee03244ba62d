// Trigonometry that gives the same bits on every platform, for results that can reach the wire or a save. Each C
// library rounds sin, cos and atan2 in its own way. These functions use only operations that IEEE 754 defines exactly.
//
// Angles are in turns: 1 is a whole circle. The error is below 1e-15.
#pragma once

#include <cmath>
#include <numbers>

namespace replicate::impl {

// A point on the unit circle.
struct CosineAndSine {
  double cosine = 1;
  double sine = 0;
};

// An angle that is not finite gives NaN.
inline CosineAndSine cosine_and_sine(double turns) {
  // Whole quarters are taken off without rounding, and the Taylor series are summed for the eighth or less that is
  // left.
  const double within_half = std::remainder(turns, 1.0);
  const double quarters = std::round(4 * within_half);
  const double x = 2 * std::numbers::pi * (within_half - quarters / 4);
  double cosine = 1;
  double sine = 1;
  for (int n = 16; n > 0; n -= 2) {
    cosine = 1 - cosine * (x * x / (n * (n - 1)));
    sine = 1 - sine * (x * x / (n * (n + 1)));
  }
  sine *= x;
  if (quarters == 0) return {cosine, sine};
  if (quarters == 1) return {-sine, cosine};
  if (quarters == -1) return {sine, -cosine};
  return {-cosine, -sine};
}

// Returns the angle from the positive x axis to the point (x, y), from -0.5 to 0.5. For the origin that is 0.
inline double turns_towards(double x, double y) {
  if (x == 0 && y == 0) return 0;
  // The point is mirrored into the first eighth of the circle. Halving its angle twice makes the series short.
  const bool steep = std::abs(y) > std::abs(x);
  double tangent = std::abs(steep ? x / y : y / x);
  for (int i = 0; i < 2; ++i) tangent /= 1 + std::sqrt(1 + tangent * tangent);
  double sum = 0;
  for (int n = 23; n > 0; n -= 2) sum = 1.0 / n - sum * (tangent * tangent);

  double turns = 2 * tangent * sum / std::numbers::pi;
  if (steep) turns = 0.25 - turns;
  if (x < 0) turns = 0.5 - turns;
  return std::copysign(turns, y);
}

}  // namespace replicate::impl
