#include "host/replication/usual_deltas.h"

namespace replicate::impl {

UsualDeltas::UsualDeltas(const Store& store, const std::vector<TypeCodec>& type_codecs, const Workers& workers)
    : store_(&store), workers_(&workers), writers_(workers.count(), Worker{DeltaWriter(type_codecs)}) {}

// One slot speaks for its client. A client whose budget is contested holds other samples of each object.
void UsualDeltas::vote(Connection& connection, double share, Stamp now) {
  StateSendState& sending = connection.sending;
  if (!sending.recipient || sending.last_updates == 0 || connection.view.contested()) return;
  const Slot& state = connection.view[sending.updates[sending.updates.size() - 1 - now % sending.last_updates].slot];
  if (state.confirmed == 0 || state.has(Slot::kSlowPath)) return;
  const std::shared_ptr<const Codebook>& codebook = sending.recipient->codebook();
  const Form form{codebook, now - state.confirmed, relevant_samples(state.held, codebook->ages())};
  const auto found = std::ranges::find(candidates_, form, &Candidate::form);
  (found != candidates_.end() ? *found : candidates_.emplace_back(Candidate{form})).deltas +=
      sending.last_updates / share;
}

// It pays only if the average moving object is sent in that form at least once.
void UsualDeltas::encode(std::span<const Index> moving, Stamp now) {
  const auto best = std::ranges::max_element(candidates_, {}, &Candidate::deltas);
  const bool pays = best != candidates_.end() && !moving.empty() &&
                    best->deltas >= static_cast<double>(moving.size()) && best->form.age < now;
  form_ = pays ? best->form : Form();
  candidates_.clear();
  if (!pays) return;

  entries_.resize(std::max<std::size_t>(entries_.size(), std::ranges::max(moving) + 2));
  const Stamp confirmed = now - form_.age;
  constexpr std::size_t kBatch = 512;
  workers_->for_each((moving.size() + kBatch - 1) / kBatch, 2, [&](std::uint32_t worker, std::size_t batch) {
    DeltaWriter& writer = writers_[worker].writer;
    for (const Index object : moving.subspan(batch * kBatch, std::min(kBatch, moving.size() - batch * kBatch))) {
      const SampleTrack& track = store_->track(object);
      Entry& entry = entries_[object];
      // A delta that is too long for an entry has been made in vain, so its object is left out for a while.
      if (!track.is_steady(now, confirmed) || (entry.size > kMaxBits && now % 16 != 0)) continue;
      const EncodedUpdate encoded = writer.encode_steady(*form_.codebook, track, {confirmed, form_.held}, now);
      entry = {encoded.bits, encoded.size, encoded.size != 0 && encoded.size <= kMaxBits ? now : 0};
    }
    writer.updates().clear();
  });

  // The samples up to the last one before the newest all matter, since that one stands in for any that is missing.
  const std::uint32_t older = form_.held & ~1U;
  finder_.entries_ = entries_.data();
  finder_.last_ = static_cast<Index>(entries_.size() - 1);
  finder_.now_ = now;
  finder_.confirmed_ = confirmed;
  finder_.held_ = form_.held;
  finder_.relevant_ = form_.codebook->ages() | (older ^ (older - 1));
}

const UsualDeltas::Finder* UsualDeltas::finder_for(const Connection& connection) const {
  const StateSendState& sending = connection.sending;
  const bool suits = sending.recipient && sending.recipient->codebook() == form_.codebook &&
                     !connection.view.contested() && sending.packets.newest_delivered_tick() == finder_.confirmed_;
  return suits ? &finder_ : nullptr;
}

// This also forgets the entries' ticks, long before stamps could come round to them again.
void UsualDeltas::trim() {
  entries_.clear();
  if (entries_.capacity() > 2 * std::size_t{store_->extent()}) entries_.shrink_to_fit();
  for (Worker& worker : writers_) worker.writer.updates().release();
}

}  // namespace replicate::impl
