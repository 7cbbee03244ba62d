// Encodes the moving objects' deltas before any client is served, in the form that most clients will need.
//
// Clients with the same round trip and no recent loss hold the same samples of every object that keeps moving, so they
// all need the same delta of it. Making those in the order of the objects reads the rings straight through, which is
// several times as fast as making each when a client first asks. A client can then copy them with one test for each
// slot.
//
// The form is a guess from the last send. A wrong guess costs time, but changes no packet.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "base/workers.h"
#include "codec/predictive/steady_writer.h"
#include "host/session/connection.h"

namespace replicate::impl {

class UsualDeltas {
 public:
  // A delta's bits times 256, plus its size. The size is 0 for none.
  using Entry = std::uint64_t;

  // Finds a slot's delta. A loop keeps a copy in a local, which stays in registers.
  class Finder {
   public:
    // Copies the object's entry, and returns 0 if that is the update that the slot is due.
    std::uint64_t copy(const Slot& state, SteadyDelta& delta) const {
      const Entry entry = entries_[std::min(state.object, last_)];
      const std::uint64_t size = entry % 256;
      const std::uint64_t difference = (second_half(state) & compared_) ^ expected_;
      delta.bits = entry / 256;
      delta.size = static_cast<std::uint32_t>(size);
      return difference | (size - 1) >> 8U;
    }

   private:
    friend class UsualDeltas;

    // A slot's `confirmed`, `held` and `flags` as one word, so that one comparison covers them.
    static std::uint64_t second_half(const Slot& state) {
      static_assert(offsetof(Slot, confirmed) + sizeof(std::uint64_t) == sizeof(Slot));
      return load<std::uint64_t>(offset_by(&state, offsetof(Slot, confirmed)));
    }

    const Entry* entries_ = nullptr;
    Index last_ = 0;  // This entry is never filled.
    Stamp confirmed_ = 0;
    std::uint64_t compared_ = 0;  // The bits of the second half that make a difference to the delta.
    std::uint64_t expected_ = 0;
  };

  UsualDeltas(const Store& store, const std::vector<TypeCodec>& type_codecs, const Workers& workers);

  // Call it at the start of a send. `moving` lists the objects that may be steady.
  void encode(std::span<const Index> moving, Stamp now);
  // Returns null if there are no deltas, or if few of this client's slots could use them.
  const Finder* finder_for(const Connection& connection) const;
  // Call it after a send for a few of the clients, each of which stands for `share` of all.
  void vote(Connection& connection, double share, Stamp now);
  // Gives back the memory of objects that have gone.
  void trim();

 private:
  static constexpr std::size_t kBatch = 64;

  // All that a steady delta depends on, besides its object.
  struct Form {
    bool operator==(const Form&) const = default;

    std::shared_ptr<const Codebook> codebook;
    Stamp age = 0;  // Of the confirmed tick.
    std::uint16_t held = 0;
  };

  struct Candidate {
    Form form;
    double deltas = 0;  // About how many of this form the last send had.
  };

  struct alignas(kCacheLine) Worker {
    SteadyWriter writer;
    BitWriter long_updates = {};
    std::array<SteadyRequest, kBatch> requests = {};
  };

  void encode_batch(std::span<const Index> objects, bool cold, Stamp now, Worker& worker);

  const Store* store_;
  const Workers* workers_;
  std::vector<Worker> writers_;
  std::vector<Candidate> candidates_;
  Form form_;                   // Of this send's deltas. It has no codebook if there are none.
  std::vector<Entry> entries_;  // By object.
  std::vector<Index> filled_;   // The objects whose entries may have a size.
  Finder finder_;
};

}  // namespace replicate::impl
