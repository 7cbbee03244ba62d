// The side that holds replicas. c/client.h gives the full contract of each call.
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

enum class Encoding {
  // Bit-packed from the schema.
  Packed = REP_ENCODING_PACKED,
  // FlatBuffers: much larger, and readable from any language.
  Tables = REP_ENCODING_TABLES,
  // No copies: replicas are the host's own objects, unrounded and with every field. Needs `host.local()`.
  InPlace = REP_ENCODING_IN_PLACE,
};

struct ClientConfig {
  const char* build_id = nullptr;
  Encoding encoding = Encoding::Packed;
  // Until the host first answers.
  Time connect_timeout = std::chrono::seconds(8);
  // Silence after which the host is given up.
  Time timeout = std::chrono::seconds(10);
  // Most bytes of one message, or of one update of an object or group.
  std::uint32_t max_size = 1U << 20U;
  Log log = {};
  // Silence after which a new link is tried, if the host has a grace period.
  Time resume_after = std::chrono::seconds(3);
  // Most that the host may have this client hold.
  std::uint32_t max_objects = 1U << 18U;

  // Fails if a value is outside its limits, which would be fatal in a Client's constructor.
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
    return raw;
  }
};

enum class ClientState {
  Disconnected = REP_CLIENT_DISCONNECTED,
  Connecting = REP_CLIENT_CONNECTING,
  Loading = REP_CLIENT_LOADING,
  Ready = REP_CLIENT_READY,
};

struct Smoothing {
  // Off, the client's own objects are shown like any other.
  bool prediction = true;
  // Off, the latest state is shown and notices fire on arrival.
  bool interpolation = true;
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

  // For later connects. It is sent only once the host's key has matched the pin, if any.
  void set_token(std::string_view token) { rep_client_set_token(handle(), detail::text(token)); }

  // Leaves any present host and starts to join another. Every failure arrives as a Disconnected notice.
  void connect(const Endpoint& endpoint) { rep_client_connect(handle(), endpoint.handle(), nullptr); }
  template <OfKind<Kind::Hello> T>
  void connect(const Endpoint& endpoint, const T& hello) {
    rep_client_connect(handle(), endpoint.handle(), &hello);
  }
  void disconnect() { rep_client_disconnect(handle()); }
  // Whether the client is disconnected and has nothing left to send. After `disconnect`, keep calling `receive` and
  // `flush` until it is, so that the last commands and the goodbye get through on a lossy link.
  bool closed() const { return rep_client_closed(handle()); }

  ClientState state() const { return static_cast<ClientState>(rep_client_get_state(handle())); }
  bool ready() const { return state() == ClientState::Ready; }
  // Whether the link is down and the client is trying to resume. The state stays as it was meanwhile.
  bool interrupted() const { return rep_client_interrupted(handle()); }
  // Whether the host has paused its world. Steps then have a length of 0 and neutral inputs here too.
  bool paused() const { return rep_client_paused(handle()); }
  // Rises from 0 while loading, and is 1 exactly when ready.
  float progress() const { return rep_client_progress(handle()); }
  Connection connection() const { return {rep_client_connection(handle())}; }
  // The host's steps a second; 0 unless joined.
  std::uint32_t tick_rate() const { return rep_client_tick_rate(handle()); }
  // The host's tick in the newest state received.
  Tick tick() const { return rep_client_tick(handle()); }

  void receive(Time now) { rep_client_receive(handle(), now.count()); }
  // Steps replayed after a correction, then new ones. Each new one sends one input for every object that this client
  // steers.
  auto steps() { return detail::Loop(detail::StepSource<rep_client, rep_client_next_step>{handle()}); }
  void flush() { rep_client_flush(handle()); }

  void set_smoothing(Smoothing smoothing) {
    rep_client_set_smoothing(handle(), smoothing.prediction, smoothing.interpolation);
  }
  // In ticks, at the last receive: the moment that is being shown, and an estimate of the host's present.
  double shown_time() const { return rep_client_shown_time(handle()); }
  double host_time() const { return rep_client_host_time(handle()); }

 private:
  template <class T>
  auto loop(rep_timeline timeline, bool owned_only) const {
    detail::ObjectSource<T, rep_client, rep_cursor, rep_client_next> source{handle()};
    rep_client_begin(handle(), timeline, detail::type_key<std::remove_const_t<T>>(), owned_only, &source.cursor);
    return detail::Loop(source);
  }

 public:
  // The newest state received. Null for an object that is out of view, so a reference to one reads as absent.
  template <Object T>
  const T* latest(Id<T> id) const {
    return static_cast<const T*>(rep_client_find(handle(), REP_TIMELINE_LATEST, id.bits, Traits<T>::type));
  }
  // The state to draw, which is in step with the notices: interpolated, or predicted with corrections eased in.
  template <Object T>
  const T* shown(Id<T> id) const {
    return static_cast<const T*>(rep_client_find(handle(), REP_TIMELINE_SHOWN, id.bits, Traits<T>::type));
  }
  // Loops: `for (auto [id, player] : client.shown<Player>())`. Without a type, they yield the ids of all replicas.
  template <class T = void>
  auto latest() const {
    return loop<const T>(REP_TIMELINE_LATEST, false);
  }
  template <class T = void>
  auto shown() const {
    return loop<const T>(REP_TIMELINE_SHOWN, false);
  }
  // The state to simulate during steps: owned objects that have `predicted` fields, and predicted spawns.
  template <Object T>
  auto predicted() {
    return loop<T>(REP_TIMELINE_PREDICTED, false);
  }
  template <Object T>
  const T* predicted(Id<T> id) const {
    return static_cast<const T*>(rep_client_find(handle(), REP_TIMELINE_PREDICTED, id.bits, Traits<T>::type));
  }
  // The latest state of what this client owns.
  template <class T = void>
  auto owned() const {
    return loop<const T>(REP_TIMELINE_LATEST, true);
  }
  bool holds(AnyId id) const { return rep_client_type_of(handle(), id.bits) != 0; }
  bool owns(AnyId id) const { return rep_client_owns(handle(), id.bits); }

  // The fields that this client may see, as a JSON object. Lasts until the next call.
  std::string_view json(AnyId id) const { return detail::view(rep_client_json(handle(), id.bits)); }
  // Asks for a full update. Lost updates are repaired without this.
  void resync(AnyId id) { rep_client_resync(handle(), id.bits); }

  // Stays in force until set again, except that `press` fields count for one step.
  template <Controlled T>
  void set_input(Id<T> id, const InputOf<T>& input) {
    rep_client_set_input(handle(), id.bits, Traits<InputOf<T>>::type, &input);
  }
  // This step's input, rounded as the host will see it.
  template <Controlled T>
  const InputOf<T>& input(Id<T> id) const {
    return *static_cast<const InputOf<T>*>(rep_client_input(handle(), id.bits, Traits<InputOf<T>>::type));
  }

  // Exactly one Outcome<T> carries the ticket.
  template <OfKind<Kind::Request, Kind::Command> T>
  Ticket send(const T& message) {
    return {rep_client_send(handle(), Traits<T>::type, &message)};
  }

  // Shows at once, under an id of its own, an object that the host should spawn with this ticket. It vanishes once: as
  // Matched when the host's object appears, or else as Unmatched.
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
