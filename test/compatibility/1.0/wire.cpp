// wire packed|tables|ring record TAPE       plays a match, and writes its packets
// wire packed|tables client|host TAPE [N]   plays one side against the tape; N is the host's budget
// wire ring player TAPE                     likewise, for the second of three players
//
// Prints what each side heard.
#include <cstring>
#include <fstream>

#include <replicate/ring.h>

#include "tape.h"

namespace frozen {
namespace {

void check(const rep::Error& error) {
  if (error) throw std::runtime_error(error.message());
}

void print(const char* side, const Notes& notes) {
  for (const std::string& line : notes.lines) std::cout << side << ": " << line << '\n';
}

// Just enough of FlatBuffers to find a field of an envelope's body.
class Envelope {
 public:
  enum Kind { Welcome = 3, Resume = 10, Resumed = 11, Receipt = 12 };

  explicit Envelope(Bytes& bytes) : bytes_(bytes) {}
  int kind() const { return bytes_.at(field(follow(0), 0)); }
  std::uint8_t* secret() { return &bytes_.at(follow(body(kind() == Welcome ? 4 : 1)) + 4); }
  std::size_t secret_size() const { return get<std::uint32_t>(follow(body(kind() == Welcome ? 4 : 1))); }

  void limit_received(std::uint64_t most) {
    const std::size_t at = body(kind() == Resume ? 3 : static_cast<int>(kind() == Resumed));
    if (at != 0 && get<std::uint64_t>(at) > most) std::memcpy(&bytes_.at(at), &most, sizeof most);
  }

 private:
  template <class T>
  T get(std::size_t at) const {
    T value{};
    std::memcpy(&value, &bytes_.at(at), sizeof value);
    return value;
  }
  std::size_t follow(std::size_t at) const { return at + get<std::uint32_t>(at); }
  std::size_t field(std::size_t table, int id) const {
    const std::size_t offsets = table - get<std::int32_t>(table);
    const std::size_t offset = 4 + 2 * id < get<std::uint16_t>(offsets) ? get<std::uint16_t>(offsets + 4 + 2 * id) : 0;
    return offset != 0 ? table + offset : 0;
  }
  std::size_t body(int id) const { return field(follow(field(follow(0), 1)), id); }

  Bytes& bytes_;
};

// The secret is new in each run, and a side that cuts its messages into fewer pieces gets lower receipts.
void answer_what_was_sent(Tape& tape) {
  Bytes secret;
  std::uint64_t count = 0;
  for (Delivery& sent : tape.unheard) {
    if (sent.what != "0" || sent.peer == 1) continue;
    Envelope envelope(sent.bytes);
    const int kind = envelope.kind();
    if (kind != Envelope::Resume && kind != Envelope::Resumed && sent.peer == 2) ++count;
    if (kind != Envelope::Welcome) continue;
    secret.assign(envelope.secret(), envelope.secret() + envelope.secret_size());
    count = 0;
  }
  for (Delivery& due : tape.deliveries) {
    if (due.what != "0" || due.at > tape.now / 1ms) continue;
    Envelope envelope(due.bytes);
    const int kind = envelope.kind();
    if (kind == Envelope::Resume && secret.size() == envelope.secret_size()) {
      std::copy(secret.begin(), secret.end(), envelope.secret());
    }
    const bool fresh = due.at > (tape.now - kFrame) / 1ms;
    if (fresh && kind >= Envelope::Resume && kind <= Envelope::Receipt) envelope.limit_received(count);
  }
}

void play_match(Tape& tape, rep::Encoding encoding, const std::string& side, std::uint32_t budget) {
  rep::HostConfig config = Harbour::config;
  config.budget = budget;
  rep::Host host(net::schema(), config);
  check(host.listen(tape.endpoint("host")));
  Harbour harbour(host.world());
  Sailor sailor(tape.endpoint("host"), encoding);
  for (; tape.now < kEnd; tape.now += kFrame) {
    tape.losing = tape.now >= 6600ms && tape.now < 6800ms;
    if (tape.now == 7s) {
      tape.post({0, "host", 2, "close", rep::Code::Interrupted});
      tape.post({0, Tape::caller(2), 2, "close", rep::Code::Interrupted});
    }
    if (tape.playing) answer_what_was_sent(tape);
    if (side != "client") run_frame(host, harbour, tape.now);
    if (side != "host") sailor.run_frame(tape.now);
  }
  print("client", sailor.notes);
  print("host", harbour.notes);
}

struct Player {
  Player(Tape& tape, int number)
      : ring(net::schema(), {.build_id = "one", .dial = [&tape, number](std::string_view address) {
                               return tape.endpoint(std::string(address), 100 * (number + 1) + 10 * (address[4] - '0'));
                             }}) {
    check(ring.listen(tape.endpoint("ring" + std::to_string(number))));
  }

  void run_frame(rep::Time now) {
    ring.receive(now);
    for (const rep::Turn<net::Helm> turn : ring.turns()) {
      for (const int other : {0, 2}) {
        const std::string line = "input of " + std::to_string(other) + " " + rep::to_json(turn.inputs[other]);
        if (!notes.lines.contains(line)) notes.add(line);
      }
      ring.set_hash(turn.tick * 1000003);
      if (turn.tick == 40) ring.finish();
    }
    ring.flush();
    while (const auto notice = ring.poll()) {
      notes.add("notice " + std::to_string(static_cast<int>(notice->kind)) + " code", notice->error.code());
    }
  }

  rep::Ring<net::Helm> ring;
  Notes notes;
};

// The third player falls silent, and the others repair the ring and finish.
void play_ring(Tape& tape) {
  const Bytes settings{1, 2, 3};
  std::array<Player, 3> players{{{tape, 0}, {tape, 1}, {tape, 2}}};
  players[0].ring.gather({.tick_rate = 10, .seed = 0xfedcba9876543210, .settings = settings});
  players[1].ring.join("ring0");
  for (; tape.now < 12s; tape.now += kFrame / 2) {
    if (!tape.playing && tape.now == 200ms) players[2].ring.join("ring0");
    if (!tape.playing && tape.now == 500ms) players[0].ring.start();
    if (tape.now == 1s) players[0].ring.set_input(helm_for(2));
    if (tape.now == 1s) players[2].ring.set_input(helm_for(3));
    if (!tape.playing) players[0].run_frame(tape.now);
    players[1].run_frame(tape.now);
    if (!tape.playing && tape.now < 2s) players[2].run_frame(tape.now);
  }
  const rep::RingMatch match = players[1].ring.match();
  players[1].notes.add("players " + std::to_string(match.players) + " seed " + std::to_string(match.setup.seed) +
                       " settings " + std::to_string(match.setup.settings.size()) + " bad packets " +
                       std::to_string(players[1].ring.stats().bad_packets));
  print("player", players[1].notes);
}

}  // namespace
}  // namespace frozen

int main(int count, char** given) {
  using replicate::Encoding;
  const std::vector<std::string> words(given + 1, given + count);
  frozen::Tape tape;
  if (std::ifstream in(words.at(2)); words[1] != "record") tape.read(in);
  if (words[0] == "ring") {
    frozen::play_ring(tape);
  } else {
    const auto budget = static_cast<std::uint32_t>(words.size() > 3 ? std::stoi(words[3]) : 1200);
    frozen::play_match(tape, words[0] == "packed" ? Encoding::Packed : Encoding::Tables, words[1], budget);
  }
  if (words[1] != "record") return 0;
  std::ofstream out(words[2]);
  tape.write(out);
}
