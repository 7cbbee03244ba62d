// Which of a handler's overloads gets a notice.
#include "sim/scenario/scenario.h"

namespace scenario {
namespace {

// Has an overload for each way to take a notice, and a catch-all template that matches better than some of them.
struct OverloadedHandler {
  Verdict on(const rep::From<Hello>& /*hello*/) { return note("hello "); }
  Verdict on(rep::From<Poke> /*poke*/) { return note("poke "); }
  Verdict on(const rep::From<Order>& /*order*/) { return note("order "); }
  void on(const rep::Joined& /*notice*/) { heard += "joined "; }
  void on(auto&& /*notice*/) { heard += "other "; }

  Verdict note(const char* what) {
    heard += what;
    return rep::accept;
  }

  std::string heard;
};

TEST(Dispatch, ACatchAllTakesOnlyWhatHasNoHandlerOfItsOwn) {
  rep::Host host(schema());
  rep::Client client(schema());
  client.connect(host.local(), Hello{});
  client.send(Order{});
  OverloadedHandler handler;
  for (rep::Time now = 0s; now < 1s; now += kTick) {
    host.receive(now);
    for ([[maybe_unused]] const rep::Step step : host.steps()) dispatch(host.world(), handler);
    host.flush();
    client.receive(now);
    client.flush();
  }
  EXPECT_THAT(handler.heard, testing::AnyOf("hello joined order other ", "hello joined other order "));
}

TEST(Dispatch, AKindOfNoticeFromALaterLibraryIsPassedOver) {
  Peer peer(schema(), {}, {}, 1);
  auto notice = rep::detail::sized<rep_client_notice>();
  notice.kind = REP_CLIENT_NOTICE_MAX;
  notice.ticket = 1;
  rep::detail::deliver<Order>(peer, notice);
  rep::detail::deliver<News>(peer, notice);
  rep::detail::deliver<Thing>(peer, notice);
  EXPECT_TRUE(peer.answers.empty() && peer.news.empty() && peer.story.empty());
}

}  // namespace
}  // namespace scenario
