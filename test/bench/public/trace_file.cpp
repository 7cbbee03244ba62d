#include "bench/public/trace_file.h"

#include <algorithm>
#include <map>
#include <stdexcept>
#include <utility>

#include <fmt/core.h>

#include "bench/public/playback.h"
#include "bench/public/rounding.h"
#include "bench/public/trace_rows.h"

namespace bench::public_scenes {
namespace {

namespace net = traces::net;

// Empty ticks take time to play but no room in the file, so without these a few rows could make a run last for hours.
constexpr std::uint32_t kMostEmptyTicks = 1'000;
constexpr std::uint32_t kMostTicks = 1'000'000;
constexpr int kMostObjectsAtOnce = 10'000;
// A warm-up of one tick, and two to measure.
constexpr int kFewestTicks = 3;

// A row is compared with the row before it, and with the last row of its own object.
class RowOrder {
 public:
  explicit RowOrder(const CsvReader& csv) : csv_(csv) {}

  void check(const TraceRow& row, const std::vector<TraceRow>& earlier) {
    has_angles_ = has_angles_ || row.has_angles();
    has_quaternions_ = has_quaternions_ || row.has_quaternion();
    if (has_angles_ && has_quaternions_) csv_.fail("a trace may have yaw and pitch, or a quaternion, but not both");
    if (!earlier.empty()) check_tick(row.tick, earlier.front().tick, earlier.back().tick);
    const auto [last, is_new] = last_row_of_.try_emplace(row.id, earlier.size());
    if (!is_new) check_life(row, earlier[std::exchange(last->second, earlier.size())]);
  }

  bool has_quaternions() const { return has_quaternions_; }

 private:
  void check_tick(std::uint32_t tick, std::uint32_t first, std::uint32_t previous) const {
    if (tick < previous) csv_.fail(fmt::format("tick {} follows tick {}; sort the rows by tick", tick, previous));
    if (tick - previous > kMostEmptyTicks + 1) {
      csv_.fail(fmt::format("tick {} follows tick {}, and at most {} ticks in a row may be empty", tick, previous,
                            kMostEmptyTicks));
    }
    if (tick - first >= kMostTicks) csv_.fail(fmt::format("a trace may have at most {} ticks", kMostTicks));
  }

  void check_life(const TraceRow& row, const TraceRow& last) const {
    if (row.tick == last.tick) csv_.fail(fmt::format("object {} has a second row in tick {}", row.id, row.tick));
    if (row.tick != last.tick + 1) {
      csv_.fail(
          fmt::format("object {} has no row in tick {}; an object needs one in every tick of its life, and a new "
                      "id if it comes back",
                      row.id, last.tick + 1));
    }
    for (std::size_t column = 0; column < kColumnCount; ++column) {
      if (row.filled[column] == last.filled[column]) continue;
      csv_.fail(fmt::format("{} is empty in only some rows of object {}; fill it in all of them or in none",
                            kColumnNames[column], row.id));
    }
  }

  const CsvReader& csv_;
  std::map<std::uint32_t, std::size_t> last_row_of_;  // By id, as an index into the rows.
  bool has_angles_ = false;
  bool has_quaternions_ = false;
};

struct Recording {
  std::vector<TraceRow> rows;  // At least one.
  bool has_quaternions = false;
};

Recording read_recording(const std::string& path) {
  CsvReader csv(path);
  TraceRows reader(csv);
  RowOrder order(csv);
  std::vector<TraceRow> rows;
  while (const std::optional<TraceRow> row = reader.next()) {
    order.check(*row, rows);
    rows.push_back(*row);
  }
  if (rows.empty()) throw std::runtime_error(fmt::format("{} has a header but no rows", csv.name()));
  return {std::move(rows), order.has_quaternions()};
}

net::Vec3 position_of(const TraceRow& row) { return {row.values[kX], row.values[kY], row.values[kZ]}; }

net::Actor actor_of(const TraceRow& row) { return {position_of(row), row.values[kYaw], row.values[kPitch]}; }

net::RigidBody rigid_body_of(const TraceRow& row) {
  return {position_of(row),
          {row.values[kQx], row.values[kQy], row.values[kQz], row.has_quaternion() ? row.values[kQw] : 1}};
}

// An object that lives in several spans becomes a separate object in each. Ticks that do not fill a span are dropped.
template <class State>
Trace<State> overlay_spans(const std::vector<TraceRow>& rows, const TraceFile& file,
                           State (*state_of)(const TraceRow&)) {
  const auto tick_of = [&](const TraceRow& row) { return static_cast<int>(row.tick - rows.front().tick); };
  const int recorded_ticks = tick_of(rows.back()) + 1;
  const int ticks = recorded_ticks / file.overlay;
  if (ticks < kFewestTicks) {
    throw std::runtime_error(fmt::format("the trace has {} ticks, and needs at least {} for an overlay of {}",
                                         recorded_ticks, kFewestTicks * file.overlay, file.overlay));
  }

  std::map<std::pair<int, std::uint32_t>, Life<State>> by_span_and_id;
  std::vector<int> objects_by_tick(ticks);
  for (const TraceRow& row : rows) {
    const auto [span, tick] = std::pair(tick_of(row) / ticks, tick_of(row) % ticks);
    if (span >= file.overlay) break;
    Life<State>& life = by_span_and_id[{span, row.id}];
    if (life.states.empty()) life.first_tick = tick;
    life.states.push_back(state_of(row));
    if (++objects_by_tick[tick] > kMostObjectsAtOnce) {
      throw std::runtime_error(fmt::format("the trace has more than {} objects at once, with an overlay of {}",
                                           kMostObjectsAtOnce, file.overlay));
    }
  }

  Trace<State> trace{.tick_rate = file.tick_rate, .ticks = ticks, .warm_up_ticks = ticks / 3, .lives = {}};
  for (auto& [key, life] : by_span_and_id) trace.lives.push_back(std::move(life));
  std::ranges::stable_sort(trace.lives, {}, &Life<State>::first_tick);
  return trace;
}

template <class State>
std::uint64_t count_updates(const Trace<State>& trace) {
  std::uint64_t updates = 0;
  for (const Life<State>& life : trace.lives) {
    for (int tick = std::max(life.first_tick, trace.warm_up_ticks); tick < life.end_tick(); ++tick) {
      if (tick == life.first_tick || in_steps(life.at(tick)) != in_steps(life.at(tick - 1))) ++updates;
    }
  }
  return updates;
}

template <class State>
Totals play_and_count(const Trace<State>& trace, const Conditions& conditions) {
  const std::uint64_t updates = count_updates(trace);
  if (updates == 0) throw std::runtime_error("nothing in the trace changes after its first third, which is a warm-up");
  Totals totals = play_trace(net::schema(), trace, conditions);
  totals.items = updates;
  return totals;
}

}  // namespace

Totals play_trace_file(const TraceFile& file, const Conditions& conditions) {
  const Recording recording = read_recording(file.path);
  if (recording.has_quaternions) return play_and_count(overlay_spans(recording.rows, file, rigid_body_of), conditions);
  return play_and_count(overlay_spans(recording.rows, file, actor_of), conditions);
}

}  // namespace bench::public_scenes
