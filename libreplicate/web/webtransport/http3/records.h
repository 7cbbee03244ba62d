// Reads and writes QUIC's variable-length integers, and the records that are made of them. HTTP/3's frames and the
// capsules inside them both have this layout:
//
//   record  type:varint length:varint, then that many bytes
//
// The readers take a stream in pieces that may be cut at any byte. Each removes what it reads from the front of
// `input`.
#pragma once

#include <cstdint>
#include <optional>

#include "webtransport/http3/protocol.h"

namespace replicate::web_impl::http3 {

constexpr std::uint64_t kMaxVarint = (std::uint64_t{1} << 62) - 1;

void append_varint(Buffer& out, std::uint64_t value);
void append_record(Buffer& out, std::uint64_t type, Bytes payload);

class VarintReader {
 public:
  // Returns nothing if the input ends first. The next call then continues the same integer.
  std::optional<std::uint64_t> read(Bytes& input);
  bool in_progress() const { return missing_ != 0; }

 private:
  std::uint64_t value_ = 0;
  unsigned missing_ = 0;
};

// For input that is known to be complete.
inline std::optional<std::uint64_t> read_varint(Bytes& input) { return VarintReader().read(input); }

// As much of a record's payload as has arrived. The first piece comes as soon as the length is known, and may be empty.
struct RecordPiece {
  std::uint64_t type = 0;
  std::uint64_t length = 0;  // Of the whole payload.
  Bytes bytes = {};
  bool first = false;
  bool last = false;
};

// It holds no payload, so a record of any length can be skipped.
class RecordReader {
 public:
  RecordReader() = default;
  // For a stream whose first type has been read already.
  explicit RecordReader(std::uint64_t first_type) : type_(first_type) {}

  std::optional<RecordPiece> read(Bytes& input);
  bool in_progress() const { return type_.has_value() || varint_.in_progress(); }

 private:
  VarintReader varint_;
  std::optional<std::uint64_t> type_;
  std::optional<std::uint64_t> length_;
  std::uint64_t missing_ = 0;
};

// Joins a record's pieces in `payload`, and returns whether it is whole. The caller has checked the length.
bool collect(const RecordPiece& piece, Buffer& payload);

}  // namespace replicate::web_impl::http3
