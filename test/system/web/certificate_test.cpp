// How a server's certificate is renewed and reloaded as time passes, on a wall clock that the test sets. test_web.py
// has the kinds of file that are read.
#include <algorithm>
#include <filesystem>
#include <fstream>
#include <set>

#include <gmock/gmock.h>
#include <gnutls/x509.h>
#include <unistd.h>

#include "tls/server_certificate.h"

namespace replicate::web_impl {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

// Returns the text of a certificate and that of its key.
std::pair<std::string, std::string> pem_texts(const Credentials& credentials) {
  std::string chain(4096, '\0');
  std::string key(4096, '\0');
  std::size_t size = chain.size();
  gnutls_x509_crt_t* list = nullptr;
  unsigned count = 0;
  gnutls_certificate_get_x509_crt(credentials.get(), 0, &list, &count);
  gnutls_x509_crt_export(*list, GNUTLS_X509_FMT_PEM, chain.data(), &size);
  chain.resize(size);
  gnutls_x509_crt_deinit(*list);
  gnutls_free(list);
  size = key.size();
  gnutls_x509_privkey_t private_key = nullptr;
  gnutls_certificate_get_x509_key(credentials.get(), 0, &private_key);
  gnutls_x509_privkey_export(private_key, GNUTLS_X509_FMT_PEM, key.data(), &size);
  key.resize(size);
  gnutls_x509_privkey_deinit(private_key);
  return {chain, key};
}

class Certificates : public ::testing::Test {
 protected:
  Certificates() { std::filesystem::create_directories(folder); }
  ~Certificates() override { std::filesystem::remove_all(folder); }

  void pass(ServerCertificate& certificate, int seconds) {
    for (int i = 0; i < seconds; ++i) {
      ++now;
      certificate.refresh(log);
    }
  }

  // Fails unless a browser would take the certificate that is in use, even with its clock three days out.
  void expect_usable(const ServerCertificate& certificate) const {
    const auto [chain, key] = pem_texts(certificate.credentials());
    Certificate read;
    for (const std::time_t clock : {now - 3 * kDay, now + 3 * kDay}) {
      EXPECT_EQ(parse_certificate({"chain", chain}, {"key", key}, clock, read).message(), "");
    }
    EXPECT_LE(read.valid_until - read.valid_from, 14 * kDay);
    EXPECT_EQ(read.hash, certificate.hashes_for_browsers().at(0));
  }

  Certificate issue(std::time_t length) const {
    Certificate made;
    EXPECT_FALSE(make_certificate(now, now + length, made));
    return made;
  }

  void save(const Certificate& certificate) const {
    std::ofstream(chain_path) << pem_texts(certificate.credentials).first;
    std::ofstream(key_path) << pem_texts(certificate.credentials).second;
  }

  std::time_t now = 1'800'000'000;
  std::vector<std::string> warnings;
  Log log{[](void* lines, rep_log_level level, const char* line) {
            if (level != REP_LOG_INFO) static_cast<std::vector<std::string>*>(lines)->emplace_back(line);
          },
          &warnings};
  std::string folder = ::testing::TempDir() + "certificates-" + std::to_string(getpid());
  std::string chain_path = folder + "/chain.pem";
  std::string key_path = folder + "/key.pem";
  ServerCertificate own{"", "", [this] { return now; }};
  ServerCertificate from_files{chain_path, key_path, [this] { return now; }};
};

TEST_F(Certificates, HashesThatWereFetchedAtAnyMomentServeForFiveDays) {
  ASSERT_FALSE(own.load(log));
  std::vector<std::vector<Sha256>> fetched;  // Twice a day.
  std::set<Sha256> shown;
  for (int i = 0; i < 60; ++i, now += kDay / 2) {
    own.refresh(log);
    expect_usable(own);
    fetched.push_back(own.hashes_for_browsers());
    shown.insert(own.hashes().front());
    for (int then = std::max(0, i - 10); then <= i; ++then) {
      EXPECT_THAT(fetched[then], ::testing::Contains(own.hashes().front())) << then << " " << i;
    }
  }
  EXPECT_EQ(shown.size(), 6U);
}

TEST_F(Certificates, AClockThatJumpsGetsACertificateForItsTime) {
  ASSERT_FALSE(own.load(log));
  for (const std::time_t jump : {100 * kDay, -300 * kDay, 9 * kDay}) {
    now += jump;
    own.refresh(log);
    expect_usable(own);
  }
}

TEST_F(Certificates, AHalfReplacedPairKeepsTheOldOneAndIsLoggedOnceIfItLasts) {
  const Certificate first = issue(10 * kDay);
  const Certificate second = issue(90 * kDay);
  save(first);
  ASSERT_FALSE(from_files.load(log));
  EXPECT_THAT(from_files.hashes_for_browsers(), ElementsAre(first.hash));

  std::ofstream(chain_path) << pem_texts(second.credentials).first;
  pass(from_files, 1);
  EXPECT_THAT(warnings, ElementsAre());
  pass(from_files, 10);
  std::filesystem::resize_file(chain_path, 200);
  pass(from_files, 10);
  std::filesystem::remove(chain_path);
  pass(from_files, 10);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("does not match"), HasSubstr("cut short"), HasSubstr("No such file")));
  EXPECT_THAT(from_files.hashes(), ElementsAre(first.hash));

  save(second);
  pass(from_files, 1);
  EXPECT_THAT(from_files.hashes(), ElementsAre(second.hash));
  EXPECT_THAT(from_files.hashes_for_browsers(), ElementsAre());
}

TEST_F(Certificates, OneThatExpiresWhileInUseIsLoggedOnce) {
  save(issue(kDay));
  ASSERT_FALSE(from_files.load(log));
  now += kDay;
  pass(from_files, 10);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("expired on 2027-01-16")));
}

}  // namespace
}  // namespace replicate::web_impl
