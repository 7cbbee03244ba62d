// Includes ngtcp2, and hides the differences between its versions 0.12 and 1.x.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include <ngtcp2/ngtcp2.h>
#include <ngtcp2/ngtcp2_crypto.h>

namespace replicate::web_impl::quic {

using Bytes = std::span<const std::uint8_t>;

#if NGTCP2_VERSION_NUM >= 0x010000

using CloseError = ngtcp2_ccerr;
using EncryptionLevel = ngtcp2_encryption_level;
constexpr auto kApplicationError = NGTCP2_CCERR_TYPE_APPLICATION;
constexpr auto kTransportError = NGTCP2_CCERR_TYPE_TRANSPORT;
constexpr auto kHandshakeLevel = NGTCP2_ENCRYPTION_LEVEL_HANDSHAKE;
constexpr auto kApplicationLevel = NGTCP2_ENCRYPTION_LEVEL_1RTT;

inline CloseError received_close_error(ngtcp2_conn* conn) { return *ngtcp2_conn_get_ccerr(conn); }
inline Bytes token_of(const ngtcp2_pkt_hd& header) { return {header.token, header.tokenlen}; }

inline void set_retry_token(ngtcp2_settings& settings, const ngtcp2_pkt_hd& header) {
  settings.token = header.token;
  settings.tokenlen = header.tokenlen;
  settings.token_type = NGTCP2_TOKEN_TYPE_RETRY;
}

inline void set_original_id(ngtcp2_transport_params& params, const ngtcp2_cid& id) {
  params.original_dcid = id;
  params.original_dcid_present = 1;
}

inline int shut_down_stream(ngtcp2_conn* conn, std::int64_t id, std::uint64_t code) {
  return ngtcp2_conn_shutdown_stream(conn, 0, id, code);
}

#else

using CloseError = ngtcp2_connection_close_error;
using EncryptionLevel = ngtcp2_crypto_level;
constexpr auto kApplicationError = NGTCP2_CONNECTION_CLOSE_ERROR_CODE_TYPE_APPLICATION;
constexpr auto kTransportError = NGTCP2_CONNECTION_CLOSE_ERROR_CODE_TYPE_TRANSPORT;
constexpr auto kHandshakeLevel = NGTCP2_CRYPTO_LEVEL_HANDSHAKE;
constexpr auto kApplicationLevel = NGTCP2_CRYPTO_LEVEL_APPLICATION;

inline CloseError received_close_error(ngtcp2_conn* conn) {
  CloseError error{};
  ngtcp2_conn_get_connection_close_error(conn, &error);
  return error;
}

inline Bytes token_of(const ngtcp2_pkt_hd& header) { return {header.token.base, header.token.len}; }
inline void set_retry_token(ngtcp2_settings& settings, const ngtcp2_pkt_hd& header) { settings.token = header.token; }
inline void set_original_id(ngtcp2_transport_params& params, const ngtcp2_cid& id) { params.original_dcid = id; }

inline int shut_down_stream(ngtcp2_conn* conn, std::int64_t id, std::uint64_t code) {
  return ngtcp2_conn_shutdown_stream(conn, id, code);
}

#endif

// ngtcp2 asks for pointers that are not const in several places where it only reads.
inline std::uint8_t* unconst(const void* bytes) { return static_cast<std::uint8_t*>(const_cast<void*>(bytes)); }

}  // namespace replicate::web_impl::quic
