// Everything that a save holds, as plain lists. capture.h fills them from a world, and restore.h fills a world from
// them. records.h turns them into a file and back. schemas/save.fbs says what each list means.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/bytes.h"
#include "save_generated.h"

namespace replicate::impl {

struct SavedObjects {
  std::uint32_t type = 0;
  std::uint32_t spawned = 0;
  std::vector<std::uint32_t> indices = {};
  Buffer values = {};
};

struct SavedUser {
  std::string key;
  std::uint32_t team = 0;
  std::uint32_t space = 0;
  std::vector<std::uint32_t> owned = {};
  std::vector<saved::Override> overrides = {};
};

struct SaveContents {
  std::uint64_t tick = 0;
  bool in_step = false;
  std::uint64_t last_connection = 0;
  std::uint32_t extent = 0;
  Buffer schema;
  Buffer data;
  std::vector<std::uint32_t> generations;
  std::vector<std::uint32_t> free;
  std::vector<std::uint32_t> destroyed;
  std::vector<saved::Rules> rules;
  std::vector<saved::TeamVisibility> team_visibility;
  std::vector<saved::Reparented> reparented;
  std::vector<SavedObjects> objects;  // No type is listed twice.
  std::vector<SavedUser> users;       // A key may be listed more than once.
};

}  // namespace replicate::impl
