#include "client/interpolation/interpolation_buffer.h"

#include <algorithm>

#include "client/interpolation/lag.h"
#include "codec/value/pose.h"

namespace replicate::impl {
namespace {

constexpr std::size_t kMostSamples = 256;
// These two are in seconds.
constexpr double kMostExtrapolation = 0.25;
constexpr double kLongestOutage = 3;

constexpr Time kExtrapolationErrorSpan = 100 * kMillisecond;

bool has_moved(const ObjectState& from, const ObjectState& to) {
  return std::ranges::any_of(from.type_codec().smooth, [&](const Variable* variable) {
    const std::uint8_t* before = offset_by(from.value(), variable->offset);
    const std::uint8_t* after = offset_by(to.value(), variable->offset);
    // The commonest size is compared without a call.
    return variable->size == 4 ? load<Word>(before) != load<Word>(after)
                               : std::memcmp(before, after, variable->size) != 0;
  });
}

}  // namespace

InterpolationBuffer::Motion InterpolationBuffer::add(rep_tick tick, const Update& update, bool reenters,
                                                     rep_tick shown_tick, const RenderTime& render_time) {
  // A full update does not say whether the object still moves.
  Sample sample{static_cast<double>(tick), update.state, update.hints.rests || update.form == Update::Form::Full};
  Motion motion = samples_.empty() ? Motion() : follow_last(sample, update, reenters, render_time);
  motion.from = samples_.empty() ? sample.tick : samples_.back().tick;
  if (motion.moved && motion.from_rest) last_rest_ = {moved_at_, *motion.from_rest};
  if (motion.moved || samples_.empty()) moved_at_ = sample.tick;
  samples_.push_back(std::move(sample));

  // An attached object keeps one more of the samples that are past, so that it can move on up to a change of parent.
  const std::size_t kept = update.type_codec->type->attached ? 2 : 1;
  const auto time = static_cast<double>(shown_tick);
  std::size_t past = 0;
  while (samples_.size() - past > kMostSamples || (past + 2 < samples_.size() && samples_[past + kept].tick <= time))
    ++past;
  samples_.erase(samples_.begin(), samples_.begin() + static_cast<std::ptrdiff_t>(past));
  return motion;
}

// Works out how a new sample follows from the last, and prepares the list for it.
InterpolationBuffer::Motion InterpolationBuffer::follow_last(Sample& sample, const Update& update, bool reenters,
                                                             const RenderTime& render_time) {
  const Sample& last = samples_.back();
  const auto tick_of = [&](std::uint32_t hint) { return hint != 0 ? sample.tick - hint + 1 : 0; };
  if (reenters || tick_of(update.hints.teleported) > last.tick) {
    sample.arrival = Arrival::Teleported;
  } else if (!same_frame(*update.type_codec->type, last.state.value(), sample.state.value())) {
    sample.arrival = Arrival::Reattached;
  }
  const bool moved = has_moved(last.state, sample.state);
  sample.rests = sample.rests || !moved;
  Motion motion{moved, !sample.rests, sample.is_cut(), {}, moved_at_};
  const double woke = tick_of(update.hints.woke);
  if (sample.tick <= last.tick) {
    if (last.is_cut()) sample.arrival = last.arrival;
    samples_.pop_back();
  } else if (woke - 1 > last.tick) {
    // The object stood still for part of the gap. A copy of its old state marks the end of that rest, so that it does
    // not creep across the whole gap.
    samples_.push_back({woke - 1, ObjectState(last.state), true, Arrival::Assumed});
    motion.from_rest = woke - 1;
  } else if (last.rests) {
    motion.from_rest = last.tick;
  } else {
    learn_gap(sample.tick - last.tick, render_time);
  }
  return motion;
}

// Loss makes some gaps long, but only a low rate of updates makes them all long. So the shortest gap decides whether
// the object needs a lag, and the longest decides how much.
void InterpolationBuffer::learn_gap(double gap, const RenderTime& render_time) {
  gaps_[gap_count_++ % gaps_.size()] = gap;
  const auto [least, most] = std::ranges::minmax(std::span(gaps_).first(std::min(gap_count_, gaps_.size())));
  const bool slow = least > render_time.send_interval * (gap_count_ < gaps_.size() ? 3 : 1);
  needed_lag_ = slow ? std::min(most - render_time.send_interval, Lag::kMostSeconds * render_time.tick_rate) : 0;
}

std::optional<Buffer> InterpolationBuffer::drawn_beyond(double time, const RenderTime& render_time) {
  if (cached_at_ != render_time.now || samples_.back().tick >= time) return std::nullopt;
  rep_client_stats uncounted{};
  evaluate(time, render_time, uncounted);
  cached_from_ = nullptr;
  return value_;
}

void InterpolationBuffer::hide_jump(const Buffer& before, double time, const RenderTime& render_time) {
  rep_client_stats uncounted{};
  evaluate(time, render_time, uncounted);
  smoother_.add(samples_.back().state.type_codec(), before.data(), value_.data(), render_time.now,
                kExtrapolationErrorSpan);
}

std::vector<InterpolationBuffer::Sample>::const_iterator InterpolationBuffer::first_after(double time) const {
  return std::ranges::find_if(samples_, [&](const Sample& sample) { return sample.tick > time; });
}

double InterpolationBuffer::next_update(double tick) const {
  auto next = first_after(tick);
  if (next != samples_.end() && next->arrival == Arrival::Assumed) ++next;
  return next != samples_.end() ? next->tick : INFINITY;
}

double InterpolationBuffer::next_reattachment(double tick) const {
  const auto after = first_after(tick);
  if (after == samples_.begin()) return 0;
  const ObjectState& state = std::prev(after)->state;
  const auto found = std::find_if(after, samples_.end(), [&](const Sample& sample) {
    return !same_frame(*state.type_codec().type, state.value(), sample.state.value());
  });
  return found != samples_.end() ? found->tick : 0;
}

bool InterpolationBuffer::teleports_after(double time) const {
  return std::any_of(first_after(time), samples_.end(),
                     [](const Sample& sample) { return sample.arrival == Arrival::Teleported; });
}

envelope::Blend InterpolationBuffer::blend_at(double time) const {
  const auto next = first_after(time);
  if (next == samples_.begin() || (next == samples_.end() && !samples_.back().rests)) return {};
  const double from = std::prev(next)->tick;
  const auto ticks = [](double count) { return static_cast<std::uint16_t>(std::min<double>(count, UINT16_MAX)); };
  return {ticks(std::floor(time) - from + 1), ticks(next != samples_.end() && !next->is_cut() ? next->tick - from : 0)};
}

// Writes the smooth fields for this time to `value_`. Between two samples it interpolates. Before a cut it does not,
// and the object changes all at once in the tick of the later sample. Beyond the last sample it extrapolates.
void InterpolationBuffer::evaluate(double time, const RenderTime& render_time, rep_client_stats& stats) {
  const TypeCodec& type_codec = samples_.back().state.type_codec();
  const auto between = [&](const Sample& from, const Sample& to, double at) {
    blend(type_codec, from.state.value(), to.state.value(), &from == &to ? 0 : (at - from.tick) / (to.tick - from.tick),
          value_.data());
  };
  const auto next = first_after(time);
  if (next == samples_.begin()) return between(*next, *next, time);
  const auto last = std::prev(next);
  const bool has_velocity = last != samples_.begin() && !last->rests && !last->is_cut();
  if (next != samples_.end()) {
    ++stats.interpolated;
    if (next->arrival == Arrival::Reattached && has_velocity) return between(*std::prev(last), *last, time);
    return between(*last, next->is_cut() ? *last : *next, time);
  }
  // With no newer sample, the object moves on for `most` ticks, stays there for `hold` ticks, and then goes back to its
  // last known state. The host always reports a stop of public fields. So if all the smooth fields are public, silence
  // means an outage, and the object is held for longer.
  const double most = kMostExtrapolation * render_time.tick_rate + std::max(0.0, render_time.shown - time);
  const bool all_public = type_codec.smooth.empty() || type_codec.smooth.back()->access == FieldAccess::Public;
  const double hold = all_public ? kLongestOutage * render_time.tick_rate : most;
  const double beyond = std::min({time - last->tick, most, 2 * most + hold - (time - last->tick)});
  if (!has_velocity || beyond <= 0) return between(*last, *last, time);
  ++stats.extrapolated;
  between(*std::prev(last), *last, last->tick + beyond);
}

// Interpolates the entries of collections. They are never extrapolated, since the host does not say when one stops.
void InterpolationBuffer::evaluate_entries(double time) {
  const auto next = first_after(time);
  if (next == samples_.begin() || next == samples_.end() || next->is_cut()) return;
  const Sample& last = *std::prev(next);
  const Layout& layout = last.state.type_codec().type->layout;
  if (!blended_) blended_ = std::make_unique<OwnedStruct>();
  blended_->assign(layout, value_.data());
  blend_entries(layout, last.state.value(), next->state.value(), (time - last.tick) / (next->tick - last.tick),
                blended_->get());
  std::memcpy(value_.data(), blended_->get(), layout.size);
}

const void* InterpolationBuffer::shown_value(const ObjectState& discrete, double time, const RenderTime& render_time,
                                             rep_client_stats& stats) {
  if (cached_at_ == render_time.now && cached_from_ == discrete.value()) return value_.data();
  cached_at_ = render_time.now;
  cached_from_ = discrete.value();
  const TypeCodec& type_codec = discrete.type_codec();
  value_.assign(offset_by(cached_from_, 0), offset_by(cached_from_, type_codec.type->layout.size));
  evaluate(time, render_time, stats);
  smoother_.apply(type_codec, value_.data(), render_time.now);
  if (type_codec.smooth_entries) evaluate_entries(time);
  return value_.data();
}

}  // namespace replicate::impl
