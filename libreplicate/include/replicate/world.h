// The host's world, as the game's logic sees it: objects, who sees them, connections and messages. A game uses it
// during the host's steps (host.h). In a step it usually dispatches messages, reads its players' inputs, and edits
// objects. c/world.h gives the full contract of each call.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include <replicate/base.h>
#include <replicate/c/world.h>
#include <replicate/detail/loop.h>
#include <replicate/host_config.h>
#include <replicate/id.h>
#include <replicate/save.h>
#include <replicate/schema.h>
#include <replicate/traits.h>
#include <replicate/world_notices.h>

namespace replicate {

struct SpawnOptions {
  Connection owner = {};
  // If this is above 0, the owner sees the objects within this distance of the new one.
  float view_radius = 0;
  Team team = {};
  // The atomic group that the object joins, or 0 for none.
  std::uint32_t group = 0;
  // The ticket of the owner's request or command that asked for this object. If the owner predicted a spawn with that
  // ticket, this object takes its place.
  Ticket ticket = {};
  // Without this, the object starts in its owner's space, or in space 0 if it has no owner.
  std::optional<Space> space = {};
};

// Who gets an event or an effect: `everyone`, `nearby`, a Connection, a Team or `watchers(id)`.
class Recipients {
 public:
  constexpr explicit Recipients(rep_scope scope, std::uint64_t target = 0) : value_{scope, target, 0} {}
  constexpr Recipients(Connection connection) : Recipients(REP_TO_CONNECTION, connection.id) {}
  constexpr Recipients(Team team) : Recipients(REP_TO_TEAM, team.id) {}

  constexpr Recipients except(Connection connection) const {
    Recipients result = *this;
    result.value_.except = connection.id;
    return result;
  }
  // Makes `everyone` or `nearby` mean those of another space than 0, or of `all_spaces`. It is fatal for the others.
  constexpr Recipients in(Space space) const {
    const bool near_only = value_.scope == REP_TO_NEARBY || value_.scope == REP_TO_NEARBY_IN_SPACE;
    if (!near_only && value_.scope != REP_TO_EVERYONE && value_.scope != REP_TO_SPACE) {
      rep_fatal("only `everyone` and `nearby` can be given a space");
    }
    return Recipients(near_only ? REP_TO_NEARBY_IN_SPACE : REP_TO_SPACE, space.id).except({value_.except});
  }
  constexpr const rep_recipients& value() const { return value_; }

 private:
  rep_recipients value_;
};

// Every connection in space 0.
inline constexpr Recipients everyone{REP_TO_EVERYONE};
// The connections in space 0 that have the message's position field in range of a viewpoint.
inline constexpr Recipients nearby{REP_TO_NEARBY};
// The connections that see an object.
constexpr Recipients watchers(AnyId id) { return Recipients(REP_TO_WATCHERS, id.bits); }

// A place from which a connection sees the objects within `radius`.
struct Viewpoint {
  // The same coordinates as in a position field. In a flat world, the third is 0.
  std::array<float, 3> at = {};
  float radius = 0;
};

// Who a client is, according to its connect token. The texts are there from the hello on, and last until the end of the
// step in which the Left notice comes.
struct Identity {
  std::string_view user;    // The token's `sub`, or the key from `World::set_user`.
  std::string_view claims;  // All of the token's claims, as a JSON object.
};

using ConnectionStats = rep_connection_stats;

// A World is a handle that may be copied freely, and lasts as long as its host. A pointer to an object lasts until the
// step ends, even if objects are spawned or destroyed meanwhile. Every call accepts a dead id or connection, and then
// does nothing.
class World {
 public:
  explicit World(rep_world* handle) : handle_(handle) {}
  rep_world* handle() const { return handle_; }

  Tick tick() const { return rep_world_tick(handle_); }

  template <Object T>
  Id<T> spawn(const T& value, const SpawnOptions& options = {}) {
    auto raw = detail::sized<rep_spawn_options>();
    raw.owner = options.owner.id;
    raw.view_radius = options.view_radius;
    raw.team = options.team.id;
    raw.group = options.group;
    raw.ticket = options.ticket.id;
    const Id<T> id{rep_world_spawn(handle_, Traits<T>::type, &value, &raw)};
    if (options.space) set_space(id, *options.space);
    return id;
  }
  // Spawns an object that a message asked for. The message's sender owns it. If the sender predicted the spawn, this
  // object takes the place of its stand-in.
  template <class Message, Object T>
  Id<T> spawn(const Pending<Message>& cause, const T& value, SpawnOptions options = {}) {
    options.owner = cause.sender;
    options.ticket = cause.ticket;
    return spawn(value, options);
  }
  bool destroy(AnyId id) { return rep_world_destroy_object(handle_, id.bits); }
  bool alive(AnyId id) const { return rep_world_type_of(handle_, id.bits) != 0; }

  // Returns an object for reading, or null unless it is alive and a T.
  template <Object T>
  const T* find(Id<T> id) const {
    return static_cast<const T*>(rep_world_find(handle_, id.bits, Traits<T>::type));
  }
  // Like `find`, but for writing. When the step ends, the host compares the object with its last state, and sends the
  // fields that differ.
  template <Object T>
  T* edit(Id<T> id) {
    return static_cast<T*>(rep_world_edit(handle_, id.bits, Traits<T>::type));
  }

 private:
  template <class T>
  auto loop(Connection owner, bool edit) const {
    detail::ObjectSource<T, rep_world, rep_cursor, rep_world_next> source{handle_};
    rep_world_begin(handle_, detail::type_key<std::remove_const_t<T>>(), owner.id, edit, &source.cursor);
    return detail::Loop(source);
  }

 public:
  // `all`, `edit_all` and `owned` are ranges of objects: `for (auto [id, player] : world.all<Player>())`. A loop skips
  // objects that are destroyed during it, and does not visit those that are spawned. Without a type, `all` and `owned`
  // yield only ids, for objects of every type.
  template <class T = void>
  auto all() const {
    return loop<const T>({}, false);
  }
  template <Object T>
  auto edit_all() {
    return loop<T>({}, true);
  }
  template <class T = void>
  auto owned(Connection owner) const {
    return loop<const T>(owner ? owner : Connection{~std::uint64_t{0}}, false);
  }
  template <class T = void>
  std::size_t count() const {
    return rep_world_count(handle_, detail::type_key<T>());
  }

  // Returns this step's input from the object's owner, or a neutral input if there is none. It lasts until the step
  // ends.
  template <Controlled T>
  const InputOf<T>& input(Id<T> id) const {
    return *static_cast<const InputOf<T>*>(rep_world_input(handle_, id.bits, Traits<InputOf<T>>::type));
  }

  // Marks the object's changes in this step as a jump, so that clients do not interpolate across it.
  void teleport(AnyId id) { rep_world_teleport(handle_, id.bits); }

  // For lag compensation. Returns the object as the sender of this message saw it when sending, but from no longer ago
  // than the host's `max_rewind`. Returns null if the object is gone, or was not in the sender's view at that time. T
  // must be marked `history`. The result lasts until the step ends, or until a rewind for another message.
  template <class Message, Object T>
  const T* rewind(const Pending<Message>& message, Id<T> id) const {
    return static_cast<const T*>(
        rep_world_rewind(handle_, message.sender.id, message.ticket.id, id.bits, Traits<T>::type));
  }

  // Returns an object's fields as a JSON object, rounded as for the wire. The text lasts until the next call.
  std::string_view json(AnyId id) const { return detail::view(rep_world_json(handle_, id.bits)); }

  Connection owner(AnyId id) const { return {rep_world_owner(handle_, id.bits)}; }
  void set_owner(AnyId id, Connection owner) { rep_world_set_owner(handle_, id.bits, owner.id); }

  // An object without a team of its own is on its owner's team.
  Team team(AnyId id) const { return {rep_world_team(handle_, id.bits)}; }
  Team team(Connection connection) const { return {rep_world_connection_team(handle_, connection.id)}; }
  void set_team(AnyId id, Team team) { rep_world_set_team(handle_, id.bits, team.id); }
  void set_team(Connection connection, Team team) { rep_world_set_connection_team(handle_, connection.id, team.id); }

  // `show` and `hide` decide who sees an object, whatever its distance, and `reset_visibility` undoes them. They never
  // show it outside its type's audience. Each can be for one connection, for a team or for all. A connection's setting
  // wins over its team's, and the team's wins over the one for all.
  void show(AnyId id, Connection to) { set_visibility(id, to, REP_VISIBILITY_SHOWN); }
  void hide(AnyId id, Connection from) { set_visibility(id, from, REP_VISIBILITY_HIDDEN); }
  void reset_visibility(AnyId id, Connection of) { set_visibility(id, of, REP_VISIBILITY_AUTOMATIC); }
  void show(AnyId id, Team to) { rep_world_set_team_visibility(handle_, id.bits, to.id, REP_VISIBILITY_SHOWN); }
  void hide(AnyId id, Team from) { rep_world_set_team_visibility(handle_, id.bits, from.id, REP_VISIBILITY_HIDDEN); }
  void reset_visibility(AnyId id, Team of) {
    rep_world_set_team_visibility(handle_, id.bits, of.id, REP_VISIBILITY_AUTOMATIC);
  }
  void show(AnyId id) { rep_world_set_visibility(handle_, id.bits, 0, REP_VISIBILITY_SHOWN); }
  void hide(AnyId id) { rep_world_set_visibility(handle_, id.bits, 0, REP_VISIBILITY_HIDDEN); }
  void reset_visibility(AnyId id) { rep_world_set_visibility(handle_, id.bits, 0, REP_VISIBILITY_AUTOMATIC); }

  // Makes the object a viewpoint of its owner, who then sees the objects within `radius` of it. A radius of 0 ends
  // that.
  void set_view_radius(AnyId id, float radius) { rep_world_set_view_radius(handle_, id.bits, radius); }
  // Gives a connection a viewpoint that follows no object, or moves one. The game chooses `index`, to tell that
  // connection's viewpoints apart.
  void set_viewpoint(Connection connection, const Viewpoint& viewpoint, std::uint32_t index = 0) {
    rep_world_set_viewpoint(handle_, connection.id, index, viewpoint.at.data(), viewpoint.radius);
  }
  void clear_viewpoint(Connection connection, std::uint32_t index = 0) { set_viewpoint(connection, {}, index); }
  // Whether the object was relevant to the connection at the last flush.
  bool sees(Connection connection, AnyId id) const { return rep_world_sees(handle_, connection.id, id.bits); }

  // These set factors by which the type's priority is multiplied for this object: one for all connections, and one for
  // a single connection. Both apply.
  void set_priority(AnyId id, float priority) { rep_world_set_priority(handle_, id.bits, 0, priority); }
  void set_priority(AnyId id, Connection connection, float priority) {
    if (connection) rep_world_set_priority(handle_, id.bits, connection.id, priority);
  }

  // Puts an object in an atomic group, or in none for 0. A client applies the changes to a group's objects together or
  // not at all.
  void set_group(AnyId id, std::uint32_t group) { rep_world_set_group(handle_, id.bits, group); }

  // A connection sees only the objects of its own space, and those in `all_spaces`.
  Space space(AnyId id) const { return {rep_world_space(handle_, id.bits)}; }
  Space space(Connection connection) const { return {rep_world_connection_space(handle_, connection.id)}; }
  // Moves an object and its descendants. Its owner stays where it is.
  void set_space(AnyId id, Space space) { rep_world_set_space(handle_, id.bits, space.id); }
  // Moves a connection with the objects that it owns. The client loses the old space, gets Traveled, and loads the new
  // one. That ends with Ready on the client and Loaded on the host.
  void travel(Connection connection, Space space) { rep_world_travel(handle_, connection.id, space.id); }
  // Lists the objects of one space, in rising order of id.
  std::vector<AnyId> objects_in(Space space) const { return list<AnyId, rep_id>(rep_world_objects_in, space.id); }
  // Lists space 0, and each other space that holds an object or a connection, in rising order.
  std::vector<Space> spaces() const { return list<Space, rep_space>(rep_world_spaces); }

  // Lists the connections that have joined, oldest first.
  std::vector<Connection> connections() const { return list<Connection, rep_connection>(rep_world_connections); }
  std::optional<ConnectionStats> stats(Connection connection) const {
    auto stats = detail::sized<ConnectionStats>();
    if (!rep_world_get_connection_stats(handle_, connection.id, &stats)) return std::nullopt;
    return stats;
  }
  // Reads the connect token that a client joined with. The result is empty if the host asks for no tokens.
  Identity identity(Connection connection) const {
    return {detail::view(rep_world_user(handle_, connection.id)),
            detail::view(rep_world_claims(handle_, connection.id))};
  }
  // The schema that a client speaks, from its hello on: the host's own, or an older one that the host's accepts.
  Schema schema(Connection connection) const { return Schema(rep_world_connection_schema(handle_, connection.id)); }
  // Sets how many bytes a tick this connection may be sent, in place of the config's `budget`.
  void set_budget(Connection connection, std::uint32_t budget) { rep_world_set_budget(handle_, connection.id, budget); }
  // Ends a connection, and tells the client why. A Left notice follows.
  void kick(Connection connection, std::string_view reason) {
    rep_world_kick(handle_, connection.id, detail::text(reason));
  }

  // A user is a player who stays the same from one connection to the next: the `sub` of a connect token, or the key
  // that is given here. A loaded world keeps objects for the users who owned them, and so does a host with `keep_owned`
  // when a user leaves. The connection gets those back, with its team and space: before Joined if it has a token, and
  // otherwise now. Returns false if the connection has gone, or the key has more than 4,096 bytes.
  bool set_user(Connection connection, std::string_view key) {
    return rep_world_set_user(handle_, connection.id, detail::text(key));
  }
  // The user who owns an object, or for whom it is kept. It is empty if there is none. A kept object has no owner, and
  // `set_owner` ends the keeping.
  std::string_view user(AnyId id) const { return detail::view(rep_world_object_user(handle_, id.bits)); }

  // Copies the whole world, to be written on any thread. A save from during a step loads as if the step had ended
  // there.
  Save save() const { return Save(rep_world_save(handle_)); }
  // Whether the world came from a save.
  bool loaded() const { return rep_world_loaded(handle_); }
  // Bytes of the game's own, which each save holds. The world keeps a copy, which lasts until others are set.
  void set_save_data(std::span<const std::uint8_t> bytes) {
    rep_world_set_save_data(handle_, bytes.data(), bytes.size());
  }
  std::span<const std::uint8_t> save_data() const {
    const rep_list bytes = rep_world_save_data(handle_);
    return {static_cast<const std::uint8_t*>(bytes.data), bytes.size};
  }

  // Copies an event or an effect, and sends it. Returns false and logs a warning if the message is too large. An effect
  // may hold 16 KiB, but a client of release 1.0 gets only those that fit one packet.
  template <OfKind<Kind::Event, Kind::Effect> T>
  bool send(Recipients to, const T& message) {
    return rep_world_send(handle_, &to.value(), Traits<T>::type, &message);
  }

  // Answers a message whose handler returned `defer`. Returns false if the message no longer awaits an answer.
  template <class T>
  bool answer(const Pending<T>& pending, VerdictFor<T> verdict) {
    return !verdict.deferred() &&
           rep_world_answer(handle_, pending.sender.id, pending.ticket.id, verdict.accepted(), verdict.reason());
  }

 private:
  // Calls a C function that fills a list of numbers, and gives each number its type.
  template <class Name, class Number, class Fill, class... Subject>
  std::vector<Name> list(Fill fill, Subject... subject) const {
    std::vector<Number> numbers(fill(handle_, subject..., nullptr, 0));
    fill(handle_, subject..., numbers.data(), numbers.size());
    std::vector<Name> names;
    names.reserve(numbers.size());
    for (const Number number : numbers) names.push_back({number});
    return names;
  }
  void set_visibility(AnyId id, Connection connection, rep_visibility visibility) {
    if (connection) rep_world_set_visibility(handle_, id.bits, connection.id, visibility);
  }

  rep_world* handle_;
};

}  // namespace replicate
