#include "server/agones/reporter.h"

#include <charconv>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <string_view>

#include <fmt/core.h>

#include "cli/process.h"
#include "server/process/threads.h"

namespace replicate::server::agones {
namespace {

using namespace std::chrono_literals;

constexpr const char* kPortVariable = "AGONES_SDK_HTTP_PORT";
constexpr Time kPollPeriod = 100ms;
// This is longer than any one request may take, so a request that is under way still leaves time to report the
// shutdown.
constexpr Time kShutdownTimeout = 3s;

std::uint16_t parse_port(std::string_view text) {
  std::uint16_t port = 0;
  const char* const end = text.data() + text.size();
  const auto [rest, error] = std::from_chars(text.data(), end, port);
  if (error != std::errc{} || rest != end || port == 0) {
    throw cli::UsageError(fmt::format("{} must be a port from 1 to 65535, not '{}'", kPortVariable, text));
  }
  return port;
}

}  // namespace

Reporter::Reporter(const SharedStats& shared_stats, Time allocation_timeout) {
  const char* const port = std::getenv(kPortVariable);
  if (port == nullptr) return;
  const Lifecycle lifecycle(parse_port(port), allocation_timeout);
  thread_ = start_threads("the thread for Agones", [&] {
    return std::thread(&Reporter::run, this, std::cref(shared_stats), lifecycle, shutdown_deadline_.get_future());
  });
}

Reporter::~Reporter() {
  if (!thread_.joinable()) return;
  shutdown_deadline_.set_value(cli::now() + kShutdownTimeout);
  thread_.join();
}

std::optional<Time> Reporter::players_expected_until() const {
  const std::scoped_lock lock(mutex_);
  return players_expected_until_;
}

void Reporter::run(const SharedStats& shared_stats, Lifecycle lifecycle, std::future<Time> end) {
  while (end.wait_for(kPollPeriod) == std::future_status::timeout) {
    lifecycle.advance(shared_stats.read());
    const std::scoped_lock lock(mutex_);
    players_expected_until_ = lifecycle.players_expected_until();
  }
  lifecycle.shut_down(end.get());
}

}  // namespace replicate::server::agones
