// What rep_udp gives in a build without ENet.
#include <memory>

#include <gmock/gmock.h>
#include <replicate/udp.h>

#include "link/link.h"

namespace replicate::test {
namespace {

TEST(WithoutEnet, ListeningAndConnectingOverUdpNameTheBuildOption) {
  const Endpoint endpoint = udp("127.0.0.1:7777");
  std::unique_ptr<impl::Link> link;
  for (const impl::Error& error :
       {endpoint.handle()->endpoint->listen({}, link), endpoint.handle()->endpoint->connect({}, link)}) {
    EXPECT_EQ(error.code, REP_INVALID);
    EXPECT_THAT(error.message, testing::HasSubstr("127.0.0.1:7777"));
    EXPECT_THAT(error.message, testing::HasSubstr("REPLICATE_ENET"));
  }
  EXPECT_EQ(link, nullptr);
}

}  // namespace
}  // namespace replicate::test
