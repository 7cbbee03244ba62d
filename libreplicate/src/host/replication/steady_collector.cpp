#include "host/replication/steady_collector.h"

namespace replicate::impl {
namespace {

// Does for the UpdateCache what UsualDeltas::Finder does for the usual deltas.
struct CacheFinder {
  std::uint64_t copy(const Slot& state, SteadyDelta& delta) const {
    const UpdateCache::Key key = finder.steady_key(state.object, state.confirmed, state.held);
    const UpdateCache::Line& line = finder.line(key);
    delta.bits = line.encoded.bits;
    delta.size = line.encoded.size;
    return (line.key.tag ^ key.tag) | (line.key.variant ^ key.variant) | (state.flags & Slot::kSlowPath);
  }

  UpdateCache::Finder finder;
};

}  // namespace

std::span<const SlotIndex> SteadyCollector::collect(const Connection& connection, std::span<const std::uint64_t> slots,
                                                    UpdateCache& cache, std::size_t room, SteadyRun& run) {
  if (const UsualDeltas::Finder* usual = usual_->finder_for(connection)) {
    copy_deltas(connection.view, slots, *usual, run);
  } else {
    copy_deltas(connection.view, slots, CacheFinder{cache.finder()}, run);
  }
  others_.clear();
  if (encode_misses(connection.view, cache, room, run)) remove_others(run);
  return others_;
}

// The hottest loop of the host. For each slot, finder.copy(slot, delta) copies whatever lies where that slot's delta
// would be, and returns 0 if that is the delta. The loop has no branch that depends on a slot, so many of its cache
// misses overlap.
template <class Finder>
void SteadyCollector::copy_deltas(const View& view, std::span<const std::uint64_t> slots, const Finder finder,
                                  SteadyRun& run) {
  SteadyDelta* const deltas = run.deltas.data();
  SteadyDelta* next = deltas;
  std::size_t bits = 0;
  run.slots.clear();
  misses_.clear();
  for_each_bit(view.awake().summary(), [&](std::uint32_t index) {
    append_word(run.slots, index, slots[index]);
    const Slot* const states = view.slots() + 64 * std::size_t{index};
    std::uint64_t wrong = 0;  // A bit for each of this word's copies, the last one's being the highest.
    for (std::uint64_t word = slots[index]; word != 0; word &= word - 1, ++next) {
      const auto bit = static_cast<SlotIndex>(std::countr_zero(word));
      wrong = wrong >> 1U | std::uint64_t{finder.copy(states[bit], *next) != 0} << 63U;
      next->slot = 64 * index + bit;
      bits += next->size;
    }
    for (; wrong != 0; wrong &= wrong - 1) {
      misses_.push_back(static_cast<std::uint32_t>(next - deltas + std::countr_zero(wrong) - 64));
      prefetch_memory(&store_->track(view[deltas[misses_.back()].slot].object));
    }
  });
  run.count = static_cast<std::size_t>(next - deltas);
  run.bits = bits;
}

// Gives each miss its delta, or a size of 0 if it has none. The first pass fetches the samples for the second. Returns
// false if it gave up.
bool SteadyCollector::encode_misses(const View& view, UpdateCache& cache, std::size_t room, SteadyRun& run) {
  const CacheFinder cached{cache.finder()};
  unencoded_.clear();
  requests_.clear();
  for (const std::uint32_t place : misses_) {
    SteadyDelta& delta = run.deltas[place];
    const Slot& state = view[delta.slot];
    const SampleTrack& track = store_->track(state.object);
    run.bits -= delta.size;
    if (state.has(Slot::kSlowPath) || !track.is_steady(cache.now(), state.confirmed)) {
      delta.size = 0;
      store_->prefetch_entry(state.object);
    } else if (cached.copy(state, delta) == 0) {
      run.bits += delta.size;
    } else {
      SteadyRequest& request = requests_.emplace_back();
      request.track = &track;
      request.held = {state.confirmed, cached.finder.relevant(state.held)};
      request.object = state.object;
      track.prefetch(cache.now(), state.confirmed, request.held.ticks);
      unencoded_.push_back(place);
    }
  }
  std::size_t new_bits = 0;
  constexpr std::size_t kAtOnce = 128;
  for (std::size_t first = 0; first < requests_.size() && new_bits <= room; first += kAtOnce) {
    const std::size_t end = std::min(first + kAtOnce, requests_.size());
    cache.encode_steady(std::span(requests_).subspan(first, end - first));
    for (std::size_t i = first; i < end; ++i) {
      SteadyDelta& delta = run.deltas[unencoded_[i]];
      delta.bits = requests_[i].bits;
      delta.size = requests_[i].size;
      new_bits += delta.size;
    }
  }
  run.bits += new_bits;
  return new_bits <= room;
}

// Takes the slots that have no delta out of the run, and closes the gaps.
void SteadyCollector::remove_others(SteadyRun& run) {
  SteadyDelta* const deltas = run.deltas.data();
  auto word = run.slots.begin();
  std::size_t kept = 0;  // The deltas from here on have not been moved yet.
  const auto move_up_to = [&](std::size_t end) {
    if (!others_.empty()) std::copy(deltas + kept, deltas + end, deltas + kept - others_.size());
    kept = end + 1;
  };
  for (const std::uint32_t place : misses_) {
    if (deltas[place].size != 0) continue;
    const SlotIndex slot = deltas[place].slot;
    while (word->index != slot / 64) ++word;
    word->bits ^= std::uint64_t{1} << slot % 64;
    move_up_to(place);
    others_.push_back(slot);
  }
  move_up_to(run.count);
  run.count -= others_.size();
}

}  // namespace replicate::impl
