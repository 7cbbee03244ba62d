/* Connect tokens, by which a host admits only the players that the game's backend has vouched for. They are JSON Web
 * Tokens signed with Ed25519. The backend mints them, and a host needs only the public key. The game passes its options
 * to rep_host_require_tokens, and the host then checks each client's token as it joins.
 *
 * A key is text in one of these forms: PEM, a JSON Web Key or key set, or bare hex or base64. Keys and tokens may be
 * passed as they were saved or pasted: in UTF-16, quoted, or wrapped over lines. */
#ifndef REPLICATE_C_TOKEN_H
#define REPLICATE_C_TOKEN_H

#include <replicate/c/base.h>

enum {
  REP_MAX_TOKEN_SIZE = 4096, /* In bytes. */
  REP_MAX_TOKEN_KEYS = 16
};

/* Which tokens a host admits. The texts are copied. */
typedef struct rep_token_options {
  uint32_t size;
  /* The backend's public key. While keys are being rotated, give several, one after another. A token may be signed with
   * any of them. */
  rep_text public_key;
  /* A token's `aud` must be this text, or a list that has it. If this is empty, a token must have no `aud`. */
  rep_text audience;
  /* Required. Returns the seconds since 1970, in UTC. The host calls it with `user` for each token, on the thread that
   * runs the host. */
  int64_t (*unix_time)(void* user);
  void* user;
  /* By how many seconds the backend's clock may differ from this one. Default 30. A negative number allows no
   * difference. */
  int32_t leeway_seconds;
  /* The host remembers each used token until it expires, at about 110 bytes each, so that it cannot be used again. Past
   * this many, the host forgets the one that expires first, and from then on refuses any token that expires no later
   * than that one. Default 250,000. */
  uint32_t max_remembered;
} rep_token_options;

/* A key pair as terminated PEM text. The secret key is in PKCS#8, and the public key in SubjectPublicKeyInfo. */
typedef struct rep_token_keys {
  char secret_key[128];
  char public_key[128];
} rep_token_keys;

/* Makes a signing key pair from the system's randomness. */
REP_API void rep_token_make_keys(rep_token_keys* keys) REP_NOEXCEPT;

typedef struct rep_token_claims {
  uint32_t size;
  rep_text user;     /* `sub`. Required. */
  rep_text audience; /* `aud`. Left out if empty. */
  int64_t expires;   /* `exp`, in seconds since 1970. Required. */
  rep_text extra;    /* A JSON object of further claims, or empty. Without a `jti` here, a random one is added. */
} rep_token_claims;

/* Signs a token, for tests and development. `out` must have room for REP_MAX_TOKEN_SIZE bytes and a terminator. Fails
 * with REP_INVALID for a bad key, or for claims that no host would accept at any time. */
REP_API rep_error* rep_token_mint(rep_text secret_key, const rep_token_claims* claims, char* out) REP_NOEXCEPT;

/* Finds the tokens in text that was saved or pasted, and calls `found` with each. It strips quotes, line wraps and a
 * "Bearer " prefix, and skips lines that begin with #. The token lasts only for that call, and has not been checked. */
REP_API void rep_token_split(rep_text text, void (*found)(void* user, rep_text token), void* user) REP_NOEXCEPT;

#endif
