// Encrypted links in memory, with a simulated link beneath the client's that sees and changes their packets.
#include <algorithm>
#include <set>

#include <replicate/simulator.h>
#include <replicate/udp.h>

#include "link/listener/half_open.h"
#include "link/memory_link.h"
#include "link/secure/cipher.h"
#include "unit/link/side.h"

namespace replicate::test {
namespace {

class MemoryPort final : public impl::Endpoint {
 public:
  impl::Error listen(const impl::LinkOptions& /*options*/, std::unique_ptr<impl::Link>& link) const override {
    listener_ = impl::listen_in_memory(nullptr);
    link = std::move(listener_.link);
    return {};
  }
  impl::Error connect(const impl::LinkOptions& options, std::unique_ptr<impl::Link>& link) const override {
    return listener_.endpoint->connect(options, link);
  }
  std::string name() const override { return "memory"; }

 private:
  mutable impl::MemoryListener listener_;
};

struct Encrypted : testing::Test {
  Encrypted() {
    host.listen(encrypted(port, {.key = key}), options);
    wire.set_filter([this](const SimulatedPacket& packet) {
      seen.push_back({packet.direction, packet.traffic, {packet.bytes.begin(), packet.bytes.end()}});
      PacketFate fate;
      if (change) change(fate.bytes.emplace(seen.back().bytes));
      return fate;
    });
  }

  void call(const Encryption& encryption = {}, const impl::LinkOptions& given = {}) {
    client = {};
    run();
    host.heard.clear();
    seen.clear();
    client.connect(encrypted(wire.to(port), encryption), given);
    run();
  }

  void join() {
    call({.server_key = public_key(key)});
    ASSERT_EQ(client.heard, Lines{"opened"});
    ASSERT_EQ(host.heard, Lines{"opened"});
    client.heard.clear();
    host.heard.clear();
  }

  void run() {
    for (int i = 0; i < 10; ++i) {
      client.run(now += kMillisecond);
      host.run(now);
    }
  }

  // The sender and the receiver.
  std::pair<Side&, Side&> ends(Direction direction) {
    if (direction == Direction::ToHost) return {client, host};
    return {host, client};
  }

  struct Seen {
    Direction direction;
    Traffic traffic;
    impl::Buffer bytes;
  };

  const SecretKey key = generate_key();
  const Endpoint port{new rep_endpoint{std::make_shared<MemoryPort>()}};
  const impl::LinkOptions options{.max_peers = 200, .half_open_per_address = 4};
  std::vector<Seen> seen;
  std::function<void(impl::Buffer&)> change;
  SimulatedLink wire;
  impl::Time now = 0;
  Side host;
  Side client;
};

constexpr Direction kDirections[] = {Direction::ToHost, Direction::ToClient};

TEST_F(Encrypted, CarriesTheLargestPacketHidden) {
  join();
  const std::string largest(impl::kMaxPacket, 'x');
  for (const Direction direction : kDirections) {
    const auto [from, to] = ends(direction);
    from.send(Channel::State, largest);
    run();
    EXPECT_EQ(to.heard, Lines{"S:" + largest});
    EXPECT_EQ(seen.back().bytes.size(), impl::kMaxSealedPacket);
    EXPECT_LT(std::ranges::count(seen.back().bytes, 'x'), 50);
  }
  EXPECT_EQ(client.link->remote_key(), key_text(public_key(key)));
}

TEST_F(Encrypted, AnUnreliablePacketThatIsChangedRepeatedMovedOrReflectedIsDroppedAndCounted) {
  for (const Direction direction : kDirections) {
    join();
    const auto [from, to] = ends(direction);
    const std::uint64_t before = to.counts().undecryptable;
    constexpr std::size_t kBits = 8 * (4 + kEncryptionOverhead);
    std::size_t bit = 0;
    change = [&](impl::Buffer& packet) {
      packet[bit / 8] ^= static_cast<std::uint8_t>(1U << bit % 8);
      ++bit;
    };
    for (std::size_t i = 0; i < kBits; ++i) from.send(Channel::State, "evil");
    run();
    change = nullptr;
    from.send(Channel::State, "good");
    run();
    const impl::Buffer good = seen.back().bytes;
    wire.inject(direction, Traffic::State, good);
    wire.inject(direction, Traffic::Messages, good);
    wire.inject(direction, Traffic::Messages, {});
    wire.inject(direction == Direction::ToHost ? Direction::ToClient : Direction::ToHost, Traffic::State, good);
    run();
    EXPECT_EQ(to.heard, Lines{"S:good"});
    EXPECT_TRUE(from.heard.empty());
    EXPECT_EQ(to.counts().undecryptable - before, kBits + 3);
  }
}

TEST_F(Encrypted, AChangedOrRepeatedReliablePacketInterruptsBothSides) {
  for (const Direction direction : kDirections) {
    for (const bool repeat : {false, true}) {
      join();
      const auto [from, to] = ends(direction);
      from.send(Channel::Reliable, "one");
      run();
      if (repeat) {
        wire.inject(direction, Traffic::Reliable, seen.back().bytes);
      } else {
        change = [](impl::Buffer& packet) { packet.back() ^= 1U; };
        from.send(Channel::Reliable, "two");
        client.run(now);
        change = nullptr;
        from.send(Channel::Reliable, "three");
      }
      run();
      EXPECT_EQ(to.heard, (Lines{"R:one", closed(REP_INTERRUPTED)}));
      EXPECT_EQ(from.heard, Lines{closed(REP_INTERRUPTED)});
    }
  }
}

TEST_F(Encrypted, NoChangedByteOfTheHandshakeOpensTheHost) {
  const std::size_t sizes[] = {40, 104, kEncryptionOverhead};
  for (const std::size_t size : sizes) {
    for (std::size_t at = 0; at < size; ++at) {
      change = [&](impl::Buffer& packet) {
        if (packet.size() == size) packet[at] ^= 0x80U;
      };
      call();
      EXPECT_TRUE(host.heard.empty()) << size << " " << at;
      ASSERT_FALSE(client.heard.empty());
      EXPECT_TRUE(client.heard.back().starts_with("closed"));
    }
  }
}

TEST_F(Encrypted, ARecordingOfAWholeConnectionOpensNothing) {
  join();
  client.send(Channel::Reliable, "pay");
  run();
  const std::vector<Seen> recording = seen;
  call({.plain = true});
  for (const Seen& packet : recording) {
    if (packet.direction == Direction::ToHost) client.link->send(client.peer, Channel::Reliable, packet.bytes);
    run();
  }
  EXPECT_TRUE(host.heard.empty());
  EXPECT_EQ(client.heard.back(), closed(REP_INTERRUPTED));
}

TEST_F(Encrypted, AnotherServerThanThePinnedOneGetsOnlyTheGreeting) {
  const PublicKey other = public_key(generate_key());
  for (const bool by_options : {false, true}) {
    call({.server_key = by_options ? public_key(key) : other}, {.pinned_key = by_options ? key_text(other) : ""});
    EXPECT_EQ(client.heard, Lines{closed(REP_KEY_MISMATCH)});
    EXPECT_NE(client.reason.find(key_text(public_key(key))), std::string::npos);
    EXPECT_TRUE(host.heard.empty());
    EXPECT_EQ(std::ranges::count(seen, Direction::ToHost, &Seen::direction), 1);
  }
}

TEST_F(Encrypted, OnlyTheSameMatchKeyOpensALink) {
  host.listen(encrypted(port, {.match_key = "sesame"}), options);
  call({.match_key = "sesame"});
  client.send(Channel::State, "hello");
  run();
  EXPECT_EQ(host.heard, (Lines{"opened", "S:hello"}));

  const char* const cases[][3] = {
      {"sesame", "Sesame", "another match key"}, {"sesame", "", "needs a match key"}, {"", "sesame", "or none"}};
  for (const auto& [ours, theirs, reason] : cases) {
    client = {};
    host.listen(encrypted(port, {.match_key = ours}), options);
    call({.match_key = theirs});
    EXPECT_EQ(client.heard, Lines{closed(REP_KEY_MISMATCH)});
    EXPECT_NE(client.reason.find(reason), std::string::npos) << client.reason;
    EXPECT_TRUE(host.heard.empty());
    EXPECT_EQ(std::ranges::count(seen, Direction::ToClient, &Seen::direction), 0);
  }
}

// The same text under the same key and nonce would give the same bytes.
TEST_F(Encrypted, NoKeyStreamRepeatsAcrossChannelsDirectionsReconnectsAndRestarts) {
  std::set<impl::Buffer> streams;
  for (int round = 0; round < 6; ++round) {
    if (round % 2 == 0) host.listen(encrypted(port, {.key = key}), options);
    join();
    seen.clear();
    for (int i = 0; i < 30; ++i) {
      for (const Side* side : {&host, &client}) side->send(static_cast<Channel>(i % 3), std::string(16, '0'));
    }
    run();
    for (const Seen& packet : seen) streams.emplace(packet.bytes.begin() + 3, packet.bytes.begin() + 19);
  }
  EXPECT_EQ(streams.size(), 6U * 60);
}

TEST_F(Encrypted, StalledHandshakesAreEvictedOldestFirstAndThenTimedOut) {
  std::vector<Side> stallers(10);
  for (Side& staller : stallers) {
    staller.connect(port);
    staller.run(now);
  }
  join();
  host.run(now += kSecond);
  for (std::size_t i = 0; i < stallers.size(); ++i) {
    stallers[i].run(now);
    EXPECT_EQ(stallers[i].heard.back(), i < 6 ? closed(REP_OVER_LIMIT) : "opened");
  }
  host.run_to(now += 4 * kSecond);
  EXPECT_EQ(host.counts().over_half_open, 6U);
  EXPECT_EQ(host.counts().over_handshake_time, 4U);
  EXPECT_TRUE(host.heard.empty());
}

TEST_F(Encrypted, ACrowdIsAnsweredAFewAtATimeAndInOrder) {
  std::vector<Side> crowd(100);
  for (Side& caller : crowd) {
    caller.connect(encrypted(port));
    caller.run(now);
  }
  for (const std::size_t answered : {32U, 64U, 96U, 100U}) {
    host.run(now += kSecond);
    for (std::size_t i = 0; i < crowd.size(); ++i) {
      crowd[i].run(now);
      ASSERT_EQ(crowd[i].heard, i < answered ? Lines{"opened"} : Lines{});
    }
  }
}

TEST(HalfOpen, ABusyAddressNeitherDelaysNorEvictsAQuietOne) {
  std::vector<impl::HalfOpen> all;
  for (std::uint64_t i = 0; i < 50; ++i) all.push_back({.id = i, .ip = i == 25 ? 2U : 1U, .sequence = i});
  auto next = all;
  common::select_next_to_answer(next, 2);
  EXPECT_EQ(next.at(1).id, 25U);
  common::select_to_evict(all, impl::HalfOpenLimits({}), 2, 0);
  EXPECT_EQ(all.size(), 48U);
  EXPECT_TRUE(std::ranges::none_of(all, [](const auto& peer) { return peer.id == 25 || peer.id == 49; }));
}

TEST(Cipher, TakesLatePacketsWithinItsWindowAndNoGapInReliableOnes) {
  impl::Cipher sender({});
  impl::Cipher receiver({});
  impl::Cipher::Scratch scratch{};
  const auto seal = [&](Channel channel) {
    const impl::Bytes sealed = sender.seal(channel, {}, scratch);
    return impl::Buffer(sealed.begin(), sealed.end());
  };
  std::vector<impl::Buffer> packets(70'000);
  for (impl::Buffer& packet : packets) packet = seal(Channel::State);
  EXPECT_TRUE(receiver.open(Channel::State, packets.back(), scratch));
  EXPECT_TRUE(receiver.open(Channel::State, packets.end()[-1024], scratch));
  EXPECT_FALSE(receiver.open(Channel::State, packets.end()[-1025], scratch));
  EXPECT_TRUE(receiver.open(Channel::Messages, seal(Channel::Messages), scratch));
  seal(Channel::Reliable);
  EXPECT_FALSE(receiver.open(Channel::Reliable, seal(Channel::Reliable), scratch));
}

TEST(Keys, OptionsThatContradictEachOtherAreRefused) {
  if (!HAS_UDP) GTEST_SKIP() << "This build has no ENet.";
  const std::pair<Endpoint, std::string> cases[] = {
      {udp("127.0.0.1:0", {.key = generate_key(), .plain = true}), "together with plain text"},
      {udp("127.0.0.1:0", {.key = SecretKey{}}), "all zeros"},
      {encrypted(udp("127.0.0.1:0")), "encrypts already"},
  };
  for (const auto& [endpoint, cause] : cases) {
    std::unique_ptr<impl::Link> link;
    EXPECT_NE(endpoint.handle()->endpoint->listen({}, link).message.find(cause), std::string::npos) << cause;
  }
}

TEST(Keys, AreReadAsPeopleSaveThem) {
  const SecretKey key = generate_key();
  const std::string text = key_text(key);
  std::string upper;
  std::string wide = "\xff\xfe";
  for (const char next : text) upper += static_cast<char>(std::toupper(next));
  for (const char next : "# old\r\n" + text + "\r\n") wide += {next, '\0'};
  for (const std::string& saved : {"\xef\xbb\xbf" + text + "\r\n", upper, wide, "KEY=\"" + text + "\" # ours",
                                   "// " + key_text(generate_key()) + "\r \t“" + text + "”"}) {
    SecretKey read{};
    EXPECT_EQ(parse_key(saved, read).message(), "");
    EXPECT_EQ(key_text(read), text);
  }
}

TEST(Keys, EachMistakeIsNamedWithoutQuotingTheSecret) {
  SecretKey key = generate_key();
  const std::string text = key_text(key);
  const std::pair<std::string, std::string> cases[] = {
      {"", "there is no key"},
      {text.substr(14), "there is no key"},
      {key_text(public_key(key)), "this is a public key"},
      {"-----BEGIN PRIVATE KEY-----", "another kind"},
      {text.substr(0, 77), "63 digits"},
      {text + "0", "65 digits"},
      {text.substr(0, 77) + "O", "character 64"},
      {text + "\n" + key_text(generate_key()), "more than one"},
  };
  for (const auto& [saved, cause] : cases) {
    const std::string message = parse_key(saved, key).message();
    EXPECT_NE(message.find(cause), std::string::npos) << message;
    EXPECT_EQ(message.find(text.substr(20, 8)), std::string::npos);
  }
  PublicKey pin{};
  EXPECT_TRUE(parse_key(text, pin).message().starts_with("this is a secret key"));
}

}  // namespace
}  // namespace replicate::test
