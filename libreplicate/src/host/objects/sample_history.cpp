#include "host/objects/sample_history.h"

namespace replicate::impl {

SampleHistory::SampleHistory(Store& store, const std::vector<TypeCodec>& type_codecs, std::uint32_t tick_rate)
    : store_(&store), ring_ticks_(std::clamp(std::bit_ceil(tick_rate), 32U, kMostSampleTicks)) {
  for (const TypeCodec& type_codec : type_codecs) {
    const std::uint32_t size = type_codec.samples.size();
    pool_of_.push_back(size != 0 ? &pools_.try_emplace(size, Pool{size}).first->second : nullptr);
  }
}

void SampleHistory::add(Index object, Stamp now) {
  const ChangeRecord record = store_->record(object);
  record.type_codec().samples.gather(record.words(), record.resting_sample());
  store_->track(object) = {.moved = now,
                           .steady_since = now,
                           .type = record.type_codec().type->index,
                           .ring_mask = static_cast<std::uint8_t>(ring_ticks_ - 1)};
}

void SampleHistory::start_ring(Index object, Stamp now) {
  SampleTrack& track = store_->track(object);
  Pool& pool = *pool_of_[track.type];
  const std::uint32_t ring = pool.indices.take();
  pool.owners.resize(pool.indices.extent(), kNoIndex);
  pool.owners[ring] = object;
  pool.chunks.resize(std::max<std::size_t>(pool.chunks.size(), ring / pool.rings_in_chunk() + 1));
  Chunk& chunk = pool.chunks[ring / pool.rings_in_chunk()];
  if (chunk.used++ == 0) chunk.samples.resize(std::size_t{ring_stride(pool.sample_size)} * ring_ticks_);

  const ChangeRecord record = store_->record(object);
  record.resting_since() = track.moved;
  track.ring = pool.ring(ring);
  track.ring_since = track.moved = now;
  append(track, record, now);
}

void SampleHistory::fill_gap(const SampleTrack& track, std::uint32_t sample_size, Stamp now) {
  const std::uint32_t stride = ring_stride(sample_size);
  for (Stamp tick = track.moved + 1; tick < now && tick - track.moved <= track.ring_mask; ++tick) {
    std::copy_n(track.in_ring(track.moved, stride), sample_size, track.in_ring(tick, stride));
  }
}

// Each ring is looked at once in about as many ticks as it holds.
void SampleHistory::sweep(Stamp now) {
  for (auto& [size, pool] : pools_) {
    for (std::uint32_t left = pool.indices.extent() / ring_ticks_ + 1; left > 0 && !pool.owners.empty(); --left) {
      if (pool.swept == 0) pool.swept = static_cast<std::uint32_t>(pool.owners.size());
      if (pool.owners[--pool.swept] != kNoIndex) take_back(pool, pool.swept, now);
    }
    if (pool.owners.size() == pool.indices.extent()) continue;
    pool.owners.resize(pool.indices.extent());
    pool.swept = std::min(pool.swept, pool.indices.extent());
    trim(pool.owners);
  }
}

// Does nothing if the ring's object still needs it.
void SampleHistory::take_back(Pool& pool, std::uint32_t ring, Stamp now) {
  const Index object = pool.owners[ring];
  SampleTrack& track = store_->track(object);
  if (track.ring == pool.ring(ring)) {
    if (now - track.moved < ring_ticks_) return;
    std::copy_n(track.in_ring(track.moved, ring_stride(pool.sample_size)), pool.sample_size,
                store_->record(object).resting_sample());
    track.ring = nullptr;
    track.ring_since = 0;
  }
  pool.owners[ring] = kNoIndex;
  pool.indices.give_back(ring);
  Chunk& chunk = pool.chunks[ring / pool.rings_in_chunk()];
  if (--chunk.used == 0) chunk = {};
}

void SampleHistory::restart_stamps() {
  for (Index object = 0; object < store_->extent(); ++object) {
    if (store_->committed(object)) add(object, 1);
  }
}

}  // namespace replicate::impl
