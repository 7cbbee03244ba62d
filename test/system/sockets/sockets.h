// The fixture of the socket tests: a host and a client over real UDP sockets, with a Relay between them. Each `frame`
// runs the host and then the client. All run on virtual time, ENet too.
#pragma once

#include <functional>
#include <numeric>
#include <optional>
#include <thread>
#include <vector>

#include <gmock/gmock.h>
#include <replicate/client.h>
#include <replicate/host.h>
#include <replicate/udp.h>
#include <scenario.net.h>

#include "system/sockets/relay.h"
#include "system/sockets/system.h"

namespace scenario {

namespace rep = replicate;
using namespace std::chrono_literals;
using testing::HasSubstr;

// What the handlers at both ends have been told.
struct Record {
  rep::Verdict<net::Refusal> on(rep::From<net::Order> order) {
    orders.push_back(order->n);
    return rep::accept;
  }
  static rep::Verdict<net::Refusal> on(rep::From<net::Hello> /*hello*/) { return rep::accept; }
  static rep::Verdict<net::Refusal> on(rep::From<net::Poke> /*poke*/) { return rep::accept; }
  void on(const rep::Left& notice) { left = notice.error; }

  void on(const net::News& event) { news.push_back(event.n); }
  static void on(const net::Spark& /*effect*/) {}
  static void on(rep::Changed<net::Door> /*door*/) {}
  void on(const rep::Interrupted& notice) { interrupted = notice.error; }
  void on(const rep::Disconnected& notice) { ended = notice.error; }

  std::vector<int> orders;
  std::vector<int> news;
  rep::Error left;
  rep::Error interrupted;
  rep::Error ended;
};

class Sockets : public testing::Test {
 protected:
  static constexpr rep::Time kFrame = 20ms;

  Sockets() { pass(0s); }
  ~Sockets() override { system::hang_resolver(false); }

  void listen(const rep::HostConfig& config = {}, std::string_view address = "127.0.0.1:0") {
    host.emplace(net::schema(), config);
    ASSERT_EQ(host->listen(rep::udp(address)).message(), "");
    relay.emplace(static_cast<std::uint16_t>(std::stoi(port_of(host->address()))));
  }
  void connect(const std::string& machine = "127.0.0.1", const rep::ClientConfig& config = {}) {
    client.emplace(net::schema(), config);
    client->connect(rep::udp(machine + ":" + relay->port()));
  }
  void join(const rep::HostConfig& config = {}) {
    listen(config);
    connect();
    run_until([&] { return client->ready(); });
    run(1s);
  }

  // Time passes while nothing runs.
  void pass(rep::Time span) {
    now += span;
    system::set_wall_clock(now + wall_clock_offset);
  }
  void frame() {
    pass(kFrame);
    if (host && !host_stalled) {
      host->receive(now);
      rep::World world = host->world();
      for ([[maybe_unused]] const rep::Step step : host->steps()) net::dispatch(world, heard);
      host->flush();
    }
    if (relay) relay->run();
    if (client && !client_stalled) {
      client->receive(now);
      net::dispatch(*client, heard);
      client->flush();
    }
    if (relay) relay->run();
  }
  void run(rep::Time span) {
    for (const rep::Time end = now + span; now < end;) frame();
  }
  // Returns the time that it took, and fails the test if `most` is too little.
  rep::Time run_until(const std::function<bool()>& done, rep::Time most = 30s) {
    const rep::Time start = now;
    while (now - start < most && !done()) frame();
    EXPECT_TRUE(done());
    return now - start;
  }

  static std::string port_of(std::string_view address) { return std::string(address.substr(address.find(':') + 1)); }
  // 0, 1, ... count - 1.
  static std::vector<int> first_numbers(int count) {
    std::vector<int> numbers(count);
    std::iota(numbers.begin(), numbers.end(), 0);
    return numbers;
  }

  rep::Time now{};
  rep::Time wall_clock_offset = 24h * 365 * 50;
  std::optional<Relay> relay;
  std::optional<rep::Host> host;
  std::optional<rep::Client> client;
  bool host_stalled = false;
  bool client_stalled = false;
  Record heard;
};

}  // namespace scenario
