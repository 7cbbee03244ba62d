#include "tls/client_trust.h"

#include <algorithm>
#include <array>

#include <gnutls/x509.h>

#include "tls/certificate.h"

namespace replicate::web_impl {
namespace {

Error read_authorities(const std::string& path, const Credentials& credentials) {
  if (path.empty()) {
    // A system without authorities trusts nobody, and `verify` then says so.
    gnutls_certificate_set_x509_system_trust(credentials.get());
    return {};
  }
  PemFile file{path, {}};
  if (Error error = read_pem_file(file)) return error;
  const gnutls_datum_t text = datum_of(file.text);
  if (gnutls_certificate_set_x509_trust_mem(credentials.get(), &text, GNUTLS_X509_FMT_PEM) > 0) return {};
  return {Code::Invalid, path + " has no authority's certificate in PEM"};
}

std::string describe_status(unsigned status, const std::string& host) {
  if ((status & GNUTLS_CERT_SIGNER_NOT_FOUND) != 0) {
    return "is not signed by a trusted authority; if it is self-signed, give its hash or pin the server's key";
  }
  if ((status & GNUTLS_CERT_EXPIRED) != 0) return "has expired";
  if ((status & GNUTLS_CERT_NOT_ACTIVATED) != 0) return "is not valid yet";
  if ((status & GNUTLS_CERT_UNEXPECTED_OWNER) != 0) return "is not for " + host;
  if ((status & GNUTLS_CERT_PURPOSE_MISMATCH) != 0) return "is not meant for a server";
  return "is not valid";
}

Error refuse_certificate(const std::string& fault) { return {Code::KeyMismatch, "the server's certificate " + fault}; }

}  // namespace

Error ClientTrust::credentials(bool pins_server_key, Credentials& credentials) {
  credentials = empty_credentials();
  if (!asks_authorities(pins_server_key)) return {};
  const std::scoped_lock lock(mutex_);
  if (!authorities_) {
    if (Error error = read_authorities(authority_path_, credentials)) return error;
    authorities_ = credentials;
  }
  credentials = authorities_;
  return {};
}

Error ClientTrust::verify(gnutls_session_t session, const std::string& host, bool pins_server_key) const {
  unsigned count = 0;
  const gnutls_datum_t* chain = gnutls_certificate_get_peers(session, &count);
  if (count == 0) return refuse_certificate("is missing");
  if (!asks_authorities(pins_server_key)) {
    const Sha256 hash = certificate_hash(*chain);
    if (hashes_.empty() || std::ranges::find(hashes_, hash) != hashes_.end()) return {};
    return refuse_certificate("has the hash " + to_hex(hash) + ", which is not one that was given");
  }
  const std::string purpose = GNUTLS_KP_TLS_WWW_SERVER;
  std::array<gnutls_typed_vdata_st, 2> wanted = {
      {{GNUTLS_DT_DNS_HOSTNAME, datum_of(host).data, 0}, {GNUTLS_DT_KEY_PURPOSE_OID, datum_of(purpose).data, 0}}};
  unsigned status = 0;
  if (gnutls_certificate_verify_peers(session, wanted.data(), wanted.size(), &status) < 0) status = GNUTLS_CERT_INVALID;
  return status == 0 ? Error() : refuse_certificate(describe_status(status, host));
}

}  // namespace replicate::web_impl
