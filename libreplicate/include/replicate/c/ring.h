/* Ring lockstep, for deterministic games of 1 to 8 players. Only inputs travel, and every machine simulates the whole
 * game. docs/lockstep.md explains it.
 *
 * A ring plays one match. Begin the match with rep_ring_gather and rep_ring_start, or with rep_ring_join, rep_ring_meet
 * or rep_ring_play_film. Beginning a second time is fatal. Then do this in each frame:
 *
 *   1. rep_ring_set_input gives the ring the local player's input.
 *   2. rep_ring_receive takes in packets, and rep_ring_poll gives the notices.
 *   3. While rep_ring_next_turn returns true, the game simulates one tick.
 *   4. rep_ring_flush sends what is waiting.
 *
 * A failure to begin or to play on ends the ring, with a notice that says why. Spans of time are in nanoseconds. */
#ifndef REPLICATE_C_RING_H
#define REPLICATE_C_RING_H

#include <replicate/c/endpoint.h>
#include <replicate/c/schema.h>

#define REP_MAX_RING_PLAYERS 8
#define REP_MAX_RING_SETTINGS_SIZE 65536

typedef struct rep_ring rep_ring;

typedef struct rep_ring_config {
  uint32_t size;
  /* Any text that the players share. Only those who have it can join, or read or change what is sent. Without a key,
   * UDP is still encrypted, but anyone who can reach the ring may join. */
  rep_text match_key;
  rep_text build_id; /* If the gatherer has a build id, the others must give the same. At most 256 bytes. */
  /* How long play may stand still before the players who are silent are cut out. From 0.2 s to an hour. Default
   * 1.5 s. */
  rep_time timeout;
  /* How long to try to reach the gatherer, or to wait for every player of rep_ring_meet to appear. Default 30 s. */
  rep_time join_timeout;
  /* Ends the ring if the players who are left are not a majority. By default they play on, although the others may be
   * playing on too. Exactly half count as a majority if the lowest-numbered player is among them. */
  bool need_majority;
  /* Makes each turn due as soon as all of its inputs have arrived. By default turns are delayed a little, so that they
   * come at an even pace. */
  bool no_playout;
  /* If set, the ring calls this with `user` to get the endpoint for another player's address. By default it uses UDP
   * with `match_key`. The ring frees the endpoint. Return null if the address cannot be reached. */
  rep_endpoint* (*dial)(void* user, rep_text address);
  void* user;
  rep_log log;
} rep_ring_config;

/* The terms of a match. Player 0 chooses them, and the ring hands them to the others. */
typedef struct rep_ring_setup {
  uint32_t size;
  uint32_t tick_rate; /* Ticks a second, from 1 to 1,000. Default 30. */
  uint64_t seed;
  rep_list settings; /* The game's own bytes, up to REP_MAX_RING_SETTINGS_SIZE. */
} rep_ring_setup;

/* Returns an error if a value is outside its limits. Use it on a config that comes from a file or a menu, because
 * rep_ring_create treats such a value as fatal. */
REP_API rep_error* rep_ring_check_config(const rep_ring_config* config) REP_NOEXCEPT;

/* Creates a ring for one match. `input` is one of the schema's input tables. The ring keeps its own reference to the
 * schema. A config that fails rep_ring_check_config is fatal. */
REP_API rep_ring* rep_ring_create(const rep_schema* schema, rep_type input, const rep_ring_config* config) REP_NOEXCEPT;
/* Frees the ring. To the other players, this looks as if the program had died. To leave in good order, call
 * rep_ring_finish first. */
REP_API void rep_ring_destroy(rep_ring* ring) REP_NOEXCEPT;

/* Listens on UDP at "HOST:PORT", with the config's match key. Every player must be reachable by every other, so each
 * one listens before it begins the match, unless it plays alone. */
REP_API rep_error* rep_ring_listen(rep_ring* ring, rep_text address) REP_NOEXCEPT;
/* Listens at any endpoint instead. An endpoint brings its own encryption, so this fails if the config has a match
 * key. */
REP_API rep_error* rep_ring_listen_at(rep_ring* ring, const rep_endpoint* endpoint) REP_NOEXCEPT;
/* Listens in memory instead, for rings that share one thread. The other rings' `dial` should give a copy of the
 * returned endpoint when it is asked for `address`. The caller frees the endpoint. */
REP_API rep_endpoint* rep_ring_local(rep_ring* ring, rep_text address) REP_NOEXCEPT;
/* The address at which the ring listens. If it asked for port 0, this has the port that the system chose. */
REP_API const char* rep_ring_address(const rep_ring* ring) REP_NOEXCEPT;

/* Writes the match to a film as it is played, and replaces any file at that path. Fails if play has already begun, or
 * if the file cannot be written. */
REP_API rep_error* rep_ring_record(rep_ring* ring, rep_text path) REP_NOEXCEPT;

/* Makes this machine player 0, and lets others join until rep_ring_start is called. If nobody has joined by then, the
 * match is for a single player. */
REP_API void rep_ring_gather(rep_ring* ring, const rep_ring_setup* setup) REP_NOEXCEPT;
REP_API void rep_ring_start(rep_ring* ring) REP_NOEXCEPT;
/* Joins the player who is gathering at this address. */
REP_API void rep_ring_join(rep_ring* ring, rep_text gatherer) REP_NOEXCEPT;
/* Begins a match whose players are known in advance. Every player gives the same addresses, and its own index among
 * them as `player`. Play begins when all have appeared, with the setup of player 0. */
REP_API void rep_ring_meet(rep_ring* ring, uint32_t player, const rep_text* addresses, uint32_t count,
                           const rep_ring_setup* setup) REP_NOEXCEPT;
/* Begins a match whose turns come from a film. Fails, and leaves the ring as it was, if the file is not a film of this
 * input type. */
REP_API rep_error* rep_ring_play_film(rep_ring* ring, rep_text path) REP_NOEXCEPT;
/* Sets the speed of a film. 1 is the pace at which it was played, 0 pauses, and INFINITY makes every turn due at once.
 * A negative speed is fatal. */
REP_API void rep_ring_set_speed(rep_ring* ring, double speed) REP_NOEXCEPT;

typedef enum rep_ring_state {
  REP_RING_IDLE = 0,
  REP_RING_GATHERING = 1,
  REP_RING_PLAYING = 2,
  /* No more turns will come. Keep receiving and flushing, because the other players still need this one. */
  REP_RING_FINISHING = 3,
  REP_RING_ENDED = 4,
  REP_RING_STATE_MAX = 0x7fffffff
} rep_ring_state;

REP_API rep_ring_state rep_ring_get_state(const rep_ring* ring) REP_NOEXCEPT;

typedef struct rep_ring_match {
  uint32_t size;
  uint32_t players; /* How many players began the match. While gathering, how many there are so far. */
  uint32_t player;  /* The local player's number. In a film, that of the player who recorded it. */
  uint32_t tick_rate;
  uint64_t seed;
  rep_list settings; /* Lasts as long as the ring. */
} rep_ring_match;

/* Until play has begun, only `players` is known. */
REP_API void rep_ring_get_match(const rep_ring* ring, rep_ring_match* match) REP_NOEXCEPT;

/* Sets the local player's input. It stays in force until it is set again, except that a `press` field counts for
 * exactly one tick. */
REP_API void rep_ring_set_input(rep_ring* ring, const void* input) REP_NOEXCEPT;
/* Takes in the packets that have arrived, and works out from `now` which turns are due. */
REP_API void rep_ring_receive(rep_ring* ring, rep_time now) REP_NOEXCEPT;

/* One tick with the inputs of all players. It is the same on every machine that plays it. */
typedef struct rep_ring_turn {
  uint32_t size;
  rep_tick tick; /* The first turn is tick 1. */
  uint32_t players;
  uint32_t present; /* Bit i is set while player i is in the match. */
  /* An array of `players` input structs, indexed by player. The input of a player who has gone is neutral. The array
   * lasts until the next rep_ring_next_turn. */
  const void* inputs;
} rep_ring_turn;

/* Takes the next turn, or returns false if none is due. */
REP_API bool rep_ring_next_turn(rep_ring* ring, rep_ring_turn* turn) REP_NOEXCEPT;
/* Gives a hash of the game's state after the turn that was just taken. The ring compares it with the other players'
 * hashes, to detect a desync. All players must give a hash after the same ticks. */
REP_API void rep_ring_set_hash(rep_ring* ring, uint64_t hash) REP_NOEXCEPT;
/* Ends a frame, and sends what is waiting. */
REP_API void rep_ring_flush(rep_ring* ring) REP_NOEXCEPT;
/* Says that this player takes no more turns, because the game is over or the player quits. Keep receiving and flushing
 * until the ring has ended, which takes a few seconds at most. */
REP_API void rep_ring_finish(rep_ring* ring) REP_NOEXCEPT;

/* Where a comment lists names, they are the members of rep_ring_notice that this kind sets. */
typedef enum rep_ring_notice_kind {
  REP_RING_NOTICE_STARTED = 0,
  /* player, tick, code. `tick` is the last that has the player's input, and the game may not have taken that turn yet.
   * So use this notice only for the screen, and let the simulation go by each turn's `present`. The code is REP_LEFT or
   * REP_TIMED_OUT. */
  REP_RING_NOTICE_PLAYER_LEFT = 1,
  /* tick. The players who go on from this tick are not a majority, so the others may be playing on as a ring of their
   * own. */
  REP_RING_NOTICE_FORKED = 2,
  /* player, tick. This is the first tick at which that player's hash differs from the local one. In a film, the player
   * is the one who recorded it. */
  REP_RING_NOTICE_DESYNC = 3,
  /* tick, code, reason. This is the last notice. The code is REP_OK at the end of a whole film. It is also REP_OK after
   * rep_ring_finish, unless this player lost touch before the others had its last turns. */
  REP_RING_NOTICE_ENDED = 4,
  REP_RING_NOTICE_MAX = 0x7fffffff
} rep_ring_notice_kind;

typedef struct rep_ring_notice {
  uint32_t size;
  rep_ring_notice_kind kind;
  uint32_t player;
  rep_tick tick;
  rep_code code;
  rep_text reason;
} rep_ring_notice;

/* Takes the oldest notice, or returns false if there is none. What the notice points to lasts until the next call. */
REP_API bool rep_ring_poll(rep_ring* ring, rep_ring_notice* notice) REP_NOEXCEPT;

typedef struct rep_ring_stats {
  uint32_t size;
  uint32_t members; /* Bit i is set while player i is in the ring. */
  uint32_t server;  /* The player who sets the pace. */
  uint32_t epoch;   /* How often the ring has been repaired. */
  /* A smoothed average of the time that the ring token takes to go round, including the time for which the server holds
   * it. */
  rep_time lap;
  rep_time playout_delay; /* How long the newest complete tick waits before its turn is due. */
  rep_tick complete;      /* How many ticks are complete, which means that every player's input has arrived. */
  uint64_t smeared;       /* Extra samples of the local input, taken because a lap needed more than were queued. */
  uint64_t ditched;       /* Samples of the local input that were discarded, because too many were queued. */
  uint64_t resends;       /* Times that the ring token was sent again for lack of an acknowledgement. */
  uint64_t bad_packets;
  uint64_t bytes_out; /* Payload, without the transport's headers. */
  uint64_t bytes_in;
  uint64_t packets_out;
} rep_ring_stats;

REP_API void rep_ring_get_stats(const rep_ring* ring, rep_ring_stats* stats) REP_NOEXCEPT;

#endif
