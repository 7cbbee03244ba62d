// The record of a random match: what the host's world was in every tick, and what each session was allowed to see of
// it. Game adds to it at the end of each step, and the clients' checks read it.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "sim/property/model.h"

namespace property {

// One object's values in each tick of its life, and each session's access to it in that tick.
class Timeline {
 public:
  Timeline(rep_id id, const ObjectType& type, rep_tick born, std::uint32_t group)
      : id_(id), type_(&type), born_(born), group_(group) {}

  // Sets the values that the next `add_tick` records, and later ones too.
  void change(Digest values) { values_.push_back(std::move(values)); }
  void add_tick(const std::array<Access, kMostSessions>& access) { ticks_.push_back({values_.size() - 1, access}); }
  // This takes the place of `add_tick` in the tick in which the object is destroyed.
  void end(const std::array<Access, kMostSessions>& access) { last_ = {values_.size() - 1, access}; }

  rep_id id() const { return id_; }
  const ObjectType& type() const { return *type_; }
  rep_tick born() const { return born_; }
  // The group that the object is in for all its life, or 0.
  std::uint32_t group() const { return group_; }
  bool alive(rep_tick tick) const { return tick >= born_ && tick - born_ < ticks_.size(); }
  Access access(Session session, rep_tick tick) const {
    return alive(tick) ? ticks_[tick - born_].access[session] : Access();
  }
  bool surely_seen(Session session, rep_tick first, rep_tick last) const;

  // Whether the session may have seen this value in this tick. A variable that is hidden from it must have its default.
  bool shows(Session session, rep_tick tick, std::size_t variable, std::uint64_t value) const;
  bool shows(Session session, rep_tick tick, const Digest& values) const;
  // Whether the object's removal may give the session this value.
  bool ends_with(Session session, std::size_t variable, std::uint64_t value) const;
  // Describes why `shows` is false.
  std::string difference(Session session, rep_tick tick, const Digest& values) const;
  std::string name() const;

 private:
  struct Moment {
    std::size_t values = 0;
    std::array<Access, kMostSessions> access;
  };

  std::uint64_t expected(Session session, rep_tick tick, std::size_t variable) const;

  rep_id id_;
  const ObjectType* type_;
  rep_tick born_;
  std::uint32_t group_;
  std::vector<Digest> values_;
  std::vector<Moment> ticks_;
  std::optional<Moment> last_;
};

struct SentNews {
  std::uint32_t serial = 0;
  rep_id about = 0;
  rep_tick tick = 0;
};

// What the host did for one connection.
struct ConnectionLog {
  rep_tick joined = 0;
  bool leaving = false;  // Set by the player, so that the host's side can tell leaving from being dropped.
  std::vector<SentNews> news;
  std::uint32_t orders = 0;
};

// The rarer forms of state packet that a match has put on the wire.
struct Coverage {
  std::uint32_t highest_lane = 0;
  std::uint32_t cancellations = 0;
  std::uint32_t longest_bundle = 0;  // In packets.
};

struct History {
  // Null for an id that the host never gave out.
  const Timeline* find(rep_id id) const {
    const auto found = timelines.find(id);
    return found != timelines.end() ? &found->second : nullptr;
  }

  rep_tick tick = 0;  // The last tick that was recorded.
  std::map<rep_id, Timeline> timelines;
  std::vector<ConnectionLog> connection_logs;  // By session.
  Coverage coverage;
};

}  // namespace property
