// The behaviour of `watch`. In each frame it prints a line to standard output for each notice, and it sends nothing.
#pragma once

#include <string>

#include <replicate/client.h>

#include "client/behaviour.h"
#include "client/schema_index.h"

namespace replicate::client {

class Watcher : public Behaviour {
 public:
  Watcher(const SchemaIndex& index, Client& client) : index_(index), client_(client) {}

  void on(const rep_client_notice& notice) override;
  void step(Step) override {}

 private:
  std::string describe(const rep_client_notice& notice) const;
  std::string entry_changes(const rep_client_notice& notice) const;
  std::string outcome(const rep_client_notice& notice) const;
  std::string json(const rep_client_notice& notice) const;

  const SchemaIndex& index_;
  Client& client_;
};

}  // namespace replicate::client
