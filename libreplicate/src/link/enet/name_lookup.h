// Turns a machine's name into its IPv4 address. The system's resolver may take many seconds over that.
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

// Waits for the resolver.
NameAnswer look_up(const std::string& name);

// One look-up on a thread of its own. Destroying this does not wait: the thread ends when the resolver returns.
//
// Whoever dials one place several times keeps one of these in LinkOptions::lookup, and so reaches the same address.
class NameLookup {
 public:
  // Does nothing if this name has been found, or is still being looked up.
  void start(const std::string& name);
  bool pending() const { return shared_ && !shared_->done.load(std::memory_order_acquire); }
  // Only after a start, and once it is not pending.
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
