// An Endpoint is a place to listen on or connect to. A game makes one before its first frame, and passes it to
// `Host::listen` or `Client::connect`.
#pragma once

#include <memory>

#include <replicate/base.h>
#include <replicate/c/endpoint.h>

namespace replicate {

// Get one from `udp("127.0.0.1:7777")` or `host.local()`, or put either behind a SimulatedLink. An endpoint opens
// nothing by itself. The listen or connect does that, and the endpoint need not outlive that call.
class Endpoint {
 public:
  // Takes over a handle from the C API.
  explicit Endpoint(rep_endpoint* handle) : handle_(handle, rep_endpoint_free) {}

  const rep_endpoint* handle() const { return handle_.get(); }

 private:
  std::shared_ptr<rep_endpoint> handle_;
};

}  // namespace replicate
