/* A simulated link: a bad network between a client and any endpoint that it could connect to. It runs inside the
 * client's receive and flush, on the time that the client is given, and belongs to that client's thread. The same seed
 * and calls give the same run on every platform.
 *
 * Reliable packets, and the opening and closing of a connection, are never lost or reordered. Each attempt to send one
 * meets the conditions like any packet, and one that fails is repeated a round trip and 20 ms later. */
#ifndef REPLICATE_C_SIMULATOR_H
#define REPLICATE_C_SIMULATOR_H

#include <replicate/c/endpoint.h>
#include <replicate/c/packet.h>

typedef struct rep_simulator rep_simulator;

typedef enum rep_direction {
  REP_DIRECTION_TO_HOST = 0,
  REP_DIRECTION_TO_CLIENT = 1,
  REP_DIRECTION_MAX = 0x7fffffff
} rep_direction;

/* Of one direction. */
typedef struct rep_conditions {
  uint32_t size;
  rep_time latency;   /* One way: half of the round trip. */
  rep_time jitter;    /* Each packet takes between nothing and this much longer, so packets overtake each other. */
  double loss;        /* 0 to 1. At 1 the link is cut, and it heals when that is lifted. */
  double duplicates;  /* 0 to 1: the chance that an unreliable packet arrives twice. */
  uint64_t bandwidth; /* Bytes a second, counting 38 bytes of headers for each packet. Default: no limit. */
  rep_time queue;     /* With a bandwidth, a packet that would wait longer than this is dropped. Default 1 s. */
} rep_conditions;

/* A packet on its way into the link. A filter may change the members from `data` on. */
typedef struct rep_simulated_packet {
  uint32_t size;
  rep_direction direction;
  rep_traffic traffic;
  uint32_t attempt; /* From 1. Higher only for a reliable packet that is being repeated. */
  rep_time time;
  uint8_t* data; /* Has room for REP_MAX_PACKET_SIZE bytes, or `length` if more. Lasts until the filter returns. */
  size_t length;
  bool drop;       /* For a reliable packet, this attempt only. */
  rep_time delay;  /* On top of the conditions. */
  uint32_t copies; /* Extra ones. Ignored for a reliable packet. */
} rep_simulated_packet;

/* Of one direction. All but the last are totals. */
typedef struct rep_simulator_stats {
  uint32_t size;
  uint64_t packets; /* Given to the link, without repeats and injected ones. */
  uint64_t bytes;   /* Their payload. */
  uint64_t delivered;
  uint64_t lost;       /* Attempts that chance or the filter dropped. */
  uint64_t overflowed; /* Attempts that found the queue full. */
  uint64_t duplicated;
  rep_time queueing_delay; /* How long a packet sent now would wait for bandwidth. */
} rep_simulator_stats;

/* Starts as a perfect link. */
REP_API rep_simulator* rep_simulator_create(uint64_t seed) REP_NOEXCEPT;
/* Its connections carry on under the last conditions, without the filter. */
REP_API void rep_simulator_destroy(rep_simulator* simulator) REP_NOEXCEPT;

/* An endpoint that reaches `target` through the link. It cannot be listened on. All connections through one link share
 * its conditions, bandwidth, filter and counters. The caller frees it. */
REP_API rep_endpoint* rep_simulator_endpoint(rep_simulator* simulator, const rep_endpoint* target) REP_NOEXCEPT;

/* Packets already on their way keep their arrival times. A value outside its limits is fatal. */
REP_API void rep_simulator_set_conditions(rep_simulator* simulator, rep_direction direction,
                                          const rep_conditions* conditions) REP_NOEXCEPT;
/* The filter sees each packet before the conditions apply; null removes it. It may set conditions, inject and read
 * counters, but must not call the client or replace itself. */
REP_API void rep_simulator_set_filter(rep_simulator* simulator,
                                      void (*filter)(void* user, rep_simulated_packet* packet),
                                      void* user) REP_NOEXCEPT;
/* Hands a packet to one end of every connection, as if the other had sent it, past the filter and the conditions. It
 * leaves with the client's next receive once the connection is open. Bytes beyond REP_MAX_PACKET_SIZE are cut off. */
REP_API void rep_simulator_inject(rep_simulator* simulator, rep_direction direction, rep_traffic traffic,
                                  const uint8_t* data, size_t length) REP_NOEXCEPT;

REP_API void rep_simulator_get_stats(const rep_simulator* simulator, rep_direction direction,
                                     rep_simulator_stats* stats) REP_NOEXCEPT;

#endif
