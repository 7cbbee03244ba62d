// The link that spreads a host's peers over several sockets, which worker threads serve.
#include "link/listener/sharded_link.h"

#include <algorithm>
#include <map>
#include <set>

#include <replicate/thread_pool.h>

#include "unit/link/loopback.h"

namespace replicate::test {
namespace {

using impl::LinkEvent;
using impl::Peer;
using Kind = LinkEvent::Kind;

std::string text_of(impl::Bytes packet) { return {packet.begin(), packet.end()}; }

// Gives out the events that a test scripts, and logs what it is asked to do.
struct Scripted final : impl::Link {
  explicit Scripted(impl::Log given) : log(given) {}

  bool poll(impl::Time /*now*/, LinkEvent& event) override {
    if (script.empty()) return false;
    event = script.front();
    script.erase(script.begin());
    return true;
  }
  void send(Peer peer, Channel /*channel*/, impl::Bytes packet) override {
    sent_on = std::this_thread::get_id();
    log.info("send " + std::to_string(peer) + " " + text_of(packet));
  }
  void flush(impl::Time /*now*/) override {}
  void close(Peer peer, rep_code code) override { log.warn(std::to_string(peer) + " " + closed(code)); }
  bool closing() const override { return false; }
  std::size_t backlog(Peer /*peer*/) const override { return 100; }
  std::string address(Peer peer) const override { return "peer " + std::to_string(peer); }
  std::string local_address() const override { return "here"; }

  impl::Log log;
  std::vector<LinkEvent> script;
  std::thread::id sent_on;
};

// An executor that, unlike a pool, never runs a task on the caller's thread.
void run_on_new_threads(void* /*user*/, std::uint32_t count, rep_task task, void* context) {
  std::vector<std::thread> threads;
  threads.reserve(count);
  for (std::uint32_t i = 0; i < count; ++i) threads.emplace_back(task, context, i);
  for (std::thread& thread : threads) thread.join();
}

// Three shards, each of which has a peer that it calls 7.
struct Shards : testing::Test {
  void SetUp() override {
    const auto write = [](void* self, rep_log_level /*level*/, const char* line) {
      EXPECT_EQ(std::this_thread::get_id(), static_cast<Shards*>(self)->caller);
      static_cast<Shards*>(self)->lines.emplace_back(line);
    };
    const auto open = [&](std::size_t /*index*/, const impl::LinkOptions& options, std::unique_ptr<impl::Link>& made) {
      auto shard = std::make_unique<Scripted>(options.log);
      shard->script = {{Kind::Opened, 7}};
      shards.push_back(shard.get());
      made = std::move(shard);
      return impl::Error{};
    };
    const impl::LinkOptions options{.log = impl::Log({write, this}),
                                    .workers = impl::Workers({run_on_new_threads, nullptr, 2})};
    ASSERT_FALSE(impl::listen_in_shards(3, options, open, link));
    while (link->poll(0, event)) peers.push_back(event.peer);
    ASSERT_EQ(std::set(peers.begin(), peers.end()).size(), 3U);
  }

  std::thread::id caller = std::this_thread::get_id();
  Lines lines;
  std::vector<Scripted*> shards;
  std::unique_ptr<impl::Link> link;
  std::vector<Peer> peers;
  LinkEvent event;
};

TEST_F(Shards, SendsAndClosesReachTheirShardInOrderOnAWorker) {
  link->send(peers[1], Channel::Reliable, bytes("one"));
  link->send(peers[1], Channel::State, bytes("two"));
  link->close(peers[1], REP_KICKED);
  EXPECT_TRUE(link->closing());
  link->flush(0);
  EXPECT_FALSE(link->closing());
  EXPECT_EQ(lines, (Lines{"send 7 one", "send 7 two", "7 " + closed(REP_KICKED)}));
  EXPECT_EQ(shards[0]->sent_on, std::thread::id());
  EXPECT_NE(shards[1]->sent_on, std::thread::id());
  EXPECT_NE(shards[1]->sent_on, caller);
}

TEST_F(Shards, BacklogCountsReliableBytesThatTheShardHasNotSeenYet) {
  link->send(peers[2], Channel::Reliable, bytes("four"));
  link->send(peers[2], Channel::State, bytes("not counted"));
  EXPECT_EQ(link->backlog(peers[2]), 104U);
  EXPECT_EQ(link->backlog(peers[0]), 100U);
  link->flush(0);
  EXPECT_EQ(link->backlog(peers[2]), 100U);
}

TEST_F(Shards, CloseWithdrawsThatPeersEventsAndNoOthers) {
  for (Scripted* shard : shards) shard->script.assign(2, {Kind::Packet, 7, Channel::State, bytes("x")});
  std::vector<Peer> heard;
  while (link->poll(0, event)) {
    heard.push_back(event.peer);
    if (heard.size() > 1) continue;
    link->close(peers[0], REP_BAD_PACKET);
    link->close(peers[2], REP_KICKED);
    link->flush(0);
  }
  EXPECT_EQ(heard, (std::vector{peers[0], peers[1], peers[1]}));
}

TEST_F(Shards, AClosedPeerKeepsItsCodeReasonAndAddress) {
  shards[2]->script = {{.kind = Kind::Closed, .peer = 7, .code = REP_OVER_LIMIT, .reason = "too much"}};
  ASSERT_TRUE(link->poll(0, event));
  EXPECT_EQ(event.peer, peers[2]);
  EXPECT_EQ(event.code, REP_OVER_LIMIT);
  EXPECT_EQ(event.reason, "too much");
  EXPECT_EQ(link->address(event.peer), "peer 7");
}

TEST_F(Shards, DestroyingHandsOverWhatWasStillQueued) {
  link->send(peers[0], Channel::Reliable, bytes("last"));
  link.reset();
  EXPECT_EQ(lines, Lines{"send 7 last"});
}

#if defined(__linux__) && HAS_UDP
struct WithPool {
  ThreadPool pool{4};
};

struct SharedPort : WithPool, Loopback {
  void SetUp() override {
    options.max_peers = 200;
    options.workers = impl::Workers(pool.executor());
    host.listen(udp("127.0.0.1:0"), options);
  }
};

TEST_F(SharedPort, AFullHouseSpreadsOverTheSocketsAndEachClientGetsItsOwnPackets) {
  std::vector<Side> clients(options.max_peers);
  for (Side& client : clients) client.connect(endpoint());
  std::map<std::size_t, int> by_shard;
  const auto finished = [](const Side& client) { return client.heard.size() == 3; };
  for (int round = 0; round < 10'000 && !std::ranges::all_of(clients, finished); ++round) {
    for (std::size_t i = 0; i < clients.size(); ++i) {
      const bool waiting = clients[i].peer == 0;
      clients[i].run(now);
      if (waiting && clients[i].peer != 0) clients[i].send(Channel::Reliable, std::to_string(i));
    }
    for (LinkEvent event; host.link->poll(now, event);) {
      if (event.kind != Kind::Packet) continue;
      ++by_shard[event.peer % impl::kMaxShards];
      host.link->send(event.peer, Channel::Reliable, event.packet);
      host.link->close(event.peer, REP_KICKED);
    }
    host.link->flush(now);
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  for (std::size_t i = 0; i < clients.size(); ++i) {
    EXPECT_EQ(clients[i].heard, (Lines{"opened", "R:" + std::to_string(i), closed(REP_KICKED)}));
  }
  EXPECT_EQ(by_shard.size(), 4U);
}

TEST_F(SharedPort, IsBusyToAnotherServerThatWouldShareIt) {
  std::unique_ptr<impl::Link> second;
  const impl::Error error = endpoint().handle()->endpoint->listen(options, second);
  EXPECT_TRUE(error.message.ends_with("the port is already in use")) << error.message;
}
#endif

}  // namespace
}  // namespace replicate::test
