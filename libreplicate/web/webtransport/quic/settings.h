// How ngtcp2 and GnuTLS are set up for a connection, and the limits that the peer is told.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include <replicate/base.h>

#include "tls/session.h"
#include "webtransport/http3/protocol.h"
#include "webtransport/quic/library.h"
#include "webtransport/quic/udp_socket.h"

namespace replicate::web_impl::quic {

// The length of the connection ids that we choose.
constexpr std::size_t kIdLength = 8;

// Fills the bytes from the system's secure generator.
void randomize(std::span<std::uint8_t> bytes);
ngtcp2_cid random_id();

// The result points into `path`.
ngtcp2_path view_of(const Path& path);
Path copy_of(const ngtcp2_path& path);

// The callbacks that do QUIC's cryptography.
ngtcp2_callbacks crypto_callbacks();
ngtcp2_settings connection_settings(ngtcp2_tstamp now);
ngtcp2_transport_params transport_parameters(http3::Role role);
// Call it when TLS has finished.
void prevent_mtu_discovery(ngtcp2_conn* conn);

// The flags with which to start a TlsSession, and what must then be done to it.
constexpr unsigned kTlsFlags = GNUTLS_NO_END_OF_EARLY_DATA | GNUTLS_NO_TICKETS;
Error configure_tls(gnutls_session_t session, http3::Role role);

}  // namespace replicate::web_impl::quic
