#include "tls/server_certificate.h"

#include <algorithm>
#include <utility>

#include "refusal_log.h"

namespace replicate::web_impl {
namespace {

// A certificate that is made here is shown for five days. Its hash is known for the five days before those, so a client
// that has learnt both hashes can connect for at least five days more. It is valid for a few days on either side of its
// turn, since a player's clock may be wrong. In all that is less than the two weeks that browsers allow.
constexpr std::time_t kTurn = 5 * kDay;
constexpr std::time_t kMargin = 4 * kDay;

Error make_for_turn(std::time_t start, Certificate& certificate) {
  return make_certificate(start - kMargin, start + kTurn + kMargin, certificate);
}

std::time_t start_of_turn(const Certificate& certificate) { return certificate.valid_from + kMargin; }

// A clock that is set back by a little does not end a turn.
bool is_turn_of(const Certificate& certificate, std::time_t now) {
  const std::time_t start = start_of_turn(certificate);
  return certificate.credentials && now >= start - kDay && now < start + kTurn;
}

}  // namespace

ServerCertificate::ServerCertificate(const std::string& chain_path, const std::string& key_path, WallClock clock)
    : clock_(std::move(clock)), chain_{chain_path, {}}, key_{key_path.empty() ? chain_path : key_path, {}} {}

Error ServerCertificate::load(const Log& log) {
  std::string news;
  std::unique_lock lock(mutex_);
  if (current_.credentials) return {};
  if (Error error = update(clock_(), news)) return error;
  lock.unlock();
  write_line(log, LogLevel::Info, news);
  return {};
}

void ServerCertificate::refresh(const Log& log) {
  const std::time_t now = clock_();
  if (checked_at_.exchange(now) == now) return;
  std::string news;
  std::unique_lock lock(mutex_);
  const Error error = update(now, news);
  failures_ = error.message() == failure_ ? std::min(failures_ + 1, 3) : 1;
  failure_ = error.message();
  // Two files are not replaced at one instant, so a failure is worth a line only if it lasts.
  const bool warn = error && failures_ == 2;
  // The game's log may ask for the hashes.
  lock.unlock();
  if (warn) write_line(log, LogLevel::Warning, "keeping the certificate that is in use: " + error.message());
  if (!news.empty()) write_line(log, LogLevel::Info, news);
}

Error ServerCertificate::update(std::time_t now, std::string& news) {
  return chain_.path.empty() ? renew(now, news) : reload(now, news);
}

// This compares the files' text. Their dates and sizes would miss some of the ways in which files are replaced.
Error ServerCertificate::reload(std::time_t now, std::string& news) {
  PemFile chain{chain_.path, {}};
  PemFile key{key_.path, {}};
  if (Error error = read_pem_file(chain)) return error;
  if (Error error = read_pem_file(key)) return error;
  if (current_.credentials && chain == chain_ && key == key_) {
    if (now <= current_.valid_until) return {};
    return {Code::Invalid, "it expired on " + utc_text(current_.valid_until) + ", and " + chain.path + " has no newer"};
  }
  Certificate loaded;
  if (Error error = parse_certificate(chain, key, now, loaded)) return error;
  current_ = std::move(loaded);
  chain_ = std::move(chain);
  key_ = std::move(key);
  news = "using the certificate in " + chain_.path + ", which is valid until " + utc_text(current_.valid_until) +
         " and has the hash " + to_hex(current_.hash);
  return {};
}

Error ServerCertificate::renew(std::time_t now, std::string& news) {
  if (is_turn_of(current_, now)) return {};
  Certificate current = next_;
  Certificate next;
  // The next one's turn has passed too if the machine slept, or if its clock was set.
  if (!is_turn_of(current, now)) {
    if (Error error = make_for_turn(now, current)) return error;
  }
  if (Error error = make_for_turn(start_of_turn(current) + kTurn, next)) return error;
  current_ = std::move(current);
  next_ = std::move(next);
  news = "using a self-signed certificate with the hash " + to_hex(current_.hash) + " until " +
         utc_text(start_of_turn(next_)) + ", and then one with " + to_hex(next_.hash);
  return {};
}

Credentials ServerCertificate::credentials() const {
  const std::scoped_lock lock(mutex_);
  return current_.credentials;
}

std::size_t ServerCertificate::signatures_per_run() const {
  const std::scoped_lock lock(mutex_);
  return current_.signatures_per_run;
}

std::vector<Sha256> ServerCertificate::hashes() const {
  const std::scoped_lock lock(mutex_);
  return known_hashes();
}

std::vector<Sha256> ServerCertificate::hashes_for_browsers() const {
  const std::scoped_lock lock(mutex_);
  return current_.browsers_take_hash ? known_hashes() : std::vector<Sha256>();
}

std::vector<Sha256> ServerCertificate::known_hashes() const {
  std::vector<Sha256> hashes;
  if (current_.credentials) hashes.push_back(current_.hash);
  if (next_.credentials) hashes.push_back(next_.hash);
  return hashes;
}

}  // namespace replicate::web_impl
