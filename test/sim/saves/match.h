// The fixture of the tests of saves: a host on virtual time, whose players join and leave between its steps.
#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <list>
#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <replicate/client.h>
#include <replicate/host.h>

#include "saves.net.h"

namespace saves {

namespace rep = replicate;
using namespace net;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

using Bytes = std::vector<std::uint8_t>;

class Match {
 public:
  explicit Match(rep::HostConfig config = {}, const rep::Schema& given = schema());
  // Starts from a save, which must load.
  explicit Match(const std::same_as<Bytes> auto& save, rep::HostConfig config = {}) : Match(config) {
    EXPECT_EQ(host.load(save).message(), "");
  }

  // Connects a client, without a step. `connect` leaves it without a user, unless it has a token.
  rep::Connection connect(const std::string& token = {});
  rep::Connection join(const std::string& user);
  rep::Client& client(rep::Connection connection);
  // Runs one step, and then lets the clients answer.
  void step(const std::function<void()>& during = {});
  void steps(int count);
  // Ends a connection, and runs the steps after which it has gone.
  void leave(rep::Connection connection);

  std::vector<rep::AnyId> owned(rep::Connection connection) const;
  Bytes save() const { return world.save().bytes(); }

  std::vector<std::string> warnings;
  rep::Host host;
  rep::World world;

 private:
  void run_clients();

  std::list<rep::Client> clients_;
  rep::Time now_{};
};

}  // namespace saves
