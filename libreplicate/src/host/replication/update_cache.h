// Encodes each update once in a tick, for all the clients that need the same one. UpdateCollector asks it for every
// update that it considers. Each worker has one for each encoding.
//
// What a client needs depends on two ticks: the one that it was last sent, and the one that it has confirmed. The cache
// rounds the ages of both upwards, so that clients whose ticks differ a little share one update. An update that was
// made for older ticks carries more fields and more low bits than the client needs, and is never wrong.
#pragma once

#include <array>
#include <memory>
#include <span>
#include <vector>

#include "codec/bits.h"
#include "codec/state/state_writer.h"
#include "host/objects/store.h"

namespace replicate::impl {

class UpdateCache {
  // An age is a number of ticks before now. This one stands for never, or for too long ago.
  static constexpr Stamp kNever = 127;

 public:
  // An update of up to this many bits fits any packet that the budget has not cut short.
  static constexpr std::uint32_t kSmall = 4000;

  // The tag says which object, ages and tick the update is for.
  struct Line {
    EncodedUpdate encoded;
    std::uint64_t tag = 0;
  };

  // Looks up small, public updates that have been encoded in this tick, without touching the object. A line's tag
  // matches only if the update is due and `get` would return the same. So what a client is sent never depends on what
  // the cache happens to hold. A loop keeps a copy in a local, which stays in registers.
  class Finder {
   public:
    std::uint64_t tag(Index object, Stamp base, Stamp confirmed) const {
      return terms_[std::min(now_ - base, kNever)] + terms_[kNever + 1 + std::min(now_ - confirmed, kNever)] + object;
    }
    Line& line(std::uint64_t tag) const { return lines_[tag & mask_]; }

   private:
    friend class UpdateCache;
    Line* lines_ = nullptr;
    const std::uint64_t* terms_ = nullptr;
    std::uint64_t mask_ = 0;
    Stamp now_ = 0;
  };

  UpdateCache(const Store& store, std::unique_ptr<StateWriter> writer);

  // `view_size` is that of the largest view.
  void start_tick(Stamp now, std::size_t view_size);
  Finder finder() const { return finder_; }
  EncodedUpdate get(Index object, Stamp base, Stamp confirmed, FieldAccess access = FieldAccess::Public) {
    return get(object, store_->record(object), base, confirmed, access);
  }
  EncodedUpdate get(Index object, const ChangeRecord& record, Stamp base, Stamp confirmed,
                    FieldAccess access = FieldAccess::Public);

  StateWriter& writer() { return *writer_; }

 private:
  // Ages up to this are not rounded.
  static constexpr Stamp kExactAge = 4;

  // A tag's low 33 bits are the object's index, plus an offset that spreads the different updates of one object over
  // the lines. The constants below give the bits above those: two ages of 7 bits each, the access, a flag that keeps
  // Finder from matching, and a serial number of the tick.
  static constexpr unsigned kBaseAt = 33;
  static constexpr unsigned kConfirmedAt = 40;
  static constexpr unsigned kSightAt = 47;
  static constexpr std::uint64_t kUnfindable = std::uint64_t{1} << 49U;
  static constexpr std::uint64_t kFirstSerial = std::uint64_t{1} << 50U;

  static Stamp round_age(Stamp age);
  static std::uint64_t tag_term(std::uint64_t value, unsigned at);
  EncodedUpdate get_irregular(Index object, DeltaSpec spec);

  const Store* store_;
  std::unique_ptr<StateWriter> writer_;
  std::vector<Line> lines_;  // Direct-mapped. The size is a power of two.
  // A tag is the object's index plus two of these. The first half is by the age of the base, and includes the tick's
  // serial number. The second half is by the age of the confirmed tick.
  std::array<std::uint64_t, 2 * (kNever + 1)> terms_{};
  std::uint64_t serial_ = 0;  // It changes in each tick, which empties the cache without a write to any line.
  Finder finder_;
};

// This is the path for the usual update, a public delta of an object that keeps changing. It stores its result where
// Finder looks.
inline EncodedUpdate UpdateCache::get(Index object, const ChangeRecord& record, Stamp base, Stamp confirmed,
                                      FieldAccess access) {
  const Stamp now = finder_.now_;
  const std::uint64_t tag = finder_.tag(object, base, confirmed);
  const auto base_age = static_cast<Stamp>(tag >> kBaseAt & kNever);
  const auto confirmed_age = static_cast<Stamp>(tag >> kConfirmedAt & kNever);
  const RecordHead& head = record.head();
  // Both tests use the rounded ages, so that they come out the same for all the clients that share the tag.
  const bool steady = confirmed_age <= kExactAge || (confirmed_age != kNever && head.woke <= now - confirmed_age + 1 &&
                                                     record.type_codec().vectors.empty());
  const bool due = head.changed[0] + (base_age <= kExactAge ? base_age : 1) > now;
  if (!steady || !due || now <= kNever || access != FieldAccess::Public)
    return get_irregular(object, {base, confirmed, access});
  Line& line = finder_.line(tag);
  if ((line.tag & ~kUnfindable) != tag) {
    line.encoded = writer_->encode(record, 0, {now - base_age, now - confirmed_age});
    line.tag = line.encoded.size <= kSmall ? tag : tag | kUnfindable;
  }
  return line.encoded;
}

}  // namespace replicate::impl
