#include "match.h"

#include <algorithm>

namespace saves {
namespace {

rep::HostConfig logging_to(std::vector<std::string>& warnings, rep::HostConfig config) {
  config.budget = 20000;
  config.log = {[](void* user, rep_log_level level, const char* line) {
                  if (level >= REP_LOG_WARNING) static_cast<std::vector<std::string>*>(user)->emplace_back(line);
                },
                &warnings};
  return config;
}

}  // namespace

Match::Match(rep::HostConfig config, const rep::Schema& given)
    : host(given, logging_to(warnings, config)), world(host.world()) {}

rep::Connection Match::connect(const std::string& token) {
  rep::Client& newcomer = clients_.emplace_back(schema());
  newcomer.set_token(token);
  newcomer.connect(host.local());
  for (int round = 0; round < 10 && !newcomer.connection(); ++round) {
    run_clients();
    host.receive(now_);
    host.flush();
  }
  EXPECT_TRUE(newcomer.connection());
  return newcomer.connection();
}

rep::Connection Match::join(const std::string& user) {
  const rep::Connection connection = connect();
  EXPECT_TRUE(world.set_user(connection, user));
  return connection;
}

rep::Client& Match::client(rep::Connection connection) {
  return *std::ranges::find(clients_, connection, &rep::Client::connection);
}

void Match::step(const std::function<void()>& during) {
  host.receive(now_);
  for ([[maybe_unused]] const rep::Step step : host.steps()) {
    if (during) during();
  }
  host.flush();
  run_clients();
  now_ = host.next_step_time();
}

void Match::steps(int count) {
  for (int i = 0; i < count; ++i) step();
}

void Match::leave(rep::Connection connection) {
  world.kick(connection, "goodbye");
  steps(2);
}

std::vector<rep::AnyId> Match::owned(rep::Connection connection) const {
  std::vector<rep::AnyId> ids;
  for (const rep::AnyId id : world.owned(connection)) ids.push_back(id);
  return ids;
}

void Match::run_clients() {
  for (rep::Client& each : clients_) {
    each.receive(now_);
    each.flush();
  }
}

}  // namespace saves
