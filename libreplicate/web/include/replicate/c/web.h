/* Endpoints for WebTransport and WebSocket, which reach browsers and IPv6. They are in the optional library
 * replicate::web. Give one to rep_host_listen or rep_client_connect before the frames begin. docs/transports.md
 * compares them with UDP, and explains certificates and origins.
 *
 * Their work is done inside the host's or client's receive and flush, and never waits for the network. */
#ifndef REPLICATE_C_WEB_H
#define REPLICATE_C_WEB_H

#include <replicate/c/encryption.h>

/* What several endpoints share: a server's certificate and allowed origins, and the certificates that a client trusts.
 * Hosts and clients on different threads may use one context. */
typedef struct rep_web_context rep_web_context;

typedef struct rep_web_config {
  uint32_t size;
  /* For listening: the path of a PEM file with the server's certificate and the rest of its chain. The files are read
   * again within a second of a change. If this is empty, the context makes a short-lived certificate and renews it. */
  rep_text certificate_file;
  /* The path of a PEM file with that certificate's key, which must not be encrypted. If this is empty, the key is
   * looked for in `certificate_file`. */
  rep_text certificate_key_file;
  /* For listening: the origins whose pages may connect, such as "https://game.example". With none, every page may. A
   * client that names no origin, as a native one does not, is always let in. */
  const rep_text* origins;
  size_t origin_count;
  /* For connecting: the SHA-256 hashes of the certificates to accept, each as 64 hexadecimal digits. If there are any,
   * no other certificate is accepted. */
  const rep_text* certificate_hashes;
  size_t certificate_hash_count;
  /* For connecting: the path of a PEM file with the authorities to trust in place of the system's. */
  rep_text authority_file;
} rep_web_config;

/* Makes a context, which the caller frees. `config` may be null. This call does not fail: a bad option or file is
 * reported by each listen or connect that needs it. */
REP_API rep_web_context* rep_web_context_create(const rep_web_config* config) REP_NOEXCEPT;
/* The endpoints that were given the context keep their own share of it. */
REP_API void rep_web_context_free(rep_web_context* context) REP_NOEXCEPT;

/* The SHA-256 hash of a certificate: 64 hexadecimal digits and a terminator. */
typedef struct rep_certificate_hash {
  char text[65];
} rep_certificate_hash;

/* Gets the hashes by which a client can accept the server's certificate, for a game that hands them out itself. The
 * first is that of the certificate in use. A context that makes its own also gives that of the next, so that the pair
 * serves for at least five days. Writes at most `capacity` hashes, and returns how many there are. That is 0 until a
 * host listens on a wss:// or webtransport:// endpoint of this context. */
REP_API size_t rep_web_certificate_hashes(const rep_web_context* context, rep_certificate_hash* hashes,
                                          size_t capacity) REP_NOEXCEPT;

/* Makes the endpoint at "SCHEME://HOST:PORT", which a path may follow. SCHEME is webtransport, wss or ws. HOST is a
 * name, an IPv4 address, or an IPv6 address in brackets. `options` and `context` may be null, and the caller frees the
 * result. This call does not fail: a bad address is reported by the listen or connect that uses it.
 *
 * Listen on the host "[::]" to be reached from other machines by IPv6 and IPv4, and on port 0 to have the system choose
 * a port. A listen waits while a name is looked up. A connect looks it up on a thread of its own.
 *
 * Packets are encrypted as `options` says, inside whatever the transport does, so keys and pins work as over UDP. A
 * client accepts the server's certificate if the context has its hash. Without hashes it accepts one that the context's
 * authorities have signed for HOST. Without those either, it accepts any if it pins the server's key, and otherwise one
 * that an authority of the system has signed for HOST. If it refuses the certificate, it leaves with
 * REP_KEY_MISMATCH. */
REP_API rep_endpoint* rep_web(rep_text address, const rep_encryption* options,
                              const rep_web_context* context) REP_NOEXCEPT;

#endif
