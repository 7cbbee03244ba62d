// What is sent just before a connection ends still arrives.
#include "scenario/sockets/sockets.h"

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

}  // namespace
}  // namespace scenario
