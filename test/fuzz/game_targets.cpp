// The `host` and `client` fuzz targets. Each feeds its side from recordings of the two playing together.
#include <array>
#include <deque>
#include <map>
#include <utility>

#include "fuzz/client_game.h"
#include "fuzz/host_game.h"
#include "fuzz/signed_tokens.h"

namespace fuzz {
namespace {

// The sessions to record, each in both encodings and at both wire levels. Each letter is an action, and a frame follows
// it.
//   host    g grows a vector past a packet, p sends a long event and a long effect, r replaces, t teleports, h hides,
//           d defers, k kicks, z pauses or plays on, m spawns many objects that each exceed a packet, b spawns a group
//           that fills several, s spawns a swarm that moves enough for a codebook to be learnt, w spawns or
//           changes an object that has every kind of nested field, v has the first client travel
//   client  S shoots, O orders, L sends a long command, R asks for a resync
//   others  2 adds a second client, _ loses the frame's state packets, ! breaks the link
// In a scenario that starts with T, the host requires tokens.
constexpr std::array<std::string_view, 7> kScenarios{"....SOt_Rr.h.z...z.w.w.w_wO..",
                                                     "...gLp......k.",
                                                     "2d.d..S.O.s..............._....",
                                                     "...O!O....S.",
                                                     "T.2.O!O....S.",
                                                     "....SOm.m..b..",
                                                     "....SOv......vS.v......"};

rep::ClientConfig wire_of(std::size_t recording) {
  return {.encoding = recording % 2 == 0 ? rep::Encoding::Packed : rep::Encoding::Tables,
          .wire_level = recording / 2 / kScenarios.size() % 2 == 0 ? 1U : 2U};
}

std::string_view scenario_of(std::size_t recording) { return kScenarios[recording / 2 % kScenarios.size()]; }

const rep::TokenOptions* tokens_of(std::size_t recording) {
  return scenario_of(recording).starts_with('T') ? &signed_tokens().options : nullptr;
}

std::string_view token_of(std::size_t recording, std::size_t client) {
  return tokens_of(recording) != nullptr ? signed_tokens().tokens[client] : std::string_view();
}

template <class Act>
Op op_for(Act act) {
  return {Op::Kind::Act, 0, static_cast<std::uint8_t>(act)};
}

// Plays one of kScenarios, and records all that happens to the host and to the first client.
class SessionRecorder {
 public:
  explicit SessionRecorder(std::size_t index) : index_(index), host_(tokens_of(index)) {
    host_.network().sent = &from_host_;
    clients_.emplace_back(wire_of(index), token_of(index, 0), from_clients_.data());
    for (const char letter : scenario_of(index)) {
      apply_letter(letter);
      run_frame(letter == '_');
    }
    require(was_ready_ && host_.heard() > 2, "a recording never got going", scenario_of(index));
    require(host_.all_tokens_used(), "a client with a good token did not join");
    const bool broken = scenario_of(index).find('!') != std::string_view::npos;
    require(!broken || player().client().stats().resumed == 1, "a recording did not resume");
    const bool travels = scenario_of(index).find('v') != std::string_view::npos && wire_of(index).wire_level == 2;
    require(!travels || (player().traveled() >= 2 && player().client().ready()), "a recording did not travel");
  }

  const HostGame& host() const { return host_; }
  const ClientGame& player() const { return clients_.front(); }

  Recording of_host;
  Recording of_client;

 private:
  void apply_letter(char letter) {
    using Host = HostGame::Act;
    using Client = ClientGame::Act;
    const std::map<char, Host> by_host{
        {'g', Host::Grow},  {'p', Host::LongEvent}, {'r', Host::Replace}, {'h', Host::Hide},  {'t', Host::Teleport},
        {'d', Host::Defer}, {'k', Host::Kick},      {'z', Host::Pause},   {'m', Host::Hoard}, {'b', Host::Bundle},
        {'s', Host::Swarm}, {'w', Host::Conjure},   {'v', Host::Travel}};
    const std::map<char, Client> by_client{
        {'S', Client::Shoot}, {'O', Client::Order}, {'L', Client::LongCommand}, {'R', Client::Resync}};
    if (by_host.contains(letter)) to_host(op_for(by_host.at(letter)));
    if (by_client.contains(letter)) to_client(0, op_for(by_client.at(letter)));
    if (letter == '2') clients_.emplace_back(wire_of(index_ ^ 1U), token_of(index_, 1), &from_clients_[1]);
    if (letter == '!') {
      const Op broken{Op::Kind::Close, 0, REP_INTERRUPTED};
      to_host(broken);
      to_client(0, broken);
    }
  }

  void run_frame(bool lose_state) {
    for (std::size_t peer = 0; peer < clients_.size(); ++peer) {
      for (const Op& op : from_clients_[peer]) {
        if (op.kind == Op::Kind::Open) to_client(peer, op);
      }
      std::erase_if(from_clients_[peer], [&](Op& op) { return relay(peer, op); });
      to_client(peer, {});
      std::erase_if(from_clients_[peer], [&](Op& op) { return op.kind != Op::Kind::Open && relay(peer, op); });
    }
    was_ready_ |= player().client().ready();
    to_host({});
    for (const Op& op : std::exchange(from_host_, {})) {
      if (!lose_state || op.kind != Op::Kind::Packet || op.argument != REP_TRAFFIC_STATE) to_client(op.peer, op);
    }
  }

  bool relay(std::size_t peer, Op op) {
    op.peer = static_cast<std::uint8_t>(peer);
    to_host(op);
    return true;
  }

  void to_host(const Op& op) { host_.play(of_host.emplace_back(op)); }
  void to_client(std::size_t peer, const Op& op) {
    if (peer == 0) of_client.push_back(op);
    clients_[peer].play(op);
  }

  std::size_t index_;
  std::vector<Op> from_host_;
  std::array<std::vector<Op>, 2> from_clients_;
  HostGame host_;
  std::deque<ClientGame> clients_;
  bool was_ready_ = false;
};

struct Recordings {
  std::vector<Recording> of_host;
  std::vector<Recording> of_client;
};

// Checks that a recording replays exactly. If it did not, inputs would no longer reach deep into a connection, and
// nothing would show that.
template <class Game>
void check_replay(Game&& game, const Recording& recording, const Game& original) {
  for (const Op& op : recording) game.play(op);
  require(game.heard() == original.heard(), "a replay differs from its recording");
}

const Recordings& session_recordings() {
  static const Recordings made = [] {
    Recordings all;
    for (std::size_t index = 0; index < 4 * kScenarios.size(); ++index) {
      const SessionRecorder recorder(index);
      check_replay(HostGame(tokens_of(index)), all.of_host.emplace_back(recorder.of_host), recorder.host());
      check_replay(ClientGame(wire_of(index), token_of(index, 0)), all.of_client.emplace_back(recorder.of_client),
                   recorder.player());
    }
    return all;
  }();
  return made;
}

template <class Game>
void play(Game&& game, const Script& script, const std::vector<Recording>& recordings, int last_frames) {
  for (const Op* op : unroll(script, recordings)) game.play(*op);
  for (int i = 0; i < last_frames; ++i) game.play({});
}

void run_host(Bytes input) {
  const Script script = Script::read(input);
  play(HostGame(tokens_of(script.recording)), script, session_recordings().of_host, 2);
}

void run_client(Bytes input) {
  const Script script = Script::read(input);
  // Five more frames are enough for the last packet to be drawn.
  play(ClientGame(wire_of(script.recording), token_of(script.recording, 0)), script, session_recordings().of_client, 5);
}

}  // namespace

Target host_target() {
  return {"host", run_host, [] { return seeds_from(session_recordings().of_host); }, true};
}

Target client_target() {
  return {"client", run_client, [] { return seeds_from(session_recordings().of_client); }, true};
}

}  // namespace fuzz
