/* Connections over UDP, through ENet. They are encrypted unless both ends ask for plain text. */
#ifndef REPLICATE_C_UDP_H
#define REPLICATE_C_UDP_H

#include <replicate/c/encryption.h>

/* The endpoint at "HOST:PORT", where HOST is an IPv4 address or a name. Listen on "0.0.0.0:PORT" to be reached from
 * other machines, and on port 0 to have the system choose one. A bad address is reported by the listen or connect that
 * uses it. A connect looks a name up on a thread of its own, and a resume goes to the address that it found. Only a
 * listen waits for a name, since it returns the result. `options` may be null. The caller frees the result.
 *
 * On Linux, a host with an executor or with more than about 4,000 connections opens several sockets on the port, and
 * serves them on its workers. Elsewhere a port is one socket, for at most 4,095 clients. */
REP_API rep_endpoint* rep_udp(rep_text address, const rep_encryption* options) REP_NOEXCEPT;

#endif
