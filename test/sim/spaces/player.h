// One client of the tests of spaces, behind a simulated link of its own. It records its notices, and checks that no
// frame and no notice mixes two spaces.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include <replicate/client.h>
#include <replicate/simulator.h>
#include <spaces.net.h>

namespace spaces {

namespace rep = replicate;

struct Wire {
  rep::Encoding encoding = rep::Encoding::Packed;
  std::uint32_t level = 2;
  bool old_schema = false;
};

class Player {
 public:
  // `exempt` has the objects that have been in all spaces, whose `where` may rightly be out of date.
  Player(const Wire& its_wire, const rep::LinkConditions& conditions, std::uint64_t seed,
         const std::set<rep::AnyId>& exempt);

  void run_frame(rep::Time now);
  rep::Connection id() const { return id_; }
  std::set<rep::AnyId> shown() const;

  template <class T>
  void on(rep::Appeared<T> notice) {
    appear(notice.id, notice->where);
  }
  template <class T>
  void on(rep::Vanished<T> notice) {
    vanish(notice.id);
  }
  void on(rep::Connected notice) { id_ = notice.connection; }
  void on(rep::Ready notice);
  void on(rep::Traveled notice);
  void on(const rep::Disconnected& notice) { ended = notice.error; }
  void on(rep::Outcome<net::Order> /*outcome*/) { story.emplace_back("outcome"); }
  void on(const net::News& event);
  void on(const net::Spark& effect);

  Wire wire;
  rep::SimulatedLink link;
  rep::Client client;
  // Such as "appeared 1", "vanished 1", "traveled 2", "ready", "news 7", "spark 8" and "outcome". The number of an
  // object is its `where`, and that of a message its `n`.
  std::vector<std::string> story;
  std::vector<std::uint32_t> news;
  std::vector<std::uint32_t> sparks;
  std::set<rep::AnyId> held_when_ready;
  std::size_t objects_checked = 0;
  rep::Error ended;

 private:
  void appear(rep::AnyId id, std::uint32_t where);
  void vanish(rep::AnyId id);
  void check_notice(std::uint32_t where, const char* what) const;
  void check_frame();
  bool says_where(rep::AnyId id, std::uint32_t where) const;

  const std::set<rep::AnyId>* exempt_;
  rep::Connection id_;
  rep::Space told_;                                // The space of the last Traveled.
  std::map<rep::AnyId, std::uint32_t> announced_;  // Each object that has appeared and not vanished, with its `where`.
};

}  // namespace spaces
