/* Records what a host's world does, and plays it back to an ordinary client. The recent past can also be kept in
 * memory, for a kill-cam or a delayed feed. docs/recordings.md has examples, and describes the format.
 *
 * A recording holds every object and message but for what only the host sees, and which of them each player was
 * sent. Its values are rounded as for the wire. */
#ifndef REPLICATE_C_RECORDING_H
#define REPLICATE_C_RECORDING_H

#include <replicate/c/endpoint.h>
#include <replicate/c/world.h>

/* Recording. Use a recorder and its feeds on the host's thread. */

typedef struct rep_recorder rep_recorder;

typedef struct rep_recorder_config {
  uint32_t size;
  const char* path; /* The file to write, as UTF-8, or null for none. A file that is there already is replaced. */
  rep_time keep;    /* At least this much of the recent past stays in memory, for clips and feeds. Default: none. */
} rep_recorder_config;

/* Starts to record, from the end of the step in progress or else of the next. Sets `*recorder` to a handle that the
 * caller destroys, or to null if the file cannot be made. A world may have several recorders.
 *
 * The file is handed to the operating system after each second of ticks. If writing fails, the host logs that and
 * plays on, and the file ends there. */
REP_API rep_error* rep_recorder_create(rep_world* world, const rep_recorder_config* config,
                                       rep_recorder** recorder) REP_NOEXCEPT;
/* Stops recording, and marks the file as whole. Returns the first error that writing met. Destroying the host does the
 * same. What is kept in memory stays. */
REP_API rep_error* rep_recorder_close(rep_recorder* recorder) REP_NOEXCEPT;
/* Closes the recorder and frees it. */
REP_API void rep_recorder_destroy(rep_recorder* recorder) REP_NOEXCEPT;

typedef struct rep_clip_options {
  uint32_t size;
  /* The clip has the objects and messages that `player` was sent, or if that is 0, those of this space. */
  rep_space space;
  rep_connection player;
  /* Ticks that are not in memory are left out. A `last_tick` of 0 is the newest, which is that of the last flush. */
  rep_tick first_tick;
  rep_tick last_tick;
  /* By default a clip has only what is public, so that it can be shown to another player. That leaves out the objects
   * and fields of teams and owners, and messages to a connection or a team. Without a player, it also leaves out the
   * objects that were hidden from all. */
  bool with_private;
  /* Without its schema a clip is smaller, and plays only in a client whose schema is the host's or accepts it. */
  bool with_schema;
  /* If this is set, the clip has only the objects for which it returns true. It is asked about each message too, with
   * the id 0. It must not call the recorder. */
  bool (*allow)(void* user, rep_type type, rep_id id);
  void* user;
} rep_clip_options;

/* Makes a short recording out of what is kept in memory, to send to a player or to store. It holds nothing but what
 * the options allow. The bytes last until the next call, and are empty if none of the ticks is in memory. */
REP_API rep_list rep_recorder_clip(rep_recorder* recorder, const rep_clip_options* options) REP_NOEXCEPT;

/* A feed makes the world of a second host follow a recorded world at a delay, so that spectators can join that host. It
 * brings over the objects with their ids and spaces, and the public messages. No object has an owner or a team there,
 * so spectators are sent only what is public. */
typedef struct rep_feed rep_feed;

/* `world` must be empty and have the recorded world's schema and tick rate, and the game must spawn nothing in it.
 * `delay` must not be more than the recorder keeps. Anything else is fatal. The feed may outlive the recorder. */
REP_API rep_feed* rep_feed_create(const rep_recorder* recorder, rep_world* world, rep_time delay) REP_NOEXCEPT;
/* Call this in each step of the second host. Its world stays empty until the recording is as long as the delay. */
REP_API void rep_feed_step(rep_feed* feed) REP_NOEXCEPT;
REP_API void rep_feed_destroy(rep_feed* feed) REP_NOEXCEPT;

/* Playing. Use a playback on its client's thread. */

typedef struct rep_playback rep_playback;

/* Each of these two checks a whole recording, and sets `*playback` to a handle that the caller destroys, or to null if
 * it fails. A recording that is cut short or damaged after its first tick opens, and its status says so. The file must
 * stay as it is while it is played, except that it may grow. The bytes are copied. */
REP_API rep_error* rep_playback_open(const char* path, rep_playback** playback) REP_NOEXCEPT;
REP_API rep_error* rep_playback_open_bytes(const void* data, size_t size, rep_playback** playback) REP_NOEXCEPT;
/* A client that is playing it plays on. */
REP_API void rep_playback_destroy(rep_playback* playback) REP_NOEXCEPT;

/* The schema that the recording was made with, or null for a clip that lacks it. The caller must not free it. */
REP_API const rep_schema* rep_playback_schema(const rep_playback* playback) REP_NOEXCEPT;

/* Makes an endpoint, which the caller frees. A client that connects to it is shown the recording, and is ready after
 * its next receive. Its schema may be the recording's, or an earlier or later one of which the later could accept the
 * earlier (c/schema.h). The client predicts nothing and has no steps, and the outcome of whatever it sends is UNKNOWN.
 *
 * The recording moves on with the times that the client's receive is given, and stays at its last tick when it gets
 * there. A playback serves one client at a time, so a second takes the place of the first. */
REP_API rep_endpoint* rep_playback_endpoint(rep_playback* playback) REP_NOEXCEPT;

/* 1 is the recorded speed, and 0 pauses. A speed that is negative or not finite is fatal. */
REP_API void rep_playback_set_speed(rep_playback* playback, double speed) REP_NOEXCEPT;

/* The next three take effect in the client's next receive. Its replicas vanish as out of view, and those that it should
 * now hold appear. The messages in between are skipped. */

/* Goes to a tick, or to the nearest that the recording has. */
REP_API void rep_playback_seek(rep_playback* playback, rep_tick tick) REP_NOEXCEPT;
/* Shows everything in a space with all of its fields, and every message there that was not for one connection or team.
 * A playback starts with space 0, or with the space or player of its clip. REP_ALL_SPACES shows them all at once. */
REP_API void rep_playback_view_space(rep_playback* playback, rep_space space) REP_NOEXCEPT;
/* Shows what was in one player's view, and the messages that it was sent. The client then has that connection's id, and
 * owns its objects. Nothing is shown for the ticks in which the player was not there. */
REP_API void rep_playback_view_player(rep_playback* playback, rep_connection player) REP_NOEXCEPT;

/* Copies up to `capacity` of the players who were there in the tick that the client has reached into `out`, oldest
 * first. Returns how many there are in all. */
REP_API size_t rep_playback_players(const rep_playback* playback, rep_connection* out, size_t capacity) REP_NOEXCEPT;

typedef struct rep_playback_status {
  uint32_t size;
  uint32_t tick_rate;
  rep_tick first_tick;
  rep_tick last_tick;
  double position; /* The tick that is shown, with its fraction. */
  double speed;
  rep_connection player; /* The player whose view is shown, or 0. */
  /* Empty for a whole recording. Otherwise it says that the recording is cut short or damaged after `last_tick`. The
   * text lasts as long as the playback. */
  const char* warning;
} rep_playback_status;

REP_API void rep_playback_get_status(const rep_playback* playback, rep_playback_status* status) REP_NOEXCEPT;

#endif
