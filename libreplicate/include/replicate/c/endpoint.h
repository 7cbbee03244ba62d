/* An endpoint is a place to listen on or connect to: a UDP address, a host in this process, or either behind a
 * simulated link. It opens nothing until it is used, and may be freed right after. */
#ifndef REPLICATE_C_ENDPOINT_H
#define REPLICATE_C_ENDPOINT_H

#include <replicate/c/base.h>

typedef struct rep_endpoint rep_endpoint;

/* A second handle, to be freed on its own. */
REP_API rep_endpoint* rep_endpoint_copy(const rep_endpoint* endpoint) REP_NOEXCEPT;
REP_API void rep_endpoint_free(rep_endpoint* endpoint) REP_NOEXCEPT;

#endif
