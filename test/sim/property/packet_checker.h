// Checks that the host never puts on the wire what a connection may not see. A Player's link shows it each state packet
// as the host sends it, even one that is then lost.
//
// Since it misses no packet, each update must leave it with exactly what the connection was allowed to see of that
// object, in the tick when the update was made.
#pragma once

#include <array>
#include <map>
#include <memory>
#include <vector>

#include "codec/encoding.h"
#include "codec/state/state_reader.h"
#include "sim/property/failures.h"
#include "sim/property/history.h"

namespace property {

class PacketChecker {
 public:
  PacketChecker(rep_encoding encoding, Session session, const History& history, Failures& failures);

  void inspect(rep::impl::Bytes packet);

 private:
  // An update that was too large for a packet.
  struct Transfer {
    rep::impl::Buffer bytes;
    std::vector<bool> heard;
    std::size_t missing = 0;
  };

  bool decode(rep::impl::Bytes packet, rep::impl::StateHeader& header, rep::impl::StateBody& body);
  void collect(const rep::impl::StateFragment& fragment, rep_tick frozen);
  void check(const rep::impl::Update& update, rep_tick tick);

  Session session_;
  const History* history_;
  Failures* failures_;
  rep::impl::ObjectStatePool pool_;
  std::unique_ptr<rep::impl::StateReader> reader_;
  rep::impl::SlotStates held_;
  std::map<std::uint32_t, const Timeline*> timelines_;  // By slot.
  // By the tick in which the update was encoded, and by lane.
  std::map<std::pair<rep_tick, std::uint32_t>, Transfer> transfers_;
  Digest digest_;
};

}  // namespace property
