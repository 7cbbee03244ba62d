// Decides whether a native client accepts a server's certificate. Any thread may call these functions.
#pragma once

#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include <replicate/base.h>

#include "tls/credentials.h"
#include "url.h"

namespace replicate::web_impl {

class ClientTrust {
 public:
  ClientTrust(std::vector<Sha256> hashes, std::string authority_path)
      : hashes_(std::move(hashes)), authority_path_(std::move(authority_path)) {}

  // Gets the credentials for a client's session. The authorities are read once, and only if they will be asked.
  Error credentials(bool pins_server_key, Credentials& credentials);

  // Call this once the session has the server's certificate. Fails with Code::KeyMismatch.
  Error verify(gnutls_session_t session, const std::string& host, bool pins_server_key) const;

 private:
  bool asks_authorities(bool pins_server_key) const {
    return hashes_.empty() && (!authority_path_.empty() || !pins_server_key);
  }

  std::vector<Sha256> hashes_;
  std::string authority_path_;
  std::mutex mutex_;
  Credentials authorities_;
};

}  // namespace replicate::web_impl
