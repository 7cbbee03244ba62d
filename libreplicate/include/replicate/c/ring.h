/* Ring lockstep, for deterministic games of 1 to 8 players: only inputs travel, and every machine simulates.
 *
 * A ring plays one match. Begin it with gather and start, join, meet or play_film. Then, each frame: set_input,
 * receive, take the turns that are due, flush. Every failure ends the ring, with a notice that says why. */
#ifndef REPLICATE_C_RING_H
#define REPLICATE_C_RING_H

#include <replicate/c/endpoint.h>
#include <replicate/c/schema.h>

#define REP_MAX_RING_PLAYERS 8
#define REP_MAX_RING_SETTINGS_SIZE 65536

typedef struct rep_ring rep_ring;

typedef struct rep_ring_config {
  uint32_t size;
  /* Any text that the players share. Only those who have it can join, or read or change what is sent. Without one,
   * UDP is still encrypted, but open to anyone who can reach it. */
  rep_text match_key;
  rep_text build_id; /* If the gatherer has one, the others must give the same. At most 256 bytes. */
  /* How long play may stand still before those who are silent are cut out: 0.2 s to an hour. Default 1.5 s. */
  rep_time timeout;
  rep_time join_timeout; /* For reaching the gatherer, and for everyone on a list to appear. Default 30 s. */
  /* Stop, rather than play on as a possible fork, when those left are no majority. Exactly half count as one if the
   * lowest-numbered player is among them. */
  bool need_majority;
  /* Release each tick as soon as it is complete, and not at an even pace. */
  bool no_playout;
  /* Makes the endpoint for another player's address, in place of UDP with `match_key`. The ring frees it. Null
   * means that the address cannot be reached. */
  rep_endpoint* (*dial)(void* user, rep_text address);
  void* user;
  rep_log log;
} rep_ring_config;

/* What player 0 hands out. */
typedef struct rep_ring_setup {
  uint32_t size;
  uint32_t tick_rate; /* 1 to 1,000. Default 30. */
  uint64_t seed;
  rep_list settings; /* The game's own bytes, up to REP_MAX_RING_SETTINGS_SIZE. */
} rep_ring_setup;

/* Fails if a value is outside its limits. For a config that comes from a file or a menu. */
REP_API rep_error* rep_ring_check_config(const rep_ring_config* config) REP_NOEXCEPT;

/* `input` is one of the schema's input tables. Keeps its own reference to the schema. A config that fails the check is
 * fatal. */
REP_API rep_ring* rep_ring_create(const rep_schema* schema, rep_type input, const rep_ring_config* config) REP_NOEXCEPT;
/* To the others, that is as if the program had died. To leave in good order, finish first. */
REP_API void rep_ring_destroy(rep_ring* ring) REP_NOEXCEPT;

/* Every player must be reachable by every other, so each listens before it begins, unless it plays alone. "HOST:PORT"
 * is UDP with the config's key. An endpoint brings its own encryption, so with a key in the config that fails. */
REP_API rep_error* rep_ring_listen(rep_ring* ring, rep_text address) REP_NOEXCEPT;
REP_API rep_error* rep_ring_listen_at(rep_ring* ring, const rep_endpoint* endpoint) REP_NOEXCEPT;
/* Listens in memory instead, for rings in one thread whose `dial` finds this endpoint by `address`. The caller frees
 * it. */
REP_API rep_endpoint* rep_ring_local(rep_ring* ring, rep_text address) REP_NOEXCEPT;
/* Where it listens, with the port that the system chose for port 0. */
REP_API const char* rep_ring_address(const rep_ring* ring) REP_NOEXCEPT;

/* Writes the match to a film as it goes, replacing any file at that path. Call before play begins. */
REP_API rep_error* rep_ring_record(rep_ring* ring, rep_text path) REP_NOEXCEPT;

/* Becomes player 0, and collects others until start is called. With nobody else, that is single player. */
REP_API void rep_ring_gather(rep_ring* ring, const rep_ring_setup* setup) REP_NOEXCEPT;
REP_API void rep_ring_start(rep_ring* ring) REP_NOEXCEPT;
REP_API void rep_ring_join(rep_ring* ring, rep_text gatherer) REP_NOEXCEPT;
/* Every player gives the same addresses and its own place among them. Play begins when all have appeared, with the
 * setup of player 0. */
REP_API void rep_ring_meet(rep_ring* ring, uint32_t player, const rep_text* addresses, uint32_t count,
                           const rep_ring_setup* setup) REP_NOEXCEPT;
/* Takes the turns from a film. Fails, and leaves the ring as it was, if the file is no film of this input type. */
REP_API rep_error* rep_ring_play_film(rep_ring* ring, rep_text path) REP_NOEXCEPT;
/* For a film: 1 is the pace of play, 0 pauses, and INFINITY makes every turn due at once. */
REP_API void rep_ring_set_speed(rep_ring* ring, double speed) REP_NOEXCEPT;

typedef enum rep_ring_state {
  REP_RING_IDLE = 0,
  REP_RING_GATHERING = 1,
  REP_RING_PLAYING = 2,
  REP_RING_FINISHING = 3, /* No more turns come. Keep receiving and flushing, for the others' sake. */
  REP_RING_ENDED = 4,
  REP_RING_STATE_MAX = 0x7fffffff
} rep_ring_state;

REP_API rep_ring_state rep_ring_get_state(const rep_ring* ring) REP_NOEXCEPT;

typedef struct rep_ring_match {
  uint32_t size;
  uint32_t players; /* While gathering: so far. Then: as many as began. */
  uint32_t player;  /* This one, or in a film the one who recorded it. */
  uint32_t tick_rate;
  uint64_t seed;
  rep_list settings; /* Lasts as long as the ring. */
} rep_ring_match;

/* But for `players`, it is known once play has begun. */
REP_API void rep_ring_get_match(const rep_ring* ring, rep_ring_match* match) REP_NOEXCEPT;

/* The local input. It stays in force until set again, except that a `press` field counts for exactly one tick. */
REP_API void rep_ring_set_input(rep_ring* ring, const void* input) REP_NOEXCEPT;
REP_API void rep_ring_receive(rep_ring* ring, rep_time now) REP_NOEXCEPT;

/* One tick, the same on every machine that plays it. */
typedef struct rep_ring_turn {
  uint32_t size;
  rep_tick tick; /* From 1. */
  uint32_t players;
  uint32_t present;   /* Bit i is set while player i is in the match. */
  const void* inputs; /* An array of the input's struct, by player; neutral for those who are gone. Lasts until the next
                         call. */
} rep_ring_turn;

/* False when no turn is due. */
REP_API bool rep_ring_next_turn(rep_ring* ring, rep_ring_turn* turn) REP_NOEXCEPT;
/* A hash of the game's state after the turn just taken. All players must give one after the same ticks. */
REP_API void rep_ring_set_hash(rep_ring* ring, uint64_t hash) REP_NOEXCEPT;
REP_API void rep_ring_flush(rep_ring* ring) REP_NOEXCEPT;
/* Takes no more turns, because the game is over or this player quits. The ring ends within a few seconds. */
REP_API void rep_ring_finish(rep_ring* ring) REP_NOEXCEPT;

typedef enum rep_ring_notice_kind {
  REP_RING_NOTICE_STARTED = 0,
  /* player, tick, code. That is the last tick with its input, which may not have been taken yet. The code is REP_LEFT
   * or REP_TIMED_OUT. Let the simulation go by `present`, and use this for the screen. */
  REP_RING_NOTICE_PLAYER_LEFT = 1,
  /* tick. Those who play on from here are no majority, so the others may be playing on too. */
  REP_RING_NOTICE_FORKED = 2,
  /* player, tick: the first at which its hash differs from ours. In a film, the player is the one who recorded it. */
  REP_RING_NOTICE_DESYNC = 3,
  /* tick, code, reason. The last notice. REP_OK at the end of a whole film, and after finish unless this player lost
   * touch before the others had its last turns. */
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

/* Takes the oldest notice; false when there is none. What it points to lasts until the next call. */
REP_API bool rep_ring_poll(rep_ring* ring, rep_ring_notice* notice) REP_NOEXCEPT;

typedef struct rep_ring_stats {
  uint32_t size;
  uint32_t members; /* A bit for each player in the ring. */
  uint32_t server;
  uint32_t epoch;         /* How often the ring has been repaired. */
  rep_time lap;           /* Of the token, smoothed, with the time that the server holds it. */
  rep_time playout_delay; /* How long the newest complete tick waits to be released. */
  rep_tick complete;      /* Ticks for which everyone's input is here. */
  uint64_t smeared;
  uint64_t ditched;
  uint64_t resends;
  uint64_t bad_packets;
  uint64_t bytes_out; /* Payload, without the transport's headers. */
  uint64_t bytes_in;
  uint64_t packets_out;
} rep_ring_stats;

REP_API void rep_ring_get_stats(const rep_ring* ring, rep_ring_stats* stats) REP_NOEXCEPT;

#endif
