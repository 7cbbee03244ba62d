#include "client/replicas/state_receiver.h"

#include <algorithm>

#include <fmt/core.h>

#include "base/trim.h"
#include "common/sort.h"

namespace replicate::impl {
namespace {

constexpr std::size_t kMostResyncSlots = 4096;

// Leaves `numbers` sorted.
bool has_duplicates(std::vector<std::uint64_t>& numbers) {
  if (!std::ranges::is_sorted(numbers)) common::sort_by(numbers);
  return std::ranges::adjacent_find(numbers) != numbers.end();
}

// The loss decides how often a client acknowledges, so this is not std::pow, which each C library rounds differently.
float power(float base, std::uint64_t exponent) {
  float result = 1;
  for (; exponent != 0; exponent /= 2) {
    if (exponent % 2 != 0) result *= base;
    base *= base;
  }
  return result;
}

}  // namespace

// A host numbers a connection's packets from the tick of its Welcome, and sends the low 16 bits. The client adds 2^16,
// so that widening the number of an early packet cannot go below 0.
StateReceiver::StateReceiver(std::unique_ptr<StateReader> reader, Replicas& replicas, InputBuffer& input_buffer,
                             WireLevel level, rep_tick joined_at, const rep_client_config& config,
                             rep_client_stats& stats)
    : reader_(std::move(reader)),
      replicas_(&replicas),
      latest_(&replicas.latest),
      input_buffer_(&input_buffer),
      max_objects_(config.max_objects),
      stats_(&stats),
      tick_(joined_at),
      first_sequence_(1U << 16U | (joined_at & 0xffffU)),
      fragments_(level, config.max_size),
      newest_arrived_(first_sequence_ - 1) {}

Error StateReceiver::receive(Bytes packet, Arrival& arrival) {
  StateHeader& header = arrival.header;
  if (Error error = reader_->open(packet, header)) return error;
  const std::uint64_t newest = std::max(applied_.newest(), first_sequence_ - 1);
  const std::uint64_t sequence = widen(header.sequence, newest);
  const auto ahead = static_cast<std::int16_t>(header.tick - tick_);
  if (ahead < 0 || !applied_.is_new(sequence)) return {};

  // The loss is a moving average, which takes in a 1 for each packet skipped and then a 0 for this one.
  if (sequence > newest_arrived_) {
    const std::uint64_t skipped = sequence - std::exchange(newest_arrived_, sequence) - 1;
    loss_ = (1 - (1 - loss_) * power(0.98F, skipped)) * 0.98F;
  }
  PacketPlace place{sequence, tick_ + static_cast<rep_tick>(ahead)};
  if (header.bundle_place == 0) {
    if (Error error = read_and_apply(header, place)) return error;
  } else {
    std::vector<Buffer> whole;
    if (Error error = bundles_.add(packet, header, sequence, place.tick, whole); error || whole.empty()) return error;
    place.sequence -= header.bundle_place - 1;
    if (Error error = apply_bundle(whole, place, header)) return error;
  }
  bundles_.drop_before(tick_);
  arrival.applied = true;
  arrival.new_tick = ahead > 0;
  if (ahead > 0 && place.sequence > newest)
    arrival.missed = std::min(place.sequence - newest, static_cast<std::uint64_t>(ahead)) - 1;
  return {};
}

// The reader must have just opened the packet.
Error StateReceiver::read_and_apply(const StateHeader& header, PacketPlace place) {
  body_.updates.clear();
  body_.fragments.clear();
  if (Error error = reader_->read_body(latest_->held(), place, body_)) return error;
  if (Error error = check(body_)) return error;
  applied_.admit(place.sequence);
  input_buffer_->acknowledge(header);
  tick_ = place.tick;
  replicas_->note_packet(moment_of(tick_, header));
  apply(body_, moment_of(tick_, header));
  for (const StateFragment& fragment : body_.fragments) {
    if (Error error = receive_fragment(fragment)) return error;
  }
  return {};
}

Error StateReceiver::apply_bundle(const std::vector<Buffer>& packets, PacketPlace first, StateHeader& first_header) {
  for (std::size_t i = 0; i < packets.size(); ++i) {
    if (!applied_.is_new(first.sequence + i)) return malformed("a bundle holds a packet that has been applied");
    StateHeader header;
    if (Error error = reader_->open(packets[i], header)) return error;
    if (Error error = read_and_apply(header, {first.sequence + i, first.tick})) return error;
    if (i == 0) first_header = header;
  }
  return {};
}

// Checks everything that applying the body relies on, before any replica is changed. The host is not trusted.
Error StateReceiver::check(const StateBody& body) {
  keys_.clear();
  for (const Update& update : body.updates) keys_.push_back(update.slot);
  if (has_duplicates(keys_)) return malformed("a state packet names a slot twice");
  if (!keys_.empty() && keys_.back() >= max_objects_) {
    return {REP_OVER_LIMIT, fmt::format("the host has more objects in view than the limit of {}", max_objects_)};
  }
  keys_.clear();
  for (const Update& update : body.updates) {
    if (update.form != Update::Form::Full) continue;
    keys_.push_back(update.id);
    const bool fits = latest_->holds(update.slot) ? latest_->info(update.slot).id == update.id &&
                                                        latest_->held()[update.slot].type_codec == update.type_codec
                                                  : update.id != 0 && latest_->find(update.id) == kNotHeld;
    const ObjectTimeline* leaving = replicas_->playout.timelines().find(update.id);
    if (leaving != nullptr && leaving->type_codec != update.type_codec)
      return malformed("an object has changed its type");
    if (!fits) return malformed("a full update is for an object in another slot, or a slot with another object");
  }
  if (has_duplicates(keys_)) return malformed("a state packet names an object twice");
  return fragments_.check(body.fragments);
}

void StateReceiver::apply(StateBody& body, const HostMoment& moment) {
  for (Update& update : body.updates) {
    if (update.form == Update::Form::Unheld) request_resync(update.slot);
    if (update.form == Update::Form::Unheld || update.form == Update::Form::Unusable) continue;
    const bool full = update.form == Update::Form::Full;
    if (update.form != Update::Form::Delta) resync_slots_.erase(update.slot);
    // A removal may name an empty slot. It is repeated until it is acknowledged, and it may be all that ever arrives of
    // an object.
    if (!full && !latest_->holds(update.slot)) continue;
    ++(full ? stats_->full_updates : update.form == Update::Form::Delta ? stats_->delta_updates : stats_->removals);
    replicas_->apply(std::move(update), moment);
  }
}

// When the fragment completes its inner packet, that is read and applied like any other, as of the tick in which it was
// made.
Error StateReceiver::receive_fragment(const StateFragment& fragment) {
  const rep_tick made_at = tick_ - std::min<rep_tick>(fragment.age, tick_);
  Buffer whole;
  if (Error error = fragments_.add(fragment, made_at, whole); error || whole.empty()) return error;
  StateHeader header;
  StateBody body;
  if (Error error = reader_->open(whole, header)) return error;
  if (Error error = reader_->read_body(latest_->held(), {0, made_at}, body)) return error;
  if (!body.fragments.empty()) return malformed("an update that came in parts holds parts");
  if (Error error = check(body)) return error;
  apply(body, moment_of(made_at, header));
  keys_.clear();
  trim(keys_);
  return {};
}

void StateReceiver::request_resync(std::uint32_t slot) {
  if (resync_slots_.size() < kMostResyncSlots && resync_slots_.insert(slot).second) ++stats_->resyncs;
}

void StateReceiver::fill(AckPacket& ack) {
  ack.resync.assign(resync_slots_.begin(),
                    std::next(resync_slots_.begin(), std::min<std::ptrdiff_t>(std::ssize(resync_slots_), kMaxResyncs)));
  const std::uint64_t newest = applied_.newest();
  ack.sequence = static_cast<std::uint16_t>(newest);
  // AckPackets get lost too. So the bits reach back far enough for each packet to be acknowledged in several of them.
  const std::uint64_t oldest = std::max(acknowledged_.front(), first_sequence_);
  ack.ack_words = newest < oldest
                      ? 0
                      : static_cast<std::uint32_t>(std::min<std::uint64_t>((newest - oldest) / 32 + 1, kMaxAckWords));
  std::shift_left(acknowledged_.begin(), acknowledged_.end(), 1);
  acknowledged_.back() = newest;
  ack.applied = {};
  for (std::uint32_t i = 0; i < 32 * ack.ack_words; ++i) ack.applied[i / 32] |= (applied_.seen(i) ? 1U : 0U) << i % 32;
}

}  // namespace replicate::impl
