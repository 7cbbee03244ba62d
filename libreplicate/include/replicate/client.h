// A Client connects to a host, and holds replicas of the objects that it may see. The game drives it once in each
// frame, as the example above the class shows. c/client.h gives the full contract of each call.
#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <string_view>

#include <replicate/c/client.h>
#include <replicate/client_notices.h>
#include <replicate/detail/loop.h>
#include <replicate/endpoint.h>
#include <replicate/schema.h>

namespace replicate {

// The form in which a client asks to be sent objects.
enum class Encoding {
  // Each value takes only the bits that the schema says it needs.
  Packed = REP_ENCODING_PACKED,
  // FlatBuffers: much larger, and readable from any language.
  Tables = REP_ENCODING_TABLES,
  // The client keeps no copies, and reads the host's own objects. So it sees every field, and values are not rounded.
  // It must connect through `host.local()`.
  InPlace = REP_ENCODING_IN_PLACE,
};

struct ClientConfig {
  // If the host has a build id, this must be the same text.
  const char* build_id = nullptr;
  Encoding encoding = Encoding::Packed;
  // How long to wait for the host's first answer.
  Time connect_timeout = std::chrono::seconds(8);
  // The client gives up on a host that is silent for this long.
  Time timeout = std::chrono::seconds(10);
  // The most bytes in one message, or in one update of an object or group.
  std::uint32_t max_size = 1U << 20U;
  Log log = {};
  // If the host has a grace period and is silent for this long, the client tries to resume over a new link.
  Time resume_after = std::chrono::seconds(3);
  // The most replicas that a host may make this client hold.
  std::uint32_t max_objects = 1U << 18U;
  // The highest wire level that the client offers, or 0 for the highest that the library speaks. Level 1 is the wire of
  // release 1.0, and level 2 takes fewer bytes. A host of an older release chooses a lower level by itself.
  std::uint32_t wire_level = 0;

  // Returns an error if a value is outside its limits. A Client's constructor treats such a value as fatal.
  Error check() const {
    const rep_client_config raw = to_c();
    return Error(rep_client_check_config(&raw));
  }

  constexpr rep_client_config to_c() const {
    auto raw = detail::sized<rep_client_config>();
    raw.encoding = static_cast<rep_encoding>(encoding);
    raw.build_id = build_id;
    raw.connect_timeout = connect_timeout.count();
    raw.timeout = timeout.count();
    raw.max_size = max_size;
    raw.log = log;
    raw.resume_after = resume_after.count();
    raw.max_objects = max_objects;
    raw.wire_level = wire_level;
    return raw;
  }
};

enum class ClientState {
  Disconnected = REP_CLIENT_DISCONNECTED,
  Connecting = REP_CLIENT_CONNECTING,
  // The client has joined, and is fetching the objects whose audience is everyone.
  Loading = REP_CLIENT_LOADING,
  Ready = REP_CLIENT_READY,
};

struct Smoothing {
  // If this is off, the client's own objects are shown like any other, and no step is replayed.
  bool prediction = true;
  // If this is off, the latest state is shown, and notices fire as soon as they arrive.
  bool interpolation = true;
};

// What the client does when the host's state differs from its prediction.
struct CorrectionConfig {
  // A correction is eased in on the screen. After this long, about a third of it is still hidden.
  Time ease_time = std::chrono::milliseconds(100);
  // An object that would be drawn further than this from its corrected place jumps there instead. 0 is no limit.
  float snap_distance = 0;
  // Writes a line to the client's log for each correction, with the tick, the fields and both values.
  bool log = false;
};

using ClientStats = rep_client_stats;

// Each frame:
//   client.receive(now);
//   net::dispatch(client, handlers);
//   for (Step step : client.steps()) {
//     for (auto [id, player] : client.predicted<Player>()) {
//       if (!step.replay) client.set_input(id, read_pad());
//       walk(player, client.input(id), step.dt);
//     }
//   }
//   client.flush();
// A pointer to a replica lasts until the next receive, connect or disconnect.
class Client {
 public:
  explicit Client(const Schema& schema, const ClientConfig& config = {}) {
    const rep_client_config raw = config.to_c();
    handle_.reset(rep_client_create(schema.handle(), &raw));
  }
  rep_client* handle() const { return handle_.get(); }

  // Sets the connect token that later connects will give the host. If the endpoint pins a key, the token is sent only
  // once the host's key has matched it.
  void set_token(std::string_view token) { rep_client_set_token(handle(), detail::text(token)); }

  // Leaves the present host, if there is one, and starts to join another. The call does not wait, and every failure
  // arrives later as a Disconnected notice.
  void connect(const Endpoint& endpoint) { rep_client_connect(handle(), endpoint.handle(), nullptr); }
  template <OfKind<Kind::Hello> T>
  void connect(const Endpoint& endpoint, const T& hello) {
    rep_client_connect(handle(), endpoint.handle(), &hello);
  }
  // Leaves the host. Every replica vanishes, and a Disconnected notice follows.
  void disconnect() { rep_client_disconnect(handle()); }
  // Whether the client is disconnected and has nothing left to send. After `disconnect`, keep calling `receive` and
  // `flush` until it is, so that the last commands and the goodbye get through on a lossy link.
  bool closed() const { return rep_client_closed(handle()); }

  ClientState state() const { return static_cast<ClientState>(rep_client_get_state(handle())); }
  bool ready() const { return state() == ClientState::Ready; }
  // Whether the link is down and the client is trying to resume the connection. `state` does not change meanwhile.
  bool interrupted() const { return rep_client_interrupted(handle()); }
  // Whether the host has paused its world. The client's steps then also have a length of 0 and neutral inputs.
  bool paused() const { return rep_client_paused(handle()); }
  // How much of the loading is done, from 0 to 1. It is 1 only when the client is ready.
  float progress() const { return rep_client_progress(handle()); }
  Connection connection() const { return {rep_client_connection(handle())}; }
  // The space whose objects the client holds.
  Space space() const { return {rep_client_space(handle())}; }
  // How many steps the host runs a second, or 0 if the client has not joined.
  std::uint32_t tick_rate() const { return rep_client_tick_rate(handle()); }
  // The host's tick in the newest state received.
  Tick tick() const { return rep_client_tick(handle()); }

  // Begins a frame, and takes in the packets that have arrived.
  void receive(Time now) { rep_client_receive(handle(), now.count()); }
  // A range of the steps that are due. If the host has corrected a prediction, the steps to replay come first. Each new
  // step sends one input for every object that this client steers.
  auto steps() { return detail::Loop(detail::StepSource<rep_client, rep_client_next_step>{handle()}); }
  // Ends a frame, and sends the inputs, messages and acknowledgements that are waiting.
  void flush() { rep_client_flush(handle()); }

  void set_smoothing(Smoothing smoothing) {
    rep_client_set_smoothing(handle(), smoothing.prediction, smoothing.interpolation);
  }
  void set_corrections(const CorrectionConfig& config) {
    auto raw = detail::sized<rep_correction_config>();
    // The C API takes 0 for its default, and one nanosecond is as good as none.
    raw.ease_time = config.ease_time.count() != 0 ? config.ease_time.count() : 1;
    raw.snap_distance = config.snap_distance;
    raw.log = config.log;
    rep_client_set_corrections(handle(), &raw);
  }
  // The moment that `shown` stands at, in the host's ticks, as of the last receive.
  double shown_time() const { return rep_client_shown_time(handle()); }
  // An estimate of the host's present time, in ticks, as of the last receive.
  double host_time() const { return rep_client_host_time(handle()); }

 private:
  template <class T>
  auto loop(rep_timeline timeline, bool owned_only) const {
    detail::ObjectSource<T, rep_client, rep_cursor, rep_client_next> source{handle()};
    rep_client_begin(handle(), timeline, detail::type_key<std::remove_const_t<T>>(), owned_only, &source.cursor);
    return detail::Loop(source);
  }

 public:
  // Returns the newest state received of an object. It is null if the object is out of view, so following a reference
  // to such an object gives null.
  template <Object T>
  const T* latest(Id<T> id) const {
    return static_cast<const T*>(rep_client_find(handle(), REP_TIMELINE_LATEST, id.bits, Traits<T>::type));
  }
  // Returns the state to draw, which keeps step with the notices. The object is interpolated, or else is predicted with
  // its corrections eased in. An `attached` object has its position and rotation in the world here.
  template <Object T>
  const T* shown(Id<T> id) const {
    return static_cast<const T*>(rep_client_find(handle(), REP_TIMELINE_SHOWN, id.bits, Traits<T>::type));
  }
  // These are ranges over all replicas of a type: `for (auto [id, player] : client.shown<Player>())`. Without a type,
  // they yield the ids of all replicas.
  template <class T = void>
  auto latest() const {
    return loop<const T>(REP_TIMELINE_LATEST, false);
  }
  template <class T = void>
  auto shown() const {
    return loop<const T>(REP_TIMELINE_SHOWN, false);
  }
  // A range of the objects that the game simulates during its steps. Those are the client's own objects that have
  // `predicted` fields, those named by `set_predicted`, and its predicted spawns.
  template <Object T>
  auto predicted() {
    return loop<T>(REP_TIMELINE_PREDICTED, false);
  }
  template <Object T>
  const T* predicted(Id<T> id) const {
    return static_cast<const T*>(rep_client_find(handle(), REP_TIMELINE_PREDICTED, id.bits, Traits<T>::type));
  }
  // Puts an object that this client does not own on the predicted timeline, or takes it off again. Returns false if the
  // client does not hold the object or cannot predict it.
  bool set_predicted(AnyId id, bool predicted) { return rep_client_set_predicted(handle(), id.bits, predicted); }
  // Marks a predicted object's changes in this step as a jump, so that it is not drawn on the way.
  void teleport(AnyId id) { rep_client_teleport(handle(), id.bits); }
  // A range of the objects that this client owns, in their latest state.
  template <class T = void>
  auto owned() const {
    return loop<const T>(REP_TIMELINE_LATEST, true);
  }
  bool holds(AnyId id) const { return rep_client_type_of(handle(), id.bits) != 0; }
  bool owns(AnyId id) const { return rep_client_owns(handle(), id.bits); }

  // Returns the fields that this client may see, as a JSON object. The text lasts until the next call.
  std::string_view json(AnyId id) const { return detail::view(rep_client_json(handle(), id.bits)); }
  // Asks the host for a full update of an object. A game need not call this to repair lost updates, which the library
  // does by itself.
  void resync(AnyId id) { rep_client_resync(handle(), id.bits); }

  // Sets the input for an object that this client owns. It stays in force until it is set again, except that `press`
  // fields count for one step only.
  template <Controlled T>
  void set_input(Id<T> id, const InputOf<T>& input) {
    rep_client_set_input(handle(), id.bits, Traits<InputOf<T>>::type, &input);
  }
  // Returns an object's input for this step, rounded as the host will see it. For another's predicted object, it
  // is the last known input if the input's table is `shared`. It lasts until the step ends.
  template <Controlled T>
  const InputOf<T>& input(Id<T> id) const {
    return *static_cast<const InputOf<T>*>(rep_client_input(handle(), id.bits, Traits<InputOf<T>>::type));
  }

  // Copies a request or a command, and sends it. Returns a ticket, which exactly one Outcome<T> will carry.
  template <OfKind<Kind::Request, Kind::Command> T>
  Ticket send(const T& message) {
    return {rep_client_send(handle(), Traits<T>::type, &message)};
  }

  // Shows an object at once, without waiting for the host to spawn it for the message that has this ticket. The
  // stand-in has an id of its own. It vanishes exactly once: as Matched when the host's object appears, and otherwise
  // as Unmatched.
  template <Object T>
  Id<T> predict_spawn(Ticket ticket, const T& value) {
    return {rep_client_predict_spawn(handle(), ticket.id, Traits<T>::type, &value)};
  }

  ClientStats stats() const {
    auto stats = detail::sized<ClientStats>();
    rep_client_get_stats(handle(), &stats);
    return stats;
  }

 private:
  std::unique_ptr<rep_client, detail::Deleter<rep_client_destroy>> handle_;
};

}  // namespace replicate
