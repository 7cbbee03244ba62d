// A network path that loses and delays real IP packets, so that each transport's own recovery and congestion control
// are measured too. It is a TUN device in a network namespace of this process's own, and needs Linux.
//
// The server and the clients both have kNearAddress, and each sees the other at kFarAddress. The line reads every
// packet that is sent to kFarAddress, swaps its source and destination, and hands it back to the system after the
// delay.
#pragma once

#include <atomic>
#include <cstdint>
#include <thread>

#include <replicate/base.h>

namespace bench {

constexpr const char* kNearAddress = "192.0.2.1";
constexpr const char* kFarAddress = "192.0.2.2";

class LossyLine {
 public:
  // Moves this process into the namespace, so it must come before any thread is started. Throws if that is not allowed.
  LossyLine();
  LossyLine(const LossyLine&) = delete;
  LossyLine& operator=(const LossyLine&) = delete;
  ~LossyLine();

  // Starts the thread that carries packets. The loss and the delay apply in each direction.
  void start(double loss, replicate::Time delay, std::uint64_t seed);

 private:
  void carry(double loss, replicate::Time delay, std::uint64_t seed) const;

  int device_ = -1;
  std::atomic<bool> stopping_ = false;
  std::thread thread_;
};

}  // namespace bench
