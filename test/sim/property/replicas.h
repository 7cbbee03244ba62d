// Compares what a client holds during one session with the host's History. Player calls it in each frame, after it has
// polled its notices.
#pragma once

#include <map>
#include <set>
#include <string>

#include <replicate/client.h>

#include "sim/property/failures.h"
#include "sim/property/history.h"

namespace property {

class Replicas {
 public:
  Replicas(const rep::Client& client, std::uint32_t level, Session session, const History& history, Failures& failures)
      : client_(&client), level_(level), session_(session), history_(&history), failures_(&failures) {}

  // Checks what must be true in every frame. `announced` has the objects that have appeared and not yet vanished.
  void check(const std::set<rep_id>& announced);
  // How the client, as last checked, differs from what it should hold of the world as it is now; empty if not at all.
  std::string difference() const;

 private:
  void check_object(const Timeline& timeline, const Digest& before, const Digest& values);
  void check_group(std::uint32_t group);
  bool is_whole(const std::vector<const Timeline*>& members, rep_tick tick) const;
  template <class Test>
  bool in_some_tick(Test test) const;

  const rep::Client* client_;
  std::uint32_t level_;  // The wire level.
  Session session_;
  const History* history_;
  Failures* failures_;
  std::map<rep_id, Digest> held_;
  Digest scratch_;
};

}  // namespace property
