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
#include "codec/predictive/delta_writer.h"
#include "host/session/connection.h"

namespace replicate::impl {

class UsualDeltas {
 public:
  struct Entry {
    std::uint64_t bits = 0;
    std::uint32_t size = 0;
    Stamp tick = 0;  // It is the object's delta only in this tick.
  };

  // Finds a slot's delta. A loop keeps a copy in a local, which stays in registers.
  class Finder {
   public:
    const Entry& entry(const Slot& state) const { return entries_[std::min(state.object, last_)]; }
    // This is 0 if the entry is the update that the slot is due.
    std::uint32_t mismatch(const Slot& state, const Entry& entry) const {
      return (entry.tick ^ now_) | (state.confirmed ^ confirmed_) | ((state.held & relevant_) ^ held_) |
             (state.flags & Slot::kSlowPath);
    }

   private:
    friend class UsualDeltas;
    const Entry* entries_ = nullptr;
    Index last_ = 0;  // This entry is never filled.
    Stamp now_ = 0;
    Stamp confirmed_ = 0;
    std::uint32_t held_ = 0;
    std::uint32_t relevant_ = 0;  // The bits of Slot::held that make a difference to the delta.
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
    DeltaWriter writer;
  };

  const Store* store_;
  const Workers* workers_;
  std::vector<Worker> writers_;
  std::vector<Candidate> candidates_;
  Form form_;                   // Of this send's deltas. It has no codebook if there are none.
  std::vector<Entry> entries_;  // By object.
  Finder finder_;
};

}  // namespace replicate::impl
