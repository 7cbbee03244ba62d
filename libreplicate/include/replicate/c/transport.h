/* A transport of the game's own, for an engine or platform that brings its sockets. It carries packets of up to
 * REP_MAX_PACKET_SIZE bytes, each with its traffic class, and delivers the reliable ones exactly once and in order. The
 * library does the rest, time-outs included. Nothing is encrypted unless both ends wrap the endpoint in rep_encrypted,
 * which makes packets REP_ENCRYPTION_OVERHEAD bytes longer.
 *
 * Every callback runs inside a call to the host or client that uses the transport, and must not call back into it. */
#ifndef REPLICATE_C_TRANSPORT_H
#define REPLICATE_C_TRANSPORT_H

#include <replicate/c/endpoint.h>
#include <replicate/c/packet.h>

/* The transport's name for the other end of a connection. Never 0, and never reused. */
typedef uint64_t rep_peer;

typedef enum rep_transport_event_kind {
  REP_TRANSPORT_OPENED = 0,
  REP_TRANSPORT_PACKET = 1,
  REP_TRANSPORT_CLOSED = 2, /* Also for an attempt to connect that failed. */
  REP_TRANSPORT_EVENT_KIND_MAX = 0x7fffffff
} rep_transport_event_kind;

/* What it points to must last until the next poll. */
typedef struct rep_transport_event {
  uint32_t size;
  rep_transport_event_kind kind;
  rep_peer peer;
  rep_traffic traffic; /* A packet with an unknown class or too many bytes gets its sender dropped. */
  const uint8_t* data; /* Copied unless it is aligned to 8. */
  size_t length;
  rep_code code;   /* Why it closed: what the other side gave to `close`, or the transport's own finding. */
  rep_text reason; /* The transport's words for that, if any. */
} rep_transport_event;

/* One listening or connecting transport. `poll`, `send` and `close` are required; the rest may be null. */
typedef struct rep_transport {
  uint32_t size;
  void* user;
  /* Fills in the next event. Called until it returns false, which it must do however much keeps arriving. */
  bool (*poll)(void* user, rep_time now, rep_transport_event* event);
  /* The bytes last only for the call. Ignore a peer that has gone. */
  void (*send)(void* user, rep_peer peer, rep_traffic traffic, const uint8_t* data, size_t length);
  /* Follows each frame's sends. */
  void (*flush)(void* user, rep_time now);
  /* Delivers the reliable packets already sent, for a few seconds at most, and ends the connection. No further event
   * may name the peer. */
  void (*close)(void* user, rep_peer peer, rep_code code);
  /* Whether a close is still under way. */
  bool (*closing)(void* user);
  /* Reliable bytes sent and not yet known to be delivered. Without it, a slow reader is not noticed. */
  size_t (*backlog)(void* user, rep_peer peer);
  /* For logs: a peer's address, or for peer 0 the one listened on. Must last until the next call. */
  rep_text (*address)(void* user, rep_peer peer);
  /* The last call. Tell the peers once, without waiting. */
  void (*destroy)(void* user);
} rep_transport;

typedef struct rep_transport_options {
  uint32_t size;
  bool listen;        /* For a host, with many peers. Otherwise connect to one. */
  uint32_t max_peers; /* Take a few more than this, so that the host can tell them that it is full. */
  rep_time timeout;   /* Do not give up on a silent peer sooner. */
} rep_transport_options;

typedef struct rep_transport_opener {
  uint32_t size;
  void* user;
  rep_text name; /* For messages to people. Copied. */
  /* Called by each listen and connect. Fills in the transport and returns REP_OK, or else sets a message, which must
   * last until the next call. */
  rep_code (*open)(void* user, const rep_transport_options* options, rep_transport* transport, rep_text* message);
  /* Called when the endpoint and its copies are gone; its transports may live on. May be null. */
  void (*destroy)(void* user);
} rep_transport_opener;

/* The caller frees the result. */
REP_API rep_endpoint* rep_transport_endpoint(const rep_transport_opener* opener) REP_NOEXCEPT;

#endif
