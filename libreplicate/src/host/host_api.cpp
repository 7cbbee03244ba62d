// The functions of c/host.h. Each passes its arguments on to the host in host.h.
#include <replicate/c/host.h>

#include "base/sized.h"
#include "base/utf8.h"
#include "host/host.h"

using namespace replicate::impl;

rep_error* rep_host_check_config(const rep_host_config* config) noexcept {
  return release(HostSettings::check(config));
}

rep_host* rep_host_create(const rep_schema* schema, const rep_host_config* config) noexcept {
  if (schema == nullptr) fatal("a host needs a schema");
  return new rep_host(*schema, config);
}

void rep_host_destroy(rep_host* host) noexcept { delete host; }
rep_world* rep_host_world(rep_host* host) noexcept { return &host->world; }
rep_error* rep_host_listen(rep_host* host, const rep_endpoint* endpoint) noexcept {
  return release(host->listen(*endpoint->endpoint));
}
const char* rep_host_address(const rep_host* host) noexcept { return host->address.c_str(); }
rep_endpoint* rep_host_local(rep_host* host) noexcept { return new rep_endpoint{host->local()}; }
void rep_host_receive(rep_host* host, rep_time now) noexcept { host->receive(now); }
bool rep_host_next_step(rep_host* host, rep_step* step) noexcept { return host->next_step(*step); }
void rep_host_flush(rep_host* host) noexcept { host->flush(); }
rep_time rep_host_next_step_time(const rep_host* host) noexcept { return host->next_step_at; }
void rep_host_close(rep_host* host, rep_text reason) noexcept { host->close(printable({reason.data, reason.size})); }
bool rep_host_closed(const rep_host* host) noexcept { return host->closed(); }

void rep_host_refuse_joins(rep_host* host, rep_text reason) noexcept {
  const std::string text = reason.size != 0 ? printable({reason.data, reason.size}) : "the host takes no new players";
  host->world.handshake.refuse_joins({REP_HOST_CLOSED, text});
}
void rep_host_allow_joins(rep_host* host) noexcept { host->world.handshake.refuse_joins({}); }

void rep_host_set_paused(rep_host* host, bool paused) noexcept { host->world.paused = paused; }

void rep_host_get_stats(const rep_host* host, rep_host_stats* stats) noexcept { write_sized(stats, host->stats()); }

rep_error* rep_host_require_tokens(rep_host* host, const rep_token_options* options) noexcept {
  std::unique_ptr<TokenChecker> tokens;
  if (Error error = TokenChecker::make(read_sized(options), tokens)) return release(std::move(error));
  host->world.handshake.require_tokens(std::move(tokens));
  return nullptr;
}
