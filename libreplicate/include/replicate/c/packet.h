/* The sizes and classes of packets. A game meets packets only if it brings its own transport (c/transport.h) or filters
 * a simulated link (c/simulator.h). Both are called from within a host's or client's receive and flush. */
#ifndef REPLICATE_C_PACKET_H
#define REPLICATE_C_PACKET_H

/* The most bytes in a packet, before encryption. */
#define REP_MAX_PACKET_SIZE 1200
/* The bytes that encryption adds to each packet. A transport or simulated link sees them only if its endpoint is
 * wrapped in rep_encrypted. */
#define REP_ENCRYPTION_OVERHEAD 19

/* The class of a packet, which says how it must be delivered. */
typedef enum rep_traffic {
  REP_TRAFFIC_RELIABLE = 0, /* Joining, events and commands. They arrive exactly once and in order. */
  REP_TRAFFIC_STATE = 1,    /* Objects, inputs and acknowledgements. They may be lost, repeated or reordered. */
  REP_TRAFFIC_MESSAGES = 2, /* Effects and requests. They may be lost, repeated or reordered. */
  REP_TRAFFIC_MAX = 0x7fffffff
} rep_traffic;

#endif
