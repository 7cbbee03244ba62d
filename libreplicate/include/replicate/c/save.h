/* A save holds a whole world without loss, so that a later host can carry on from it. docs/saves.md says what is in
 * one, and under which later schemas it loads.
 *
 * Saving has two halves. rep_world_save copies the world, which is quick. Any thread may then write the copy, while the
 * world goes on. Paths are UTF-8. */
#ifndef REPLICATE_C_SAVE_H
#define REPLICATE_C_SAVE_H

#include <replicate/c/host.h>

/* A copy of a world. It shares nothing with the world, and may outlive the host. Use it from one thread at a time. */
typedef struct rep_save rep_save;

/* Copies the world as it is now, between steps or during one. A save from during a step loads as if the step had ended
 * there. The caller frees the result. */
REP_API rep_save* rep_world_save(const rep_world* world) REP_NOEXCEPT;
REP_API void rep_save_free(rep_save* save) REP_NOEXCEPT;

/* Replaces the file at `path` in one step, and waits until the disk has it. The save that was there is kept at `path`
 * followed by ".previous". If the process or the machine dies meanwhile, `path` still holds a whole save.
 *
 * If that save has values for which this save's schema has no place, it is also kept for good, at `path` followed by
 * ".tick" and its tick.
 *
 * A failure, such as a full disk, costs no save. The call also fails, and touches neither file, in these cases:
 *   - What is at `path` is damaged, is not a save, or is a save that does not fit this save's schema.
 *   - Nothing is at `path`, but there is a previous save, which may be all that is left of another world.
 *   - Another thread or process is writing to `path`. */
REP_API rep_error* rep_save_write(const rep_save* save, const char* path) REP_NOEXCEPT;
/* Returns the bytes that rep_save_write would put in the file. They last as long as the save. */
REP_API rep_list rep_save_bytes(rep_save* save) REP_NOEXCEPT;

/* These fill a new host's world from a save. Call one before the host's first step, its first object, its first
 * client and any recorder. The first step then has the tick after the save's, whatever the config's `first_tick` is.
 * What a changed schema has no place for is reported to the host's log.
 *
 * A call that fails changes nothing. The error names the cause, and has one of these codes:
 *   REP_SYSTEM             The file is missing, or cannot be read.
 *   REP_INVALID            It is damaged, cut short or not a save, or the world is not new.
 *   REP_SCHEMA_MISMATCH    It is another game's, or the schema has changed in a way that would lose its values.
 *   REP_PROTOCOL_MISMATCH  It has the format of a later release. */
REP_API rep_error* rep_host_load(rep_host* host, const char* path) REP_NOEXCEPT;
REP_API rep_error* rep_host_load_bytes(rep_host* host, const void* bytes, size_t size) REP_NOEXCEPT;
/* Whether the world came from a save. */
REP_API bool rep_world_loaded(const rep_world* world) REP_NOEXCEPT;

/* Copies bytes of the game's own into the world, in place of any that it had. Every later save holds them. */
REP_API void rep_world_set_save_data(rep_world* world, const void* bytes, size_t size) REP_NOEXCEPT;
/* Returns the bytes that were last set or loaded. They last until others are set. */
REP_API rep_list rep_world_save_data(const rep_world* world) REP_NOEXCEPT;

/* A *user* is a player who stays the same from one connection to the next. A connection's user is the `sub` of its
 * connect token, or the key that the game gives here. A loaded world keeps objects for the users who owned them, and so
 * does a host with `keep_owned` when a user leaves. An object has no owner while it is kept. Setting its owner, even to
 * nobody, ends that.
 *
 * A user gets back those objects, and their team, their space, and the visibility and priorities that were set for
 * their connection. With a token that happens before the game hears of the connection, and otherwise in this call.
 *
 * The key takes the place of what rep_world_user returned before. An empty key leaves the connection without a user.
 * If it had another user, what it owns is kept for that one.
 * Returns false, and does nothing, if the connection has gone or the key has more than REP_MAX_USER_SIZE bytes. */
#define REP_MAX_USER_SIZE 4096
REP_API bool rep_world_set_user(rep_world* world, rep_connection connection, rep_text key) REP_NOEXCEPT;
/* Returns the user who owns an object or for whom it is kept, or else an empty text. The text lasts until the step
 * ends, or until the next call of rep_host_receive or rep_world_set_user. */
REP_API rep_text rep_world_object_user(const rep_world* world, rep_id id) REP_NOEXCEPT;

#endif
