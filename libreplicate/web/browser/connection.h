// The functions of connection.js, through which a BrowserTransport reaches its socket. Each takes the transport's
// address as the name of its connection. The script's calls back are at the end of transport.cpp.
#pragma once

#include <cstddef>
#include <cstdint>

extern "C" {

// Starts to connect, or returns false if the browser cannot parse `url`. `hashes` has 32 bytes for each certificate to
// accept. `may_upgrade` lets an http or https URL use WebTransport. The script puts what it delivers in `buffer`.
bool replicate_browser_connect(void* transport, const char* url, const void* hashes, std::size_t hash_count,
                               bool may_upgrade, std::uint8_t* buffer, std::size_t buffer_size);

// These three need an open socket. They send whole frames, send a datagram or drop it, and return how many bytes of
// frames the browser has yet to pass on.
void replicate_browser_write(void* transport, const std::uint8_t* data, std::size_t size);
void replicate_browser_send_datagram(void* transport, const std::uint8_t* data, std::size_t size);
std::size_t replicate_browser_buffered(void* transport);

// Closes the socket once what was written has left, or after two seconds.
void replicate_browser_close(void* transport);
// Does the same, and never calls the transport again.
void replicate_browser_release(void* transport);
}
