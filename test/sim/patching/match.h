// A host that has v3.fbs, and clients of any version that reach it over simulated links. The tests of older schemas
// play their scenarios in one.
#pragma once

#include <deque>
#include <functional>
#include <string>
#include <tuple>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <replicate/client.h>
#include <replicate/host.h>
#include <replicate/inspect.h>
#include <replicate/simulator.h>
#include <replicate/value.h>

#include "v1.net.h"
#include "v2.net.h"
#include "v3.net.h"

namespace patching {

namespace rep = replicate;
using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

struct Player {
  Player(const rep::Schema& its_schema, const rep::ClientConfig& config, std::uint64_t seed);

  // Takes the host's id for an object, and returns the replica in the client's own version, or null.
  template <class T>
  const T* latest(rep::AnyId id) const {
    return client.latest(rep::Id<T>{id.bits});
  }
  void poll();

  rep::Schema schema;
  rep::SimulatedLink link;
  rep::Client client;
  std::function<void()> on_step = [] {};
  std::function<void(const rep_client_notice&)> on_notice = [](const rep_client_notice&) {};
  std::vector<std::string> messages;  // Each event and effect, as JSON.
  std::vector<std::string> outcomes;  // Such as "accepted" or "refused 2".
  rep::Error ending;
  std::string received;  // Every byte that the host has sent it.
};

// The parameters are the encoding and the wire level of the clients.
class Match : public testing::TestWithParam<std::tuple<rep::Encoding, std::uint32_t>> {
 protected:
  explicit Match(const rep::HostConfig& config = {.grace = 20s}) : host(v3::schema(), config) {}

  static std::uint32_t level() { return std::get<1>(GetParam()); }
  // Only starts to connect.
  Player& connect(const rep::Schema& schema, const void* hello = nullptr);
  // Runs until the client is ready.
  Player& join(const rep::Schema& schema);
  void run(int ticks = 15);

  rep::Host host;
  rep::World world = host.world();
  std::deque<Player> players;
  std::function<void()> on_step = [] {};
  std::vector<std::string> heard;  // Each hello, request and command, as JSON.
  std::function<void(const rep_world_notice&)> judge = [this](const rep_world_notice& notice) {
    rep_world_answer(world.handle(), notice.connection, notice.ticket, true, 0);
  };

 private:
  rep::VirtualClock clock_;
};

inline const auto kEveryWire =
    testing::Combine(testing::Values(rep::Encoding::Packed, rep::Encoding::Tables), testing::Values(1U, 2U));
std::string wire_name(const testing::TestParamInfo<Match::ParamType>& info);

}  // namespace patching
