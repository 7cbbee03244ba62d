// Resends and time-outs, through outages, stalls and steps of the wall clock.
#include "system/sockets/sockets.h"

namespace scenario {
namespace {

class Timing : public Sockets {
 protected:
  // Loses an event and a command in an outage, and returns how long they take after it.
  rep::Time delay_after_outage(rep::Time outage, rep::Time clock_step = 0s) {
    heard = {};
    relay->set_loss(1);
    host->world().send(rep::everyone, net::News{});
    client->send(net::Order{});
    run(outage / 2);
    wall_clock_offset += clock_step;
    run(outage / 2);
    relay->set_loss(0);
    return run_until([&] { return !heard.news.empty() && !heard.orders.empty(); });
  }
};

TEST_F(Timing, MessagesFlowWithinASecondOfAnOutagesEnd) {
  join();
  for (const rep::Time outage : {2s, 3s, 5s, 7s, 9s}) EXPECT_LE(delay_after_outage(outage), 1s);
}

TEST_F(Timing, AHostThatAppearsLateIsJoined) {
  listen();
  relay->set_loss(1);
  connect();
  run(6500ms);
  relay->set_loss(0);
  EXPECT_LE(run_until([&] { return client->ready(); }), 1400ms);
}

TEST_F(Timing, AHostWhoseFirstAnswersAreLostIsJoined) {
  listen();
  relay->loss_to_client = 1;
  connect();
  run(4s);
  relay->loss_to_client = 0;
  EXPECT_LE(run_until([&] { return client->ready(); }), 1400ms);
}

TEST_F(Timing, NoStepOfTheWallClockDelaysOrEndsAnything) {
  join();
  for (const rep::Time size : std::initializer_list<rep::Time>{15s, 40s, 1h, 13h, 24h * 30, 24h * 365 * 40}) {
    for (const rep::Time step : {-size, size}) {
      EXPECT_LE(delay_after_outage(400ms, step), 1s) << step.count();
      // This step falls between a packet and its acknowledgement, where it looks like a long round trip.
      client->send(net::Order{});
      frame();
      wall_clock_offset += step;
      run(200ms);
      EXPECT_LE(delay_after_outage(400ms), 1s) << step.count();
      wall_clock_offset -= step;
    }
  }
}

TEST_F(Timing, AJoinSurvivesAStepOfTheWallClockInEveryFrame) {
  listen();
  connect();
  run_until([&] { return wall_clock_offset += 14h, client->ready(); }, 2s);
}

TEST_F(Timing, ABreakpointThatStopsBothEndsDropsNobody) {
  join();
  for (int frames = 1; frames <= 12; ++frames) {
    pass(5min);
    run(frames * kFrame);
  }
  EXPECT_TRUE(client->ready()) << heard.ended.message();
  EXPECT_LE(delay_after_outage(400ms), 1s);
}

TEST_F(Timing, AClientThatStalledDoesNotBlameTheHost) {
  for (const double loss : {0, 1}) {
    join();
    client_stalled = true;
    relay->loss_to_client = loss;
    run(20s);
    heard = {};
    client_stalled = false;
    run_until([&] { return static_cast<bool>(heard.ended); });
    EXPECT_EQ(heard.ended.code(), rep::Code::TimedOut);
    // The first message is from the host's own goodbye, which arrives only if it fitted in the socket's buffer.
    EXPECT_THAT(heard.ended.message(), testing::AnyOf(HasSubstr("nothing was heard from the client"),
                                                      HasSubstr("this client stalled for 20.0 s")));
  }
}

TEST_F(Timing, AClientThatStalledWithinTheGraceResumes) {
  join({.grace = 60s});
  client_stalled = true;
  run(20s);
  client_stalled = false;
  run_until([&] { return client->stats().resumed == 1; });
  EXPECT_THAT(heard.interrupted.message(), HasSubstr("this client stalled for 20.0 s"));
}

TEST_F(Timing, AHostThatFallsSilentLongAfterAStallIsBlamed) {
  join();
  pass(20s);
  run(2s);
  host_stalled = true;
  run_until([&] { return static_cast<bool>(heard.ended); });
  EXPECT_THAT(heard.ended.message(), testing::StartsWith("nothing was heard from 127.0.0.1"));
}

TEST_F(Timing, AHostThatStalledDoesNotBlameTheClient) {
  join();
  host_stalled = true;
  run(20s);
  host_stalled = false;
  run(1s);
  EXPECT_THAT(heard.left.message(), HasSubstr("the client heard nothing from this host"));
}

}  // namespace
}  // namespace scenario
