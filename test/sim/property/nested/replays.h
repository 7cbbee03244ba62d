// Records a random match, and checks clips of it and a feed of it against the record of what the game did.
#pragma once

#include <optional>

#include <replicate/client.h>
#include <replicate/host.h>
#include <replicate/recording.h>

#include "sim/property/nested/editor.h"
#include "sim/property/nested/record.h"

namespace nested {

class Replays {
 public:
  Replays(replicate::World world, const replicate::HostConfig& config, Record& record);

  // Plays clips to a client of the version `viewer`, which may be older or newer than the host's.
  void check(const Version& viewer, Random& random);

 private:
  replicate::Time period() const { return replicate::Time(std::chrono::seconds(1)) / config_.tick_rate; }
  void check_clip(const Version& viewer, rep_seen_by access, Random& random);
  void check_feed();
  // `find` gives the copy of an object, or null.
  void compare(const Version& viewer, rep_seen_by access, rep_tick tick,
               const std::function<const void*(rep_id, rep_type)>& find);

  Record& record_;
  replicate::HostConfig config_;
  replicate::Recorder recorder_;
  rep_tick first_tick_ = 0;
  rep_tick last_tick_ = 0;
};

}  // namespace nested
