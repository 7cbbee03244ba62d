// What the recording tests share: a recorded host with players, a random game for it, and a client that watches.
#pragma once

#include <deque>
#include <map>
#include <set>
#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <replicate/client.h>
#include <replicate/host.h>
#include <replicate/recording.h>
#include <village.net.h>

#include "support/random.h"

namespace village {

namespace rep = replicate;
using namespace std::chrono_literals;

constexpr rep::Time kTick = rep::Time(1s) / 30;

// Each object's JSON.
using Picture = std::map<rep::AnyId, std::string>;

// A client that checks the order of its notices, and lists its messages.
class Audience {
 public:
  explicit Audience(const rep::Schema& schema = net::schema(), const rep::ClientConfig& config = {})
      : client(schema, config) {}

  void frame(rep::Time elapsed = kTick);
  Picture picture() const;

  rep::Client client;
  std::vector<std::uint32_t> messages;         // Their numbers.
  std::vector<rep_client_notice_kind> others;  // The notices that are of neither an object nor a message.
  std::vector<rep_vanish_cause> vanishings;
  std::string ending;

 private:
  std::set<rep_id> appeared_;
  rep::Time now_ = 1h;
};

// A file that is removed again.
struct TemporaryFile {
  TemporaryFile();
  TemporaryFile(const TemporaryFile&) = delete;
  ~TemporaryFile();

  std::vector<std::uint8_t> read() const;
  void write(const std::vector<std::uint8_t>& bytes) const;

  std::string path;
};

class Village {
 public:
  explicit Village(const rep::HostConfig& config = {});

  void record(rep::Time keep = 1h);
  // Runs `steps` ticks in one frame, calls act() in each, and then lets the players receive.
  void frame(const std::function<void()>& act = {}, int steps = 1);
  void frames(int count, const std::function<void()>& act = {});
  rep::Connection join();
  // Closes the recorder, and opens its file.
  rep::Playback open();
  // The host's objects in a space, without what only the host sees.
  Picture picture(rep::Space space = rep::all_spaces) const;

  rep::Host host;
  rep::World world = host.world();
  TemporaryFile file;
  rep::Recorder recorder;
  std::deque<Audience> players;

 private:
  rep::Time now_{};
};

// Spawns, moves, changes and destroys objects, changes who sees them, and sends messages. Its choices depend on the
// seed alone.
class RandomGame {
 public:
  RandomGame(rep::World world, std::uint64_t seed, std::uint32_t spaces)
      : world_(world), random_(seed), spaces_(spaces) {}

  void step();

  std::vector<std::uint32_t> public_messages;  // The numbers of those that were not for one connection or team.

 private:
  void spawn();
  void change(rep::Id<net::Walker> id);
  void change_rules(rep::AnyId id);
  void send(rep::AnyId id);
  rep::Connection any_player();
  rep::Space any_space() { return {random_.below(spaces_)}; }
  net::Point any_point();

  rep::World world_;
  support::TestRandom random_;
  std::uint32_t spaces_;
  std::vector<rep::AnyId> objects_;
  std::map<rep::Id<net::Walker>, net::Point> velocities_;
  std::uint32_t messages_ = 0;
};

// Whether the text lies anywhere in the bytes, at any offset in bits.
bool holds_text(std::span<const std::uint8_t> bytes, std::string_view text);

}  // namespace village
