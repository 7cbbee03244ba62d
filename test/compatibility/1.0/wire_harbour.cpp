// The match of game.h, over a link that loses packets and breaks once.
#include <cstring>

#include "wire.h"

namespace frozen {
namespace {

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

}  // namespace

void play_harbour(Tape& tape, const std::string& side, rep::Encoding encoding, std::uint32_t budget) {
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

}  // namespace frozen
