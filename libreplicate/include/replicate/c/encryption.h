/* Keys, and encryption for any endpoint. docs/protocol.md describes the handshake and the packets. */
#ifndef REPLICATE_C_ENCRYPTION_H
#define REPLICATE_C_ENCRYPTION_H

#include <replicate/c/endpoint.h>

/* An X25519 pair, by which a server proves who it is. It keeps the secret key; clients may pin the public one. */
typedef struct rep_secret_key {
  uint8_t bytes[32];
} rep_secret_key;

typedef struct rep_public_key {
  uint8_t bytes[32];
} rep_public_key;

/* "x25519-secret:" or "x25519-public:", 64 hexadecimal digits and a terminator. */
typedef struct rep_key_text {
  char text[79];
} rep_key_text;

/* From the system's random generator. */
REP_API rep_secret_key rep_secret_key_generate(void) REP_NOEXCEPT;
REP_API rep_public_key rep_public_key_of(const rep_secret_key* key) REP_NOEXCEPT;

REP_API rep_key_text rep_secret_key_text(const rep_secret_key* key) REP_NOEXCEPT;
REP_API rep_key_text rep_public_key_text(const rep_public_key* key) REP_NOEXCEPT;

/* These find the one key in a text or in a whole file, which may be UTF-8 or UTF-16. What surrounds the key is ignored,
 * as is the rest of a line after # or two slashes. An error is REP_INVALID, leaves `key` alone and quotes no secret. */
REP_API rep_error* rep_secret_key_parse(rep_text text, rep_secret_key* key) REP_NOEXCEPT;
REP_API rep_error* rep_public_key_parse(rep_text text, rep_public_key* key) REP_NOEXCEPT;

/* The keys are copied. */
typedef struct rep_encryption {
  uint32_t size;
  /* For listening. Without it the endpoint makes a key of its own, and listening logs the public half
   * unless there is a match key. */
  const rep_secret_key* key;
  /* For connecting: any other server is left with REP_KEY_MISMATCH before anything is sent to it. Without a pin,
   * someone who can intercept the connection can pose as the server. */
  const rep_public_key* server_key;
  /* No encryption. Both ends must say so, or the connection ends with REP_ENCRYPTION_MISMATCH. Together with a key it
   * makes listening and connecting fail. */
  bool plain;
  /* Any text that both ends share; empty for none. Unless they give the same, the attempt ends with REP_KEY_MISMATCH.
   * Someone who records a handshake can try guesses at it, so make it long and random. */
  rep_text match_key;
} rep_encryption;

/* Encrypts an endpoint that does not do so itself, such as a game's own transport, which must then carry packets of
 * REP_MAX_PACKET_SIZE + REP_ENCRYPTION_OVERHEAD bytes. Both ends need it. `options` may be null. The caller frees the
 * result. */
REP_API rep_endpoint* rep_encrypted(const rep_endpoint* endpoint, const rep_encryption* options) REP_NOEXCEPT;

/* The key that a host shows when it listens on this endpoint or a copy of it. False if it does not encrypt. */
REP_API bool rep_endpoint_public_key(const rep_endpoint* endpoint, rep_public_key* key) REP_NOEXCEPT;

#endif
