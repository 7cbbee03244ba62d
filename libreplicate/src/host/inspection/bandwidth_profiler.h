// Works out what one connection's bytes are spent on, by type and by field, for the inspector. While metering is on,
// each place that sends or receives a packet tells the connection's profiler about it.
#pragma once

#include <array>
#include <span>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include <replicate/c/inspect.h>

#include "codec/message/batch.h"
#include "codec/state/ack_packet.h"
#include "host/replication/fragment_sender.h"
#include "schema/compatibility.h"

namespace replicate::impl {

// One item for each thing that bits can be spent on, in the order of a CostIndex.
using Costs = std::vector<rep_cost_item>;

// Numbers everything that bits can be spent on.
class CostIndex {
 public:
  enum Fixed : std::uint8_t { kPacketsOut, kPacketsIn, kOutcomes, kOtherOut, kOtherIn };

  explicit CostIndex(const Schema& schema);

  // For an older schema: has each item count as the one for the same type and field in the host's own.
  void show_as(const CostIndex& own, const SchemaMatch& match);
  std::size_t shown_as(std::size_t item) const { return shown_as_.empty() ? item : shown_as_[item]; }

  // The item for one kind of update of an object type. The items for the type's fields follow it.
  std::uint32_t of_updates(std::size_t type, rep_cost_kind kind) const { return updates_[type][kind]; }
  // The item for an input or a message.
  std::uint32_t of_messages(const Type& type) const { return messages_.at(type.key); }

  const Schema& schema() const { return *schema_; }
  // Every item, with nothing spent.
  const Costs& blank() const { return blank_; }

 private:
  std::uint32_t open(rep_cost_kind kind, bool inbound, rep_type type = 0, std::size_t fields = 0);

  const Schema* schema_;
  Costs blank_;
  std::vector<std::uint32_t> shown_as_;
  std::vector<std::array<std::uint32_t, 3>> updates_;
  boost::unordered_flat_map<rep_type, std::uint32_t> messages_;
};

// Each connection has its own, so that workers share nothing.
class BandwidthProfiler {
 public:
  // Takes the bytes that the connection has sent and received so far, which are not counted.
  BandwidthProfiler(const CostIndex& cost_index, std::uint64_t bytes_out, std::uint64_t bytes_in);

  // Changes to the index of the schema that the client has joined with. Nothing has been charged before that.
  void use(const CostIndex& cost_index) {
    cost_index_ = &cost_index;
    sums_.resize(cost_index.blank().size());
  }

  // For updates that the writer has just added to its packet, after `earlier` others.
  void note_run(const StateWriter& writer, std::size_t earlier, const UpdateRun& run, const View& view,
                const Store& store);
  // For updates that the writer has just made into a transfer. Their bits are charged as its fragments go.
  void note_transfer(const StateWriter& writer, std::span<const ScheduledUpdate> scheduled, const View& view,
                     const Store& store);
  void note_fragment(const FragmentRange& fragment, const FragmentSender& transfers, const View& view);
  // Call it after the packet's runs and fragments. What those did not take is charged as the packet's overhead.
  void note_state_packet(std::size_t bytes);
  // For a packet that holds events, effects or outcomes, or a piece of one.
  void note_messages(std::span<const MessageCost> costs);

  // For a packet from the client, or an item of a batch. `body` is a piece, or what those bits hold or complete.
  void note_arrival(const Envelope& body, std::size_t bits, bool reliable);
  void note_ack(AckCodec& codec, const AckPacket& ack, std::size_t bytes);

  // Takes the bytes that the connection has now sent and received. Any that no call has told of count as "other".
  void add_to(Costs& costs, std::uint64_t bytes_out, std::uint64_t bytes_in) const;

 private:
  struct Sum {
    std::uint64_t count = 0;
    std::uint64_t bits = 0;
  };

  struct Share {
    std::uint32_t item = 0;
    std::size_t bits = 0;
  };

  template <class Visit>
  void itemise(const StateWriter& writer, std::size_t earlier, std::span<const ScheduledUpdate> scheduled,
               const View& view, const Store& store, Visit visit);
  std::vector<Share>& shares_of(std::uint32_t lane) {
    if (lane >= transfers_.size()) transfers_.resize(lane + 1);
    return transfers_[lane];
  }
  void charge(std::uint32_t item, std::size_t count, std::size_t bits) {
    sums_[item].count += count;
    sums_[item].bits += bits;
  }

  const CostIndex* cost_index_;
  std::uint64_t first_out_;
  std::uint64_t first_in_;
  std::vector<Sum> sums_;
  std::size_t in_packet_ = 0;  // The bits of the open state packet that have been charged.
  std::size_t in_pieces_ = 0;  // The bits of a message that is still arriving.
  // For each lane, the items that the transfer's bits belong to, in order. It is empty for a transfer that began before
  // metering did.
  std::vector<std::vector<Share>> transfers_;
  std::vector<FieldSize> fields_;  // Scratch.
};

}  // namespace replicate::impl
