#include "host/replication/usual_deltas.h"

namespace replicate::impl {
namespace {

constexpr std::size_t kObjectsThatStayCached = 2048;
// Marks an object whose delta did not fit an entry. Its size is 0, so no client takes it for a delta.
constexpr UsualDeltas::Entry kTooLong = UINT64_MAX << 8U;

}  // namespace

UsualDeltas::UsualDeltas(const Store& store, const std::vector<TypeCodec>& type_codecs, const Workers& workers)
    : store_(&store), workers_(&workers), writers_(workers.count(), Worker{SteadyWriter(type_codecs)}) {}

// One slot speaks for its client. A client whose budget is contested holds other samples of each object.
void UsualDeltas::vote(Connection& connection, double share, Stamp now) {
  StateSendState& sending = connection.sending;
  const std::uint32_t sent = sending.updates.last_count();
  if (!sending.recipient || sent == 0 || connection.view.contested()) return;
  const Slot& state = connection.view[sending.updates.of_last_send(now * 0x9e3779b1U % sent).slot];
  if (state.confirmed == 0 || state.has(Slot::kSlowPath)) return;
  const std::shared_ptr<const Codebook>& codebook = sending.recipient->codebook();
  const Form form{codebook, now - state.confirmed, relevant_samples(state.held, codebook->ages())};
  const auto found = std::ranges::find(candidates_, form, &Candidate::form);
  (found != candidates_.end() ? *found : candidates_.emplace_back(Candidate{form})).deltas += sent / share;
}

// It pays only if the average moving object is sent in that form at least once.
void UsualDeltas::encode(std::span<const Index> moving, Stamp now) {
  const auto best = std::ranges::max_element(candidates_, {}, &Candidate::deltas);
  const bool pays = best != candidates_.end() && !moving.empty() &&
                    best->deltas >= static_cast<double>(moving.size()) && best->form.age < now;
  form_ = pays ? best->form : Form();
  candidates_.clear();
  if (!pays) return;

  for (const Index object : filled_) {
    if (entries_[object] != kTooLong) entries_[object] = 0;
  }
  filled_.assign(moving.begin(), moving.end());
  entries_.resize(std::max<std::size_t>(entries_.size(), std::ranges::max(moving) + 2));
  const Stamp confirmed = now - form_.age;
  constexpr std::size_t kShare = 8 * kBatch;
  workers_->for_each((moving.size() + kShare - 1) / kShare, 2, [&](std::uint32_t worker, std::size_t share) {
    const std::size_t end = std::min(moving.size(), (share + 1) * kShare);
    for (std::size_t i = share * kShare; i < end; i += kBatch) {
      encode_batch(moving.subspan(i, std::min(kBatch, end - i)), moving.size() > kObjectsThatStayCached, now,
                   writers_[worker]);
    }
  });

  finder_.entries_ = entries_.data();
  finder_.last_ = static_cast<Index>(entries_.size() - 1);
  finder_.confirmed_ = confirmed;
  const std::uint16_t relevant = relevant_ticks(form_.held, form_.codebook->ages());
  finder_.compared_ = Finder::second_half({.confirmed = UINT32_MAX, .held = relevant, .flags = Slot::kSlowPath});
  finder_.expected_ = Finder::second_half({.confirmed = confirmed, .held = form_.held});
}

void UsualDeltas::encode_batch(std::span<const Index> objects, bool cold, Stamp now, Worker& worker) {
  const HeldSamples held{now - form_.age, form_.held};
  std::array<SteadyRequest, kBatch>& requests = worker.requests;
  std::size_t count = 0;
  for (const Index object : objects) {
    const SampleTrack& track = store_->track(object);
    // A delta that is too long for an entry has been made in vain, so its object is left out for a while.
    if (!track.is_steady(now, held.newest) || (entries_[object] == kTooLong && now % 16 != 0)) continue;
    // Neighbouring objects' samples mostly share cache lines, so only every other one is fetched.
    if (cold && count % 2 == 0) track.prefetch(now, held.newest, held.ticks);
    SteadyRequest& request = requests[count++];
    request.track = &track;
    request.held = held;
    request.object = object;
  }
  worker.writer.encode(*form_.codebook, std::span(requests).first(count), now, worker.long_updates);
  worker.long_updates.rewind();
  for (const SteadyRequest& request : std::span(requests).first(count)) {
    entries_[request.object] = request.size <= kMaxBits ? request.bits * 256 + request.size : kTooLong;
  }
}

const UsualDeltas::Finder* UsualDeltas::finder_for(const Connection& connection) const {
  const StateSendState& sending = connection.sending;
  const bool suits = sending.recipient && sending.recipient->codebook() == form_.codebook &&
                     !connection.view.contested() && sending.packets.newest_delivered_tick() == finder_.confirmed_;
  return suits ? &finder_ : nullptr;
}

void UsualDeltas::trim() {
  entries_.clear();
  filled_.clear();
  trim_scratch(filled_);
  if (entries_.capacity() > 2 * std::size_t{store_->extent()}) entries_.shrink_to_fit();
  for (Worker& worker : writers_) worker.long_updates.release();
}

}  // namespace replicate::impl
