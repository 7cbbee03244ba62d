// Checks that the host never puts on the wire what a connection may not see. A Player's link shows it each state packet
// as the host sends it, even one that is then lost.
//
// Since it misses no packet, each update must leave it with exactly what the connection was allowed to see of that
// object, in the tick when the update was made.
//
// A predicted delta can be read only with the samples that the client holds. So in that encoding it reads just the
// packets that the client acknowledges, and then each sample must be exactly the host's of its tick.
#pragma once

#include <array>
#include <map>
#include <memory>
#include <vector>

#include "codec/encoding.h"
#include "codec/state/ack_packet.h"
#include "codec/state/state_reader.h"
#include "sim/property/failures.h"
#include "sim/property/history.h"

namespace property {

class PacketChecker {
 public:
  PacketChecker(rep_encoding encoding, rep::impl::WireLevel level, Session session, History& history,
                Failures& failures);

  void inspect(rep::impl::Bytes packet);
  void inspect_reply(rep::impl::Bytes packet);

 private:
  // An update that was too large for a packet.
  struct Transfer {
    rep::impl::Buffer bytes;
    std::vector<bool> heard;
    std::size_t missing = 0;
  };

  struct SentPacket {
    rep_tick tick = 0;
    rep::impl::Buffer bytes;
  };

  void read(rep::impl::Bytes packet, rep::impl::PacketPlace place);
  bool decode(rep::impl::Bytes packet, rep::impl::PacketPlace place, rep::impl::StateBody& body);
  void collect(const rep::impl::StateFragment& fragment, rep_tick frozen);
  void check(const rep::impl::Update& update, rep_tick tick);
  void check_last_values(const rep::impl::Update& removal);

  const rep::impl::Encoding* encoding_;
  Session session_;
  History* history_;
  Failures* failures_;
  rep::impl::ObjectStatePool pool_;
  std::unique_ptr<rep::impl::StateReader> reader_;
  std::unique_ptr<rep::impl::AckCodec> ack_codec_;
  std::uint64_t sequence_ = 0;                  // Of the newest packet. It is 0 before the first.
  std::map<std::uint64_t, SentPacket> unread_;  // By sequence.
  rep::impl::SlotStates held_;
  std::map<std::uint32_t, const Timeline*> timelines_;  // By slot.
  // By the tick in which the update was encoded, and by lane.
  std::map<std::pair<rep_tick, std::uint32_t>, Transfer> transfers_;
  Digest digest_;
  Digest before_;
};

}  // namespace property
