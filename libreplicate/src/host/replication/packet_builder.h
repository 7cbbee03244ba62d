// Writes one client's state packets for one send, once the scheduler has chosen. It opens and sends packets as they
// fill, marks each update as sent, and remembers what every packet held, for when acknowledgements.h learns its fate.
#pragma once

#include "host/replication/selection.h"
#include "host/session/connection.h"

namespace replicate::impl {

// The tick that a send is for.
struct SendTime {
  rep_tick tick = 0;
  Stamp stamp = 0;  // The same tick, as change records count.
  Time now = 0;
};

class PacketBuilder {
 public:
  // The packets take at most `room` bytes in all.
  PacketBuilder(Connection& connection, StateWriter& writer, const Store& store, rep_host_stats& stats, SendTime time,
                std::size_t room)
      : connection_(&connection), writer_(&writer), store_(&store), stats_(&stats), time_(time), room_(room) {}

  void add(const Selection& selection);
  // Adds as much as fits of the codebook that the client is due, if any.
  void add_codebook();
  // Fills the room that is left with the fragments that are waiting.
  void add_fragments();
  // Sends the last packet. With `at_least_one`, a send that had nothing to say sends an empty one. So does one
  // whose heartbeat is due.
  void finish(bool at_least_one);
  std::size_t room_left() const { return room_; }

 private:
  void add(UpdateRun run, std::size_t together);
  void add_bundle(UpdateRun run);
  UpdateRun write(const UpdateRun& run);
  bool open(std::uint32_t bundle_place = 0);
  void close();

  Connection* connection_;
  StateWriter* writer_;
  const Store* store_;
  rep_host_stats* stats_;
  SendTime time_;
  std::size_t room_;
  bool sent_any_ = false;
  bool open_ = false;
  // The rest are of the packet that is open.
  std::size_t limit_ = 0;  // In bits.
  bool tells_round_trip_ = false;
  bool has_codebook_ = false;
  std::size_t updates_ = 0;  // In the open packet.
  SentPackets::Packet packet_;
};

}  // namespace replicate::impl
