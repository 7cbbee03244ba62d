#include "ring/network/messages.h"

#include "codec/packed/values.h"
#include "link/link.h"

namespace replicate::impl::ring {
namespace {

constexpr unsigned kPlayerBits = 3;
constexpr std::size_t kMostRun = 255;
constexpr std::size_t kMostText = 1100;

// Each message's layout is written once, as a `describe` function. That function encodes the message when it is given a
// Writing, and decodes it when it is given a Reading.
struct Writing {
  template <class T>
  void bits(const T& value, unsigned count) {
    out.put_wide(static_cast<std::uint64_t>(value), count);
  }
  template <class List>
  void length(const List& list, std::size_t /*most*/) {
    out.put_number(static_cast<std::uint32_t>(list.size()), 0);
  }
  void input(const Input& value, const Input* before) {
    const bool same = before != nullptr && value == *before;
    if (before != nullptr) out.put_bit(same);
    if (same) return;
    for (const Variable& variable : layout.variables) write_whole(out, variable, value.data());
  }

  BitWriter& out;
  const Layout& layout;
};

struct Reading {
  template <class T>
  void bits(T& value, unsigned count) {
    value = static_cast<T>(in.get_wide(count));
  }
  template <class List>
  void length(List& list, std::size_t most) {
    const std::uint32_t size = in.get_number(0);
    list.resize(size <= most ? size : in.fail());
  }
  void input(Input& value, const Input* before) {
    if (before != nullptr && in.get_bit()) {
      value = *before;
      return;
    }
    value.resize(layout.words);
    for (const Variable& variable : layout.variables) read_whole(in, variable, value.data());
  }

  BitReader in;
  const Layout& layout;
};

template <class T, class U>
concept Is = std::is_same_v<std::remove_const_t<T>, U>;

// The layouts. Bits go least significant first, and a length is an exponential Golomb code.

void describe(auto& io, Is<std::string> auto& text) {
  io.length(text, kMostText);
  for (auto& byte : text) {
    auto value = static_cast<std::uint8_t>(byte);
    io.bits(value, 8);
    if constexpr (!std::is_const_v<std::remove_reference_t<decltype(byte)>>) byte = static_cast<char>(value);
  }
}

// Each input but the first begins with one bit. If that is 1, the input equals the one before, and nothing follows.
void describe(auto& io, Is<InputRun> auto& run) {
  io.length(run, kMostRun);
  for (std::size_t i = 0; i < run.size(); ++i) io.input(run[i], i != 0 ? &run[i - 1] : nullptr);
}

void describe(auto& io, Is<Checksum> auto& checksum) {
  io.bits(checksum.tick, 40);
  io.bits(checksum.chain, 32);
}

void describe(auto& io, Is<JoinRequest> auto& request) {
  io.bits(request.version, 16);
  if (request.version != kRingVersion) return;
  io.bits(request.fingerprint, 64);
  io.bits(request.input, 32);
  io.bits(request.listed, 4);
  io.bits(request.place, kPlayerBits);
  describe(io, request.build_id);
  describe(io, request.address);
}

void describe(auto& io, Is<Refusal> auto& refusal) {
  io.bits(refusal.code, 16);
  describe(io, refusal.reason);
}

void describe(auto& io, Is<PlayerCount> auto& player_count) { io.bits(player_count.players, 4); }
void describe(auto& io, Is<SettingsPiece> auto& piece) { describe(io, piece.bytes); }

void describe(auto& io, Is<Setup> auto& setup) {
  io.bits(setup.epoch, 32);
  io.bits(setup.player, kPlayerBits);
  io.bits(setup.tick_rate, 10);
  io.bits(setup.seed, 64);
  io.length(setup.addresses, kMaxPlayers);
  for (auto& address : setup.addresses) describe(io, address);
}

void describe(auto& io, Is<RingToken> auto& token) {
  io.bits(token.hop, 16);
  io.bits(token.repeated, 1);
  io.bits(token.target, 16);
  for (auto& run : token.runs) describe(io, run);
}

void describe(auto& io, Is<TokenAck> auto& ack) {
  io.bits(ack.hop, 16);
  io.bits(ack.repeated, 1);
}

void describe(auto& io, Is<Status> auto& status) {
  io.bits(status.stalled, 1);
  for (auto* players : {&status.hears, &status.reaches, &status.done}) io.bits(*players, kMaxPlayers);
  io.bits(status.promised, 32);
  describe(io, status.checksum);
}

void describe(auto& io, Is<ChecksumHistory> auto& history) {
  io.bits(history.asks, 1);
  io.length(history.checksums, kMostRun);
  for (auto& checksum : history.checksums) describe(io, checksum);
}

void describe(auto& io, Is<Decision> auto& decision) {
  io.length(decision.order, kMaxPlayers);
  for (auto& player : decision.order) io.bits(player, kPlayerBits);
  io.bits(decision.left, kMaxPlayers);
  io.bits(decision.forked, 1);
  for (auto& tail : decision.tails) {
    io.bits(tail.end, 40);
    describe(io, tail.inputs);
  }
}

void describe(auto& io, Is<Prepare> auto& prepare) { io.bits(prepare.ballot, 32); }

void describe(auto& io, Is<Promise> auto& promise) {
  io.bits(promise.ballot, 32);
  io.bits(promise.reaches, kMaxPlayers);
  io.bits(promise.done, 1);
  io.bits(promise.accepted, 32);
  describe(io, promise.value);
}

void describe(auto& io, Is<Accept> auto& accept) {
  io.bits(accept.ballot, 32);
  describe(io, accept.value);
}

void describe(auto& io, Is<Accepted> auto& accepted) { io.bits(accepted.ballot, 32); }

// Makes `message` hold the alternative whose index is `kind`. Returns false if there is none.
template <std::size_t index = 0>
bool emplace_kind(Message& message, std::size_t kind) {
  if constexpr (index == std::variant_size_v<Message>) {
    return false;
  } else {
    if (kind != index) return emplace_kind<index + 1>(message, kind);
    message.emplace<index>();
    return true;
  }
}

}  // namespace

std::uint32_t MessageCodec::longest_run(const Match& match) const {
  // A Promise is the longest message. This is more bytes than it needs apart from its inputs.
  constexpr std::size_t kOverhead = 96;
  BitWriter widest;
  const Input ones(input_->layout.words, UINT32_MAX);
  for (const Variable& variable : input_->layout.variables) {
    const Input zeros(input_->layout.words);
    write_whole(widest, variable, variable.coding == Coding::Reference ? ones.data() : zeros.data());
  }
  const std::size_t fitting = 8 * (kMaxPacket - kOverhead) / (match.players * (widest.size() + 1));
  // A run should cover about half a second. A lap that takes longer than a run covers slows the game.
  const std::size_t wanted = std::clamp<std::size_t>(16 * match.tick_rate / 30, 16, kMostRun);
  return static_cast<std::uint32_t>(std::min(fitting, wanted));
}

// A packet is kind:5 from:3 epoch:32, then the message, and then zeros up to a whole byte.
Bytes MessageCodec::write(const Packet& packet) {
  out_.rewind();
  Writing io{out_, input_->layout};
  io.bits(packet.message.index(), 5);
  io.bits(packet.from, kPlayerBits);
  io.bits(packet.epoch, 32);
  std::visit([&](const auto& message) { describe(io, message); }, packet.message);
  return out_.finish();
}

bool MessageCodec::read(Bytes bytes, Packet& packet) const {
  Reading io{BitReader(bytes), input_->layout};
  if (!emplace_kind(packet.message, io.in.get32(5))) return false;
  io.bits(packet.from, kPlayerBits);
  io.bits(packet.epoch, 32);
  std::visit([&](auto& message) { describe(io, message); }, packet.message);
  // A JoinRequest of another version is read only as far as its version, so that the gatherer can say why it refuses.
  const auto* request = std::get_if<JoinRequest>(&packet.message);
  return io.in.at_end() || (request != nullptr && request->version != kRingVersion && io.in.ok());
}

}  // namespace replicate::impl::ring
