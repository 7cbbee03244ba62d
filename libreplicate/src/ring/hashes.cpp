#include "ring/hashes.h"

#include <utility>

#include "base/mix.h"

namespace replicate::impl::ring {
namespace {

constexpr std::size_t kRemembered = 4096;
constexpr std::size_t kMostEvidence = 120;
constexpr Time kSearch = 5 * kSecond;

}  // namespace

void Hashes::add(rep_tick tick, std::uint64_t hash, Time now) {
  if (tick <= newest().tick) return;
  chain_ = mix(mix(chain_ + tick) ^ hash);
  history_.push_back({tick, static_cast<std::uint32_t>(chain_)});
  if (history_.size() > kRemembered) history_.pop_front();
  for (Player player = 0; player < kMaxPlayers; ++player) {
    std::optional<Checksum>& claim = others_[player].claim;
    if (claim && claim->tick <= tick) settle(player, *std::exchange(claim, std::nullopt), now);
  }
}

std::optional<bool> Hashes::matches(Checksum theirs) const {
  const auto ours = std::ranges::lower_bound(history_, theirs.tick, {}, &Checksum::tick);
  if (ours == history_.end() || (ours == history_.begin() && ours->tick != theirs.tick)) return std::nullopt;
  return ours->tick == theirs.tick && ours->chain == theirs.chain;
}

void Hashes::settle(Player player, Checksum theirs, Time now) {
  Other& other = others_[player];
  const std::optional<bool> same = matches(theirs);
  if (!same) return;
  if (*same) {
    other.agreed = std::max(other.agreed, theirs.tick);
    return;
  }
  if (other.differs == 0) other.search_until = now + kSearch;
  other.differs = other.differs == 0 ? theirs.tick : std::min(other.differs, theirs.tick);
}

void Hashes::receive(Player from, Checksum claim, Time now) {
  if (claim.tick <= newest().tick) return settle(from, claim, now);
  if (!others_[from].claim) others_[from].claim = claim;
}

void Hashes::receive(Player from, const Evidence& evidence, Time now) {
  others_[from].asks = others_[from].asks || evidence.asks;
  for (const Checksum& checksum : evidence.checksums) {
    settle(from, checksum, now);
    if (others_[from].differs == checksum.tick && checksum.tick != 0) return tell(from);
  }
}

void Hashes::tell(Player player) {
  if (!std::exchange(others_[player].told, true)) found_.push_back({player, others_[player].differs});
}

void Hashes::part(Player player, rep_tick last_shared) {
  Other& other = others_[player];
  if (other.claim && other.claim->tick > last_shared) other.claim.reset();
  other.asks = false;
  if (other.seeks()) tell(player);
}

bool Hashes::searching() const {
  return std::ranges::any_of(others_, [](const Other& other) { return other.seeks() || other.asks; });
}

void Hashes::send_evidence(const Send& send, Time now) {
  for (Player player = 0; player < kMaxPlayers; ++player) {
    Other& other = others_[player];
    // No evidence came, so a tick at which they surely differ is all that is known.
    if (other.seeks() && now >= other.search_until) tell(player);
    if (!std::exchange(other.asks, false) && !other.seeks()) continue;
    const auto first = std::ranges::upper_bound(history_, other.agreed, {}, &Checksum::tick);
    const auto count = std::min<std::ptrdiff_t>(history_.end() - first, kMostEvidence);
    send(player, Evidence{other.seeks(), {first, first + count}});
  }
}

}  // namespace replicate::impl::ring
