#pragma once

#include <array>
#include <memory>
#include <span>
#include <vector>

#include "codec/bits.h"
#include "codec/state/state_writer.h"
#include "host/objects/store.h"

namespace replicate::impl {

// Encodes each update once a tick, for all the clients that need the same one.
//
// Clients whose stamps differ a little get the same code: one made for stamps that are older than theirs carries more
// fields and more low bits than they need, and is never wrong.
class UpdateCache {
  // Ages are ticks before now, with this for never or too long ago.
  static constexpr Stamp kNever = 127;

 public:
  // Any packet that is not cut short by the budget holds a code of this many bits.
  static constexpr std::uint32_t kSmall = 4000;

  struct Line {
    EncodedUpdate encoded;
    std::uint64_t tag = 0;
  };

  // Finds small public codes that have been made in this tick. It finds one only if it is due and `get` would give the
  // same, so nothing depends on what the cache happens to hold. A copy in a local stays in registers.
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
  static constexpr Stamp kExactAge = 4;

  // A tag's low 33 bits are the object plus an offset that spreads recipes over the lines. Above them are two ages of 7
  // bits, the sight, and these.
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
  std::vector<Line> lines_;                              // Direct-mapped; a power of two.
  std::array<std::uint64_t, 2 * (kNever + 1)> terms_{};  // Of a tag: for each age of a base, then of a confirmation.
  std::uint64_t serial_ = 0;                             // Of this tick.
  Finder finder_;
};

inline EncodedUpdate UpdateCache::get(Index object, const ChangeRecord& record, Stamp base, Stamp confirmed,
                                      FieldAccess access) {
  const Stamp now = finder_.now_;
  const std::uint64_t tag = finder_.tag(object, base, confirmed);
  const auto base_age = static_cast<Stamp>(tag >> kBaseAt & kNever);
  const auto confirmed_age = static_cast<Stamp>(tag >> kConfirmedAt & kNever);
  const RecordHead& head = record.head();
  // Each test goes by the rounded ages, so that it comes out the same for all who share them.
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
