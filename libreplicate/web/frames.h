// Frames carry packets on a byte stream: a WebSocket's messages, or WebTransport's one stream. The native transports
// and the browser's all use this header, so it needs only the standard library.
//
//   frame  = header:u16 body        The header is big-endian.
//   header = class:2 length:14      The class is a rep_traffic, or 3 to close. The length is at most 1,219.
//   body   = a packet, or for a close the rep_code:u16, big-endian. Nothing follows a close.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <replicate/base.h>
#include <replicate/packet.h>

namespace replicate::web_impl {

inline constexpr std::size_t kFrameHeader = 2;
inline constexpr std::size_t kMaxFrameBody = kMaxPacketSize + kEncryptionOverhead;
// A WebSocket message holds whole frames, and at most this many bytes.
inline constexpr std::size_t kMaxWebSocketMessage = std::size_t{16} * 1024;
inline constexpr unsigned kCloseClass = 3;

inline void append_u16(std::vector<std::uint8_t>& out, std::size_t value) {
  out.push_back(static_cast<std::uint8_t>(value >> 8U));
  out.push_back(static_cast<std::uint8_t>(value));
}

// The packet must have at most kMaxFrameBody bytes.
inline void append_frame(std::vector<std::uint8_t>& out, Traffic traffic, PacketBytes packet) {
  append_u16(out, static_cast<std::size_t>(traffic) << 14U | packet.size());
  out.insert(out.end(), packet.begin(), packet.end());
}

inline void append_close_frame(std::vector<std::uint8_t>& out, Code code) {
  append_u16(out, kCloseClass << 14U | 2U);
  append_u16(out, static_cast<std::size_t>(code));
}

// Returns the code that a peer's number stands for. A later release may send numbers that this one does not know.
inline Code close_code(std::uint64_t number) {
  return number != 0 && number <= 0xffff ? static_cast<Code>(number) : Code::Left;
}

struct Frame {
  enum class Kind {
    Incomplete,  // The input ran out.
    Packet,
    Close,
    Malformed,  // The stream cannot be read any further.
  };

  Kind kind = Kind::Incomplete;
  Traffic traffic = Traffic::Reliable;
  PacketBytes packet = {};  // It is aligned to 8 bytes, and lasts until the reader's next call.
  Code code = Code::Ok;     // Why the peer closed.
};

// Reads the frames of one stream, which may arrive in pieces of any size. It holds at most one frame.
class FrameReader {
 public:
  // Takes bytes off the front of `input` until it has a whole frame. After a close, any byte is malformed.
  Frame next(PacketBytes& input) {
    if (ended_) return {input.empty() ? Frame::Kind::Incomplete : Frame::Kind::Malformed};
    for (; header_size_ < kFrameHeader; ++header_size_) {
      if (input.empty()) return {};
      header_ = static_cast<std::uint16_t>(header_ << 8U | input.front());
      input = input.subspan(1);
    }
    const unsigned frame_class = header_ >> 14U;
    const std::size_t length = header_ & 0x3fffU;
    if (length > kMaxFrameBody || (frame_class == kCloseClass && length != 2)) {
      ended_ = true;
      return {Frame::Kind::Malformed};
    }
    const std::size_t taken = std::min(length - body_size_, input.size());
    std::copy_n(input.begin(), taken, body_.begin() + static_cast<std::ptrdiff_t>(body_size_));
    input = input.subspan(taken);
    body_size_ += taken;
    if (body_size_ < length) return {};

    header_size_ = body_size_ = 0;
    if (frame_class != kCloseClass) {
      return {Frame::Kind::Packet, static_cast<Traffic>(frame_class), {body_.data(), length}};
    }
    ended_ = true;
    return {.kind = Frame::Kind::Close, .code = close_code(body_[0] * 256U + body_[1])};
  }

  // Returns whether a frame has begun and not ended, which is an error at the end of a WebSocket message.
  bool inside_frame() const { return header_size_ != 0; }

 private:
  alignas(8) std::array<std::uint8_t, kMaxFrameBody> body_{};
  std::size_t body_size_ = 0;
  std::size_t header_size_ = 0;
  std::uint16_t header_ = 0;
  bool ended_ = false;
};

}  // namespace replicate::web_impl
