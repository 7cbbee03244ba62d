// What the tool does with one of its clients: a Bot plays, and a Watcher prints. In each frame, run.cpp passes it the
// client's notices and then its steps.
#pragma once

#include <replicate/base.h>
#include <replicate/c/client.h>

namespace replicate::client {

class Behaviour {
 public:
  virtual ~Behaviour() = default;
  virtual void on(const rep_client_notice& notice) = 0;
  // Runs during each of the client's steps.
  virtual void step(Step step) = 0;
};

}  // namespace replicate::client
