/* Keys, and the options for encrypting an endpoint. A game sets these up once, when it makes the endpoint to listen on
 * or connect to. The library then does the handshake and seals the packets during receive and flush. docs/protocol.md
 * describes both. */
#ifndef REPLICATE_C_ENCRYPTION_H
#define REPLICATE_C_ENCRYPTION_H

#include <replicate/c/endpoint.h>

/* A server proves who it is with an X25519 key pair. The server keeps the secret key. A client may pin the public key,
 * which means that it accepts only a server that has that key. */
typedef struct rep_secret_key {
  uint8_t bytes[32];
} rep_secret_key;

typedef struct rep_public_key {
  uint8_t bytes[32];
} rep_public_key;

/* A key as text: "x25519-secret:" or "x25519-public:", then 64 hexadecimal digits and a terminator. */
typedef struct rep_key_text {
  char text[79];
} rep_key_text;

/* Makes a key from the system's random generator. */
REP_API rep_secret_key rep_secret_key_generate(void) REP_NOEXCEPT;
REP_API rep_public_key rep_public_key_of(const rep_secret_key* key) REP_NOEXCEPT;

REP_API rep_key_text rep_secret_key_text(const rep_secret_key* key) REP_NOEXCEPT;
REP_API rep_key_text rep_public_key_text(const rep_public_key* key) REP_NOEXCEPT;

/* These find the one key in a text, which may be the whole contents of a file, in UTF-8 or UTF-16. They ignore what
 * surrounds the key, and the rest of a line after # or two slashes. On failure they return REP_INVALID and leave `key`
 * alone. The error never quotes a secret. */
REP_API rep_error* rep_secret_key_parse(rep_text text, rep_secret_key* key) REP_NOEXCEPT;
REP_API rep_error* rep_public_key_parse(rep_text text, rep_public_key* key) REP_NOEXCEPT;

/* How an endpoint encrypts. The endpoint copies the keys. */
typedef struct rep_encryption {
  uint32_t size;
  /* The server's key, for listening. If this is null, the endpoint makes a key of its own. Listening then logs the
   * public half of that key, unless there is a match key. */
  const rep_secret_key* key;
  /* The key to pin, for connecting. If the server has another key, the client leaves with REP_KEY_MISMATCH before it
   * has sent the server any of its data. Without a pin, someone who can intercept the connection can pose as the
   * server. */
  const rep_public_key* server_key;
  /* Switches encryption off. Both ends must set this, or the connection ends with REP_ENCRYPTION_MISMATCH. If it is set
   * together with a key, listening and connecting fail. */
  bool plain;
  /* A password that both ends share, or empty for none. Unless both give the same text, the attempt to connect ends
   * with REP_KEY_MISMATCH. Someone who records a handshake can test guesses at it, so make it long and random. */
  rep_text match_key;
} rep_encryption;

/* Adds encryption to an endpoint that has none of its own, such as a game's own transport. Both ends must do so. The
 * inner endpoint must then carry packets of REP_MAX_PACKET_SIZE + REP_ENCRYPTION_OVERHEAD bytes. `options` may be null,
 * and the caller frees the result. */
REP_API rep_endpoint* rep_encrypted(const rep_endpoint* endpoint, const rep_encryption* options) REP_NOEXCEPT;

/* Gets the public key that a host shows when it listens on this endpoint, or on a copy of it. Returns false if the
 * endpoint does not encrypt. */
REP_API bool rep_endpoint_public_key(const rep_endpoint* endpoint, rep_public_key* key) REP_NOEXCEPT;

#endif
