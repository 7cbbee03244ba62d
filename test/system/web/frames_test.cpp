// The frames that carry packets on a WebSocket and on WebTransport's stream.
#include "frames.h"

#include <gmock/gmock.h>

namespace replicate::web_impl {
namespace {

using ::testing::ElementsAre;
using FrameBytes = std::vector<std::uint8_t>;

TEST(Frames, HaveTheDocumentedLayout) {
  FrameBytes out;
  append_frame(out, Traffic::Messages, FrameBytes{7, 8, 9});
  append_close_frame(out, Code::Kicked);
  EXPECT_THAT(out, ElementsAre(0x80, 3, 7, 8, 9, 0xc0, 2, 0, 11));
}

TEST(Frames, AreReadAlikeFromPiecesOfAnySize) {
  const std::vector<FrameBytes> packets = {FrameBytes(kMaxFrameBody, 1), {}, {2}, FrameBytes(300, 3)};
  FrameBytes stream;
  for (const FrameBytes& packet : packets) append_frame(stream, Traffic::State, packet);
  for (const std::size_t piece : {1U, 2U, 3U, 1220U, 5000U}) {
    FrameReader reader;
    std::vector<FrameBytes> read;
    for (std::size_t at = 0; at < stream.size(); at += piece) {
      PacketBytes input = PacketBytes(stream).subspan(at, std::min(piece, stream.size() - at));
      for (Frame frame = reader.next(input); frame.kind == Frame::Kind::Packet; frame = reader.next(input)) {
        EXPECT_EQ(frame.traffic, Traffic::State);
        read.emplace_back(frame.packet.begin(), frame.packet.end());
      }
    }
    EXPECT_EQ(read, packets) << piece;
    EXPECT_FALSE(reader.inside_frame());
  }
}

TEST(Frames, ThatAreTooLongOrFollowACloseAreMalformed) {
  for (const FrameBytes& bytes : {FrameBytes{0x04, 0xc4}, FrameBytes{0xc0, 3, 0, 0, 0}, FrameBytes{0xc0, 0}}) {
    PacketBytes input = bytes;
    EXPECT_EQ(FrameReader().next(input).kind, Frame::Kind::Malformed);
  }
  const FrameBytes bytes = {0xc0, 2, 0, 11, 0, 0};
  PacketBytes input = bytes;
  FrameReader reader;
  EXPECT_EQ(reader.next(input).code, Code::Kicked);
  EXPECT_EQ(reader.next(input).kind, Frame::Kind::Malformed);
}

}  // namespace
}  // namespace replicate::web_impl
