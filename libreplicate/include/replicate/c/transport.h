/* Lets a game carry the library's packets itself, for an engine or platform that has its own sockets. The game fills in
 * a table of callbacks. The host or client then polls the transport during its receive, and sends through it as the
 * frame goes on.
 *
 * A transport carries packets of up to REP_MAX_PACKET_SIZE bytes, each with its traffic class. It must deliver the
 * reliable ones exactly once and in order. The library does the rest, time-outs included. Nothing is encrypted unless
 * both ends wrap the endpoint in rep_encrypted, which makes each packet REP_ENCRYPTION_OVERHEAD bytes longer.
 *
 * Every callback runs inside a call to the host or client that uses the transport, and must not call back into it. */
#ifndef REPLICATE_C_TRANSPORT_H
#define REPLICATE_C_TRANSPORT_H

#include <replicate/c/endpoint.h>
#include <replicate/c/packet.h>

/* The number by which the transport names the other end of a connection. It must not be 0, and must never be reused. */
typedef uint64_t rep_peer;

typedef enum rep_transport_event_kind {
  REP_TRANSPORT_OPENED = 0,
  REP_TRANSPORT_PACKET = 1,
  REP_TRANSPORT_CLOSED = 2, /* Report this also for an attempt to connect that failed. */
  REP_TRANSPORT_EVENT_KIND_MAX = 0x7fffffff
} rep_transport_event_kind;

/* Something that the transport reports from its `poll`. What it points to must last until the next poll. */
typedef struct rep_transport_event {
  uint32_t size;
  rep_transport_event_kind kind;
  rep_peer peer;
  rep_traffic traffic; /* A packet with an unknown class or too many bytes gets its sender dropped. */
  const uint8_t* data; /* The packet. The library has to copy it unless it is aligned to 8 bytes. */
  size_t length;
  /* Why the connection closed. This is the code that the other side gave to `close`, or the cause that the transport
   * found itself. */
  rep_code code;
  rep_text reason; /* The transport's own description of that cause, if it has one. */
} rep_transport_event;

/* How many unfinished handshakes a listening transport has ended since it was opened. */
typedef struct rep_handshake_counts {
  uint32_t size;
  uint64_t over_handshakes_per_address; /* Those that made room for newer ones. */
  uint64_t over_handshake_timeout;      /* Those that took too long. */
} rep_handshake_counts;

/* One transport, which either listens or connects. `poll`, `send` and `close` are required, and the other callbacks may
 * be null. Each is passed `user`. */
typedef struct rep_transport {
  uint32_t size;
  void* user;
  /* Fills in the next event, or returns false if there is none. The library calls it until it returns false. So it must
   * do that at some point, even if packets never stop arriving. */
  bool (*poll)(void* user, rep_time now, rep_transport_event* event);
  /* Sends a packet. The bytes last only for the call. If the peer has gone, do nothing. */
  void (*send)(void* user, rep_peer peer, rep_traffic traffic, const uint8_t* data, size_t length);
  /* Called after the last `send` of each frame. */
  void (*flush)(void* user, rep_time now);
  /* Ends a connection. First deliver the reliable packets that were already sent, trying for a few seconds at most.
   * After this call, no event may name the peer. */
  void (*close)(void* user, rep_peer peer, rep_code code);
  /* Returns whether any `close` is still under way. */
  bool (*closing)(void* user);
  /* Returns how many reliable bytes have been sent to the peer and are not yet known to be delivered. Without this
   * callback, the library cannot notice a peer that reads too slowly. */
  size_t (*backlog)(void* user, rep_peer peer);
  /* Returns a peer's address, for logs. A host also limits the peers of each address that has the form "1.2.3.4:5", and
   * of each /64 network of those that have the form "[2001:db8::1]:5". For peer 0, returns the address that is
   * listened on. The text must last until the next call. */
  rep_text (*address)(void* user, rep_peer peer);
  /* The library's last call to the transport. Tell the peers once that it is closing, and do not wait for them. */
  void (*destroy)(void* user);
  /* Returns the most bytes that one datagram to the peer holds, for a transport that has less room than the default.
   * This is asked when the peer has opened, and an answer below 512 counts as 512. The library then keeps unreliable
   * packets to that size. The transport must still take a larger packet that is reliable, or that holds one thing
   * which the library cannot split, such as a large request. It may split such a packet or send it on a stream. */
  size_t (*max_packet_size)(void* user, rep_peer peer);
  /* Fills in the counts, which a host adds to those of its own stages of the handshake. They are zero beforehand. */
  void (*handshake_counts)(void* user, rep_handshake_counts* counts);
} rep_transport;

typedef struct rep_transport_options {
  uint32_t size;
  bool listen;        /* True for a host, which takes many peers. False to connect to one. */
  uint32_t max_peers; /* Accept a few more peers than this, so that the host can tell them that it is full. */
  rep_time timeout;   /* Do not give up on a silent peer sooner than this. */
  /* These two are the host's limits, for a listening transport that has a handshake of its own: how long a peer may
   * take over it, and how many peers of one address may be in it. Each is 0 where the transport may choose. */
  rep_time handshake_timeout;
  uint32_t handshakes_per_address;
  rep_log log; /* The log of the host or client. Write to it only from a callback of the transport. */
} rep_transport_options;

/* Makes a transport whenever its endpoint is used. */
typedef struct rep_transport_opener {
  uint32_t size;
  void* user;
  rep_text name; /* What error messages and logs call the endpoint. It is copied. */
  /* Called by each listen and connect. On success, fill in `transport` and return REP_OK. Otherwise return another code
   * and set `message`, which must last until the next call. */
  rep_code (*open)(void* user, const rep_transport_options* options, rep_transport* transport, rep_text* message);
  /* Called when the endpoint and all of its copies have been freed. Transports that it opened may still be in use. This
   * may be null. */
  void (*destroy)(void* user);
} rep_transport_opener;

/* Makes an endpoint that listens and connects through the game's transport. The caller frees it. */
REP_API rep_endpoint* rep_transport_endpoint(const rep_transport_opener* opener) REP_NOEXCEPT;

#endif
