/* Endpoints for UDP, which is carried by ENet. Give one to rep_host_listen or rep_client_connect before the frames
 * begin. Connections are encrypted unless both ends ask for plain text. */
#ifndef REPLICATE_C_UDP_H
#define REPLICATE_C_UDP_H

#include <replicate/c/encryption.h>

/* Makes the endpoint at "HOST:PORT", where HOST is an IPv4 address or a name. `options` may be null, and the caller
 * frees the result. This call does not fail: a bad address is reported by the listen or connect that uses it.
 *
 * Listen on "0.0.0.0:PORT" to be reached from other machines, and on port 0 to have the system choose a port.
 *
 * A listen waits while a name is looked up, because it has to return the result. A connect does not wait, and looks the
 * name up on a thread of its own. If the connection is later resumed, it goes to the address that was found then.
 *
 * On Linux, a host with an executor or with more than about 4,000 connections opens several sockets on the port, and
 * serves them on its workers. On other systems a port is one socket, which holds at most 4,095 clients. */
REP_API rep_endpoint* rep_udp(rep_text address, const rep_encryption* options) REP_NOEXCEPT;

#endif
