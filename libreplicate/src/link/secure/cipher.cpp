#include "link/secure/cipher.h"

#include <algorithm>

namespace replicate::impl {
namespace {

// With two bytes, a long outage of one channel could leave the receiver unable to find the counter ever again.
constexpr std::size_t kCounterSize = 3;
constexpr std::uint64_t kCounterSpan = std::uint64_t{1} << (8 * kCounterSize);
static_assert(kMaxPacket + kCounterSize + noise::kTagSize == kMaxSealedPacket);
static_assert(static_cast<int>(Channel::Reliable) == 0);

// The channel cannot collide with the counter, since no connection lives to send 2^62 packets.
std::uint64_t nonce(Channel channel, std::uint64_t counter) {
  return static_cast<std::uint64_t>(channel) << 62U | counter;
}

// Restores the whole counter: returns the first number from `least` on that ends in the packet's three bytes.
std::uint64_t read_counter(Bytes sealed, std::uint64_t least) {
  std::uint64_t low = 0;
  std::memcpy(&low, sealed.data(), kCounterSize);
  return least + (low - least) % kCounterSpan;
}

}  // namespace

Bytes Cipher::seal(Channel channel, Bytes packet, Scratch& scratch) {
  if (packet.size() > kMaxPacket) fatal("a packet is larger than a link carries");
  const std::uint64_t counter = sent_[static_cast<std::size_t>(channel)]++;
  std::memcpy(scratch.data(), &counter, kCounterSize);
  noise::encrypt(keys_.sending, nonce(channel, counter), {}, packet, &scratch[kCounterSize]);
  return {scratch.data(), packet.size() + REP_ENCRYPTION_OVERHEAD};
}

std::optional<Bytes> Cipher::open(Channel channel, Bytes sealed, Scratch& scratch) {
  if (sealed.size() < REP_ENCRYPTION_OVERHEAD || sealed.size() > kMaxSealedPacket) return std::nullopt;
  const auto decrypts = [&](std::uint64_t counter) {
    return noise::decrypt(keys_.receiving, nonce(channel, counter), {}, sealed.subspan(kCounterSize), scratch.data());
  };
  if (channel == Channel::Reliable) {
    if (read_counter(sealed, next_reliable_) != next_reliable_ || !decrypts(next_reliable_)) return std::nullopt;
    ++next_reliable_;
  } else {
    ReplayWindow& window = windows_[static_cast<std::size_t>(channel) - 1];
    const std::uint64_t least = window.newest() - std::min<std::uint64_t>(window.newest(), ReplayWindow::kSize);
    const std::uint64_t counter = read_counter(sealed, least);
    if (!window.is_new(counter) || !decrypts(counter)) return std::nullopt;
    window.admit(counter);
  }
  return Bytes(scratch.data(), sealed.size() - REP_ENCRYPTION_OVERHEAD);
}

}  // namespace replicate::impl
