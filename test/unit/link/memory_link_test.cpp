// The link that joins a host and a client within one process.
#include "link/memory_link.h"

#include <set>

#include "unit/link/side.h"

namespace replicate::test {
namespace {

struct EmptyWorld : impl::SharedWorld {
  const void* find(rep_id /*id*/) const override { return nullptr; }
};

struct MemoryLink : testing::Test {
  MemoryLink() {
    host.link = std::move(listener.link);
    client.connect(endpoint);
    run();
  }

  void run() {
    client.run(0);
    host.run(0);
  }

  EmptyWorld world;
  impl::MemoryListener listener = impl::listen_in_memory(&world);
  Endpoint endpoint{new rep_endpoint{listener.endpoint}};
  Side host;
  Side client;
};

TEST_F(MemoryLink, CarriesEveryChannelBothWaysInOrder) {
  const std::string largest(impl::kMaxPacket, 'x');
  for (const Side* side : {&host, &client}) {
    side->send(Channel::State, "one");
    side->send(Channel::Reliable, "");
    side->send(Channel::Messages, largest);
  }
  run();
  const Lines expected{"opened", "S:one", "R:", "M:" + largest};
  EXPECT_EQ(host.heard, expected);
  EXPECT_EQ(client.heard, expected);
}

TEST_F(MemoryLink, CloseFollowsThePacketsBeforeItAndSilencesThePeer) {
  client.send(Channel::Reliable, "unread");
  host.send(Channel::Reliable, "bye");
  host.link->close(host.peer, REP_KICKED);
  host.send(Channel::Reliable, "late");
  run();
  EXPECT_EQ(client.heard, (Lines{"opened", "R:bye", closed(REP_KICKED)}));
  EXPECT_EQ(host.heard, Lines{"opened"});
}

TEST_F(MemoryLink, ADestroyedClientHasLeft) {
  client.link.reset();
  run();
  EXPECT_EQ(host.heard, (Lines{"opened", closed(REP_LEFT)}));
}

TEST_F(MemoryLink, ClientsAndTheEndpointOutliveTheHost) {
  EXPECT_EQ(client.link->shared_world(), &world);
  host.link.reset();
  EXPECT_EQ(client.link->shared_world(), nullptr);
  client.send(Channel::State, "anyone?");
  run();
  EXPECT_EQ(client.heard, (Lines{"opened", closed(REP_HOST_CLOSED)}));

  Side late;
  late.connect(endpoint);
  late.run(0);
  EXPECT_EQ(late.heard, Lines{closed(REP_UNREACHABLE)});
}

TEST_F(MemoryLink, BacklogIsTheReliableBytesNotYetRead) {
  host.send(Channel::Reliable, "12345");
  host.send(Channel::State, "123");
  client.send(Channel::Reliable, "12");
  EXPECT_EQ(host.link->backlog(host.peer), 5U);
  EXPECT_EQ(client.link->backlog(client.peer), 2U);
  run();
  EXPECT_EQ(host.link->backlog(host.peer), 0U);
  EXPECT_EQ(client.link->backlog(client.peer), 0U);
}

TEST_F(MemoryLink, APolledPacketStaysPutAndTheRunEndsWhileMoreArrives) {
  client.send(Channel::State, "first");
  impl::LinkEvent event;
  ASSERT_TRUE(host.link->poll(0, event));
  for (int i = 0; i < 1000; ++i) client.send(Channel::State, "later");
  EXPECT_EQ(std::string(event.packet.begin(), event.packet.end()), "first");
  EXPECT_FALSE(host.link->poll(0, event));
  run();
  EXPECT_EQ(host.heard.size(), 1001U);
}

TEST_F(MemoryLink, SteadyTrafficReusesTwoBuffers) {
  std::set<const void*> places;
  std::vector<impl::Buffer> heap_churn;
  for (int i = 0; i < 100; ++i) {
    host.send(Channel::State, "tick");
    for (impl::LinkEvent event; client.link->poll(0, event);) places.insert(event.packet.data());
    heap_churn.emplace_back(24);
  }
  EXPECT_EQ(places.size(), 2U);
}

}  // namespace
}  // namespace replicate::test
