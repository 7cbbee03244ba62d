// One client of a random match, with its own version of the schema and its own bad link. It sends random messages and
// inputs, and checks every replica, notice, message and packet that it gets against the record.
#pragma once

#include <replicate/client.h>
#include <replicate/host.h>
#include <replicate/simulator.h>

#include "sim/property/nested/editor.h"
#include "sim/property/nested/record.h"

namespace nested {

class Player {
 public:
  Player(replicate::Host& host, std::size_t seat, std::uint32_t wire_level, std::uint64_t seed, Record& record);

  // A player that is resting sends nothing new, and its link loses nothing.
  void frame(replicate::Time now, bool resting);
  // Says what the player still lacks of the host's present state and of the messages, or returns an empty text.
  std::string lack() const;

 private:
  struct Replica {
    Image mirror;            // This is kept from the notices alone.
    std::size_t moment = 0;  // The earliest that the next notice may show.
  };

  void join();
  void change_link(bool resting);
  void search(const replicate::SimulatedPacket& packet);
  Message as_the_host_gets(const Table& table, const Value& value) const;
  void send();
  void steer();
  void on(const rep_client_notice& notice);
  void on_message(const Table& table, const void* value);
  void on_object(const Table& table, const rep_client_notice& notice);
  void check_moment(const Table& table, const rep_client_notice& notice, const Image& image);
  Image expected(const History& history, const Moment& moment) const;
  std::string lack(rep_id id, const History& history) const;
  void fail(const std::string& what);

  replicate::Host& host_;
  Record& record_;
  std::size_t index_;
  Seat& seat_;
  const Version& version_;
  std::uint32_t wire_level_;
  Random random_;
  Editor editor_;
  std::vector<const Table*> message_tables_;
  replicate::LinkConditions conditions_;
  replicate::SimulatedLink link_;
  replicate::Client client_;
  bool joining_ = false;
  int outage_ = 0;  // Frames for which the link stays cut.
  std::map<rep_id, Replica> replicas_;
};

}  // namespace nested
