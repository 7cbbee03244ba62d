#include "client/interpolation/interpolation_buffer.h"

#include <algorithm>

namespace replicate::impl {
namespace {

constexpr std::size_t kMostSamples = 256;
// These three are in seconds.
constexpr double kMostLag = 2;
constexpr double kMostExtrapolation = 0.25;
constexpr double kLongestOutage = 3;

constexpr Time kExtrapolationErrorSpan = 100 * kMillisecond;

}  // namespace

void InterpolationBuffer::add(rep_tick tick, const Update& update, const RenderTime& render_time) {
  adjust_lag(render_time);
  // If the last frame extrapolated, this update changes where the object should have been in it, and the object would
  // jump. So that frame is evaluated with and without the update, and the smoother hides the difference. A teleport is
  // meant to jump.
  const bool extrapolated = cached_at_ == render_time.now && samples_.back().tick < render_time.shown - lag_;
  if (!extrapolated || update.hints.teleported != 0) return append(tick, update, render_time);
  rep_client_stats uncounted{};
  evaluate(*update.type_codec, render_time, uncounted);
  const Buffer before = value_;
  append(tick, update, render_time);
  evaluate(*update.type_codec, render_time, uncounted);
  smoother_.add(*update.type_codec, before.data(), value_.data(), render_time.now, kExtrapolationErrorSpan);
  cached_from_ = nullptr;
}

// Adds a sample, learns the object's rate of updates from the gap before it, and drops the samples that are past.
void InterpolationBuffer::append(rep_tick tick, const Update& update, const RenderTime& render_time) {
  // A full update does not say whether the object still moves.
  Sample sample{static_cast<double>(tick), update.state, update.hints.rests || update.form == Update::Form::Full};
  if (!samples_.empty()) {
    const Sample last = samples_.back();
    const double woke = update.hints.woke != 0 ? sample.tick - update.hints.woke + 1 : 0;
    const double teleport = update.hints.teleported != 0 ? sample.tick - update.hints.teleported + 1 : 0;
    if (teleport > last.tick) sample.teleport_at = teleport;
    if (sample.tick <= last.tick) {
      samples_.pop_back();
    } else if (woke - 1 > last.tick) {
      // The object stood still for part of the gap. A copy of its old state marks the end of that rest, so that it does
      // not creep across the whole gap.
      samples_.push_back({woke - 1, last.state, true});
    } else if (!last.rests) {
      // Loss makes some gaps long, but only a low rate of updates makes them all long. So the shortest gap decides
      // whether the object needs a lag, and the longest decides how much.
      gaps_[gap_count_++ % gaps_.size()] = sample.tick - last.tick;
      const auto [least, most] = std::ranges::minmax(std::span(gaps_).first(std::min(gap_count_, gaps_.size())));
      const bool slow = least > render_time.send_interval * (gap_count_ < gaps_.size() ? 3 : 1);
      target_lag_ = slow ? std::min(most - render_time.send_interval, kMostLag * render_time.tick_rate) : 0;
    }
  }
  samples_.push_back(std::move(sample));
  std::size_t past = 0;
  while (samples_.size() - past > kMostSamples ||
         (past + 2 < samples_.size() && samples_[past + 1].tick <= render_time.shown - lag_))
    ++past;
  samples_.erase(samples_.begin(), samples_.begin() + static_cast<std::ptrdiff_t>(past));
}

// Moves the lag towards its target. The lag changes more slowly than time passes, so the object never goes backward.
void InterpolationBuffer::adjust_lag(const RenderTime& render_time) {
  const double passed = std::max(0.0, render_time.shown - std::exchange(lag_adjusted_at_, render_time.shown));
  // A small shortfall may be no more than a run of bad luck, and is not worth slowing the object visibly.
  const double shortfall = target_lag_ - lag_;
  lag_ += std::clamp(shortfall, -0.1 * passed, std::clamp(3 * shortfall / render_time.tick_rate, 0.1, 0.5) * passed);
}

// Writes the smooth fields for the shown time to `value_`. Between two samples it interpolates, unless a teleport lies
// between them. Beyond the last sample it extrapolates.
void InterpolationBuffer::evaluate(const TypeCodec& type_codec, const RenderTime& render_time,
                                   rep_client_stats& stats) {
  const double time = render_time.shown - lag_;
  const auto between = [&](const Sample& from, const Sample& to, double at) {
    blend(type_codec, from.state.value(), to.state.value(), &from == &to ? 0 : (at - from.tick) / (to.tick - from.tick),
          value_.data());
  };
  const auto next = std::ranges::find_if(samples_, [&](const Sample& sample) { return sample.tick > time; });
  if (next == samples_.begin()) return between(*next, *next, time);
  const Sample& last = *std::prev(next);
  if (next != samples_.end()) {
    ++stats.interpolated;
    if (next->teleport_at == 0) return between(last, *next, time);
    const Sample& side = time < next->teleport_at ? last : *next;
    return between(side, side, time);
  }
  // With no newer sample, the object moves on for `most` ticks, stays there for `hold` ticks, and then goes back to its
  // last known state. The host always reports a stop of public fields. So if all the smooth fields are public, silence
  // means an outage, and the object is held for longer.
  const double most = kMostExtrapolation * render_time.tick_rate + lag_;
  const double hold =
      type_codec.smooth.back()->access == FieldAccess::Public ? kLongestOutage * render_time.tick_rate : most;
  const double beyond = std::min({time - last.tick, most, 2 * most + hold - (time - last.tick)});
  if (samples_.size() < 2 || last.rests || last.teleport_at != 0 || beyond <= 0) return between(last, last, time);
  ++stats.extrapolated;
  between(samples_[samples_.size() - 2], last, last.tick + beyond);
}

const void* InterpolationBuffer::shown_value(const ObjectState& discrete, const RenderTime& render_time,
                                             rep_client_stats& stats) {
  if (cached_at_ == render_time.now && cached_from_ == discrete.value()) return value_.data();
  cached_at_ = render_time.now;
  cached_from_ = discrete.value();
  const TypeCodec& type_codec = discrete.type_codec();
  value_.assign(offset_by(cached_from_, 0), offset_by(cached_from_, type_codec.type->layout.size));
  adjust_lag(render_time);
  evaluate(type_codec, render_time, stats);
  smoother_.apply(type_codec, value_.data(), render_time.now);
  apply_spawn_offset(type_codec, render_time.now);
  return value_.data();
}

void InterpolationBuffer::blend_from(const void* value, const ObjectState& discrete, const RenderTime& render_time,
                                     Time span) {
  rep_client_stats uncounted{};
  const void* interpolated = shown_value(discrete, render_time, uncounted);
  spawn_offset_.clear();
  for (const Variable* variable : discrete.type_codec().smooth)
    spawn_offset_.push_back(difference(*variable, interpolated, value));
  spawn_blend_span_ = 2 * span;
  spawn_blend_ends_at_ = render_time.now + spawn_blend_span_;
  cached_from_ = nullptr;
}

void InterpolationBuffer::apply_spawn_offset(const TypeCodec& type_codec, Time now) {
  if (now >= spawn_blend_ends_at_) spawn_offset_.clear();
  for (std::size_t i = 0; i < spawn_offset_.size(); ++i) {
    const double left = seconds(spawn_blend_ends_at_ - now) / seconds(spawn_blend_span_);
    displace(*type_codec.smooth[i], value_.data(), spawn_offset_[i], left, value_.data());
  }
}

}  // namespace replicate::impl
