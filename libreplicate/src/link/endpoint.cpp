// The C functions that copy and free an endpoint of any kind.
#include "link/link.h"

rep_endpoint* rep_endpoint_copy(const rep_endpoint* endpoint) noexcept {
  return endpoint != nullptr ? new rep_endpoint(*endpoint) : nullptr;
}

void rep_endpoint_free(rep_endpoint* endpoint) noexcept { delete endpoint; }
