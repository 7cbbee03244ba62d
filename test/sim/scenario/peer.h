// One client of a scenario, behind a simulated link of its own, and a record of every notice that it has had. Scenario
// runs its frame after each of the host's.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include <replicate/client.h>
#include <replicate/simulator.h>
#include <scenario.net.h>

namespace scenario {

namespace rep = replicate;
using Bytes = std::vector<std::uint8_t>;

struct Answer {
  rep::OutcomeStatus status;
  std::optional<net::Refusal> refusal = {};

  bool operator==(const Answer&) const = default;
};

struct Heard {
  int n;
  // Whether the client held the object that the event names.
  bool held;
  Bytes bytes;
};

class Peer {
 public:
  Peer(const rep::Schema& schema, const rep::ClientConfig& config, const rep::LinkConditions& conditions,
       std::uint64_t seed)
      : link(conditions, seed), client(schema, config), encoding(config.encoding) {}

  void run_frame(rep::Time now);
  rep::Connection id() const { return connection_; }
  const std::set<rep::AnyId>& announced() const { return announced_; }

  // Gives the latest replica. A missing one fails the test, and reads as the defaults.
  template <class T>
  const T& operator[](rep::Id<T> object) const {
    static const T defaults;
    const T* replica = client.latest(object);
    if (replica == nullptr) fail_for_lack_of(object);
    return replica != nullptr ? *replica : defaults;
  }
  bool holds(rep::AnyId object) const { return client.holds(object); }

  // Drops the unreliable packets that go one way, until the filter is replaced.
  void drop(rep::Direction direction);
  void stop_dropping() { link.set_filter({}); }

  template <class T>
  void on(rep::Appeared<T> notice) {
    appear(notice.id, notice->a);
  }
  template <class T>
  void on(rep::Changed<T> notice) {
    change(notice.id, notice.before.a, notice->a);
    if constexpr (std::is_same_v<T, net::Thing>) {
      if (on_thing_changed) on_thing_changed(notice);
    } else if constexpr (std::is_same_v<T, net::Wide>) {
      if (on_wide_changed) on_wide_changed(notice);
    }
  }
  template <class T>
  void on(rep::Vanished<T> notice) {
    vanish(notice.id, notice->a, notice.cause);
  }
  template <class T>
  void on(rep::Rebound<T> notice) {
    bindings[{notice.id, notice.target}].push_back(notice.present);
  }
  template <class T>
  void on(rep::Outcome<T> outcome) {
    answer(outcome.ticket, {outcome.status, outcome.refusal});
  }
  void on(rep::Connected notice);
  void on(rep::Ready notice);
  void on(const rep::Disconnected& notice);
  void on(const rep::Interrupted& /*notice*/) { interruptions += "interrupted "; }
  void on(rep::Resumed /*notice*/) { interruptions += "resumed "; }
  void on(const net::News& event);
  void on(const net::Spark& effect);

  rep::SimulatedLink link;
  rep::Client client;
  rep::Encoding encoding;
  // Runs in each of the client's steps.
  std::function<void()> steer;
  std::function<void(const rep::Changed<net::Thing>&)> on_thing_changed;
  std::function<void(const rep::Changed<net::Wide>&)> on_wide_changed;

  // Each object's notices with its `a`: "appeared 1", "changed 1>2", "out of view 2", "destroyed 2", "disconnected 2".
  std::map<rep::AnyId, std::vector<std::string>> story;
  // The `present` flag of each Rebound notice, by the object that holds the reference and by its target.
  std::map<std::pair<rep::AnyId, rep::AnyId>, std::vector<bool>> bindings;
  std::map<rep::Ticket, Answer> answers;
  std::vector<Heard> news;
  std::vector<int> sparks;
  std::map<int, Bytes> spark_bytes;
  int times_ready = 0;
  // Why the last connection ended.
  rep::Error ended;
  std::string interruptions;
  // A test sets this if the client need not be connected when the test ends.
  bool may_be_out = false;
  // While this is set, the client runs no frames.
  bool stalled = false;

 private:
  static void fail_for_lack_of(rep::AnyId object);
  void appear(rep::AnyId object, int a);
  void change(rep::AnyId object, int before, int a);
  void vanish(rep::AnyId object, int a, rep::VanishCause cause);
  void answer(rep::Ticket ticket, Answer given);

  rep::Connection connection_;
  std::set<rep::AnyId> announced_;
};

}  // namespace scenario
