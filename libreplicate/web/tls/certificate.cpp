#include "tls/certificate.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <memory>
#include <string_view>
#include <system_error>
#include <vector>

#include <fcntl.h>
#include <gnutls/crypto.h>
#include <gnutls/x509.h>
#include <unistd.h>

#include "common/decode_text.h"

namespace replicate::web_impl {
namespace {

using X509 = std::unique_ptr<gnutls_x509_crt_int, detail::Deleter<gnutls_x509_crt_deinit>>;
using PrivateKey = std::unique_ptr<gnutls_x509_privkey_int, detail::Deleter<gnutls_x509_privkey_deinit>>;

// The system's whole list of authorities has about 200 kB.
constexpr std::size_t kLargestPemFile = std::size_t{1} << 20U;

template <class Owner, class Raw>
Owner make_owned(int (*init)(Raw*)) {
  Raw raw = nullptr;
  if (init(&raw) < 0) throw std::bad_alloc();
  return Owner(raw);
}

Error bad_file(const PemFile& file, const std::string& fault) { return {Code::Invalid, file.path + " " + fault}; }

// Returns each block whose label ends in `label`, from its BEGIN line up to the next block.
std::vector<std::string> pem_blocks(std::string_view text, std::string_view label) {
  constexpr std::string_view kBegin = "-----BEGIN ";
  std::vector<std::string> blocks;
  for (std::size_t at = text.find(kBegin); at != std::string_view::npos;) {
    const std::size_t next = text.find(kBegin, at + 1);
    const std::string_view block = text.substr(at, next - at);
    if (block.substr(0, block.find("-----", kBegin.size())).ends_with(label)) blocks.emplace_back(block);
    at = next;
  }
  return blocks;
}

Error parse_chain(const PemFile& file, std::vector<X509>& chain) {
  for (const std::string& block : pem_blocks(file.text, "CERTIFICATE")) {
    const gnutls_datum_t datum = datum_of(block);
    chain.push_back(make_owned<X509>(gnutls_x509_crt_init));
    if (const int status = gnutls_x509_crt_import(chain.back().get(), &datum, GNUTLS_X509_FMT_PEM); status < 0) {
      return bad_file(file, std::string("has a certificate that is damaged or cut short: ") + gnutls_strerror(status));
    }
  }
  return chain.empty() ? bad_file(file, "has no certificate in PEM, which begins -----BEGIN CERTIFICATE-----")
                       : Error();
}

Error parse_private_key(const PemFile& file, const PrivateKey& key) {
  const std::vector<std::string> blocks = pem_blocks(file.text, "PRIVATE KEY");
  if (blocks.empty()) return bad_file(file, "has no private key in PEM; give the file that has the certificate's key");
  // PKCS #8 says so in its label, and OpenSSL's older form in a header.
  if (blocks[0].starts_with("-----BEGIN ENCRYPTED") || blocks[0].find("Proc-Type: 4,ENCRYPTED") != std::string::npos) {
    return bad_file(file, "has a key that is encrypted; decrypt it with: openssl pkey -in FILE -out NEW_FILE");
  }
  const gnutls_datum_t datum = datum_of(blocks[0]);
  const int status = gnutls_x509_privkey_import2(key.get(), &datum, GNUTLS_X509_FMT_PEM, nullptr, GNUTLS_PKCS_PLAIN);
  return status < 0 ? bad_file(file, "has a key that is damaged, cut short or of an unknown kind") : Error();
}

bool is_key_of(const PrivateKey& key, const X509& certificate) {
  Sha256 ours{};
  Sha256 theirs{};
  std::size_t our_size = ours.size();
  std::size_t their_size = theirs.size();
  return gnutls_x509_privkey_get_key_id(key.get(), GNUTLS_KEYID_USE_SHA256, ours.data(), &our_size) >= 0 &&
         gnutls_x509_crt_get_key_id(certificate.get(), GNUTLS_KEYID_USE_SHA256, theirs.data(), &their_size) >= 0 &&
         ours == theirs;
}

// The chain begins with the key's own certificate. GnuTLS copies both, and sorts the rest of the chain.
int assemble(const std::vector<X509>& chain, const PrivateKey& key, Certificate& certificate) {
  std::vector<gnutls_x509_crt_t> raw(chain.size());
  std::ranges::transform(chain, raw.begin(), &X509::get);
  certificate.credentials = empty_credentials();
  gnutls_datum_t der{};
  int status = gnutls_certificate_set_x509_key(certificate.credentials.get(), raw.data(), static_cast<int>(raw.size()),
                                               key.get());
  if (status >= 0) status = gnutls_certificate_get_crt_raw(certificate.credentials.get(), 0, 0, &der);
  if (status < 0) return status;
  certificate.hash = certificate_hash(der);
  certificate.valid_from = gnutls_x509_crt_get_activation_time(raw[0]);
  certificate.valid_until = gnutls_x509_crt_get_expiration_time(raw[0]);
  unsigned bits = 0;
  const int algorithm = gnutls_x509_crt_get_pk_algorithm(raw[0], &bits);
  const bool p256 = algorithm == GNUTLS_PK_ECDSA && bits == 256;
  // A hello takes about 0.3 ms with P-256, 1.4 ms with RSA of 2,048 bits, and 7 ms with 4,096.
  const bool rsa = algorithm == GNUTLS_PK_RSA || algorithm == GNUTLS_PK_RSA_PSS;
  certificate.signatures_per_run = !rsa ? 32 : bits <= 2048 ? 8 : 4;
  certificate.browsers_take_hash = p256 && certificate.valid_until - certificate.valid_from <= 14 * kDay;
  return 0;
}

}  // namespace

Error read_pem_file(PemFile& file) {
  // With O_NONBLOCK, a pipe in the file's place cannot stop the frame.
  const int descriptor = ::open(file.path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  std::string bytes;
  std::array<char, 8192> buffer{};
  ssize_t count = descriptor < 0 ? -1 : 1;
  while (count > 0 && bytes.size() <= kLargestPemFile) {
    count = ::read(descriptor, buffer.data(), buffer.size());
    bytes.append(buffer.data(), std::max<ssize_t>(count, 0));
  }
  const int cause = count > 0 ? EFBIG : errno;
  if (descriptor >= 0) ::close(descriptor);
  if (count != 0) return {Code::System, "cannot read " + file.path + ": " + std::system_category().message(cause)};
  file.text = common::decode_text(bytes);
  return {};
}

Error parse_certificate(const PemFile& chain_file, const PemFile& key_file, std::time_t now, Certificate& certificate) {
  std::vector<X509> chain;
  const auto key = make_owned<PrivateKey>(gnutls_x509_privkey_init);
  if (Error error = parse_chain(chain_file, chain)) return error;
  if (Error error = parse_private_key(key_file, key)) return error;
  const auto own = std::ranges::find_if(chain, [&](const X509& candidate) { return is_key_of(key, candidate); });
  if (own == chain.end())
    return bad_file(key_file, "has a key that does not match the certificate in " + chain_file.path);
  std::rotate(chain.begin(), own, own + 1);
  if (const int status = assemble(chain, key, certificate); status < 0) {
    return bad_file(chain_file, std::string("cannot be used: ") + gnutls_strerror(status));
  }
  if (now > certificate.valid_until) {
    return bad_file(chain_file, "has a certificate that expired on " + utc_text(certificate.valid_until));
  }
  // An authority's clock may be a little ahead of ours.
  if (now + kDay / 24 < certificate.valid_from) {
    return bad_file(chain_file, "has a certificate that is not valid until " + utc_text(certificate.valid_from));
  }
  return {};
}

Error make_certificate(std::time_t valid_from, std::time_t valid_until, Certificate& certificate) {
  const auto key = make_owned<PrivateKey>(gnutls_x509_privkey_init);
  std::vector<X509> chain;
  gnutls_x509_crt_t made = chain.emplace_back(make_owned<X509>(gnutls_x509_crt_init)).get();
  int status = 0;
  const auto step = [&](int result) { status = std::min(status, result); };
  const auto add_name = [&](gnutls_x509_subject_alt_name_t type, const auto& name) {
    step(gnutls_x509_crt_set_subject_alt_name(made, type, name.data(), static_cast<unsigned>(name.size()),
                                              GNUTLS_FSAN_APPEND));
  };
  std::array<std::uint8_t, 16> serial{};
  step(gnutls_rnd(GNUTLS_RND_NONCE, serial.data(), serial.size()));
  serial[0] = 1;  // A serial number is positive, and has no leading zero.
  step(gnutls_x509_privkey_generate(key.get(), GNUTLS_PK_ECDSA, GNUTLS_CURVE_TO_BITS(GNUTLS_ECC_CURVE_SECP256R1), 0));
  step(gnutls_x509_crt_set_version(made, 3));
  step(gnutls_x509_crt_set_serial(made, serial.data(), serial.size()));
  step(gnutls_x509_crt_set_dn(made, "CN=Replicate", nullptr));
  step(gnutls_x509_crt_set_activation_time(made, valid_from));
  step(gnutls_x509_crt_set_expiration_time(made, valid_until));
  step(gnutls_x509_crt_set_key(made, key.get()));
  step(gnutls_x509_crt_set_key_usage(made, GNUTLS_KEY_DIGITAL_SIGNATURE));
  add_name(GNUTLS_SAN_DNSNAME, std::string_view("localhost"));
  add_name(GNUTLS_SAN_IPADDRESS, std::array<std::uint8_t, 4>{127, 0, 0, 1});
  add_name(GNUTLS_SAN_IPADDRESS, std::array<std::uint8_t, 16>{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1});
  if (status == 0) step(gnutls_x509_crt_sign2(made, made, key.get(), GNUTLS_DIG_SHA256, 0));
  if (status == 0) step(assemble(chain, key, certificate));
  if (status == 0) return {};
  return {Code::System, std::string("cannot make a certificate: ") + gnutls_strerror(status)};
}

std::string utc_text(std::time_t time) {
  std::tm parts{};
  std::array<char, 40> text{};
  gmtime_r(&time, &parts);
  return {text.data(), std::strftime(text.data(), text.size(), "%Y-%m-%d %H:%M UTC", &parts)};
}

}  // namespace replicate::web_impl
