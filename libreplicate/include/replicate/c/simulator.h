/* A simulated link puts a bad network between a client and any endpoint that it could connect to, for tests and bots.
 * It runs inside the client's receive and flush, on the time that the client is given. Use it only on that client's
 * thread. The same seed and the same calls give the same run on every platform.
 *
 * The link never loses or reorders reliable packets, nor the opening and closing of a connection. But each attempt to
 * send one of them meets the same conditions as any packet. An attempt that fails is repeated a round trip and 20 ms
 * later. */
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

/* How one direction of the link behaves. Times are in nanoseconds. */
typedef struct rep_conditions {
  uint32_t size;
  rep_time latency; /* The delay in this direction, which is half of the round trip. */
  /* Each packet is delayed by a further random time of up to this much, so packets may overtake each other. */
  rep_time jitter;
  double loss;        /* The chance that a packet is lost, 0 to 1. At 1 the link is cut, until this is lowered. */
  double duplicates;  /* The chance that an unreliable packet arrives twice, 0 to 1. */
  uint64_t bandwidth; /* Bytes a second, counting 38 bytes of headers for each packet. Default: no limit. */
  rep_time queue;     /* With a bandwidth, a packet that would wait longer than this is dropped. Default 1 s. */
} rep_conditions;

/* A packet on its way into the link. A filter may change the members from `data` on. */
typedef struct rep_simulated_packet {
  uint32_t size;
  rep_direction direction;
  rep_traffic traffic;
  uint32_t attempt; /* 1 at first, and higher only for a reliable packet that is being repeated. */
  rep_time time;
  /* The packet's bytes, which last until the filter returns. There is room for REP_MAX_PACKET_SIZE bytes, or for
   * `length` if that is more. */
  uint8_t* data;
  size_t length;
  bool drop;       /* Loses the packet. For a reliable packet, it loses only this attempt. */
  rep_time delay;  /* A delay that is added to that of the conditions. */
  uint32_t copies; /* How many extra copies to deliver. Ignored for a reliable packet. */
} rep_simulated_packet;

/* The counters of one direction. All but `queueing_delay` are totals. */
typedef struct rep_simulator_stats {
  uint32_t size;
  uint64_t packets; /* Packets that were given to the link, without repeats and injected packets. */
  uint64_t bytes;   /* The payload of those packets. */
  uint64_t delivered;
  uint64_t lost;       /* Attempts that chance or the filter dropped. */
  uint64_t overflowed; /* Attempts that found the queue full. */
  uint64_t duplicated;
  rep_time queueing_delay; /* How long a packet sent now would wait for bandwidth. */
} rep_simulator_stats;

/* Creates a link that is perfect until its conditions are set. `seed` decides its random choices. */
REP_API rep_simulator* rep_simulator_create(uint64_t seed) REP_NOEXCEPT;
/* Connections that use the link carry on under its last conditions, but without its filter. */
REP_API void rep_simulator_destroy(rep_simulator* simulator) REP_NOEXCEPT;

/* Makes an endpoint that reaches `target` through the link. A client can connect to it, but a host cannot listen on it.
 * All connections through one link share its conditions, bandwidth, filter and counters. The caller frees the
 * endpoint. */
REP_API rep_endpoint* rep_simulator_endpoint(rep_simulator* simulator, const rep_endpoint* target) REP_NOEXCEPT;

/* Replaces the conditions of one direction. Packets that are already on their way keep their arrival times. A value
 * outside its limits is fatal. */
REP_API void rep_simulator_set_conditions(rep_simulator* simulator, rep_direction direction,
                                          const rep_conditions* conditions) REP_NOEXCEPT;
/* Sets a function that sees each packet before the conditions apply. Null removes it. The filter may set conditions,
 * inject packets and read the counters. It must not call the client, or replace itself. */
REP_API void rep_simulator_set_filter(rep_simulator* simulator,
                                      void (*filter)(void* user, rep_simulated_packet* packet),
                                      void* user) REP_NOEXCEPT;
/* Hands a packet to one end of every connection, as if the other end had sent it. The packet bypasses the filter and
 * the conditions. It is sent during the client's next receive, once the connection is open. Bytes beyond
 * REP_MAX_PACKET_SIZE are cut off. */
REP_API void rep_simulator_inject(rep_simulator* simulator, rep_direction direction, rep_traffic traffic,
                                  const uint8_t* data, size_t length) REP_NOEXCEPT;

REP_API void rep_simulator_get_stats(const rep_simulator* simulator, rep_direction direction,
                                     rep_simulator_stats* stats) REP_NOEXCEPT;

#endif
