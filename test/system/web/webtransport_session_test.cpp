// HTTP/3 and WebTransport without a network. Each test runs twice: with its bytes whole, and with one byte at a time.
#include <map>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "system/web/quic_peer.h"
#include "webtransport/client_session.h"
#include "webtransport/server_session.h"

namespace replicate::web_impl {
namespace {

using http3::Buffer;
using http3::ErrorCode;
using http3::StreamId;
using Lines = std::vector<std::string>;

Buffer operator+(Buffer left, const Buffer& right) {
  left.insert(left.end(), right.begin(), right.end());
  return left;
}

Buffer client_settings() { return {0, 4, 2, 0x33, 1}; }
Buffer server_settings() { return http3::control_stream_start(http3::Role::Server); }
Buffer packet_stream_start() { return {0x40, 0x41, 0}; }
Buffer response(const char* status) { return http3::headers_frame({{":status", status}}); }

Buffer request_with(const http3::Field& extra) {
  http3::Fields fields = session_request();
  fields.push_back(extra);
  return http3::headers_frame(fields);
}

Buffer request() { return request_with({"origin", "https://game.example"}); }

std::string closed_with(Code code) { return "closed " + std::to_string(static_cast<int>(code)); }

// A session, and all that it has written and reported.
class SessionProbe : http3::StreamWriter {
 public:
  SessionProbe(http3::Role role, bool bytewise) : bytewise_(bytewise) {
    if (role == http3::Role::Server) {
      session = std::make_unique<ServerSession>(1, events_, context_);
    } else {
      session = std::make_unique<ClientSession>(1, events_, Url{Scheme::WebTransport, "::1", 7, "/a?b"});
    }
    session->start(*this);
  }

  void feed(StreamId id, const Buffer& bytes, bool fin = false) {
    if (!bytewise_) return session->on_stream(id, bytes, fin);
    for (const std::uint8_t& byte : bytes) session->on_stream(id, {&byte, 1}, false);
    if (fin) session->on_stream(id, {}, true);
  }

  void open_server() {
    feed(2, client_settings());
    feed(0, request());
    feed(4, packet_stream_start());
    EXPECT_EQ(events(), Lines{"opened"});
  }

  // Takes the events so far. A packet is shown as its class and its text.
  Lines events() {
    Lines lines;
    for (TransportEvent event; events_.pop(event);) {
      const std::string text(event.bytes.begin(), event.bytes.end());
      const std::array<std::string, 3> by_kind = {"opened", std::to_string(static_cast<int>(event.traffic)) + text,
                                                  closed_with(event.code)};
      lines.push_back(by_kind.at(static_cast<std::size_t>(event.kind)));
      reason = event.reason;
    }
    return lines;
  }

  std::string sent_field(StreamId id, std::string_view name) {
    http3::Bytes bytes = written[id];
    http3::Fields fields;
    EXPECT_FALSE(http3::decode_fields(http3::RecordReader().read(bytes).value().bytes, fields));
    return std::string(http3::find_field(fields, name).value_or(""));
  }

  std::unique_ptr<Session> session;
  std::map<StreamId, Buffer> written;
  std::map<StreamId, ErrorCode> resets;
  std::vector<StreamId> finished;
  std::vector<Buffer> datagrams;
  std::string reason;
  bool stalled = false;

 private:
  void write(StreamId id, http3::Bytes bytes) override {
    written[id].insert(written[id].end(), bytes.begin(), bytes.end());
  }
  void finish(StreamId id) override { finished.push_back(id); }
  void reset(StreamId id, ErrorCode code) override { resets[id] = code; }
  void write_datagram(http3::Bytes header, http3::Bytes payload) override {
    datagrams.push_back(Buffer(header.begin(), header.end()) + Buffer(payload.begin(), payload.end()));
  }
  std::size_t max_datagram_size() const override { return 4; }
  bool is_stalled(StreamId /*id*/) const override { return stalled; }

  bool bytewise_;
  Context context_{WebConfig{.origins = {"https://game.example"}}};
  EventQueue events_;
};

class WebTransportSession : public ::testing::TestWithParam<bool> {
 protected:
  SessionProbe server{http3::Role::Server, GetParam()};
  SessionProbe client{http3::Role::Client, GetParam()};
};

INSTANTIATE_TEST_SUITE_P(Bytewise, WebTransportSession, ::testing::Bool());

TEST(Varint, HasTheEncodingsOfRfc9000) {
  const std::map<std::uint64_t, Buffer> samples = {
      {37, {0x25}},
      {64, {0x40, 0x40}},
      {15'293, {0x7b, 0xbd}},
      {494'878'333, {0x9d, 0x7f, 0x3e, 0x7d}},
      {151'288'809'941'952'652, {0xc2, 0x19, 0x7c, 0x5e, 0xff, 0x14, 0xe8, 0x8c}}};
  for (const auto& [value, encoded] : samples) {
    Buffer written;
    http3::append_varint(written, value);
    EXPECT_EQ(written, encoded);
    http3::Bytes input = encoded;
    EXPECT_EQ(http3::read_varint(input), value);
  }
}

TEST_P(WebTransportSession, OpensWhicheverOfSettingsRequestAndStreamComesFirst) {
  const std::map<StreamId, Buffer> streams = {
      {0, request()}, {2, client_settings()}, {4, packet_stream_start() + Buffer{0, 2, 'h', 'i'}}};
  std::array<StreamId, 3> order = {0, 2, 4};
  do {
    SessionProbe probe(http3::Role::Server, GetParam());
    for (const StreamId id : order) {
      EXPECT_EQ(probe.events(), Lines{});
      probe.feed(id, streams.at(id));
    }
    EXPECT_EQ(probe.events(), (Lines{"opened", "0hi"}));
    EXPECT_EQ(probe.sent_field(0, ":status"), "200");
  } while (std::ranges::next_permutation(order).found);
}

TEST_P(WebTransportSession, SkipsWhatItDoesNotKnow) {
  const Buffer reserved_frame = {0x40, 0x40, 3, 4, 4, 4};
  server.feed(2, Buffer{0, 4, 4, 0x21, 9, 0x33, 1} + reserved_frame + Buffer{0x0d, 1, 8, 7, 1, 3});
  server.feed(6, {0x21, 0, 4, 1}, true);
  server.feed(10, {2, 0x20});
  server.feed(14, {3, 0x40, 0x7f, 0x80, 0x01});
  server.feed(18, {0x40, 0x54, 0, 1, 2});
  server.session->on_reset(18);
  server.session->on_reset(22);
  server.feed(0, reserved_frame + request() + reserved_frame + http3::capsule_frame(0x17, Buffer(3000)));
  server.feed(4, packet_stream_start());
  EXPECT_EQ(server.events(), Lines{"opened"});
}

TEST_P(WebTransportSession, AnswersEachViolationWithItsError) {
  struct Case {
    StreamId stream;
    Buffer bytes;
    ErrorCode error;
    bool fin = false;
  };
  const auto headers = http3::headers_frame;
  const std::vector<Case> cases = {
      {2, {0, 0x21, 0}, ErrorCode::MissingSettings},
      {2, {0, 4, 0, 4, 0}, ErrorCode::FrameUnexpected},
      {2, {0, 4, 0, 1, 0}, ErrorCode::FrameUnexpected},
      {2, {0, 4, 0, 6, 0}, ErrorCode::FrameUnexpected},
      {2, {0, 4, 0}, ErrorCode::ClosedCriticalStream, true},
      {2, {0, 4, 1, 0x33}, ErrorCode::Frame},
      {2, {0, 4, 2, 2, 0}, ErrorCode::Settings},
      {2, {0, 4, 2, 0x33, 2}, ErrorCode::Settings},
      {2, {0, 4, 4, 6, 1, 6, 1}, ErrorCode::Settings},
      {2, {0, 4, 0x7f, 0xff}, ErrorCode::ExcessiveLoad},
      {2, {0, 4, 0, 7, 2, 0, 0}, ErrorCode::Frame},
      {2, {0, 4, 0, 7, 0x7f, 0xff}, ErrorCode::Frame},
      {2, {0, 4, 0, 7, 1, 1, 7, 1, 2}, ErrorCode::Id},
      {2, {0, 4, 0, 0x0d, 1, 2, 0x0d, 1, 1}, ErrorCode::Id},
      {2, {0, 4, 0, 3, 1, 0}, ErrorCode::Id},
      {2, {1}, ErrorCode::StreamCreation},
      {2, {2, 0x21}, ErrorCode::QpackEncoderStream},
      {2, {3, 0x80}, ErrorCode::QpackDecoderStream},
      {2, {3}, ErrorCode::ClosedCriticalStream, true},
      {0, {0, 0}, ErrorCode::FrameUnexpected},
      {0, {4, 0}, ErrorCode::FrameUnexpected},
      {0, {1, 5, 0}, ErrorCode::Frame, true},
      {0, {0x21, 0}, ErrorCode::RequestIncomplete, true},
      {0, {1, 0}, ErrorCode::QpackDecompression},
      {0, {1, 3, 2, 0, 0x80}, ErrorCode::QpackDecompression},
      {0, {1, 0x60, 1}, ErrorCode::ExcessiveLoad},
      {0, headers(http3::Fields(300, {":method", "GET"})), ErrorCode::ExcessiveLoad},
      {0, headers({{":method", "CONNECT"}, {":protocol", "webtransport"}, {":authority", "a"}}), ErrorCode::Message},
      {0, headers({{"a", "b"}, {":method", "CONNECT"}, {":authority", "a"}}), ErrorCode::Message},
      {0, request_with({":path", "/again"}), ErrorCode::Message},
      {0, request_with({":status", "200"}), ErrorCode::Message},
      {0, request_with({"Origin", "https://other.example"}), ErrorCode::Message},
      {0, request_with({"origin", "a\r\nb"}), ErrorCode::Message},
      {0, request_with({"connection", "close"}), ErrorCode::Message},
      {0, request_with({"content-length", "0"}), ErrorCode::Message},
      {0, request() + request(), ErrorCode::FrameUnexpected},
      {0, request() + Buffer{0x40, 0x41, 0}, ErrorCode::FrameUnexpected},
      {0, request() + Buffer{0, 2, 0x17, 5}, ErrorCode::Message, true},
      {0, request() + http3::capsule_frame(http3::capsule::kCloseSession, Buffer(3)), ErrorCode::Message},
      {0, request() + http3::capsule_frame(http3::capsule::kCloseSession, Buffer(1029)), ErrorCode::Message},
      {4, {0x40, 0x41, 1}, ErrorCode::Id},
      {4, packet_stream_start() + Buffer(17'000), ErrorCode::ExcessiveLoad},
  };
  for (std::size_t i = 0; i < cases.size(); ++i) {
    SessionProbe probe(http3::Role::Server, GetParam());
    probe.feed(cases[i].stream, cases[i].bytes, cases[i].fin);
    EXPECT_EQ(probe.session->violation().code, cases[i].error) << "case " << i;
    EXPECT_EQ(probe.events(), Lines{closed_with(Code::ProtocolMismatch)}) << "case " << i;
  }
}

TEST_P(WebTransportSession, NeedsExactlyOneControlStreamForAsLongAsItLasts) {
  server.open_server();
  server.session->on_reset(2);
  EXPECT_EQ(server.session->violation().code, ErrorCode::ClosedCriticalStream);
  client.feed(3, server_settings());
  client.feed(7, {0});
  EXPECT_EQ(client.session->violation().code, ErrorCode::StreamCreation);
}

TEST_P(WebTransportSession, RefusesOtherOriginsAndOtherRequests) {
  const Buffer get = http3::headers_frame({{":method", "GET"}, {":scheme", "https"}, {":path", "/"}});
  const std::vector<std::tuple<Buffer, Buffer, const char*>> cases = {
      {client_settings(), request_with({"origin", "https://other.example"}), "403"},
      {client_settings(), get, "501"},
      {{0, 4, 0}, request(), "400"}};
  for (const auto& [settings, bytes, status] : cases) {
    SessionProbe probe(http3::Role::Server, GetParam());
    probe.feed(2, settings);
    probe.feed(0, bytes);
    probe.feed(4, packet_stream_start() + Buffer{0, 1, 'x'});
    EXPECT_EQ(probe.sent_field(0, ":status"), status);
    EXPECT_EQ(probe.finished, std::vector<StreamId>{0});
    EXPECT_THAT(probe.events(), ::testing::ElementsAre(::testing::StartsWith("closed")));
  }
}

TEST_P(WebTransportSession, RejectsFurtherStreamsAndCarriesOn) {
  server.feed(12, {0x40, 0x41, 8, 0, 1, 'y'});
  server.open_server();
  server.feed(8, request());
  server.feed(16, packet_stream_start() + Buffer{0, 1, 'z'});
  server.feed(4, {0, 1, 'x'});
  EXPECT_EQ(server.events(), Lines{"0x"});
  EXPECT_EQ(server.resets, (std::map<StreamId, ErrorCode>{{8, ErrorCode::RequestRejected},
                                                          {12, ErrorCode::BufferedStreamRejected},
                                                          {16, ErrorCode::BufferedStreamRejected}}));
}

TEST_P(WebTransportSession, GivesCreditOnlyToAClientThatKnowsOfIt) {
  server.open_server();
  SessionProbe later(http3::Role::Server, GetParam());
  later.feed(2, {0, 4, 7, 0x33, 1, 0x94, 0xe9, 0xcd, 0x29, 1});
  later.feed(0, request());
  const Buffer max_data = Buffer{0, 13, 0x99, 0x0b, 0x4d, 0x3d, 8} + Buffer(8, 0xff);
  const Buffer max_streams = {0, 6, 0x99, 0x0b, 0x4d, 0x3f, 1, 16};
  EXPECT_EQ(later.written[0], server.written[0] + max_data + max_streams);
}

TEST_P(WebTransportSession, EndsInEachWayThatAPeerCanEndIt) {
  const std::vector<std::pair<std::function<void(SessionProbe&)>, Code>> cases = {
      {[](SessionProbe& probe) {
         probe.feed(4, {0xc0, 2, 0, 13, 0, 1, 'x'});
       },
       Code::Left},
      // The capsule is split between two DATA frames.
      {[](SessionProbe& probe) {
         probe.feed(0, {0, 4, 0x68, 0x43, 5, 0, 0, 4, 0, 0, 13, '!'});
       },
       Code::Left},
      {[](SessionProbe& probe) { probe.feed(0, {}, true); }, Code::Interrupted},
      {[](SessionProbe& probe) {
         probe.feed(4, {0, 9}, true);
       },
       Code::Interrupted},
      {[](SessionProbe& probe) { probe.session->on_reset(0); }, Code::Interrupted},
      {[](SessionProbe& probe) { probe.session->on_reset(4); }, Code::Interrupted},
      {[](SessionProbe& probe) {
         probe.feed(4, {0x04, 0xc4});
       },
       Code::BadPacket},
      {[](SessionProbe& probe) { probe.session->on_datagram({}); }, Code::BadPacket},
      {[](SessionProbe& probe) { probe.session->on_datagram(Buffer{0}); }, Code::BadPacket},
      {[](SessionProbe& probe) {
         probe.session->on_datagram(Buffer{0, 0, 'x'});
       },
       Code::BadPacket},
      {[](SessionProbe& probe) {
         probe.session->on_datagram(Buffer{0, 1} + Buffer(1220));
       },
       Code::BadPacket},
  };
  for (std::size_t i = 0; i < cases.size(); ++i) {
    SessionProbe probe(http3::Role::Server, GetParam());
    probe.open_server();
    cases[i].first(probe);
    probe.session->on_datagram(Buffer{0, 1, 'x'});
    probe.session->end(Code::System, {});
    EXPECT_EQ(probe.events(), Lines{closed_with(cases[i].second)}) << "case " << i;
  }
}

TEST_P(WebTransportSession, TakesOnlyTheDatagramsOfItsOpenSession) {
  server.session->on_datagram(Buffer{0, 1, 'a'});
  server.open_server();
  server.session->on_datagram(Buffer{1, 1, 'b'});
  server.session->on_datagram(Buffer{0, 2, 'c'});
  EXPECT_EQ(server.events(), Lines{"2c"});
}

TEST_P(WebTransportSession, SendsALargeUnreliablePacketAsAFrameUnlessTheStreamIsStalled) {
  server.open_server();
  server.session->send(Traffic::State, Buffer{1, 2});
  server.session->send(Traffic::Messages, Buffer{3, 4, 5});
  server.stalled = true;
  server.session->send(Traffic::Messages, Buffer{6, 7, 8});
  server.session->send(Traffic::Reliable, Buffer{9});
  server.session->close(Code::Kicked);
  EXPECT_EQ(server.datagrams, (std::vector<Buffer>{{0, 1, 1, 2}}));
  EXPECT_EQ(server.written[4], (Buffer{0x80, 3, 3, 4, 5, 0, 1, 9, 0xc0, 2, 0, 11}));
  server.feed(4, {0, 1, 'x'}, true);
  EXPECT_EQ(server.events(), Lines{});
}

TEST_P(WebTransportSession, AClientAsksAfterTheSettingsAndOpensAfterTheFinalResponse) {
  EXPECT_FALSE(client.written.contains(0));
  client.feed(3, server_settings());
  EXPECT_EQ(client.sent_field(0, ":authority"), "[::1]:7");
  EXPECT_EQ(client.sent_field(0, ":path"), "/a?b");
  // This GOAWAY spares the request.
  client.feed(3, {7, 1, 4});
  client.feed(0, response("103"));
  EXPECT_EQ(client.events(), Lines{});
  client.feed(0, response("200"));
  EXPECT_EQ(client.events(), Lines{"opened"});
  EXPECT_EQ(client.written[4], packet_stream_start());
}

TEST_P(WebTransportSession, AClientSaysWhyItGotNoSession) {
  const std::vector<std::tuple<Buffer, Buffer, Code, const char*>> cases = {
      {server_settings(), response("403") + Buffer{0, 3, 0x68, 0x43, 0}, Code::Refused, "403"},
      {server_settings(), response("404"), Code::ProtocolMismatch, "404"},
      {server_settings(), response("2x0"), Code::ProtocolMismatch, "malformed"},
      {server_settings() + Buffer{7, 1, 0}, {}, Code::HostClosed, "shutting down"},
      {{0, 4, 0}, {}, Code::ProtocolMismatch, "does not offer WebTransport"}};
  for (const auto& [control, answer, code, words] : cases) {
    SessionProbe probe(http3::Role::Client, GetParam());
    probe.feed(3, control);
    probe.feed(0, answer);
    EXPECT_EQ(probe.events(), Lines{closed_with(code)}) << words;
    EXPECT_THAT(probe.reason, ::testing::HasSubstr(words));
  }
}

}  // namespace
}  // namespace replicate::web_impl
