// Names that have to be looked up, and machines with several addresses.
#include <deque>

#include <replicate/ring.h>
#include <replicate/thread_pool.h>

#include "system/sockets/sockets.h"

namespace scenario {
namespace {

class Addresses : public Sockets {
 protected:
  using Ring = rep::Ring<net::Move>;

  Addresses() { system::set_address_of_names("127.0.0.1"); }

  // Virtual time stands still while the look-up's thread needs real time.
  void finish_lookup(const std::function<bool()>& noticed) {
    system::hang_resolver(false);
    system::wait_for_lookups(lookups_before + 1);
    for (int i = 0; i < 300 && !noticed(); ++i) {
      std::this_thread::sleep_for(10ms);
      run_all(kFrame);
    }
    EXPECT_TRUE(noticed());
  }

  void run_all(rep::Time span) {
    for (const rep::Time end = now + span; now < end;) {
      frame();
      for (Ring& ring : rings) {
        ring.receive(now);
        ring.flush();
      }
      for (rep::Client& other : others) {
        other.receive(now);
        other.flush();
      }
    }
  }

  Ring& add_ring(const rep::RingConfig& config = {}) {
    Ring& ring = rings.emplace_back(net::schema(), config);
    EXPECT_EQ(ring.listen("0.0.0.0:0").message(), "");
    return ring;
  }

  // ENet's clock stands still meanwhile, so no request is made twice.
  void expect_all_to_join(int each) {
    for (const char* machine : {"127.0.0.1:", "127.0.0.2:", "127.9.8.7:"}) {
      for (int i = 0; i < each; ++i) {
        others.emplace_back(net::schema()).connect(rep::udp(machine + port_of(host->address())));
      }
    }
    for (int i = 0; i < 50; ++i) {
      wall_clock_offset -= kFrame;
      run_all(kFrame);
    }
    for (const rep::Client& other : others) EXPECT_TRUE(other.ready());
  }

  int lookups_before = system::lookups();
  std::deque<Ring> rings;
  std::deque<rep::Client> others;
};

TEST_F(Addresses, TheGameRunsOnWhileANameIsLookedUp) {
  listen();
  system::hang_resolver(true);
  connect("game.test");
  run(4s);
  EXPECT_EQ(client->state(), rep::ClientState::Connecting);
  relay->set_loss(1);
  finish_lookup([&] { return relay->was_called(); });
  // Together with the time that the look-up took, this is longer than the time-out for an answer.
  run(5s);
  relay->set_loss(0);
  run_until([&] { return client->ready(); }, 2s);
}

TEST_F(Addresses, AClientMayLeaveOrBeDestroyedDuringALookUp) {
  listen();
  system::hang_resolver(true);
  connect("game.test");
  run(100ms);
  client->disconnect();
  EXPECT_TRUE(client->closed());
  connect("game.test");
  client.reset();
  system::hang_resolver(false);
  system::wait_for_lookups(lookups_before + 2);
  run(1s);
  EXPECT_EQ(host->stats().joined, 0U);
}

TEST_F(Addresses, ANameThatIsNotKnownIsNamed) {
  listen();
  system::set_address_of_names("");
  connect("game.test");
  finish_lookup([&] { return static_cast<bool>(heard.ended); });
  EXPECT_EQ(heard.ended.code(), rep::Code::Unreachable);
  EXPECT_THAT(heard.ended.message(), HasSubstr("no IPv4 address is known for the name \"game.test\""));
}

TEST_F(Addresses, ALookUpHasATimeOut) {
  listen();
  system::hang_resolver(true);
  connect("game.test");
  run(8s + 2 * kFrame);
  EXPECT_EQ(heard.ended.code(), rep::Code::Unreachable);
  EXPECT_THAT(heard.ended.message(), HasSubstr("the look-up of the name \"game.test\" took more than 8 s"));
  finish_lookup([] { return true; });
}

TEST_F(Addresses, AResumeGoesToTheAddressFirstReachedAndANewConnectLooksAgain) {
  listen({.grace = 30s});
  const rep::Endpoint endpoint = rep::udp("game.test:" + relay->port());
  client.emplace(net::schema()).connect(endpoint);
  finish_lookup([&] { return client->ready(); });
  system::set_address_of_names("127.0.0.2");
  relay->set_loss(1);
  run(12s);
  relay->set_loss(0);
  run_until([&] { return client->stats().resumed == 1; }, 2s);
  EXPECT_EQ(system::lookups(), lookups_before + 1);
  client->connect(endpoint);
  system::wait_for_lookups(lookups_before + 2);
}

TEST_F(Addresses, ARingWaitsForOneSlowLookUp) {
  add_ring().gather();
  system::hang_resolver(true);
  add_ring().join("gatherer.test:" + port_of(rings[0].address()));
  run_all(12s);
  finish_lookup([&] { return rings[0].match().players == 2; });
  EXPECT_EQ(system::lookups(), lookups_before + 1);
}

TEST_F(Addresses, ARingNamesTheNameThatIsNotKnown) {
  system::set_address_of_names("");
  add_ring({.join_timeout = 3s}).join("gatherer.test:7777");
  run_all(kFrame);
  finish_lookup([&] { return rings[0].state() == rep::RingState::Ended; });
  EXPECT_THAT(rings[0].poll().value().error.message(), HasSubstr("no IPv4 address is known for the name"));
}

// Only on Linux does a listener on 0.0.0.0 answer from the address that was dialled.
#ifdef __linux__
TEST_F(Addresses, AHostOnAllAddressesAnswersAtEach) {
  listen({}, "0.0.0.0:0");
  EXPECT_THAT(std::string(host->address()), testing::StartsWith("0.0.0.0:"));
  expect_all_to_join(3);
}

TEST_F(Addresses, SoDoesOneWithSeveralThreads) {
  rep::ThreadPool pool(3);
  listen({.executor = pool.executor()}, "0.0.0.0:0");
  expect_all_to_join(10);
  host.reset();
}

TEST_F(Addresses, ARingOnAllAddressesAnswersAtEach) {
  std::vector<std::string> addresses;
  for (const char* machine : {"127.0.0.2:", "127.0.0.3:", "127.0.0.4:"}) {
    addresses.push_back(machine + port_of(add_ring().address()));
  }
  for (std::uint32_t player = 0; player < 3; ++player) rings[player].meet(player, addresses);
  run_all(2s);
  for (const Ring& ring : rings) {
    EXPECT_EQ(ring.state(), rep::RingState::Playing);
    EXPECT_GT(ring.stats().complete, 10U);
  }
}
#endif

TEST_F(Addresses, AHostOnAllAddressesKeepsItsPortToItself) {
  listen({}, "0.0.0.0:0");
  for (const char* machine : {"0.0.0.0:", "127.0.0.1:", "127.0.0.2:"}) {
    rep::Host rival(net::schema());
    EXPECT_THAT(rival.listen(rep::udp(machine + port_of(host->address()))).message(), HasSubstr("already in use"));
  }
}

TEST_F(Addresses, ABreakpointThatStopsAWholeLobbyDropsNobody) {
  add_ring().gather();
  add_ring().join("127.0.0.1:" + port_of(rings[0].address()));
  run_all(1500ms);
  pass(5min);
  run_all(2s);
  EXPECT_EQ(rings[0].match().players, 2U);
  EXPECT_EQ(rings[1].state(), rep::RingState::Gathering);
}

}  // namespace
}  // namespace scenario
