/* An endpoint is a place to listen on or connect to, which a game makes before its first frame. It may be a UDP address
 * (c/udp.h), a host in this process (rep_host_local), or either of those behind a simulated link (c/simulator.h).
 *
 * An endpoint opens nothing by itself. The listen or connect that is given it does that, and the endpoint may be freed
 * as soon as that call returns. */
#ifndef REPLICATE_C_ENDPOINT_H
#define REPLICATE_C_ENDPOINT_H

#include <replicate/c/base.h>

typedef struct rep_endpoint rep_endpoint;

/* Returns a second handle to the same endpoint. Free each handle separately. */
REP_API rep_endpoint* rep_endpoint_copy(const rep_endpoint* endpoint) REP_NOEXCEPT;
REP_API void rep_endpoint_free(rep_endpoint* endpoint) REP_NOEXCEPT;

#endif
