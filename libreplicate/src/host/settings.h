// A host's configuration, checked and with its defaults filled in. It is made once, with the host, and every part of
// the host reads it.
#pragma once

#include <cmath>
#include <string>

#include <replicate/c/host.h>

#include "base/error.h"
#include "base/log.h"
#include "base/time.h"
#include "base/workers.h"
#include "host/interest/kernels.h"
#include "schema/model.h"

namespace replicate::impl {

constexpr std::uint32_t kLeastBudget = 32;

struct HostSettings {
  // A configuration that `check` would refuse is fatal.
  explicit HostSettings(const rep_host_config* given);
  static Error check(const rep_host_config* given);

  std::size_t rewind_ticks() const { return static_cast<std::size_t>(config.max_rewind / period) + 1; }
  // Whether an angle turns an attached object about the second axis.
  bool y_is_up() const { return config.axes == REP_AXES_XZ; }
  // A verdict that takes longer than this is announced to the client by a deferral.
  Time deferral_delay() const { return 2 * period; }
  // Whether an object of a type with a `max_rate` may be sent, so many ticks after the last time.
  bool rate_allows(const Type& type, std::uint32_t waited) const {
    return ignore_max_rates || static_cast<float>(waited) * type.max_rate >= static_cast<float>(config.tick_rate);
  }

  // The ticks between the updates of such an object, which wait for a send.
  std::uint32_t ticks_between_updates(const Type& type) const {
    const double sends = std::ceil(config.tick_rate / double{type.max_rate} / send_interval);
    return static_cast<std::uint32_t>(std::min(sends * send_interval, double{UINT16_MAX}));
  }

  rep_host_config config;
  std::string build_id;
  std::uint32_t send_interval;  // The ticks from one send to the next.
  Time period;                  // The length of a tick.
  Log log;
  Workers workers;
  const Kernels* kernels;
  bool ignore_max_rates = false;  // Set when the host closes, so that the last state does not wait for a type's rate.
};

}  // namespace replicate::impl
