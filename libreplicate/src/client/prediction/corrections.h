// Judges whether a prediction was right, and tells the game when it was not: by a Corrected notice, in the statistics,
// and if the game has asked for that, in the log. Predictor calls it for each update of a predicted object.
#pragma once

#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include "client/notices/notice_queue.h"

namespace replicate::impl {

// The host's state of an object in one tick, and what the client had predicted for that tick.
struct Comparison {
  rep_id id = 0;
  rep_tick tick = 0;
  FieldAccess access = FieldAccess::Public;
  ObjectState predicted;
  ObjectState host;
};

// Lists the predicted variables that differ by more than rounding explains.
std::vector<const Variable*> find_mispredicted(const Comparison& comparison);
// Whether the prediction of a variable says more than the host's value does. That is so if the client may not see the
// variable, or if it is sent only a rounded value and the prediction would round to the same.
bool prediction_is_finer(const Comparison& comparison, const Variable& variable);

class Corrections {
 public:
  Corrections(rep_client_stats& stats, NoticeQueue& notices, Log log) : stats_(&stats), notices_(&notices), log_(log) {}

  // A notice is queued only if the object has `appeared`.
  void report(const Comparison& comparison, std::span<const Variable* const> variables, bool appeared);

  bool logs = false;

 private:
  void count(const Type& type, std::uint32_t field);

  rep_client_stats* stats_;
  NoticeQueue* notices_;
  Log log_;
  std::vector<rep_field_corrections> counts_;
  std::deque<std::string> names_;                                // Those that `counts_` points to.
  boost::unordered_flat_map<const Field*, std::size_t> places_;  // In `counts_`.
};

}  // namespace replicate::impl
