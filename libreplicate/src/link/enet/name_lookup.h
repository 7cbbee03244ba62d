// Turns a machine's name into its IPv4 address. The system's resolver may take many seconds, so a connecting link
// starts the look-up on a thread and checks for the answer in each frame. A listener waits for the answer when it
// opens.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>

#include "base/error.h"

namespace replicate::impl {

struct NameAnswer {
  std::uint32_t address = 0;  // In network byte order.
  Error error = {};
};

// Blocks until the resolver answers.
NameAnswer look_up(const std::string& name);

// One look-up on a thread of its own. Destroying this does not wait: the thread ends when the resolver returns.
//
// A client that connects to one host several times keeps one of these in LinkOptions::lookup, and so always reaches the
// same address.
class NameLookup {
 public:
  // Does nothing if this name has been found, or is still being looked up.
  void start(const std::string& name);
  bool pending() const { return shared_ && !shared_->done.load(std::memory_order_acquire); }
  // Call this only after `start`, and once the look-up is no longer pending.
  const NameAnswer& answer() const { return shared_->answer; }
  const std::string& name() const { return shared_->name; }

 private:
  struct Shared {
    std::string name;
    NameAnswer answer;
    std::atomic<bool> done = false;
  };

  std::shared_ptr<Shared> shared_;
};

}  // namespace replicate::impl
