// What the game and the players of one match have done, which each side checks its own findings against.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "sim/property/failures.h"
#include "sim/property/nested/secrets.h"
#include "sim/property/nested/shape.h"

namespace nested {

// Counts what the matches have brought about, so that a test can tell that its checks had something to check.
using Tally = std::map<std::string, std::size_t>;

// A message or an input, as it should arrive.
struct Message {
  rep_type type = 0;
  Image image;
};

// One player's place in the match.
struct Seat {
  // Names a finding in the tally, apart for each encoding.
  std::string label(const std::string& what) const { return what + (tables ? " as tables" : " packed"); }

  Clearance most;  // The game never lets the player see more than this.
  bool tables = false;
  rep_connection connection = 0;
  std::deque<Message> events = {};  // Those that have yet to arrive, like the other messages.
  std::deque<Message> effects = {};
  std::deque<Message> commands = {};  // The first is the hello, if the schema has one.
  std::deque<Message> requests = {};
  std::deque<Message> inputs = {};
};

// An object from the end of one step until its next moment.
struct Moment {
  rep_tick tick = 0;
  std::shared_ptr<const Image> image;
  std::vector<rep_seen_by> access;  // For each seat.
};

struct History {
  const Table* table = nullptr;
  std::vector<Moment> moments = {};
  rep_tick destroyed = UINT64_MAX;
};

struct Record {
  const Version& host() const { return versions.back(); }

  const Versions& versions;
  Tally& tally;
  rep_type focus = 0;  // If set, the match spawns and sends only this table.
  std::vector<Seat> seats = {};
  std::map<rep_id, History> objects = {};
  property::Failures failures = {};
};

// Takes an arrived message off the list of those awaited. A reliable one must be the first. Returns what is wrong.
inline std::string take_message(std::deque<Message>& awaited, const Table& table, const Image& image, bool reliable) {
  std::string wrong = "was not sent";
  for (auto next = awaited.begin(); next != awaited.end(); ++next) {
    if (next->type == table.type) wrong = difference(*table.shape, image, next->image);
    if (wrong.empty()) awaited.erase(next);
    if (wrong.empty() || reliable) break;
  }
  return wrong;
}

// Lists the tables of these kinds that a match uses.
inline std::vector<const Table*> tables_in_play(const Record& record, const Version& version,
                                                std::initializer_list<rep_kind> kinds) {
  std::vector<const Table*> tables;
  for (const Table& table : version.tables()) {
    const bool wanted = record.focus == 0 || record.focus == table.type || record.focus == table.input;
    if (wanted && std::ranges::count(kinds, table.kind) != 0) tables.push_back(&table);
  }
  return tables;
}

}  // namespace nested
