// A config can be checked before it is used, so that a value from a file or a menu need not end the program.
#include <replicate/ring.h>

#include "sim/scenario/scenario.h"

namespace scenario {
namespace {

void expect_invalid(const rep::Error& error, const std::string& cause) {
  EXPECT_EQ(error.code(), rep::Code::Invalid) << cause;
  EXPECT_THAT(error.message(), HasSubstr(cause));
}

TEST(Configs, DefaultsAndLimitsPass) {
  EXPECT_FALSE(rep::HostConfig{}.check());
  EXPECT_FALSE(rep::ClientConfig{}.check());
  EXPECT_FALSE(rep::RingConfig{}.check());
  EXPECT_FALSE(rep::Error(rep_host_check_config(nullptr)));
  EXPECT_FALSE(rep::Error(rep_ring_check_config(nullptr)));
  EXPECT_FALSE((rep::HostConfig{.tick_rate = 1000, .budget = 32, .max_rewind = 60s, .grace = 24h}.check()));
  EXPECT_FALSE(rep::RingConfig{.timeout = 200ms}.check());
}

TEST(Configs, AValueOutsideItsLimitsIsNamed) {
  expect_invalid(rep::HostConfig{.tick_rate = 1001}.check(), "tick_rate must be from 1 to 1,000");
  expect_invalid(rep::HostConfig{.budget = 31}.check(), "budget must be at least 32");
  expect_invalid(rep::HostConfig{.timeout = -1s}.check(), "time-outs must not be negative");
  expect_invalid(rep::HostConfig{.grace = 25h}.check(), "grace must be from 0 to 24 hours");
  expect_invalid(rep::ClientConfig{.resume_after = -1s}.check(), "time-outs must not be negative");
  expect_invalid(rep::RingConfig{.timeout = 199ms}.check(), "timeout must be from 0.2 s");
  expect_invalid(rep::RingConfig{.build_id = std::string(257, 'x')}.check(), "build_id must be at most 256");
}

TEST(ConfigsDeathTest, OneThatFailsTheCheckIsFatalToUse) {
  EXPECT_DEATH(rep::Host(net::schema(), {.budget = 31}), "budget must be at least 32");
  EXPECT_DEATH(rep::Client(net::schema(), {.timeout = -1s}), "time-outs must not be negative");
}

}  // namespace
}  // namespace scenario
