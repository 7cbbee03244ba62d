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

// Decodes every state packet that is sent to one connection, the lost ones too. Since it misses none, each update must
// leave it with exactly what that connection was allowed to see of the object in the tick that the update was made.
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
  std::map<std::uint32_t, const Timeline*> timelines_;                // By slot.
  std::map<std::pair<rep_tick, std::uint32_t>, Transfer> transfers_;  // By the tick of freezing, and lane.
  Digest digest_;
};

}  // namespace property
