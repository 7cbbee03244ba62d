// What is sent just before a connection ends still arrives.
#include <deque>
#include <memory>

#include <replicate/transport.h>

#include "system/sockets/sockets.h"

namespace scenario {
namespace {

class Goodbye : public Sockets {
 protected:
  void send_orders(int count) {
    for (int n = 0; n < count; ++n) client->send(net::Order{.n = n});
  }
  void expect_orders_and_then_left(int count) {
    run_until([&] { return static_cast<bool>(heard.left); }, 1s);
    EXPECT_EQ(heard.left.code(), rep::Code::Left) << heard.left.message();
    EXPECT_EQ(heard.orders, first_numbers(count));
  }
};

TEST_F(Goodbye, ACommandArrivesThoughTheClientIsDestroyedAtOnce) {
  join();
  send_orders(1);
  client->flush();
  client->disconnect();
  client->flush();
  client.reset();
  expect_orders_and_then_left(1);
}

TEST_F(Goodbye, SoDoMoreCommandsThanTheWindowHolds) {
  join();
  send_orders(1300);
  client.reset();
  expect_orders_and_then_left(1300);
}

TEST_F(Goodbye, AClientThatWaitsLosesNothingOnALossyLink) {
  join();
  relay->set_loss(0.3);
  send_orders(3000);
  client->disconnect();
  EXPECT_FALSE(client->closed());
  run_until([&] { return client->closed(); });
  client.reset();
  expect_orders_and_then_left(3000);
}

TEST_F(Goodbye, OutlastsAnOutage) {
  join();
  relay->set_loss(1);
  send_orders(5);
  client->disconnect();
  run(6s);
  EXPECT_FALSE(client->closed());
  relay->set_loss(0);
  EXPECT_LE(run_until([&] { return client->closed(); }), 1s);
  expect_orders_and_then_left(5);
}

TEST_F(Goodbye, IsGivenUpAfterTheTimeOut) {
  join();
  relay->set_loss(1);
  send_orders(1);
  client->disconnect();
  EXPECT_LE(run_until([&] { return client->closed(); }), 10s + kFrame);
}

TEST_F(Goodbye, TheLastCommandsArriveWhileTheClientJoinsAnotherHost) {
  join();
  rep::Host other(net::schema());
  relay->set_loss(1);
  send_orders(5);
  client->connect(other.local());
  run(1s);
  relay->set_loss(0);
  run(1s);
  expect_orders_and_then_left(5);
}

TEST_F(Goodbye, SoDoTheyIfItLeavesThatHostToo) {
  join();
  rep::Host other(net::schema());
  Record other_heard;
  relay->set_loss(1);
  send_orders(5);
  client->connect(other.local());
  run_until([&] {
    other.receive(now);
    rep::World world = other.world();
    for ([[maybe_unused]] const rep::Step step : other.steps()) net::dispatch(world, other_heard);
    other.flush();
    return client->ready();
  });
  client->disconnect();
  run(1s);
  EXPECT_FALSE(client->closed());
  relay->set_loss(0);
  run_until([&] { return client->closed(); }, 1s);
  expect_orders_and_then_left(5);
}

TEST_F(Goodbye, AHostThatIsDestroyedAtOnceStillSendsItsLastEventAndItsReason) {
  join();
  host->world().send(rep::everyone, net::News{.n = 0});
  host->close("back at noon");
  host.reset();
  run_until([&] { return static_cast<bool>(heard.ended); }, 1s);
  EXPECT_EQ(heard.news, first_numbers(1));
  EXPECT_EQ(heard.ended.message(), "back at noon");
}

TEST_F(Goodbye, AClientThatWasKickedInAStallHearsTheLastEventAndTheReason) {
  join();
  client_stalled = true;
  host->world().send(rep::everyone, net::News{.n = 0});
  host->world().kick(client->connection(), "idle");
  run(4s);
  client_stalled = false;
  run(1s);
  EXPECT_EQ(heard.news, first_numbers(1));
  EXPECT_EQ(heard.ended.code(), rep::Code::Kicked);
  EXPECT_THAT(heard.ended.message(), HasSubstr("idle"));
}

// A game's transport that has no `closing`. What it is given leaves three flushes later, or never if it is destroyed.
class SlowTransport final : public rep::Transport {
 public:
  struct Item {
    rep::TransportEvent event;
    std::vector<std::uint8_t> bytes = {};
    int due = 0;
  };
  struct End {
    std::deque<Item> inbox;
    int transports = 0;  // How many are open at this end.
  };

  SlowTransport(End& here, End& there) : here_(here), there_(there) { ++here_.transports; }
  ~SlowTransport() override { --here_.transports; }

  bool poll(rep::Time /*now*/, rep::TransportEvent& event) override {
    if (here_.inbox.empty()) return false;
    polled_ = std::move(here_.inbox.front());
    here_.inbox.pop_front();
    event = polled_.event;
    event.bytes = polled_.bytes;
    return true;
  }
  void send(rep::Peer peer, rep::Traffic traffic, rep::PacketBytes bytes) override {
    waiting_.push_back(
        {{rep::TransportEvent::Kind::Packet, peer, traffic}, {bytes.begin(), bytes.end()}, flushes_ + 3});
  }
  void close(rep::Peer peer, rep::Code code) override {
    waiting_.push_back({{.kind = rep::TransportEvent::Kind::Closed, .peer = peer, .code = code}, {}, flushes_ + 3});
  }
  void flush(rep::Time /*now*/) override {
    for (++flushes_; !waiting_.empty() && waiting_.front().due <= flushes_; waiting_.pop_front()) {
      there_.inbox.push_back(std::move(waiting_.front()));
    }
  }

 private:
  End& here_;
  End& there_;
  std::deque<Item> waiting_;
  Item polled_;
  int flushes_ = 0;
};

class GoodbyeOnAGamesTransport : public Goodbye {
 protected:
  void SetUp() override {
    ASSERT_EQ(host.emplace(net::schema()).listen(endpoint).message(), "");
    client.emplace(net::schema()).connect(endpoint);
    run_until([&] { return client->ready(); });
  }
  void TearDown() override {
    client.reset();
    host.reset();
  }

  rep::Error open(bool listen, std::unique_ptr<rep::Transport>& transport) {
    transport = std::make_unique<SlowTransport>(listen ? host_end : client_end, listen ? client_end : host_end);
    if (listen) return {};
    ++last_peer;
    for (SlowTransport::End* end : {&host_end, &client_end}) end->inbox.push_back({{.peer = last_peer}});
    return {};
  }

  SlowTransport::End host_end;
  SlowTransport::End client_end;
  rep::Peer last_peer = 0;
  rep::Endpoint endpoint = rep::transport_endpoint(
      "slow",
      [this](const rep::TransportOptions& options, auto& transport) { return open(options.listen, transport); });
};

TEST_F(GoodbyeOnAGamesTransport, GetsThroughThoughItCannotSayWhenItHasClosed) {
  send_orders(5);
  client->disconnect();
  expect_orders_and_then_left(5);
}

TEST_F(GoodbyeOnAGamesTransport, OneThatHasClosedIsGoneWhenTheNextOpens) {
  send_orders(5);
  client->connect(endpoint);
  EXPECT_EQ(client_end.transports, 1);
  run_until([&] { return client->ready(); }, 2s);
}

}  // namespace
}  // namespace scenario
