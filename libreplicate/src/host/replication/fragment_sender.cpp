#include "host/replication/fragment_sender.h"

#include <functional>

namespace replicate::impl {
namespace {

constexpr std::size_t largest_in(std::uint8_t size_class) { return std::size_t{2048} << 2U * size_class; }

void release_slots(View& view, std::span<const SentUpdate> updates) {
  for (const SentUpdate& update : updates) {
    view[update.slot].set(Slot::kInTransfer, false);
    view.wake(update.slot);
  }
}

}  // namespace

std::uint8_t FragmentSender::size_class(std::size_t bytes) {
  std::uint8_t found = 0;
  while (found + 1U < FragmentQueues::kCount && bytes > largest_in(found)) ++found;
  return found;
}

void FragmentSender::start_send(View& view, std::size_t room) {
  room_ = room;
  drop_stale(view);
}

// Bulky transfers leave one of four lanes, or half of the client's memory, to those of only a few packets. A transfer
// counts here as the largest of its class, so that the answer is known before it has been encoded.
bool FragmentSender::admits(std::uint8_t size_class) const {
  const std::size_t bulky = is_bulky(size_class);
  if (!has_window()) return active() < kLevelOneLanes && use_[1].lanes + bulky < kLevelOneLanes;
  const bool last = size_class + 1U == FragmentQueues::kCount;
  const std::size_t largest = last ? max_size_ : std::min(largest_in(size_class), max_size_);
  return active() < kLanes && queues_.bytes_in(size_class) < room_ &&
         use_[bulky].bytes + largest <= most_reassembly_bytes(max_size_) / 2;
}

void FragmentSender::start(View& view, Bytes packet, std::span<const SentUpdate> updates, Stamp now) {
  const std::uint32_t lane = take_lane();
  Transfer& transfer = lanes_[lane];
  transfer.made_at = now;
  transfer.size = static_cast<std::uint32_t>(packet.size());
  transfer.bytes.assign(packet.begin(), packet.end());
  transfer.updates.assign(updates.begin(), updates.end());
  for (const SentUpdate& update : updates) {
    transfer.epochs.push_back(view.epoch(update.slot));
    view[update.slot].set(Slot::kInTransfer);
    view.detail(update.slot).lane = lane;
  }
  Use& use = use_[is_bulky(size_class(transfer.size))];
  use = {use.lanes + 1, use.bytes + transfer.size};
  queues_.push_back(queue_of(lane), {lane, now, {0, transfer.size}});
}

std::uint32_t FragmentSender::take_lane() {
  if (free_lanes_.empty()) {
    lanes_.emplace_back();
    return static_cast<std::uint32_t>(lanes_.size() - 1);
  }
  std::ranges::pop_heap(free_lanes_, std::greater());
  const std::uint32_t lane = free_lanes_.back();
  free_lanes_.pop_back();
  return lane;
}

void FragmentSender::free_lane(std::uint32_t lane) {
  Use& use = use_[is_bulky(size_class(lanes_[lane].size))];
  use = {use.lanes - 1, use.bytes - lanes_[lane].size};
  lanes_[lane] = {};
  free_lanes_.push_back(lane);
  std::ranges::push_heap(free_lanes_, std::greater());
  if (active() != 0) return;
  lanes_.clear();
  free_lanes_.clear();
  trim(lanes_);
  trim(free_lanes_);
}

// A client with a window may hold a part of a transfer that is given up. It is told to free that memory, by a fragment
// without bytes, and the lane stays in use until that has arrived.
void FragmentSender::drop_stale(View& view) {
  std::vector<std::uint32_t>& lanes = view.restarted_lanes();
  if (lanes.empty()) return;
  std::ranges::sort(lanes);
  lanes.erase(std::ranges::unique(lanes).begin(), lanes.end());
  const auto is_stale = [&](const SentUpdate& update, std::uint16_t epoch) { return view.epoch(update.slot) != epoch; };
  for (const std::uint32_t lane : lanes) {
    if (lane >= lanes_.size()) break;
    Transfer& transfer = lanes_[lane];
    if (transfer.updates.empty() || !std::ranges::equal(transfer.updates, transfer.epochs, is_stale)) continue;
    release_slots(view, transfer.updates);
    if (has_window() && transfer.begun) {
      const std::uint32_t size = transfer.size;
      transfer = {};
      transfer.made_at = kCancelled;
      transfer.size = size;
      queues_.push_front(queue_of(lane), {lane, kCancelled, {}});
    } else {
      free_lane(lane);
    }
  }
  queues_.erase_if([&](const FragmentRange& range) { return !is_current(range); });
  lanes.clear();
  trim(lanes);
}

bool FragmentSender::write_fragment(StateWriter& writer, std::size_t limit, Stamp now, FragmentRange& sent) {
  if (queues_.empty()) return false;
  const FragmentRange next = queues_.front();
  Transfer& transfer = lanes_[next.lane];
  const Stamp age = next.made_at != kCancelled ? now - next.made_at : 0;
  StateFragment fragment{next.lane, age, static_cast<std::uint32_t>(transfer.bytes.size()), next.range.first, {}};
  const std::size_t taken = writer.size() + writer.fragment_overhead(fragment);
  if (taken + 8 > limit) return false;
  const auto count = static_cast<std::uint32_t>(std::min<std::size_t>(next.range.count, (limit - taken) / 8));
  fragment.bytes = Bytes(transfer.bytes).subspan(next.range.first, count);
  writer.add_fragment(fragment);
  transfer.begun = true;
  sent = {next.lane, next.made_at, {next.range.first, count}};
  queues_.take(count);
  return true;
}

void FragmentSender::apply_fate(View& view, const FragmentRange& fragment, bool delivered) {
  if (!is_current(fragment)) return;
  if (!delivered) return queues_.push_front(queue_of(fragment.lane), fragment);
  Transfer& transfer = lanes_[fragment.lane];
  transfer.delivered += fragment.range.count;
  if (transfer.delivered < transfer.bytes.size()) return;
  const std::vector<SentUpdate> updates = std::move(transfer.updates);
  free_lane(fragment.lane);
  release_slots(view, updates);
  view.mark_delivered(updates, fragment.made_at);
}

float FragmentSender::progress(std::uint32_t lane) const {
  return static_cast<float>(lanes_[lane].delivered) / static_cast<float>(lanes_[lane].size);
}

}  // namespace replicate::impl
