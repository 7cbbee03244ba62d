// A file with a self-signed certificate and its RSA key of 2,048 bits, for as long as this object lives.
#pragma once

#include <ctime>
#include <filesystem>
#include <fstream>
#include <string>

#include <gnutls/x509.h>
#include <unistd.h>

namespace replicate::web_impl {

struct RsaCertificate {
  RsaCertificate() {
    gnutls_x509_privkey_t key = nullptr;
    gnutls_x509_privkey_init(&key);
    gnutls_x509_privkey_generate(key, GNUTLS_PK_RSA, 2048, 0);
    gnutls_x509_crt_t certificate = nullptr;
    gnutls_x509_crt_init(&certificate);
    gnutls_x509_crt_set_version(certificate, 3);
    gnutls_x509_crt_set_serial(certificate, "1", 1);
    gnutls_x509_crt_set_dn(certificate, "CN=localhost", nullptr);
    gnutls_x509_crt_set_activation_time(certificate, std::time(nullptr));
    gnutls_x509_crt_set_expiration_time(certificate, std::time(nullptr) + 86'400);
    gnutls_x509_crt_set_key(certificate, key);
    gnutls_x509_crt_sign2(certificate, certificate, key, GNUTLS_DIG_SHA256, 0);
    std::ofstream(path) << pem_of(certificate, gnutls_x509_crt_export) << pem_of(key, gnutls_x509_privkey_export);
    gnutls_x509_crt_deinit(certificate);
    gnutls_x509_privkey_deinit(key);
  }
  ~RsaCertificate() { std::filesystem::remove(path); }

  static std::string pem_of(auto object, auto write) {
    std::string text(4096, '\0');
    std::size_t size = text.size();
    write(object, GNUTLS_X509_FMT_PEM, text.data(), &size);
    return text.substr(0, size);
  }

  std::string path = std::filesystem::temp_directory_path() / ("replicate-rsa-" + std::to_string(getpid()) + ".pem");
};

}  // namespace replicate::web_impl
