// Turns a URL's host into IPv4 and IPv6 addresses. The system's resolver may take many seconds, so a client starts the
// look-up on a thread and checks for the answer in each poll. A listener waits for the answer when it opens.
#pragma once

#include <future>
#include <vector>

#include <replicate/base.h>

#include "socket_address.h"
#include "url.h"

namespace replicate::web_impl {

struct NameAnswer {
  // In the order in which to try them. The two families take turns, so that the second try finds a way round a family
  // that does not work. There is at least one address unless there is an error.
  std::vector<SocketAddress> addresses = {};
  Error error = {};
};

// Blocks until the resolver answers. An IP address and "localhost" need no resolver.
NameAnswer look_up(const Url& url);

// One look-up, which has a thread of its own if it needs the resolver. Destroying this does not wait for that thread.
class NameLookup {
 public:
  explicit NameLookup(const Url& url);

  bool pending() const { return answer_.wait_for(Time::zero()) != std::future_status::ready; }
  // Call this only once the look-up is no longer pending.
  const NameAnswer& answer() const { return answer_.get(); }

 private:
  std::shared_future<NameAnswer> answer_;
};

// Fails for a host that looks like an IP address and is not one. For a client, it also fails for a host or port that
// can only be listened on.
Error check_host(const Url& url, bool listen);

}  // namespace replicate::web_impl
