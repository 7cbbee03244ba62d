// Opens the listener and the client of this transport.
#include "transports.h"

namespace replicate::web_impl {

Error listen_websocket(const EndpointConfig&, const TransportOptions&, std::unique_ptr<Transport>&) {
  return {Code::Invalid, "this transport is not available"};
}

Error connect_websocket(const EndpointConfig&, const TransportOptions&, std::unique_ptr<Transport>&) {
  return {Code::Invalid, "this transport is not available"};
}

}  // namespace replicate::web_impl
