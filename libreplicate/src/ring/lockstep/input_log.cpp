#include "ring/lockstep/input_log.h"

namespace replicate::impl::ring {

std::uint64_t InputLog::shortest() const {
  std::uint64_t least = UINT64_MAX;
  for_each_player(open_, [&](Player player) { least = std::min(least, end(player)); });
  return least;
}

std::uint64_t InputLog::longest() const {
  std::uint64_t most = 0;
  for_each_player(open_, [&](Player player) { most = std::max(most, end(player)); });
  return most;
}

InputTails InputLog::tails() const {
  InputTails tails;
  for_each_player(open_, [&](Player player) {
    const std::deque<Input>& inputs = by_player_[player].inputs;
    const auto count = static_cast<std::ptrdiff_t>(std::min<std::size_t>(inputs.size(), longest_run_));
    tails[player] = {end(player), InputRun(inputs.end() - count, inputs.end())};
  });
  return tails;
}

bool InputLog::can_merge(const InputTails& tails) const {
  bool fits = true;
  for_each_player(open_, [&](Player player) {
    const InputTail& tail = tails[player];
    fits = fits && tail.end >= end(player) && tail.end - end(player) <= tail.inputs.size() &&
           tail.inputs.size() <= longest_run_;
  });
  return fits;
}

void InputLog::merge(const InputTails& tails) {
  for_each_player(open_, [&](Player player) {
    const InputRun& inputs = tails[player].inputs;
    append(player, InputRun(inputs.end() - static_cast<std::ptrdiff_t>(tails[player].end - end(player)), inputs.end()));
  });
}

void InputLog::fill(std::uint64_t index, Turn& turn) const {
  turn.tick = index + 1;
  turn.present = 0;
  turn.hash.reset();
  turn.inputs.resize(players_);
  for (Player player = 0; player < players_; ++player) {
    const bool present = index < end(player);
    turn.inputs[player] =
        present ? by_player_[player].inputs[static_cast<std::size_t>(index - by_player_[player].first)] : neutral_;
    if (present) turn.present |= player_bit(player);
  }
}

void InputLog::forget_before(std::uint64_t index) {
  for (Entries& entries : by_player_) {
    for (; entries.first < index && entries.inputs.size() > longest_run_; ++entries.first) entries.inputs.pop_front();
  }
}

}  // namespace replicate::impl::ring
