#pragma once

#include <array>
#include <vector>

#include "client/easing.h"
#include "codec/state/state_reader.h"

namespace replicate::impl {

// The moment that a frame shows.
struct Moment {
  Time now = 0;
  double shown = 0;  // In ticks, as are the next two.
  double send_interval = 1;
  double second = 30;
};

// The recent updates of one replica with smooth fields, and what to draw between them.
class Trail {
 public:
  void add(rep_tick tick, const Update& update, const Moment& moment);

  // `stepped` gives the fields that are not smooth. Lasts until the next frame.
  const void* draw(const ObjectState& stepped, const Moment& moment, rep_client_stats& stats);
  // Starts from where something else was drawn, and makes up the difference evenly over twice `span`.
  void ease_from(const void* value, const ObjectState& stepped, const Moment& moment, Time span);

  // How many ticks later than the rest this one is shown, because its updates are further apart.
  double lag() const { return lag_; }

 private:
  struct Sample {
    double tick = 0;
    ObjectState state;
    bool rests = false;  // There is no motion to carry on beyond it.
    double jump_at = 0;  // The tick of a teleport since the sample before, or 0.
  };

  void append(rep_tick tick, const Update& update, const Moment& moment);
  void follow(const Moment& moment);
  void place(const TypeCodec& type_codec, const Moment& moment, rep_client_stats& stats);
  void hand_over(const TypeCodec& type_codec, Time now);

  std::vector<Sample> samples_;
  std::array<double, 4> gaps_{};
  std::size_t gap_count_ = 0;
  double wanted_lag_ = 0;
  double lag_ = 0;
  double followed_ = 0;
  Easing easing_;  // Of wrong guesses.
  // How far off the path it began, and until when some of that is left.
  std::vector<Components> head_start_;
  Time handover_ = 0;
  Time handed_over_at_ = 0;
  Buffer value_;
  Time drawn_at_ = INT64_MIN;
  const void* drawn_from_ = nullptr;
};

}  // namespace replicate::impl
