// One client of the tool, with its simulated link if the options ask for one. In each frame the main loop polls the
// client's notices through it, and so it records whether the client joined, how it ended, and the replicas for a dump.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include <replicate/client.h>
#include <replicate/simulator.h>

#include "cli/dump_file.h"
#include "client/options.h"

namespace replicate::client {

class Session {
 public:
  Session(const Schema& schema, const Options& options, std::uint64_t seed);

  Client& client() { return client_; }
  const Client& client() const { return client_; }

  // `hello` is a value of the schema's hello table, or null if it has none.
  void connect(const void* hello);
  // Works as rep_client_poll does. Take every notice after each receive.
  bool poll(rep_client_notice& notice);

  bool joined() const { return joined_; }
  bool became_ready() const { return became_ready_; }
  // Why the connection ended, once it has.
  const Error& end() const { return end_; }
  // Whether it ended for any reason but the server's closing.
  bool failed() const { return end_ && end_.code() != Code::HostClosed; }

  // Writes the replicas as they are, or as they were just before the connection ended.
  void dump(cli::DumpFile& file, std::optional<std::size_t> bot);

 private:
  struct SavedReplica {
    rep_type type = 0;
    std::string fields;
  };

  void note(const rep_client_notice& notice);
  void save_changed();

  const Schema& schema_;
  const Options& options_;
  std::optional<SimulatedLink> link_;
  Client client_;
  bool joined_ = false;
  bool became_ready_ = false;
  Error end_;
  // A client drops its replicas the moment that the connection ends, so for a dump their JSON is kept as they change.
  std::map<rep_id, SavedReplica> saved_;
  std::set<rep_id> changed_;  // The replicas whose saved JSON is out of date.
};

}  // namespace replicate::client
