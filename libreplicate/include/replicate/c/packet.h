/* Packets, as the simulated link and a game's own transport see them. */
#ifndef REPLICATE_C_PACKET_H
#define REPLICATE_C_PACKET_H

/* No packet has more bytes, before encryption. */
#define REP_MAX_PACKET_SIZE 1200
/* What encryption adds to each. Only a transport or simulated link beneath rep_encrypted sees it. */
#define REP_ENCRYPTION_OVERHEAD 19

typedef enum rep_traffic {
  REP_TRAFFIC_RELIABLE = 0, /* Arrives exactly once and in order: joining, events, commands. */
  REP_TRAFFIC_STATE = 1,    /* May be lost, repeated or reordered: objects, inputs, acknowledgements. */
  REP_TRAFFIC_MESSAGES = 2, /* Likewise: effects and requests. */
  REP_TRAFFIC_MAX = 0x7fffffff
} rep_traffic;

#endif
