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

using InputRun = std::vector<Input>;

// How many of a player's inputs there are, and the last of them.
struct InputTail {
  std::uint64_t end = 0;
  InputRun inputs;
};
using InputTails = std::array<InputTail, kMaxPlayers>;

// Of every hash given up to a tick.
struct Checksum {
  rep_tick tick = 0;
  std::uint32_t chain = 0;
};

// Before play, on the reliable channel.

struct JoinRequest {
  std::uint32_t version = kRingVersion;  // This comes first in every version.
  std::uint64_t fingerprint = 0;
  rep_type input = 0;
  std::uint32_t listed = 0;  // The length of the sender's list of players, or 0 if it has none.
  Player place = 0;          // On that list.
  std::string build_id;
  std::string address;
};

struct Refusal {
  std::uint32_t code = 0;
  std::string reason;
};

struct PlayerCount {
  std::uint32_t players = 0;
};

struct SettingsPiece {
  std::string bytes;
};

struct Setup {
  std::uint32_t epoch = 0;
  Player player = 0;
  std::uint32_t tick_rate = 0;
  std::uint64_t seed = 0;
  std::vector<std::string> addresses;
};

// During play, unreliably.

// It visits every member once a lap, so each sees each run once, and a run needs no tick.
struct RingToken {
  std::uint16_t hop = 0;
  bool repeated = false;
  std::uint16_t target = 0;  // The low bits of the number of inputs that each member has given when this lap is over.
  std::array<InputRun, kMaxPlayers> runs;
};

struct TokenAck {
  std::uint16_t hop = 0;
  bool repeated = false;
};

struct Status {
  bool stalled = false;
  PlayerSet hears = 0;
  PlayerSet reaches = 0;  // Those of them that hear it too.
  PlayerSet done = 0;     // Those known to have finished.
  std::uint32_t promised = 0;
  Checksum checksum;
};

struct ChecksumHistory {
  bool asks = false;  // For the receiver's, in return.
  std::vector<Checksum> checksums;
};

// What ends an epoch and begins the next.
struct Decision {
  std::vector<Player> order;  // The new ring, from its server. Empty if all have finished.
  PlayerSet left = 0;         // Those cut out at their own wish.
  bool forked = false;
  InputTails tails;  // For each member of the old ring.
};

// With ballot 0 it asks only for a Promise's report, in order to fork.
struct Prepare {
  std::uint32_t ballot = 0;
};

struct Promise {
  std::uint32_t ballot = 0;
  PlayerSet reaches = 0;
  bool done = false;
  std::uint32_t accepted = 0;  // The ballot of `value`. If 0, only its tails count, and they are the sender's.
  Decision value;
};

struct Accept {
  std::uint32_t ballot = 0;
  Decision value;
};

struct Accepted {
  std::uint32_t ballot = 0;
};

using Message = std::variant<JoinRequest, Refusal, PlayerCount, SettingsPiece, Setup, RingToken, TokenAck, Status,
                             ChecksumHistory, Decision, Prepare, Promise, Accept, Accepted>;

struct Packet {
  Player from = 0;
  std::uint32_t epoch = 0;  // Its id, which tells matches and forks apart too.
  Message message;
};

class MessageCodec {
 public:
  explicit MessageCodec(const Type& input) : input_(&input) {}

  // The longest run with which every message of a match fits a packet. 0 if there is none.
  std::uint32_t longest_run(const Match& match) const;

  // Lasts until the next call.
  Bytes write(const Packet& packet);
  // False if it is malformed. Inputs are valid wire values, and players are below kMaxPlayers.
  bool read(Bytes bytes, Packet& packet) const;

 private:
  const Type* input_;
  BitWriter out_;
};

}  // namespace replicate::impl::ring
