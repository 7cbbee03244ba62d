#include "host/replication/fragment_sender.h"

namespace replicate::impl {

bool FragmentSender::has_free_lane(bool for_bulky) const {
  const auto bulky = std::ranges::count_if(lanes_, [](const Transfer& each) { return is_bulky(each.bytes.size()); });
  return active_ < kLanes && (!for_bulky || bulky + 1 < kLanes);
}

bool FragmentSender::has_unsent() const {
  return active_ != 0 && std::ranges::any_of(lanes_, [](const Transfer& each) { return !each.unsent.empty(); });
}

void FragmentSender::start(View& view, Bytes packet, std::span<const SentUpdate> updates, Stamp now) {
  Transfer& transfer = *std::ranges::find(lanes_, Stamp{0}, &Transfer::made_at);
  transfer.made_at = now;
  transfer.bytes.assign(packet.begin(), packet.end());
  transfer.unsent.push_back({0, static_cast<std::uint32_t>(packet.size())});
  transfer.updates.assign(updates.begin(), updates.end());
  for (const SentUpdate& update : updates) {
    transfer.epochs.push_back(view.epoch(update.slot));
    view[update.slot].set(Slot::kInTransfer);
    view.detail(update.slot).lane = static_cast<std::uint32_t>(&transfer - lanes_.data());
  }
  ++active_;
}

void FragmentSender::end(View& view, Transfer& transfer) {
  for (const SentUpdate& update : transfer.updates) {
    view[update.slot].set(Slot::kInTransfer, false);
    view.wake(update.slot);
  }
  transfer = {};
  --active_;
}

void FragmentSender::drop_stale(View& view) {
  if (active_ == 0) return;
  const auto is_stale = [&](const SentUpdate& update, std::uint16_t epoch) { return view.epoch(update.slot) != epoch; };
  for (Transfer& transfer : lanes_) {
    if (transfer.made_at != 0 && std::ranges::equal(transfer.updates, transfer.epochs, is_stale)) end(view, transfer);
  }
}

bool FragmentSender::write_fragment(StateWriter& writer, std::size_t limit, Stamp now, SentFragment& sent) {
  if (!has_unsent()) return false;
  std::uint32_t lane = turn_;
  while (lanes_[lane].unsent.empty()) lane = (lane + 1) % kLanes;
  Transfer& transfer = lanes_[lane];
  Range& unsent = transfer.unsent.back();
  StateFragment fragment{
      lane, now - transfer.made_at, static_cast<std::uint32_t>(transfer.bytes.size()), unsent.first, {}};
  const std::size_t taken = writer.size() + writer.fragment_overhead(fragment);
  if (taken + 8 > limit) return false;
  const auto count = static_cast<std::uint32_t>(std::min<std::size_t>(unsent.count, (limit - taken) / 8));
  fragment.bytes = Bytes(transfer.bytes).subspan(unsent.first, count);
  writer.add_fragment(fragment);
  sent = {lane, transfer.made_at, {unsent.first, count}};
  unsent = {unsent.first + count, unsent.count - count};
  if (unsent.count == 0) transfer.unsent.pop_back();
  turn_ = (lane + 1) % kLanes;
  return true;
}

void FragmentSender::apply_fate(View& view, const SentFragment& fragment, bool delivered) {
  Transfer& transfer = lanes_[fragment.lane];
  if (transfer.made_at != fragment.made_at) return;
  if (!delivered) return transfer.unsent.push_back(fragment.range);
  transfer.delivered += fragment.range.count;
  if (transfer.delivered < transfer.bytes.size()) return;
  const Stamp made_at = transfer.made_at;
  const std::vector<SentUpdate> updates = transfer.updates;
  end(view, transfer);
  view.mark_delivered(updates, made_at);
}

float FragmentSender::progress(std::uint32_t lane) const {
  return static_cast<float>(lanes_[lane].delivered) / static_cast<float>(lanes_[lane].bytes.size());
}

}  // namespace replicate::impl
