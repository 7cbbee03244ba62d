// Encodes each update once in a tick, for all the clients that need the same one. UpdateCollector asks it for every
// update that it considers. Each worker has one for each encoding.
//
// What a client needs depends on two ticks: the one that it was last sent, and the one that it has confirmed. The cache
// rounds the ages of both upwards, so that clients whose ticks differ a little share one update. An update that was
// made for older ticks carries more fields and more low bits than the client needs, and is never wrong.
//
// A predicted delta cannot be rounded in that way. It is shared by the clients whose ticks are the same, who have the
// same codebook, and who hold the same of the samples that the codebook's predictors could use.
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

  // Says which update a line holds.
  struct Key {
    bool operator==(const Key&) const = default;

    std::uint64_t tag = 0;      // The object, the two ages, the access and the tick.
    std::uint64_t variant = 0;  // The samples that are held, and the codebook.
  };

  struct alignas(32) Line {
    EncodedUpdate encoded;
    Key key;
  };

  // Looks up small, public updates that have been encoded in this tick, without touching the object. A line's key
  // matches only if the update is due and `get` would return the same. So what a client is sent never depends on what
  // the cache happens to hold. A loop keeps a copy in a local, which stays in registers.
  class Finder {
   public:
    Key key(Index object, Stamp base, Stamp confirmed, std::uint16_t held) const {
      return {terms_[std::min(now_ - base, kNever)] + terms_[kNever + 1 + std::min(now_ - confirmed, kNever)] + object,
              codebook_ | relevant(held)};
    }
    std::uint16_t relevant(std::uint16_t held) const { return relevant_samples(held, ages_); }
    // A steady delta is the same whatever its base, so it is kept under a base that no other update has.
    Key steady_key(Index object, Stamp confirmed, std::uint16_t held) const {
      return key(object, now_, confirmed, held);
    }
    Line& line(Key key) const { return lines_[(key.tag + (key.variant * 0x9e3779b97f4a7c15U >> 48U)) & mask_]; }

   private:
    friend class UpdateCache;

    Line* lines_ = nullptr;
    const std::uint64_t* terms_ = nullptr;
    std::uint64_t mask_ = 0;
    std::uint64_t codebook_ = 0;  // Its number, in the upper half.
    std::uint32_t ages_ = 0;
    Stamp now_ = 0;
  };

  UpdateCache(const Store& store, std::unique_ptr<StateWriter> writer, bool predicts);

  // `view_size` is that of the largest view.
  void start_tick(Stamp now, std::size_t view_size);
  Finder finder() const { return finder_; }
  // Names the client for which the calls that follow are made. It is null unless the encoding predicts.
  void select(Recipient* recipient);
  // `spec` needs no track.
  EncodedUpdate get(Index object, const DeltaSpec& spec) { return get(object, store_->record(object), spec); }
  EncodedUpdate get(Index object, const ChangeRecord& record, const DeltaSpec& spec);
  // Encodes steady deltas that the cache lacks, and keeps them. Each request must hold only the relevant samples.
  void encode_steady(std::span<SteadyRequest> requests);

  Stamp now() const { return finder_.now_; }
  bool predicts() const { return predicts_; }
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

  Stamp round_age(Stamp age) const;
  static std::uint64_t tag_term(std::uint64_t value, unsigned at);
  EncodedUpdate get_irregular(Index object, DeltaSpec spec);

  const Store* store_;
  std::unique_ptr<StateWriter> writer_;
  bool predicts_;
  std::vector<Line> lines_;  // Direct-mapped. The size is a power of two.
  // A tag is the object's index plus two of these. The first half is by the age of the base, and includes the tick's
  // serial number. The second half is by the age of the confirmed tick.
  std::array<std::uint64_t, 2 * (kNever + 1)> terms_{};
  std::uint64_t serial_ = 0;  // It changes in each tick, which empties the cache without a write to any line.
  Finder finder_;
};

// This is the path for the usual update, a public delta of an object that keeps changing. It stores its result where
// Finder looks.
inline EncodedUpdate UpdateCache::get(Index object, const ChangeRecord& record, const DeltaSpec& spec) {
  const Stamp now = finder_.now_;
  const Key key = finder_.key(object, spec.base, spec.confirmed, spec.held.ticks);
  const auto base_age = static_cast<Stamp>(key.tag >> kBaseAt & kNever);
  const auto confirmed_age = static_cast<Stamp>(key.tag >> kConfirmedAt & kNever);
  const RecordHead& head = record.head();
  // Both tests use the rounded ages, so that they come out the same for all the clients that share the key.
  const bool regular =
      predicts_ ? confirmed_age != kNever && spec.held.newest == spec.confirmed
                : confirmed_age <= kExactAge || (confirmed_age != kNever && head.woke <= now - confirmed_age + 1 &&
                                                 record.type_codec().indirect.empty());
  const bool due = head.changed[0] + (predicts_ || base_age <= kExactAge ? base_age : 1) > now;
  if (!regular || !due || now <= kNever || spec.access != FieldAccess::Public) return get_irregular(object, spec);
  Line& line = finder_.line(key);
  if (Key{line.key.tag & ~kUnfindable, line.key.variant} != key) {
    const HeldSamples held{spec.held.newest, static_cast<std::uint16_t>(key.variant)};
    line.encoded = writer_->encode(
        record, 0,
        {.base = now - base_age, .confirmed = now - confirmed_age, .held = held, .track = &store_->track(object)});
    line.key = {line.encoded.size <= kSmall ? key.tag : key.tag | kUnfindable, key.variant};
  }
  return line.encoded;
}

}  // namespace replicate::impl
