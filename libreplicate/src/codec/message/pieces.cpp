#include "codec/message/pieces.h"

#include <string>

namespace replicate::impl {

Error read_joined(MessageForm form, Bytes packet, Envelope& body) {
  Error error = read_packet(form, packet, body);
  if (auto* batch = std::get_if<envelope::Batch>(&body)) batch->joined = true;
  return error;
}

Error Assembler::read(MessageForm form, Bytes packet, std::size_t max_size, Envelope& body, bool& complete) {
  // What an envelope may add to the message inside it.
  constexpr std::uint64_t kMostEnvelopeOverhead = 1024;
  if (total_ == 0) bytes_ = Buffer();
  if (Error error = read_packet(form, packet, body)) return error;
  const auto* piece = std::get_if<envelope::Piece>(&body);
  complete = piece == nullptr;
  if (complete) return {};
  if (piece->total > (form == MessageForm::Packed ? most_bytes_for(max_size) : max_size + kMostEnvelopeOverhead)) {
    return {REP_OVER_LIMIT,
            "a message of " + std::to_string(piece->total) + " bytes passes the limit of " + std::to_string(max_size)};
  }
  if (total_ == 0) total_ = piece->total;
  if (piece->effect != 0 || piece->total != total_ || piece->bytes.empty() ||
      piece->bytes.size() > total_ - bytes_.size()) {
    return {REP_BAD_PACKET, "a piece does not belong to its message"};
  }
  bytes_.insert(bytes_.end(), piece->bytes.begin(), piece->bytes.end());
  if (bytes_.size() < total_) return {};
  total_ = 0;
  complete = true;
  return read_joined(form, bytes_, body);
}

}  // namespace replicate::impl
