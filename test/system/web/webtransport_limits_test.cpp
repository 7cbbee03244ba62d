// What a WebTransport listener does with floods, and with peers that misbehave beneath HTTP/3.
#include <gnutls/crypto.h>

#include "system/web/quic_forger.h"
#include "system/web/rsa_certificate.h"
#include "system/web/webtransport_network.h"
#include "webtransport/quic/hello_queue.h"
#include "webtransport/quic/settings.h"

namespace replicate::web_impl {
namespace {

using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::SizeIs;

gnutls_session_t tls_of(QuicPeer& peer) {
  return static_cast<gnutls_session_t>(ngtcp2_conn_get_tls_native_handle(peer.connection().handle()));
}

bool is_retry(const http3::Buffer& datagram) { return datagram.at(0) >> 4U == 0xf; }

TEST_F(WebTransportNetwork, SendersThatNeverAnswerHoldOnlyAFewHandshakesAndGetLittleBack) {
  listen();
  std::deque<QuicPeer> silent;
  for (int i = 0; i < 40; ++i) silent.emplace_back(server_url()).step(now);
  add_client(server_url());
  ASSERT_TRUE(run_until([&] { return !server.opened.empty(); }));
  tick(400);
  EXPECT_EQ(server.transport->handshake_counts().over_handshake_timeout, 8U);
  int retries = 0;
  for (QuicPeer& peer : silent) {
    peer.reading = false;
    peer.step(now);
    std::size_t bytes = 0;
    for (const http3::Buffer& datagram : peer.raw_received) bytes += datagram.size();
    EXPECT_LE(bytes, 3 * quic::kMaxSentPayload);
    retries += is_retry(peer.raw_received.at(0)) ? 1 : 0;
  }
  EXPECT_EQ(retries, 32);
}

TEST_F(WebTransportNetwork, AProvenAddressGetsInWhileAFloodUsesUpTheStatelessReplies) {
  listen();
  for (int i = 0; i < 8; ++i) add_peer();
  QuicPeer& player = add_peer();
  player.request_session();
  tick();
  for (int i = 0; i < 30 && server.opened.empty(); ++i) {
    for (int packet = 0; packet < 600; ++packet) peers[0].send_raw(http3::Buffer(30, 0x40));
    tick();
  }
  EXPECT_TRUE(is_retry(player.raw_received.at(0)));
  EXPECT_THAT(server.opened, SizeIs(1));
}

class WebTransportCrowd : public WebTransportNetwork {
 protected:
  std::size_t most_let_in_in_a_tick(const WebConfig& config) {
    options.max_peers = 60;
    listen("webtransport://127.0.0.1:0", config);
    for (int i = 0; i < 60; ++i) add_client(server_url());
    std::size_t most = 0;
    std::size_t before = 0;
    EXPECT_TRUE(run_until([&] {
      most = std::max(most, server.opened.size() - std::exchange(before, server.opened.size()));
      return server.opened.size() == 60;
    }));
    return most;
  }
};

TEST_F(WebTransportCrowd, IsLetInAFewHandshakesAPoll) {
  EXPECT_LE(most_let_in_in_a_tick({}), quic::HelloQueue::kHellosPerRun);
}

TEST_F(WebTransportCrowd, IsLetInMoreSlowlyWithAnRsaKey) {
  EXPECT_LE(most_let_in_in_a_tick({.certificate_file = RsaCertificate().path}), 8U);
}

TEST_F(WebTransportNetwork, PeersThatWereDroppedCannotKeepTheirPlacesFromANewcomer) {
  options.handshakes_per_address = 2;
  listen();
  constexpr std::size_t kRoom = 38;
  for (std::size_t i = 0; i <= kRoom; ++i) open_peer();
  ASSERT_THAT(server.opened, SizeIs(kRoom));

  peers[0].reading = false;
  server.transport->close(server.opened[0], Code::Kicked);
  open_peer();
  open_peer();
  EXPECT_THAT(server.opened, SizeIs(kRoom + 1));
}

TEST_F(WebTransportNetwork, PeersThatNeverAskForASessionAreLimitedAndTimedOut) {
  options.handshakes_per_address = 2;
  listen();
  for (int i = 0; i < 5; ++i) add_peer();
  ASSERT_TRUE(run_until([&] { return std::ranges::all_of(peers, &QuicPeer::has_ended); }));
  EXPECT_EQ(server.transport->handshake_counts().over_handshakes_per_address, 3U);
  EXPECT_EQ(server.transport->handshake_counts().over_handshake_timeout, 2U);
  EXPECT_EQ(peers[0].connection().failure().code(), Code::OverLimit);
  EXPECT_THAT(server.opened, IsEmpty());
  EXPECT_THAT(server.closed, IsEmpty());
}

TEST_F(WebTransportNetwork, AnUnknownVersionIsToldOfVersionOneUnlessItsPacketIsSmall) {
  listen();
  QuicPeer peer(server_url());
  http3::Buffer packet = {0xc0, 0x1a, 0x2a, 0x3a, 0x4a, 1, 0xd1, 1, 0x51};
  for (const std::size_t size : {1199U, 1200U}) {
    packet.resize(size);
    peer.send_raw(packet);
  }
  tick(3);
  peer.reading = false;
  peer.step(now);
  EXPECT_THAT(peer.raw_received, ::testing::ElementsAre(http3::Buffer{0xc0, 0, 0, 0, 0, 1, 0x51, 1, 0xd1, 0, 0, 0, 1}));
}

// Most are the header of an Initial packet of version 1. Its token starts as one from a Retry does.
http3::Buffer random_long_header(support::TestRandom& random) {
  http3::Buffer header = {random.one_of<std::uint8_t>({0xc0, 0xc3, 0xc0, 0xd0, 0xe0, 0xf0}), 0, 0, 0,
                          random.one_of<std::uint8_t>({1, 1, 1, 0, 9})};
  for (int id = 0; id < 2; ++id) {
    const auto length = random.one_of<std::uint8_t>({0, 1, 8, 8, 20, 21, 255});
    header.push_back(length);
    header.resize(header.size() + length, random.byte());
  }
  const auto token_length = random.one_of<std::size_t>({0, 1, NGTCP2_CRYPTO_MAX_RETRY_TOKENLEN, 900});
  http3::append_varint(header, token_length);
  header.resize(header.size() + token_length, NGTCP2_CRYPTO_TOKEN_MAGIC_RETRY);
  http3::append_varint(header, random.one_of<std::uint64_t>({0, 1, 19, 20, 200, 5000}));
  return header;
}

TEST_F(WebTransportNetwork, JunkDatagramsDisturbNoSession) {
  listen();
  QuicPeer& peer = open_peer();
  support::TestRandom random(2);
  for (int i = 0; i < 3000; ++i) {
    http3::Buffer junk(random.one_of<std::size_t>({0, 1, 7, 9, 22, 50, 1200, 1200, 1200}));
    std::ranges::generate(junk, [&] { return random.byte(); });
    const http3::Buffer header = i % 2 == 0 ? random_long_header(random) : http3::Buffer();
    std::copy_n(header.begin(), std::min(junk.size(), header.size()), junk.begin());
    peer.send_raw(junk);
    if (i % 50 == 0) tick();
  }
  peer.send_frame(Traffic::Reliable, http3::Buffer{1});
  EXPECT_TRUE(run_until([&] { return !server.reliable.empty(); }));
  EXPECT_THAT(server.closed, IsEmpty());
}

TEST_F(WebTransportNetwork, ATlsKeyUpdateEndsOnlyItsConnection) {
  listen();
  QuicPeer& peer = open_peer();
  const http3::Buffer key_update = {24, 0, 0, 1, 0};
  ASSERT_EQ(ngtcp2_conn_submit_crypto_data(peer.connection().handle(), quic::kApplicationLevel, key_update.data(),
                                           key_update.size()),
            0);
  ASSERT_TRUE(run_until([&] { return peer.has_ended(); }));
  EXPECT_THAT(peer.connection().failure().message(), HasSubstr("TLS"));
  EXPECT_THAT(server.closed, SizeIs(1));
}

TEST_F(WebTransportNetwork, ALatePacketThatAcknowledgesTheAnswerToTheNextDoesNoHarm) {
  listen();
  QuicPeer& peer = add_peer();
  QuicForger forger(peer);
  peer.request_session();
  tick(30);
  peer.reading = false;
  forger.send(1001, {0x31, 3, 0, 1, 7});  // DATAGRAM
  tick(2);
  forger.send(1000, {0x02, 0x40, forger.latest_number(), 0, 0, 0, 0x31, 3, 0, 1, 8});  // ACK and DATAGRAM
  tick(2);
  EXPECT_THAT(server.unreliable, ::testing::ElementsAre(http3::Buffer{7}, http3::Buffer{8}));
  EXPECT_THAT(server.closed, IsEmpty());
}

TEST_F(WebTransportNetwork, AClientRefusesAServerThatConfirmsTheHandshakeTooSoon) {
  listen();
  QuicPeer& peer = add_peer();
  const QuicForger forger(peer);
  peer.reading = false;
  tick(2);
  const quic::Path path = quic::copy_of(*ngtcp2_conn_get_path(peer.connection().handle()));
  const Time peer_time = DeadlineClock::kStart + now - kTick;
  for (const http3::Buffer& datagram : peer.raw_received) peer.connection().receive({path, datagram}, peer_time);
  ASSERT_FALSE(peer.has_ended());
  peer.connection().receive({path, forger.from_listener({0x1e})}, peer_time);  // HANDSHAKE_DONE
  tick();
  EXPECT_TRUE(peer.has_ended());
}

TEST_F(WebTransportNetwork, AcknowledgementsStillCountAfterThePeerChangesItsKeys) {
  listen();
  QuicPeer& peer = open_peer();
  for (int update = 0; update < 4; ++update) {
    tick(120);
    const Time peer_time = DeadlineClock::kStart + now - kTick;
    ASSERT_EQ(ngtcp2_conn_initiate_key_update(peer.connection().handle(), peer_time.count()), 0);
    peer.send_frame(Traffic::Reliable, http3::Buffer{1});
    server.send(Traffic::Reliable, {2});
    ASSERT_TRUE(run_until([&] { return server.transport->backlog(server.opened[0]) == 0; }));
  }
  EXPECT_THAT(server.reliable, SizeIs(4));
}

// Both ends have the same limit, and the client's is the one that a test can reach into.
TEST_F(WebTransportNetwork, AConnectionEndsWhenItHoldsTooMuchMemory) {
  listen();
  QuicPeer& peer = open_peer();
  peer.send_frame(Traffic::Reliable, http3::Buffer{1});
  tick();
  const http3::Buffer ballast(quic::kMaxConnectionMemory);
  ASSERT_EQ(ngtcp2_conn_submit_crypto_data(peer.connection().handle(), quic::kApplicationLevel, ballast.data(),
                                           ballast.size()),
            0);
  ASSERT_TRUE(run_until([&] { return peer.has_ended(); }));
  EXPECT_EQ(peer.connection().failure().code(), Code::OverLimit);
}

// Returns the datagrams of a hello that takes two, as a browser's does.
std::vector<http3::Buffer> long_hello() {
  quic::UdpSocket tap;
  EXPECT_FALSE(tap.listen(url_of("webtransport://127.0.0.1:0")));
  QuicPeer browser(listener_url(Scheme::WebTransport, tap.local_address()));
  const auto pad = [](gnutls_session_t, gnutls_buffer_t out) {
    return gnutls_buffer_append_data(out, http3::Buffer(1200).data(), 1200);
  };
  EXPECT_EQ(gnutls_session_ext_register(tls_of(browser), "padding", 0x7777, GNUTLS_EXT_TLS, nullptr, pad, nullptr,
                                        nullptr, nullptr, GNUTLS_EXT_FLAG_TLS | GNUTLS_EXT_FLAG_CLIENT_HELLO),
            0);
  browser.step({});
  std::vector<http3::Buffer> datagrams;
  while (const auto datagram = tap.receive()) datagrams.emplace_back(datagram->bytes.begin(), datagram->bytes.end());
  return datagrams;
}

TEST_F(WebTransportNetwork, ForgedAddressesGetNoTurnsThroughAnUnfinishedHello) {
  listen();
  const http3::Buffer first_half = long_hello().at(0);
  QuicPeer(server_url()).send_raw(first_half);
  const SocketAddress listener = SocketAddress::parse("127.0.0.1", url_of(server_url()).port).value();
  for (int round = 0; round < 40 && server.opened.empty(); ++round) {
    tick();
    if (round == 15) add_client(server_url());
    for (int i = 1; i <= 100; ++i) {
      quic::UdpSocket forger;
      ASSERT_FALSE(
          forger.listen(url_of("webtransport://127.1." + std::to_string(round) + '.' + std::to_string(i) + ":0")));
      std::ranges::copy(first_half, forger.buffer().begin());
      forger.send({{}, listener}, 30);
      forger.flush();
    }
  }
  EXPECT_THAT(server.opened, SizeIs(1));
}

// ngtcp2 holds the second datagram without the first only for a proven address.
TEST_F(WebTransportNetwork, AHelloThatStartsInTheMiddleIsAnsweredWithARetry) {
  listen();
  QuicPeer sender(server_url());
  sender.send_raw(long_hello().at(1));
  tick(3);
  sender.reading = false;
  sender.step(now);
  EXPECT_THAT(sender.raw_received, ::testing::ElementsAre(::testing::Truly(is_retry)));
}

// Takes the place of ngtcp2's function that sends TLS's messages. It gives the extension for QUIC an unknown type.
int send_hello_without_parameters(gnutls_session_t tls, gnutls_record_encryption_level_t,
                                  gnutls_handshake_description_t, const void* data, std::size_t size) {
  http3::Buffer hello(quic::unconst(data), quic::unconst(data) + size);
  const auto u16 = [&](std::size_t at) { return hello.at(at) * 256U + hello.at(at + 1); };
  // The header, version, random bytes and empty session id; the ciphers; the compression and the extensions' length.
  std::size_t at = 4 + 2 + 32 + 1;
  at += 2 + u16(at) + 2 + 2;
  while (u16(at) != 0x39) at += 4 + u16(at + 2);
  hello[at] = 0x77;
  auto* reference = static_cast<ngtcp2_crypto_conn_ref*>(gnutls_session_get_ptr(tls));
  return ngtcp2_conn_submit_crypto_data(reference->get_conn(reference), quic::EncryptionLevel{}, hello.data(), size);
}

TEST_F(WebTransportNetwork, AHelloWithoutTransportParametersIsRefused) {
  listen();
  QuicPeer& peer = add_peer();
  gnutls_handshake_set_read_function(tls_of(peer), send_hello_without_parameters);
  ASSERT_TRUE(run_until([&] { return peer.has_ended(); }));
  EXPECT_THAT(peer.connection().failure().message(), HasSubstr("the other side ended TLS"));
}

TEST_F(WebTransportNetwork, APeerThatBreaksHttp3IsToldWhy) {
  listen();
  QuicPeer& peer = open_peer();
  peer.write(QuicPeer::kControlStream, http3::Buffer{http3::frame::kData, 0});
  ASSERT_TRUE(run_until([&] { return peer.has_ended(); }));
  EXPECT_THAT(peer.connection().failure().message(), HasSubstr("HTTP/3 error 261: a frame did not belong"));
  EXPECT_EQ(server.closed.at(0).code(), Code::BadPacket);
}

TEST_F(WebTransportNetwork, APeerThatStopsThePacketStreamIsInterrupted) {
  listen();
  QuicPeer& peer = open_peer();
  ASSERT_EQ(quic::shut_down_stream(peer.connection().handle(), QuicPeer::kPacketStream, 0), 0);
  ASSERT_TRUE(run_until([&] { return !server.closed.empty(); }));
  EXPECT_EQ(server.closed[0].code(), Code::Interrupted);
}

http3::Buffer joined(const std::vector<http3::Buffer>& frames) {
  http3::Buffer payload;
  for (const http3::Buffer& frame : frames) payload.insert(payload.end(), frame.begin(), frame.end());
  return payload;
}

// Encrypts a packet's payload, and decrypts it as a connection does.
http3::Buffer filtered(http3::Buffer payload) {
  const http3::Buffer zeros(16);
  const gnutls_datum_t secret{quic::unconst(zeros.data()), 16};
  gnutls_aead_cipher_hd_t handle = nullptr;
  EXPECT_EQ(gnutls_aead_cipher_init(&handle, GNUTLS_CIPHER_AES_128_GCM, &secret), 0);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): ngtcp2 keeps the number of the cipher there.
  const ngtcp2_crypto_aead cipher{reinterpret_cast<void*>(GNUTLS_CIPHER_AES_128_GCM), 16};
  const ngtcp2_crypto_aead_ctx key{handle};
  const ngtcp2_callbacks callbacks = quic::crypto_callbacks();
  http3::Buffer sealed(payload.size() + cipher.max_overhead);
  callbacks.encrypt(sealed.data(), &cipher, &key, payload.data(), payload.size(), zeros.data(), 12, zeros.data(), 1);
  callbacks.decrypt(payload.data(), &cipher, &key, sealed.data(), sealed.size(), zeros.data(), 12, zeros.data(), 1);
  gnutls_aead_cipher_deinit(handle);
  return payload;
}

TEST(FrameFilter, RemovesNewConnectionIdsAndLetsNoneHide) {
  const http3::Buffer others = joined({{0x03, 9, 0, 1, 0, 1, 2, 0, 0, 0},  // ACK, with two ranges and ECN
                                       {0x0e, 4, 0x40, 0x18, 1, 0x18},     // STREAM, with an offset and a length
                                       {0x1a, 1, 2, 3, 4, 5, 6, 7, 0x18},  // PATH_CHALLENGE
                                       {0x31, 2, 0x18, 0x18}});            // DATAGRAM, with a length
  const http3::Buffer new_id = joined({{0x18, 5, 5, 1}, http3::Buffer(1 + 16, 0x77)});
  const http3::Buffer ping = joined({{1}, http3::Buffer(new_id.size() - 1)});
  EXPECT_EQ(filtered(joined({others, new_id, others, {0x30}, new_id})), joined({others, ping, others, {0x30}, new_id}));
  // ngtcp2 0.12 would read this unassigned type as a STREAM frame, and go on.
  EXPECT_EQ(filtered(joined({{0x2a, 4, 0}, new_id})).front(), 0x20);
  EXPECT_EQ(filtered({0x18, 5, 5, 9, 1}).front(), 0x20);
}

TEST(HelloQueue, AFloodFromOneAddressNeitherDelaysNorDisplacesAnother) {
  const auto from = [](const char* host) { return quic::Datagram{{{}, SocketAddress::parse(host, 1).value()}, {}}; };
  quic::HelloQueue queue;
  for (int i = 0; i < 5000; ++i) queue.push(from(i == 2500 ? "192.0.2.2" : "192.0.2.1"));
  EXPECT_EQ(queue.size(), quic::HelloQueue::kCapacity);
  queue.begin_run(32);
  std::vector<std::string> senders;
  while (const auto hello = queue.pop()) senders.push_back(hello->path.remote.text());
  EXPECT_THAT(senders, SizeIs(quic::HelloQueue::kHellosPerRun));
  EXPECT_THAT(senders, ::testing::Contains("192.0.2.2:1"));
}

}  // namespace
}  // namespace replicate::web_impl
