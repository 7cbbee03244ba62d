// The certificate that a context's listeners show, kept up to date. One from files is replaced when the files change.
// One that is made here is replaced every five days. Any thread may call these functions.
#pragma once

#include <atomic>
#include <cstddef>
#include <ctime>
#include <functional>
#include <mutex>
#include <string>
#include <vector>

#include <replicate/base.h>

#include "tls/certificate.h"

namespace replicate::web_impl {

// Returns the seconds since 1970. A certificate's dates are on the wall clock, which a host's `now` is not.
using WallClock = std::function<std::time_t()>;
inline std::time_t system_wall_clock() { return std::time(nullptr); }

class ServerCertificate {
 public:
  ServerCertificate(const std::string& chain_path, const std::string& key_path, WallClock clock);

  // Reads or makes the first certificate, unless that has been done. An endpoint calls this before it listens.
  Error load(const Log& log);
  // A listener with TLS calls this in each run of polls. It does its work once a second at most. If the new files are
  // no good, it keeps the certificate that it has and logs the cause once.
  void refresh(const Log& log);

  // These two are those of the certificate in use. They are null and 0 until `load` has succeeded.
  Credentials credentials() const;
  std::size_t signatures_per_run() const;
  // That of the certificate in use, and then that of the next, if it is known.
  std::vector<Sha256> hashes() const;
  // The same, or none if a browser would not accept the certificate by its hash.
  std::vector<Sha256> hashes_for_browsers() const;

 private:
  // These replace `current_` if that is due, and then set `news` to a line for the log.
  Error update(std::time_t now, std::string& news);
  Error reload(std::time_t now, std::string& news);
  Error renew(std::time_t now, std::string& news);
  std::vector<Sha256> known_hashes() const;

  WallClock clock_;
  std::atomic<std::time_t> checked_at_ = 0;

  mutable std::mutex mutex_;
  Certificate current_;
  Certificate next_;  // Only for a certificate that is made here.
  // The files that `current_` came from. Their paths are empty if it is made here.
  PemFile chain_;
  PemFile key_;
  // The cause of the latest failure to update, and how many times in a row it has been met.
  std::string failure_;
  int failures_ = 0;
};

}  // namespace replicate::web_impl
