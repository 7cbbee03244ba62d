#include "client/replicas/bundle_receiver.h"

#include "link/link.h"

namespace replicate::impl {
namespace {

// Beyond this many packets the oldest bundles are dropped. It is 16 sends of the largest budget.
constexpr std::size_t kMostHeldPackets = 512;

}  // namespace

Error BundleReceiver::add(Bytes packet, const StateHeader& header, std::uint64_t sequence, rep_tick tick,
                          std::vector<Buffer>& whole) {
  const std::size_t place = header.bundle_place;
  if (place > kMostBundledPackets || packet.size() > kMaxPacket) return malformed("a bundle is too large");
  const auto found = bundles_.try_emplace(sequence + 1 - place, Bundle{tick, {}}).first;
  Bundle& bundle = found->second;
  const std::size_t known = bundle.packets.size();
  if (bundle.tick != tick || (bundle.has_last && place > known) || (header.ends_bundle && place < known)) {
    return malformed("a state packet does not belong to its bundle");
  }
  if (place > known) {
    bundle.packets.resize(place);
    places_ += place - known;
  }
  if (Buffer& kept = bundle.packets[place - 1]; kept.empty()) {
    kept.assign(packet.begin(), packet.end());
    ++bundle.arrived;
    bundle.has_last = bundle.has_last || header.ends_bundle;
  }
  if (bundle.has_last && bundle.arrived == bundle.packets.size()) {
    places_ -= bundle.arrived;
    whole = std::move(bundle.packets);
    bundles_.erase(found);
  }
  while (places_ > kMostHeldPackets) drop_oldest();
  return {};
}

void BundleReceiver::drop_before(rep_tick tick) {
  while (!bundles_.empty() && bundles_.begin()->second.tick < tick) drop_oldest();
}

void BundleReceiver::drop_oldest() {
  places_ -= bundles_.begin()->second.packets.size();
  bundles_.erase(bundles_.begin());
}

}  // namespace replicate::impl
