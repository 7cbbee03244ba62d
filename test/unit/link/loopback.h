// The fixture of the tests that need real UDP: a host's link on a loopback port. Links see only `now`, which stands
// still until a test moves it, so none of their deadlines depends on how fast the machine is.
#pragma once

#include <chrono>
#include <functional>
#include <thread>
#include <vector>

#include <replicate/udp.h>

#include "unit/link/side.h"

namespace replicate::test {

struct Loopback : testing::Test {
  explicit Loopback(const Encryption& encryption = {}) { host.listen(udp("127.0.0.1:0", encryption), options); }

  Endpoint endpoint() const { return udp(host.link->local_address()); }

  // Runs the host and all `others` until the condition holds; false if it never does.
  [[nodiscard]] bool until(const std::function<bool()>& done) {
    for (int i = 0; i < 10'000 && !done(); ++i) {
      for (const auto& other : others) other();
      host.run(now);
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    return done();
  }

  [[nodiscard]] bool hears(const Side& side, const std::string& line) {
    return until([&] { return !side.heard.empty() && side.heard.back() == line; });
  }

  Lines warnings;
  impl::LinkOptions options{.max_peers = 4,
                            .log = impl::Log({[](void* user, rep_log_level level, const char* line) {
                                                if (level != REP_LOG_INFO)
                                                  static_cast<Lines*>(user)->emplace_back(line);
                                              },
                                              &warnings})};
  impl::Time now = 0;
  Side host;
  std::vector<std::function<void()>> others;
};

}  // namespace replicate::test
