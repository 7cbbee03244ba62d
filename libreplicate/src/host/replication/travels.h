// Takes clients from one space to another, in such a way that no frame shows two. State, events and effects reach a
// client by different channels and in any order, so the host lets the old space drain before it sends any of the new.
//
//   Leaving    From the end of the step in which the game called `travel`. The client is nowhere: its view loses all
//              that is not in all spaces, and MessageRouter holds its events back.
//   Announced  The client has acknowledged the removals, the earlier events have gone, and it has been sent Travel.
//   Echoed     It has shown all that it had of the old space, and has sent Travel back. When the next step ends, it
//              arrives: its view is filled, the events are released, and it loads as on joining.
//
// Wire level 1 has no Travel. There the host goes from Leaving to Echoed once the client should have shown everything.
#pragma once

#include <vector>

#include "host/interest/relevance.h"
#include "host/messages/message_router.h"

namespace replicate::impl {

class Travels {
 public:
  Travels(VisibilityRules& visibility, Relevance& relevance, MessageRouter& router, const ConnectionTable& connections,
          const HostSettings& settings)
      : visibility_(&visibility),
        relevance_(&relevance),
        router_(&router),
        connections_(&connections),
        settings_(&settings) {}

  // As rep_world_travel. A travel in progress starts again.
  void begin(Connection& connection, rep_space space);
  // Lets clients depart and arrive. Call it before Relevance::end_step.
  void end_step();
  // Announces the travel of each client whose old space has drained. Call it after each send.
  void after_send(rep_tick tick);
  static Error receive_echo(Connection& connection, const envelope::Travel& echo);

 private:
  void depart(Connection& connection);
  bool has_drained(Connection& connection, rep_tick tick) const;

  VisibilityRules* visibility_;
  Relevance* relevance_;
  MessageRouter* router_;
  const ConnectionTable* connections_;
  const HostSettings* settings_;
  std::vector<rep_connection> traveling_;
};

}  // namespace replicate::impl
