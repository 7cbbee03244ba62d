// Makes the world of a second host follow a recorder's memory at a delay. In each of that host's steps it reads one
// more frame, and does to the world what the frame tells, as a game would.
#pragma once

#include <replicate/c/recording.h>
#include <boost/unordered/unordered_flat_set.hpp>

#include "host/world.h"
#include "recording/reader.h"

struct rep_feed {
 public:
  rep_feed(std::shared_ptr<replicate::impl::Recording> recording, rep_world& world, rep_time delay);

  void step();

 private:
  void jump_to(rep_tick tick);
  void apply_frame();
  void put(std::uint32_t slot);
  void destroy(rep_id id);
  void send(const replicate::impl::RecordedMessage& message);

  std::shared_ptr<replicate::impl::Recording> recording_;
  rep_world* world_;
  rep_tick delay_;
  rep_tick steps_since_close_ = 0;
  replicate::impl::RecordingReader reader_;
  // An index stays taken until the end of the step that destroys its object. A new object that needs one of those waits
  // for the next step.
  boost::unordered_flat_set<replicate::impl::Index> freed_;
  std::vector<std::uint32_t> waiting_;
};
