#pragma once

#include <string>

#include <replicate/c/host.h>

#include "base/error.h"
#include "base/log.h"
#include "base/time.h"
#include "base/workers.h"
#include "host/interest/kernels.h"

namespace replicate::impl {

constexpr std::uint32_t kLeastBudget = 32;

// A host's configuration, checked and with its defaults filled in.
struct HostSettings {
  explicit HostSettings(const rep_host_config* given);
  static Error check(const rep_host_config* given);

  std::size_t rewind_ticks() const { return static_cast<std::size_t>(config.max_rewind / period) + 1; }
  // A verdict that takes longer than this is announced to the client by a deferral.
  Time deferral_delay() const { return 2 * period; }

  rep_host_config config;
  std::string build_id;
  std::uint32_t send_interval;  // In ticks.
  Time period;
  Log log;
  Workers workers;
  const Kernels* kernels;
  bool ignore_max_rates = false;  // Once the host closes, so that the last state does not wait.
};

}  // namespace replicate::impl
