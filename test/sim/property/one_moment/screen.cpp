#include "sim/property/one_moment/screen.h"

#include "sim/property/one_moment/companions.h"

namespace one_moment {
namespace {

using namespace std::chrono_literals;

// These are the library's.
constexpr rep::Time kErrorEase = 100ms;
constexpr rep::Time kAttachEase = 300ms;
constexpr rep::Time kLongestSwitch = 2s;
constexpr rep::Time kMostExtrapolation = 250ms;

// Whether the object got from one state to the other without a jump.
bool is_continuous(const Biography& biography, const Body& from, const Body& to) {
  return from.life == to.life && (!biography.kind.attached || from.parent == to.parent);
}

// The distance to the nearest way from the state of the body's own tick to that of a later one, up to `newest`. With
// `whole_pose` off, only the odometer is compared.
double distance_from_ways(const Biography& biography, const Body& body, rep::Tick newest, bool whole_pose) {
  const Body& from = biography.at(body.stamp);
  const Travel gone = travel(from, body);
  double least = whole_pose ? distance(gone) : std::abs(gone.back());
  for (rep::Tick tick = body.stamp + 1; tick <= newest && least >= kTolerance / 2; ++tick) {
    const Travel way = travel(from, biography.at(tick));
    const auto* longest =
        whole_pose ? std::ranges::max_element(way, {}, [](double part) { return std::abs(part); }) : &way.back();
    if (!is_continuous(biography, from, biography.at(tick)) || *longest == 0) continue;
    const double share = std::clamp(gone[longest - way.data()] / *longest, 0.0, 1.0);
    least = std::min(least, whole_pose ? distance(gone, way, share) : std::abs(gone.back() - share * way.back()));
  }
  return least;
}

// For how many ticks the state of `stamp` had been out of date at this time.
double ticks_out_of_date(const Biography& biography, rep::Tick stamp, double time) {
  rep::Tick still = stamp;
  while (static_cast<double>(still) < time && biography.at(still + 1).stamp == stamp) ++still;
  return std::max(0.0, time - static_cast<double>(still));
}

// The odometer tells the time if the object moved in every tick of the way that it may be on.
std::optional<double> time_of(const Biography& biography, const Body& body, rep::Tick newest) {
  const Body& from = biography.at(body.stamp);
  const Body& to = biography.at(newest);
  const double gone = body.odometer - from.odometer;
  const bool steady = to.odometer - from.odometer == static_cast<float>(newest - body.stamp);
  return steady && gone > 0 && is_continuous(biography, from, to) ? std::optional(body.stamp + gone) : std::nullopt;
}

}  // namespace

// Drawing an attached object draws its ancestors too, so an extrapolation may be of any of them that has run out.
const Body* Screen::shown(rep_id id) {
  const auto find = [&](rep_id each) {
    return static_cast<const Body*>(rep_client_find(client_->handle(), REP_TIMELINE_SHOWN, each, 0));
  };
  const std::uint64_t before = client_->stats().extrapolated;
  const Body* body = find(id);
  if (client_->stats().extrapolated == before) return body;
  const Body* next = body;
  for (std::size_t depth = 0; next != nullptr && depth < kLongestChain; ++depth, next = find(id = next->parent.bits)) {
    if (latest(id) == nullptr || latest(id)->stamp == next->stamp) extrapolated_at_[id] = model_->now;
    if (!model_->objects.at(id).kind.attached) break;
  }
  return body;
}

const Body* Screen::latest(rep_id id) const {
  return static_cast<const Body*>(rep_client_find(client_->handle(), REP_TIMELINE_LATEST, id, 0));
}

void Screen::check() {
  ++model_->tally.frames;
  for (const auto& [id, biography] : model_->objects) {
    if (const Body* body = shown(id)) begin_frame(id, *body);
  }
  for (auto& [id, track] : tracks_) {
    check_discrete_fields(id, track);
    check_smooth_fields(id, track);
    check_switch(id, track);
    check_boarding(id, track);
  }
  Companions(*model_, tracks_, player_, client_->shown_time(), passed()).check();
  last_frame_at_ = model_->now;
}

void Screen::begin_frame(rep_id id, const Body& body) {
  const rep::Time now = model_->now;
  const Body* newest = latest(id);
  const Frame frame{.body = body,
                    .newest = newest != nullptr ? newest->stamp : model_->objects.at(id).states.back().stamp,
                    .extrapolated = extrapolated_at_[id] == now,
                    .predicted = rep_client_find(client_->handle(), REP_TIMELINE_PREDICTED, id, 0) != nullptr,
                    .parent_shown = body.parent && shown(body.parent.bits) != nullptr};
  Track& track = tracks_.try_emplace(id, Track{frame, frame}).first->second;
  track.last = std::exchange(track.present, frame);
  const Frame& last = track.last;
  if (last.body.parent != body.parent || last.parent_shown != frame.parent_shown) track.reparented_at = now;
  if (last.predicted != frame.predicted) track.switched_at = now;

  if (last.newest != frame.newest || last.extrapolated != frame.extrapolated) {
    // The host cannot always say when a rest ended. The object is then taken to have been on its way all along.
    const Biography& biography = model_->objects.at(id);
    const bool glides = last.body.stamp == last.newest;
    const double way = distance(travel(biography.at(last.newest), biography.at(frame.newest)));
    const bool same_way = is_continuous(biography, biography.at(last.newest), biography.at(frame.newest));
    if (same_way && way > frame.newest - last.newest + 1) track.rode_at = now;
    track.slack += last.risk + (glides ? std::clamp(client_->shown_time() - last.newest, 0.0, way) : 0);
  }
  track.slack *= std::exp(-passed() / model_->ticks(kErrorEase));
  if (last.body.life != body.life) track.slack = 0;
}

void Screen::check_discrete_fields(rep_id id, const Track& track) {
  const Body& body = track.present.body;
  const Body& had = model_->objects.at(id).at(body.stamp);
  if (!same_discrete_fields(body, had)) {
    model_->failures.add("{} is drawn as {}, but the host had {}", model_->name(id), describe(body), describe(had));
  }
  const bool switching = model_->now - track.switched_at <= kLongestSwitch;
  const bool slid_back = track.last.settled && track.slack < kTolerance / 2 && !switching &&
                         body.odometer < track.last.body.odometer - kTolerance;
  if ((body.stamp < track.last.body.stamp && !switching) || slid_back) {
    model_->failures.add("{} went back from {} to {}", model_->name(id), describe(track.last.body), describe(body));
  }
}

// How many ticks the object may be drawn beyond its last update. It also moves on up to a change of its parent.
double Screen::reach_of(const Biography& biography, const Frame& frame) const {
  bool reattaches = false;
  for (rep::Tick tick = frame.body.stamp; biography.kind.attached && tick <= frame.newest; ++tick)
    reattaches = reattaches || biography.at(tick).parent != frame.body.parent;
  const double since = client_->shown_time() - frame.body.stamp;
  if (reattaches) return since;
  return frame.extrapolated ? std::min(since, model_->ticks(kMostExtrapolation + kMostLag)) : 0;
}

void Screen::check_smooth_fields(rep_id id, Track& track) {
  const Biography& biography = model_->objects.at(id);
  Frame& frame = track.present;
  const double reach = reach_of(biography, frame);
  if (frame.body.stamp == frame.newest || frame.extrapolated) {
    frame.risk = reach + ticks_out_of_date(biography, frame.body.stamp, client_->shown_time());
  }
  if (frame.predicted || model_->now - track.switched_at <= kLongestSwitch) return;

  Body own = frame.body;
  const bool carried = biography.kind.attached && own.parent;
  if (carried && frame.parent_shown) own = relative_to(*shown(own.parent.bits), own);
  const bool eased = model_->now - track.reparented_at < kAttachEase || model_->now - track.rode_at < 2 * kMostLag;
  const bool whole_pose = !biography.kind.attached || (carried == frame.parent_shown && !eased);
  const double error = distance_from_ways(biography, own, frame.newest, whole_pose);
  // An extrapolation also magnifies the rounding of the angle.
  if (error > kTolerance + 1.02 * (track.slack + reach)) {
    model_->failures.add("{} is drawn as {}, which is {:.2f} ticks off any way from {}; {:.2f} are allowed",
                         model_->name(id), describe(own), error, describe(biography.at(own.stamp)),
                         track.slack + reach);
  }
  const bool outdated = frame.body.stamp == frame.newest && biography.at(client_->tick()).stamp > frame.newest;
  const bool leaving = latest(id) == nullptr;
  frame.settled = whole_pose && !outdated && !leaving && track.slack + reach + frame.risk < kTolerance / 2;
  if (frame.settled) frame.time = time_of(biography, own, client_->tick());
  ++model_->tally.drawn;
  model_->tally.exact += error <= kTolerance ? 1 : 0;
  model_->tally.attached += carried && whole_pose ? 1 : 0;
}

// A pawn moves at one speed, so its frames around a switch of timeline can be held to that. It may go faster for a
// while to make up the lead, and a correction that is being eased in may add to that. It may jump if a teleport lies
// between the timelines, or if it has just taken the time of a new group.
void Screen::check_switch(rep_id id, const Track& track) {
  const Biography& biography = model_->objects.at(id);
  if (track.switched_at != model_->now && track.switched_at != last_frame_at_) return;
  const auto earliest = static_cast<rep::Tick>(std::max(client_->shown_time() - model_->ticks(2 * kMostLag), 0.0));
  if (std::min({track.last.body.life, track.present.body.life, biography.at(earliest).life}) !=
      biography.states.back().life)
    return;
  if (model_->is_regrouping(biography, client_->shown_time())) return;
  // The clocks are still finding their pace at first, and in the end the host stops the pawns unforeseen.
  if (model_->now < 2s || biography.states.back().stamp != model_->tick) return;
  const double moved = track.present.body.odometer - track.last.body.odometer;
  ++model_->tally.switches;
  const double easing = (track.slack + track.present.risk) / model_->ticks(kErrorEase);
  if (std::abs(moved - passed()) > (5 + easing) * passed() + kTolerance) {
    model_->failures.add("{} moved by {:.2f} ticks in {:.2f}, on its way to the {} timeline", model_->name(id), moved,
                         passed(), track.present.predicted ? "predicted" : "interpolated");
  }
}

// An attached object that gets on or off a parent starts from where it was drawn. One that has been without its parent
// ever since it appeared had no place to start from.
void Screen::check_boarding(rep_id id, Track& track) {
  const Body& before = track.last.body;
  const Body& after = track.present.body;
  const bool had_place = std::exchange(track.placed, track.placed || !after.parent || track.present.parent_shown);
  if (!model_->objects.at(id).kind.attached || before.parent == after.parent || before.life != after.life) return;
  // It does jump with an ancestor that teleports.
  const auto teleports = [](const auto& each) { return each.second.last.body.life != each.second.present.body.life; };
  if (!had_place || std::ranges::any_of(tracks_, teleports)) return;
  if (std::hypot(after.at.x - before.at.x, after.at.y - before.at.y) > 2 * kTopSpeed * passed()) {
    model_->failures.add("{} jumped from {} to {}", model_->name(id), describe(before), describe(after));
  }
}

std::map<rep_id, Body> Screen::settled_objects() const {
  std::map<rep_id, Body> settled;
  for (const auto& [id, track] : tracks_) {
    if (track.present.settled) settled.emplace(id, track.present.body);
  }
  return settled;
}

}  // namespace one_moment
