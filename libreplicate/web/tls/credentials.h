// GnuTLS's credentials, which hold a server's certificate and key, or the authorities that a client trusts. A session
// only borrows them, so each session keeps a share of those that it began with.
#pragma once

#include <memory>
#include <new>
#include <string>

#include <gnutls/gnutls.h>

#include <replicate/base.h>

#include "url.h"

namespace replicate::web_impl {

using Credentials = std::shared_ptr<gnutls_certificate_credentials_st>;

inline Credentials empty_credentials() {
  gnutls_certificate_credentials_t credentials = nullptr;
  if (gnutls_certificate_allocate_credentials(&credentials) < 0) throw std::bad_alloc();
  return {credentials, gnutls_certificate_free_credentials};
}

// Takes a certificate in DER.
inline Sha256 certificate_hash(const gnutls_datum_t& certificate) {
  Sha256 hash{};
  std::size_t size = hash.size();
  gnutls_fingerprint(GNUTLS_DIG_SHA256, &certificate, hash.data(), &size);
  return hash;
}

// GnuTLS only reads through the result, although its pointer is not const.
inline gnutls_datum_t datum_of(const std::string& bytes) {
  return {reinterpret_cast<unsigned char*>(const_cast<char*>(bytes.data())), static_cast<unsigned>(bytes.size())};
}

}  // namespace replicate::web_impl
