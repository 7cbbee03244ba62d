// The messages that the players of a ring exchange, and their codec. PeerLinks encodes and decodes every packet with
// it. messages.cpp has the layout of each message in bits.
#pragma once

#include <array>
#include <string>
#include <variant>

#include "base/error.h"
#include "codec/bits.h"
#include "ring/match.h"

namespace replicate::impl::ring {

constexpr std::uint32_t kRingVersion = 1;
constexpr std::size_t kMostAddressBytes = 120;

// One player's inputs for consecutive ticks.
using InputRun = std::vector<Input>;

// The end of one player's inputs: how many there are in all, and the last few of them.
struct InputTail {
  std::uint64_t end = 0;
  InputRun inputs;
};
using InputTails = std::array<InputTail, kMaxPlayers>;

// A running checksum of all the hashes that the game has given, up to and including a tick.
struct Checksum {
  rep_tick tick = 0;
  std::uint32_t chain = 0;
};

// The lobby's messages, which go on the reliable channel.

// From a player to the gatherer.
struct JoinRequest {
  std::uint32_t version = kRingVersion;  // This comes first in every version.
  std::uint64_t fingerprint = 0;
  rep_type input = 0;
  std::uint32_t listed = 0;  // The length of the sender's list of players, or 0 if it has none.
  Player place = 0;          // The sender's position in that list.
  std::string build_id;
  std::string address;  // Where the sender listens.
};

struct Refusal {
  std::uint32_t code = 0;
  std::string reason;
};

// From the gatherer to each player whom it has admitted.
struct PlayerCount {
  std::uint32_t players = 0;
};

// The next bytes of the game's settings. All the pieces come before the Setup.
struct SettingsPiece {
  std::string bytes;
};

// From the gatherer, to start the match.
struct Setup {
  std::uint32_t epoch = 0;  // The id of the first epoch.
  Player player = 0;        // The receiver's number.
  std::uint32_t tick_rate = 0;
  std::uint64_t seed = 0;
  std::vector<std::string> addresses;  // One for each player. They are empty where the receiver knows them already.
};

// The messages of play, which are unreliable. Each is repeated until it has had its effect.

// The packet that carries the inputs round the ring. It visits every member once in each lap, so each member sees each
// run exactly once, and a run needs no tick.
struct RingToken {
  std::uint16_t hop = 0;     // Rises by one each time that the token is passed on.
  bool repeated = false;     // This is a resend, so its TokenAck must not be used to time the round trip.
  std::uint16_t target = 0;  // The low bits of the number of inputs that each member has given when this lap is over.
  std::array<InputRun, kMaxPlayers> runs;
};

// Acknowledges one hop of the token, and echoes its `hop` and `repeated`.
struct TokenAck {
  std::uint16_t hop = 0;
  bool repeated = false;
};

// The heartbeat that every member sends to every other.
struct Status {
  bool stalled = false;        // The sender thinks that the ring has stalled.
  PlayerSet hears = 0;         // The members that the sender has heard lately.
  PlayerSet reaches = 0;       // Those among them that also hear the sender.
  PlayerSet done = 0;          // The players that the sender knows to have finished.
  std::uint32_t promised = 0;  // The highest ballot that the sender has promised.
  Checksum checksum;           // The sender's newest.
};

// The sender's checksums since it last agreed with the receiver, by which to find the first tick of a desync.
struct ChecksumHistory {
  bool asks = false;  // The sender wants the receiver's checksums in return.
  std::vector<Checksum> checksums;
};

// The result of a repair, which ends one epoch and begins the next.
struct Decision {
  std::vector<Player> order;  // The new ring, starting with its server. Empty if all have finished.
  PlayerSet left = 0;         // The members who leave by their own wish, and were not lost.
  bool forked = false;        // It was made without a quorum.
  InputTails tails;           // The agreed end of the inputs of each member of the old ring.
};

// Prepare, Promise, Accept and Accepted are the four messages of Paxos; see recovery/recovery.h. A Prepare with ballot
// 0 asks for no promise. It only collects the members' reports, in order to fork.
struct Prepare {
  std::uint32_t ballot = 0;
};

struct Promise {
  std::uint32_t ballot = 0;
  PlayerSet reaches = 0;
  bool done = false;  // The sender has finished.
  // The ballot in which the sender accepted `value`. If this is 0, `value` holds only the sender's own tails.
  std::uint32_t accepted = 0;
  Decision value;
};

struct Accept {
  std::uint32_t ballot = 0;
  Decision value;
};

struct Accepted {
  std::uint32_t ballot = 0;
};

// A message's index in this list is its kind on the wire, so the order must not change.
using Message = std::variant<JoinRequest, Refusal, PlayerCount, SettingsPiece, Setup, RingToken, TokenAck, Status,
                             ChecksumHistory, Decision, Prepare, Promise, Accept, Accepted>;

// A message with its header.
struct Packet {
  Player from = 0;
  std::uint32_t epoch = 0;  // The id of the epoch in which it was sent, or 0 in the lobby.
  Message message;
};

class MessageCodec {
 public:
  explicit MessageCodec(const Type& input) : input_(&input) {}

  // The most inputs that one player may add in one lap, such that every message of this match fits a packet. It is 0 if
  // not even one input of each player fits.
  std::uint32_t longest_run(const Match& match) const;

  // The bytes last until the next call.
  Bytes write(const Packet& packet);
  // Returns false if the packet is malformed. Otherwise its inputs are valid wire values, and its players are below
  // kMaxPlayers.
  bool read(Bytes bytes, Packet& packet) const;

 private:
  const Type* input_;
  BitWriter out_;
};

}  // namespace replicate::impl::ring
