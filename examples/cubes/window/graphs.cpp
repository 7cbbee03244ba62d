#include "graphs.h"

#include <algorithm>

#include <fmt/core.h>

namespace cubes {
namespace {

// The time between two samples, in seconds.
constexpr float kSamplePeriod = 0.25F;
constexpr std::size_t kSamples = 60;
// The layout, in pixels.
constexpr int kBarWidth = 3;
constexpr int kWidth = kBarWidth * static_cast<int>(kSamples);
constexpr int kHeight = 22;
constexpr int kLeft = 18;
constexpr int kPitch = kHeight + 17;

float milliseconds(rep_time time) { return static_cast<float>(time) / 1e6F; }

}  // namespace

void Graphs::record(const replicate::ClientStats& stats, float elapsed) {
  seconds_ += elapsed;
  ++frames_;
  if (seconds_ < kSamplePeriod) return;
  round_trip_.add(milliseconds(stats.round_trip));
  loss_.add(stats.loss * 100);
  bandwidth_.add(static_cast<float>(stats.bytes_in - sampled_.bytes_in) / 1000 / seconds_);
  corrections_.add(static_cast<float>(stats.corrections - sampled_.corrections) / seconds_);
  frame_rate_ = frames_ / seconds_;
  sampled_ = stats;
  seconds_ = 0;
  frames_ = 0;
}

void Graphs::draw(Canvas& canvas) const {
  canvas.fill({kLeft - 8, 10, kWidth + 16, 4 * kPitch + 34}, kInk, 0.82F);
  int top = 18;
  for (const Series* series : {&round_trip_, &loss_, &bandwidth_, &corrections_}) {
    series->draw(canvas, top);
    top += kPitch;
  }
  canvas.text(kLeft, top, fmt::format("Interpolation delay {:.0f} ms", milliseconds(sampled_.interpolation_delay)),
              {.scale = 1});
  canvas.text(kLeft, top + 11, fmt::format("{} objects, {:.0f} frames/s", sampled_.objects, frame_rate_), {.scale = 1});
}

void Graphs::Series::add(float sample) {
  samples.push_back(sample);
  if (samples.size() > kSamples) samples.pop_front();
}

void Graphs::Series::draw(Canvas& canvas, int top) const {
  canvas.text(kLeft, top, name, {.scale = 1});
  const int bottom = top + 10 + kHeight;
  canvas.fill({kLeft, bottom - kHeight, kWidth, kHeight}, kWhite, 0.08F);
  if (samples.empty()) return;
  canvas.text(kLeft + kWidth, top, fmt::format("{:.0f}{}", samples.back(), unit), {colour, 1, Align::Right});

  const float most = std::max(least_top, *std::max_element(samples.begin(), samples.end()));
  int x = kLeft + kWidth - kBarWidth * static_cast<int>(samples.size());
  for (const float sample : samples) {
    const int height = 1 + static_cast<int>(sample / most * (kHeight - 1));
    canvas.fill({x, bottom - height, kBarWidth, height}, colour, 0.4F);
    canvas.fill({x, bottom - height, kBarWidth, 1}, colour);
    x += kBarWidth;
  }
}

}  // namespace cubes
