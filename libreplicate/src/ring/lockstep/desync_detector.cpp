#include "ring/lockstep/desync_detector.h"

#include <utility>

#include "base/mix.h"

namespace replicate::impl::ring {
namespace {

constexpr std::size_t kChecksumsRemembered = 4096;
constexpr std::size_t kMostChecksumsSent = 120;
constexpr Time kSearchTimeout = 5 * kSecond;

}  // namespace

void DesyncDetector::add(rep_tick tick, std::uint64_t hash, Time now) {
  if (tick <= newest().tick) return;
  chain_ = mix(mix(chain_ + tick) ^ hash);
  history_.push_back({tick, static_cast<std::uint32_t>(chain_)});
  if (history_.size() > kChecksumsRemembered) history_.pop_front();
  for (Player player = 0; player < kMaxPlayers; ++player) {
    std::optional<Checksum>& pending = remotes_[player].pending;
    if (pending && pending->tick <= tick) compare(player, *std::exchange(pending, std::nullopt), now);
  }
}

std::optional<bool> DesyncDetector::matches(Checksum theirs) const {
  const auto ours = std::ranges::lower_bound(history_, theirs.tick, {}, &Checksum::tick);
  if (ours == history_.end() || (ours == history_.begin() && ours->tick != theirs.tick)) return std::nullopt;
  return ours->tick == theirs.tick && ours->chain == theirs.chain;
}

void DesyncDetector::compare(Player player, Checksum theirs, Time now) {
  Remote& remote = remotes_[player];
  const std::optional<bool> same = matches(theirs);
  if (!same) return;
  if (*same) {
    remote.agreed = std::max(remote.agreed, theirs.tick);
    return;
  }
  if (remote.differs == 0) remote.search_until = now + kSearchTimeout;
  remote.differs = remote.differs == 0 ? theirs.tick : std::min(remote.differs, theirs.tick);
}

void DesyncDetector::receive(Player from, Checksum pending, Time now) {
  if (pending.tick <= newest().tick) return compare(from, pending, now);
  if (!remotes_[from].pending) remotes_[from].pending = pending;
}

void DesyncDetector::receive(Player from, const ChecksumHistory& history, Time now) {
  remotes_[from].asks = remotes_[from].asks || history.asks;
  for (const Checksum& checksum : history.checksums) {
    compare(from, checksum, now);
    if (remotes_[from].differs == checksum.tick && checksum.tick != 0) return report(from);
  }
}

void DesyncDetector::report(Player player) {
  if (!std::exchange(remotes_[player].reported, true)) found_.push_back({player, remotes_[player].differs});
}

void DesyncDetector::remove_player(Player player, rep_tick last_shared) {
  Remote& remote = remotes_[player];
  if (remote.pending && remote.pending->tick > last_shared) remote.pending.reset();
  remote.asks = false;
  if (remote.searching()) report(player);
}

bool DesyncDetector::searching() const {
  return std::ranges::any_of(remotes_, [](const Remote& remote) { return remote.searching() || remote.asks; });
}

void DesyncDetector::send_histories(const Send& send, Time now) {
  for (Player player = 0; player < kMaxPlayers; ++player) {
    Remote& remote = remotes_[player];
    // The player's history never came. So the report names a tick at which the two surely differ, which may not be the
    // first.
    if (remote.searching() && now >= remote.search_until) report(player);
    if (!std::exchange(remote.asks, false) && !remote.searching()) continue;
    const auto first = std::ranges::upper_bound(history_, remote.agreed, {}, &Checksum::tick);
    const auto count = std::min<std::ptrdiff_t>(history_.end() - first, kMostChecksumsSent);
    send(player, ChecksumHistory{remote.searching(), {first, first + count}});
  }
}

}  // namespace replicate::impl::ring
