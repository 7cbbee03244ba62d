#include "codec/message/pieces.h"

#include <string>

namespace replicate::impl {

Error Assembler::read(Bytes packet, std::size_t max_size, Envelope& body, bool& complete) {
  // What an envelope may add to the message inside it.
  constexpr std::size_t kMostEnvelopeOverhead = 1024;
  if (total_ == 0) bytes_ = Buffer();
  if (Error error = read_envelope(packet, body)) return error;
  const auto* piece = std::get_if<envelope::Piece>(&body);
  complete = piece == nullptr;
  if (complete) return {};
  if (piece->total > max_size + kMostEnvelopeOverhead) {
    return {REP_OVER_LIMIT,
            "a message of " + std::to_string(piece->total) + " bytes passes the limit of " + std::to_string(max_size)};
  }
  if (total_ == 0) total_ = piece->total;
  if (piece->total != total_ || piece->bytes.empty() || piece->bytes.size() > total_ - bytes_.size()) {
    return {REP_BAD_PACKET, "a piece does not belong to its message"};
  }
  bytes_.insert(bytes_.end(), piece->bytes.begin(), piece->bytes.end());
  if (bytes_.size() < total_) return {};
  total_ = 0;
  complete = true;
  return read_envelope(bytes_, body);
}

}  // namespace replicate::impl
