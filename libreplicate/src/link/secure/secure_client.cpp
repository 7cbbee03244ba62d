// The client's end of an encrypted link. When the inner link opens, it sends the handshake's initiation. It reports
// Opened only once the server's response has been checked. From then on it seals what is sent and opens what is polled.
#include <fmt/core.h>
#include <replicate/c/encryption.h>

#include "link/secure/cipher.h"
#include "link/secure/handshake_packet.h"
#include "link/secure/link_wrapper.h"

namespace replicate::impl {
namespace {

using Kind = LinkEvent::Kind;

constexpr std::string_view kServerIsPlain = "the server is set to plain text, and this client encrypts";

class SecureClient final : public LinkWrapper {
 public:
  SecureClient(std::unique_ptr<Link> inner, std::array<std::string, 2> pins, noise::Psk psk)
      : LinkWrapper(std::move(inner)), pins_(std::move(pins)), psk_(std::move(psk)) {}

  bool poll(Time now, LinkEvent& event) override {
    while (inner().poll(now, event)) {
      if (event.kind == Kind::Opened) {
        peer_ = event.peer;
        initiate();
      } else if (event.kind == Kind::Closed) {
        if (event.reason.empty()) event.reason = explain(event.code);
        forget();
        return true;
      } else if (cipher_) {
        if (decrypt(*cipher_, event)) return true;
      } else if (handshake_ && event.channel == Channel::Reliable) {
        take_response(*handshake_, event);
        return true;
      }
    }
    return false;
  }

  void send(Peer peer, Channel channel, Bytes packet) override {
    if (cipher_ && peer == peer_) inner().send(peer, channel, cipher_->seal(channel, packet, sealed_));
  }

  void close(Peer peer, rep_code code) override {
    if (peer == peer_) forget();
    inner().close(peer, code);
  }

  std::string remote_key() const override { return remote_key_; }

  void add_counts(LinkCounts& counts) const override {
    counts.undecryptable += undecryptable_;
    inner().add_counts(counts);
  }

 private:
  void initiate() {
    const noise::Initiation& initiation = handshake_.emplace(kPreamble, psk_).initiation();
    if (psk_) {
      inner().send(peer_, Channel::Reliable, write_handshake(noise::tag_initiation(kPreamble, *psk_, initiation)));
    } else {
      inner().send(peer_, Channel::Reliable, write_handshake(initiation));
    }
  }

  void forget() {
    handshake_.reset();
    cipher_.reset();
  }

  std::string_view explain(rep_code code) const {
    if (code == REP_INTERRUPTED) return "the server could not go on with this link";
    if (!handshake_) return {};
    if (code == REP_ENCRYPTION_MISMATCH) return kServerIsPlain;
    if (code == REP_KEY_MISMATCH) {
      return psk_ ? "the other side has another match key, or none" : "the other side needs a match key";
    }
    if (code == REP_PROTOCOL_MISMATCH) return "the server expects another version of the handshake";
    if (code == REP_OVER_LIMIT) return "the server has too many unfinished handshakes";
    return {};
  }

  // Checks the server's response and its key, and turns the event into Opened or Closed.
  void take_response(const noise::Initiator& handshake, LinkEvent& event) {
    if (!is_handshake(event.packet)) return give_up(event, REP_ENCRYPTION_MISMATCH, kServerIsPlain);
    const auto response = read_handshake<noise::Response>(event.packet);
    noise::PublicKey key{};
    const auto keys = response ? handshake.finish(*response, key) : std::nullopt;
    if (!keys) {
      ++undecryptable_;
      return give_up(event, REP_INTERRUPTED, "the server's handshake could not be decrypted");
    }
    const auto shown = load<rep_public_key>(key.data());
    const std::string text = rep_public_key_text(&shown).text;
    for (const std::string& pin : pins_) {
      if (pin.empty() || pin == text) continue;
      reason_ = fmt::format("the server's key is {}, but {} was expected", text, pin);
      return give_up(event, REP_KEY_MISMATCH, reason_);
    }
    remote_key_ = text;
    handshake_.reset();
    cipher_.emplace(*keys);
    // An empty sealed packet confirms the keys. It shows the server that the initiation was not a replay.
    send(peer_, Channel::Reliable, {});
    event = {Kind::Opened, peer_};
  }

  // Replaces the event's packet with its plain text. A bad unreliable packet is dropped, and the result is then false.
  // A bad reliable packet turns the event into Closed.
  bool decrypt(Cipher& cipher, LinkEvent& event) {
    if (const std::optional<Bytes> packet = cipher.open(event.channel, event.packet, opened_)) {
      event.packet = *packet;
      return true;
    }
    ++undecryptable_;
    if (event.channel != Channel::Reliable) return false;
    give_up(event, REP_INTERRUPTED, "a reliable packet from the server could not be decrypted");
    return true;
  }

  std::array<std::string, 2> pins_;
  noise::Psk psk_;
  Peer peer_ = 0;
  std::optional<noise::Initiator> handshake_;
  std::optional<Cipher> cipher_;
  std::string remote_key_;
  std::string reason_;
  std::uint64_t undecryptable_ = 0;
  Cipher::Scratch opened_{};
  Cipher::Scratch sealed_{};
};

}  // namespace

std::unique_ptr<Link> make_secure_client(std::unique_ptr<Link> inner, std::array<std::string, 2> pins,
                                         const noise::Psk& psk) {
  return std::make_unique<SecureClient>(std::move(inner), std::move(pins), psk);
}

}  // namespace replicate::impl
