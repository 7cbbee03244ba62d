#include "ring/lockstep/input_sampler.h"

#include <utility>

#include "codec/value/input_rules.h"

namespace replicate::impl::ring {
namespace {

// A surplus is discarded when it has lasted this long. One that goes sooner was only jitter.
constexpr Time kSurplusWindow = kSecond;
// The queue can reach this length only if its inputs hold presses, which are never discarded.
constexpr std::size_t kMostQueued = 1024;

}  // namespace

InputSampler::InputSampler(const Type& input, rep_ring_stats& stats)
    : layout_(&input.layout),
      stats_(&stats),
      neutral_(default_words(input.layout)),
      current_(neutral_),
      last_taken_(neutral_) {}

void InputSampler::set(const void* input, MisuseWarnings& warnings) {
  if (!released_) latch_input(*layout_, input, current_.data(), warnings);
}

void InputSampler::start(std::uint32_t tick_rate, std::uint32_t longest_run, Time now) {
  period_ = kSecond / tick_rate;
  longest_run_ = longest_run;
  next_at_ = watched_since_ = now;
}

Input InputSampler::sample() {
  Input input = current_;
  release_presses(*layout_, current_.data());
  return input;
}

void InputSampler::advance(Time now) {
  next_at_ = std::max(next_at_, now - period_ * static_cast<Time>(longest_run_));
  for (; next_at_ <= now; next_at_ += period_) {
    if (queue_.size() < kMostQueued) queue_.push_back(sample());
  }
  trim(longest_run_);
}

bool InputSampler::discard(std::size_t count, bool strict) {
  const std::size_t before = queue_.size();
  for (std::size_t i = 0; queue_.size() > count && i + 1 < queue_.size();) {
    const auto beside = [&](const Input& other) {
      return is_redundant(*layout_, queue_[i].data(), other.data(), !strict);
    };
    if (!beside(i != 0 ? queue_[i - 1] : last_taken_) && !beside(queue_[i + 1])) {
      ++i;
      continue;
    }
    queue_.erase(queue_.begin() + static_cast<std::ptrdiff_t>(i));
    ++stats_->ditched;
  }
  return queue_.size() != before;
}

// An integer is first treated as a set of buttons, whose every change matters. If nothing can be discarded that way, it
// never rests, and is taken for an analogue stick. Otherwise it would keep the surplus for good.
void InputSampler::trim(std::size_t count) {
  if (!discard(count, true)) discard(count, false);
}

InputRun InputSampler::take(std::size_t count, Time now) {
  if (now - watched_since_ >= kSurplusWindow && least_left_ != SIZE_MAX) {
    trim(std::max(count, queue_.size() - std::min(queue_.size(), least_left_)));
    least_left_ = SIZE_MAX;
    watched_since_ = now;
  }
  for (; queue_.size() < count; ++stats_->smeared) queue_.push_back(sample());
  const auto end = queue_.begin() + static_cast<std::ptrdiff_t>(count);
  InputRun run(std::make_move_iterator(queue_.begin()), std::make_move_iterator(end));
  queue_.erase(queue_.begin(), end);
  if (count != 0) last_taken_ = run.back();
  least_left_ = std::min(least_left_, queue_.size());
  return run;
}

void InputSampler::go_neutral() {
  if (!std::exchange(released_, true)) queue_.push_back(sample());
  current_ = neutral_;
}

}  // namespace replicate::impl::ring
