// Keeps each object's recent samples, from which the predictive encoding makes its deltas. The world calls it as it
// commits a step. codec/state/sample_track.h says what is kept of one object.
//
// An object gets a ring when its sample changes, and gives it back once it has rested for as many ticks as a ring
// holds, which is a second or more at up to 128 ticks a second. So the memory follows the number of objects that move.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "host/objects/store.h"

namespace replicate::impl {

class SampleHistory {
 public:
  SampleHistory(Store& store, const std::vector<TypeCodec>& type_codecs, std::uint32_t tick_rate);

  // Starts the track of an object that has just been committed for the first time.
  void add(Index object, Stamp now);
  // Brings the track up to date after an edit. It touches nothing but the object, so a worker may call it. If it
  // returns false, the game's thread must call `start_ring` afterwards.
  static bool note_edit(SampleTrack& track, const ChangeRecord& record, const Changes& changes, Stamp now) {
    if (changes.access == FieldAccess::Host) return true;
    const bool stopped = (std::exchange(track.last_changes, changes.kinds) & ~changes.kinds & kPublicSmoothChange) != 0;
    if (stopped) record.head().marked = now;
    if (changes.woke || stopped || changes.has(kPublicDiscreteChange) || !changes.has(kPublicSmoothChange))
      track.steady_since = now;
    if (!changes.has(kSampleChange)) return true;
    if (track.ring == nullptr) return false;
    append(track, record, now);
    return true;
  }
  void start_ring(Index object, Stamp now);
  // Takes back some of the rings that are no longer needed. Call it once in each tick.
  void sweep(Stamp now);
  // Forgets the past, when stamps start again from 1.
  void restart_stamps();

 private:
  // The memory of several interleaved rings.
  struct Chunk {
    std::vector<SampleBlock> samples;
    std::uint32_t used = 0;
  };

  // The rings of all types whose samples have one size.
  struct Pool {
    std::uint32_t rings_in_chunk() const { return ring_stride(sample_size) / sample_size; }
    SampleBlock* ring(std::uint32_t index) {
      return &chunks[index / rings_in_chunk()].samples[std::size_t{index % rings_in_chunk()} * sample_size];
    }

    std::uint32_t sample_size = 0;
    std::vector<Chunk> chunks = {};
    IndexAllocator indices = {};
    std::vector<Index> owners = {};  // By ring: the object that was given it, which may have gone since, or kNoIndex.
    std::uint32_t swept = 0;
  };

  // The ticks that were skipped get the last sample, so that any tick of the ring can simply be looked up.
  static void append(SampleTrack& track, const ChangeRecord& record, Stamp now) {
    const SampleLayout& layout = record.type_codec().samples;
    const std::uint32_t stride = ring_stride(layout.size());
    if (track.moved + 1 < now) [[unlikely]]
      fill_gap(track, layout.size(), now);
    layout.gather(record.words(), track.in_ring(now, stride));
    track.moved = now;
  }
  static void fill_gap(const SampleTrack& track, std::uint32_t sample_size, Stamp now);
  void take_back(Pool& pool, std::uint32_t ring, Stamp now);

  Store* store_;
  std::uint32_t ring_ticks_;
  std::map<std::uint32_t, Pool> pools_;  // By the size of a sample.
  std::vector<Pool*> pool_of_;           // By type.
};

}  // namespace replicate::impl
