// Connects a host to clients in its own process, with no socket. Nothing is lost or delayed: what one side sends, the
// other gets in its next run of polls. Each host opens one for its local endpoint.
#pragma once

#include <memory>

#include "link/link.h"

namespace replicate::impl {

// The host's link, and the endpoint that clients connect to. The endpoint and the clients' links may outlive the host's
// link.
struct MemoryListener {
  std::unique_ptr<Link> link;
  std::shared_ptr<const Endpoint> endpoint;
};

// `world` must outlive the host's link. It need not outlive the rest.
MemoryListener listen_in_memory(const SharedWorld* world);

}  // namespace replicate::impl
