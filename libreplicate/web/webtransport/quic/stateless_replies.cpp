#include "webtransport/quic/stateless_replies.h"

#include <algorithm>

#include "webtransport/quic/settings.h"

namespace replicate::web_impl::quic {
namespace {

constexpr ngtcp2_duration kTokenLifetime = 10 * NGTCP2_SECONDS;

}  // namespace

StatelessReplies::StatelessReplies(UdpSocket& socket) : socket_(socket) { randomize(secret_); }

void StatelessReplies::send_version_negotiation(const Datagram& datagram, const ngtcp2_version_cid& ids) {
  if (left_ == 0 || datagram.bytes.size() < NGTCP2_MAX_UDP_PAYLOAD_SIZE) return;
  const std::uint32_t version = NGTCP2_PROTO_VER_V1;
  constexpr std::uint8_t kFixedBit = 0x40;
  const std::span<std::uint8_t> packet = socket_.buffer();
  send(datagram, ngtcp2_pkt_write_version_negotiation(packet.data(), packet.size(), kFixedBit, ids.scid, ids.scidlen,
                                                      ids.dcid, ids.dcidlen, &version, 1));
}

void StatelessReplies::send_retry(const Datagram& datagram, const ngtcp2_pkt_hd& header, Time now) {
  if (left_ == 0) return;
  const SocketAddress& client = datagram.path.remote;
  const ngtcp2_cid id = random_id();
  std::array<std::uint8_t, NGTCP2_CRYPTO_MAX_RETRY_TOKENLEN> token{};
  const ngtcp2_ssize size =
      ngtcp2_crypto_generate_retry_token(token.data(), secret_.data(), secret_.size(), header.version, client.data(),
                                         client.size(), &id, &header.dcid, static_cast<ngtcp2_tstamp>(now.count()));
  if (size < 0) return;
  const std::span<std::uint8_t> packet = socket_.buffer();
  send(datagram, ngtcp2_crypto_write_retry(packet.data(), packet.size(), header.version, &header.scid, &id,
                                           &header.dcid, token.data(), static_cast<std::size_t>(size)));
}

// A token of another kind may come from a server that had this address before, and counts as none.
bool StatelessReplies::check_token(const Datagram& datagram, Initial& initial, Time now) {
  const ngtcp2_pkt_hd& header = initial.header;
  const Bytes token = token_of(header);
  if (token.size() != NGTCP2_CRYPTO_MAX_RETRY_TOKENLEN || token[0] != NGTCP2_CRYPTO_TOKEN_MAGIC_RETRY) {
    return header.dcid.datalen >= NGTCP2_MIN_INITIAL_DCIDLEN;
  }
  const SocketAddress& client = datagram.path.remote;
  ngtcp2_cid id{};
  if (ngtcp2_crypto_verify_retry_token(&id, token.data(), token.size(), secret_.data(), secret_.size(), header.version,
                                       client.data(), client.size(), &header.dcid, kTokenLifetime,
                                       static_cast<ngtcp2_tstamp>(now.count())) == 0) {
    initial.id_before_retry = id;
    return true;
  }
  if (left_ == 0) return false;
  const std::span<std::uint8_t> packet = socket_.buffer();
  send(datagram, ngtcp2_crypto_write_connection_close(packet.data(), packet.size(), header.version, &header.scid,
                                                      &header.dcid, NGTCP2_INVALID_TOKEN, nullptr, 0));
  return false;
}

// A reset is one byte shorter than its packet, if it cannot have the full size. So two servers cannot answer each other
// for ever.
void StatelessReplies::send_reset(const Datagram& datagram, const ngtcp2_cid& id) {
  constexpr std::size_t kFullSize = 43;
  std::array<std::uint8_t, NGTCP2_STATELESS_RESET_TOKENLEN> token{};
  const std::size_t size = std::min(datagram.bytes.size() - 1, kFullSize);
  if (left_ == 0 || size < token.size() + NGTCP2_MIN_STATELESS_RESET_RANDLEN) return;
  make_reset_token(id, token.data());
  std::array<std::uint8_t, kFullSize> noise{};
  randomize(noise);
  send(datagram, ngtcp2_pkt_write_stateless_reset(socket_.buffer().data(), size, token.data(), noise.data(),
                                                  size - token.size()));
}

void StatelessReplies::make_reset_token(const ngtcp2_cid& id, std::uint8_t* token) const {
  if (ngtcp2_crypto_generate_stateless_reset_token(token, secret_.data(), secret_.size(), &id) != 0) {
    randomize({token, NGTCP2_STATELESS_RESET_TOKENLEN});
  }
}

void StatelessReplies::send(const Datagram& datagram, ngtcp2_ssize size) {
  --left_;
  if (size > 0) socket_.send(datagram.path, static_cast<std::size_t>(size));
}

}  // namespace replicate::web_impl::quic
