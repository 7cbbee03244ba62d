#include "client/trail.h"

#include <algorithm>

namespace replicate::impl {
namespace {

constexpr std::size_t kMostSamples = 256;
// Seconds.
constexpr double kMostLag = 2;
constexpr double kMostExtrapolation = 0.25;
constexpr double kLongestOutage = 3;

constexpr Time kLateNewsSpan = 100 * kMillisecond;

}  // namespace

void Trail::add(rep_tick tick, const Update& update, const Moment& moment) {
  follow(moment);
  // News of a moment that the last frame had to guess would move the object at a stroke.
  const bool guessed = drawn_at_ == moment.now && samples_.back().tick < moment.shown - lag_;
  if (!guessed || update.hints.teleported != 0) return append(tick, update, moment);
  rep_client_stats uncounted{};
  place(*update.type_codec, moment, uncounted);
  const Buffer guess = value_;
  append(tick, update, moment);
  place(*update.type_codec, moment, uncounted);
  easing_.add(*update.type_codec, guess.data(), value_.data(), moment.now, kLateNewsSpan);
  drawn_from_ = nullptr;
}

void Trail::append(rep_tick tick, const Update& update, const Moment& moment) {
  // A full update does not say whether the object still moves.
  Sample sample{static_cast<double>(tick), update.state, update.hints.rests || update.form == Update::Form::Full};
  if (!samples_.empty()) {
    const Sample last = samples_.back();
    const double woke = update.hints.woke != 0 ? sample.tick - update.hints.woke + 1 : 0;
    const double jump = update.hints.teleported != 0 ? sample.tick - update.hints.teleported + 1 : 0;
    if (jump > last.tick) sample.jump_at = jump;
    if (sample.tick <= last.tick) {
      samples_.pop_back();
    } else if (woke - 1 > last.tick) {
      samples_.push_back({woke - 1, last.state, true});
    } else if (!last.rests) {
      // Loss makes some gaps long; only a low rate makes them all so.
      gaps_[gap_count_++ % gaps_.size()] = sample.tick - last.tick;
      const auto [least, most] = std::ranges::minmax(std::span(gaps_).first(std::min(gap_count_, gaps_.size())));
      const bool slow = least > moment.send_interval * (gap_count_ < gaps_.size() ? 3 : 1);
      wanted_lag_ = slow ? std::min(most - moment.send_interval, kMostLag * moment.second) : 0;
    }
  }
  samples_.push_back(std::move(sample));
  std::size_t past = 0;
  while (samples_.size() - past > kMostSamples ||
         (past + 2 < samples_.size() && samples_[past + 1].tick <= moment.shown - lag_))
    ++past;
  samples_.erase(samples_.begin(), samples_.begin() + static_cast<std::ptrdiff_t>(past));
}

// The lag changes more slowly than time passes, so the object never goes backward.
void Trail::follow(const Moment& moment) {
  const double passed = std::max(0.0, moment.shown - std::exchange(followed_, moment.shown));
  // A small lack may be no more than a run of bad luck, and is not worth a visible slowing.
  const double lack = wanted_lag_ - lag_;
  lag_ += std::clamp(lack, -0.1 * passed, std::clamp(3 * lack / moment.second, 0.1, 0.5) * passed);
}

void Trail::place(const TypeCodec& type_codec, const Moment& moment, rep_client_stats& stats) {
  const double time = moment.shown - lag_;
  const auto between = [&](const Sample& from, const Sample& to, double at) {
    blend(type_codec, from.state.value(), to.state.value(), &from == &to ? 0 : (at - from.tick) / (to.tick - from.tick),
          value_.data());
  };
  const auto next = std::ranges::find_if(samples_, [&](const Sample& sample) { return sample.tick > time; });
  if (next == samples_.begin()) return between(*next, *next, time);
  const Sample& last = *std::prev(next);
  if (next != samples_.end()) {
    ++stats.interpolated;
    if (next->jump_at == 0) return between(last, *next, time);
    const Sample& side = time < next->jump_at ? last : *next;
    return between(side, side, time);
  }
  // Motion carries on briefly, is held, and if still no word comes is taken back. The host tells of a stop in public
  // fields, so there silence is an outage, and worth waiting out.
  const double most = kMostExtrapolation * moment.second + lag_;
  const double hold = type_codec.smooth.back()->access == FieldAccess::Public ? kLongestOutage * moment.second : most;
  const double beyond = std::min({time - last.tick, most, 2 * most + hold - (time - last.tick)});
  if (samples_.size() < 2 || last.rests || last.jump_at != 0 || beyond <= 0) return between(last, last, time);
  ++stats.extrapolated;
  between(samples_[samples_.size() - 2], last, last.tick + beyond);
}

const void* Trail::draw(const ObjectState& stepped, const Moment& moment, rep_client_stats& stats) {
  if (drawn_at_ == moment.now && drawn_from_ == stepped.value()) return value_.data();
  drawn_at_ = moment.now;
  drawn_from_ = stepped.value();
  const TypeCodec& type_codec = stepped.type_codec();
  value_.assign(offset_by(drawn_from_, 0), offset_by(drawn_from_, type_codec.type->layout.size));
  follow(moment);
  place(type_codec, moment, stats);
  easing_.apply(type_codec, value_.data(), moment.now);
  hand_over(type_codec, moment.now);
  return value_.data();
}

void Trail::ease_from(const void* value, const ObjectState& stepped, const Moment& moment, Time span) {
  rep_client_stats uncounted{};
  const void* placed = draw(stepped, moment, uncounted);
  head_start_.clear();
  for (const Variable* variable : stepped.type_codec().smooth)
    head_start_.push_back(difference(*variable, placed, value));
  handover_ = 2 * span;
  handed_over_at_ = moment.now + handover_;
  drawn_from_ = nullptr;
}

void Trail::hand_over(const TypeCodec& type_codec, Time now) {
  if (now >= handed_over_at_) head_start_.clear();
  for (std::size_t i = 0; i < head_start_.size(); ++i) {
    const double left = seconds(handed_over_at_ - now) / seconds(handover_);
    displace(*type_codec.smooth[i], value_.data(), head_start_[i], left, value_.data());
  }
}

}  // namespace replicate::impl
