// The envelopes of protocol.fbs as plain structs, so that only the codec sees FlatBuffers. An envelope is one unit of
// the handshake or of the traffic in messages. Hosts and clients read them when they receive, and write them as they
// queue what they will send.
//
// protocol.fbs describes each member. The structs do not own the bytes and the text that they point to.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

#include <replicate/c/client.h>

#include "base/bytes.h"
#include "base/error.h"
#include "codec/wire_level.h"

namespace replicate::impl {

constexpr std::uint32_t kProtocolVersion = 1;
// A hello travels inside the Join and has no ticket of its own. Where the wire or the public API needs one for it, it
// is this. The tickets of requests and commands count from 1.
constexpr rep_ticket kHelloTicket = 0;

// How a connection's messages travel once it has joined: each in an envelope of its own, or bit-packed in batches.
enum class MessageForm : std::uint8_t { Envelopes, Packed };

constexpr MessageForm message_form(rep_encoding encoding, WireLevel level) {
  return level >= 2 && encoding != REP_ENCODING_TABLES ? MessageForm::Packed : MessageForm::Envelopes;
}

class TableValue;

namespace envelope {

struct Join {
  std::uint32_t protocol = kProtocolVersion;
  std::uint64_t fingerprint = 0;
  std::string_view build_id;
  std::uint8_t encoding = 0;
  Bytes hello;
  std::string_view token = {};
  bool resumable = false;
  WireLevel level = 1;
  std::uint32_t revision = 0;
  std::vector<std::uint64_t> accepts = {};
};

// A Join has at most so many fingerprints in `accepts`. A host ignores any more.
constexpr std::size_t kMostAccepts = 16;

struct Goodbye {
  rep_code code = REP_OK;
  std::string_view reason;
};

struct Welcome {
  rep_connection connection = 0;
  rep_tick tick = 0;
  std::uint16_t tick_rate = 0;
  std::uint16_t send_interval = 0;
  Bytes secret = {};
  std::uint32_t patience_ms = 0;
  WireLevel level = 1;
  bool y_is_up = false;
};

struct Resume {
  rep_connection connection = 0;
  Bytes secret;
  std::uint32_t attempt = 0;
  std::uint64_t received = 0;
};

struct Resumed {
  rep_tick tick = 0;
  std::uint64_t received = 0;
};

struct Pause {
  bool paused = false;
};

struct Receipt {
  std::uint64_t received = 0;
};

struct Predict {
  std::vector<rep_id> start;
  std::vector<rep_id> stop;
};

// A Predict names at most so many objects, which lets it fit one packet.
constexpr std::size_t kMostPredictIds = 128;

struct Blend {
  std::uint16_t age = 0;
  std::uint16_t span = 0;

  bool operator==(const Blend&) const = default;
};

struct Lag {
  rep_id id = 0;
  float ticks = 0;
  Blend blend = {};

  bool operator==(const Lag&) const = default;
};

// A host takes at most so many lags from one message.
constexpr std::uint32_t kMostLags = 64;

struct Message {
  rep_type type = 0;
  rep_ticket ticket = 0;
  rep_tick tick = 0;
  Bytes body;
  float fraction = 0;
  std::vector<Lag> lags = {};
  std::optional<std::uint16_t> frame = {};
  // A message from a batch has no `body`. Its value has been read already.
  TableValue* unpacked = nullptr;
};

// The last word on a hello, request or command. Its status is never REP_STATUS_UNKNOWN, which a client gives by itself
// to a message whose outcome it did not hear.
struct Outcome {
  rep_ticket ticket = 0;
  rep_status status = REP_STATUS_ACCEPTED;
  std::int64_t refusal = 0;
};

// Tells a client that the host has its message, and that the Outcome is still to come. On the wire it is an Outcome
// whose status is Deferred.
struct Deferral {
  rep_ticket ticket = 0;
};

struct Progress {
  float done = 0;
};

struct Travel {
  rep_space space = 0;
  rep_tick tick = 0;

  bool operator==(const Travel&) const = default;
};

struct Piece {
  std::uint32_t total = 0;
  Bytes bytes;
  std::uint64_t effect = 0;
  std::uint32_t offset = 0;
};

// A packet of the packed form that holds messages, for a BatchReader. It is no table of protocol.fbs.
struct Batch {
  Bytes bytes;
  bool joined = false;  // It came in pieces, and so must hold just one message.
};

}  // namespace envelope

using Envelope =
    std::variant<envelope::Join, envelope::Goodbye, envelope::Welcome, envelope::Message, envelope::Outcome,
                 envelope::Deferral, envelope::Progress, envelope::Piece, envelope::Resume, envelope::Resumed,
                 envelope::Receipt, envelope::Pause, envelope::Predict, envelope::Travel, envelope::Batch>;

// The count in a Receipt, or nothing for any other envelope.
inline std::optional<std::uint64_t> receipt_in(const Envelope& body) {
  const auto* receipt = std::get_if<envelope::Receipt>(&body);
  return receipt != nullptr ? std::optional(receipt->received) : std::nullopt;
}

Buffer write_envelope(const Envelope& body);
// Verifies untrusted bytes, which must be aligned to 8. `body` points into them.
Error read_envelope(Bytes packet, Envelope& body);

}  // namespace replicate::impl
