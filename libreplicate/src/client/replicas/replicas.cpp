#include "client/replicas/replicas.h"

#include "codec/value/remainders.h"

namespace replicate::impl {
namespace {

// The most lags that a message carries. Those with the least lag are chosen: the nearest objects are sent most often,
// and are the most likely to be aimed at.
constexpr std::size_t kMostLags = 32;

}  // namespace

Replicas::Replicas(const std::vector<TypeCodec>& type_codecs, rep_client_stats& stats, Log log)
    : pool(type_codecs),
      notices(log),
      latest(type_codecs.size()),
      predicted_spawns(pool, notices),
      playout(type_codecs.size(), notices, [this](rep_id id) { appear(id); }),
      corrections(stats, notices, log),
      predictor(pool, corrections),
      type_codecs_(&type_codecs),
      stats_(&stats) {}

void Replicas::join(const envelope::Welcome& welcome, bool level_2) {
  level_2_ = playout.events_require_updates = level_2;
  newest_tick_ = 0;
  attached_poses_.y_is_up = welcome.y_is_up;
  predictor.reset(welcome.tick_rate, level_2);
  // The first updates may come before the first frame has been shown.
  render_time_ = {render_time_.now, static_cast<double>(welcome.tick) - welcome.send_interval,
                  static_cast<double>(welcome.send_interval), static_cast<double>(welcome.tick_rate)};
}

void Replicas::note_packet(const HostMoment& moment) {
  predictor.note_packet(moment);
  if (std::exchange(newest_tick_, moment.tick) != moment.tick)
    playout.timelines().note_packet(moment.tick, render_time_);
}

void Replicas::apply(Update&& update, const HostMoment& moment) {
  const bool is_new = !latest.holds(update.slot);
  const rep_id id = is_new ? update.id : latest.info(update.slot).id;
  const std::uint32_t slot = update.slot;
  rep_tick tick = moment.tick;
  // The host repeats the news of a teleport, and only the first update that tells of it is a jump.
  if (!is_new && update.hints.teleported > tick - std::min(tick, playout.timelines().in_slot(slot).newest_tick))
    update.hints.teleported = 0;
  if (is_new) predicted_spawns.match(update, level_2_);
  if (update.form == Update::Form::Destroyed) {
    tick -= std::min<rep_tick>(update.notes ? update.notes->age : 0, tick);
    if (update.state) add_last_values(update, tick);
  }
  latest.apply(update);
  if (update.state && (update.type_codec->predicted.empty() || playing_back))
    return playout.add(tick, std::move(update), is_new, render_time_);

  Predictor::Object* object = predictor.find(id);
  const bool owned = update.state && latest.info(slot).access == FieldAccess::Owner;
  const bool predicted = owned || (update.state && object != nullptr && object->chosen);
  if (update.state) add_remainders(update);
  if (predicted && object != nullptr) {
    predictor.receive(*object, update, latest.info(slot).access, moment, playout.table().find(id) != kNotHeld);
  }
  playout.add(tick, std::move(update), is_new, render_time_);
  if (predicted && object == nullptr) start_predicting(slot, id, tick);
  if (predicted || object == nullptr) return;
  // The choice may reach the host only when the object is back in view.
  if (object->chosen) choices_[id] = false;
  stop_predicting(*object);
}

void Replicas::add_remainders(Update& update) {
  ObjectState exact;
  std::vector<std::int16_t>& remainders = latest.remainders(update.slot);
  if (update.form == Update::Form::Full) remainders.clear();
  if (update.notes && !update.notes->remainders.empty()) remainders = update.notes->remainders;
  if (!remainders.empty()) {
    update.state = exact = pool.copy(update.state);
    impl::add_remainders(*update.type_codec, remainders, exact.value());
  }
  latest.set_exact(update.slot, std::move(exact));
}

// The last values become a change of their own, in the removal's tick.
void Replicas::add_last_values(Update& removal, rep_tick tick) {
  Update last{.slot = removal.slot, .type_codec = removal.type_codec, .hints = removal.hints};
  last.hints.rests = true;
  last.state = std::exchange(removal.state, {});
  removal.hints = {};
  playout.add(tick, std::move(last), false, render_time_);
}

void Replicas::show(const RenderTime& render_time) {
  render_time_ = render_time;
  transitions_.forget_ended(render_time.now);
  attached_poses_.forget_undrawn(render_time.now);
  playout.advance(render_time, interpolation);
  for (const Successor& successor : std::exchange(successors_, {})) {
    const std::uint32_t slot = playout.table().find(successor.id);
    if (slot == kNotHeld || !interpolation) continue;
    const Drawn to = draw(slot, nullptr);
    if (!same_frame(*to.type_codec->type, successor.from.data(), to.value)) continue;
    transitions_.start(successor.id, *to.type_codec, successor.from.data(), to.value, render_time.now, successor.span);
  }
  predicted_spawns.expire(render_time.now);
  predictor.list().close_gaps();
  predictor.begin_frame();
}

// Nothing is eased from where an object was drawn before it left the view.
void Replicas::appear(rep_id id) {
  attached_poses_.forget(id);
  transitions_.end(id);
  replace_spawn(id);
}

// The host's object takes over from where the predicted spawn is drawn. The spawn is ahead of it by the spawn's age.
// That lead is given up more slowly than time passes, so the object never moves backward.
void Replicas::replace_spawn(rep_id successor) {
  PredictedSpawns::Object* spawn = predicted_spawns.find_matched(successor);
  if (spawn == nullptr) return;
  spawn->shown_value(step_phase, render_time_.now);
  successors_.push_back({successor, spawn->shown, 2 * (render_time_.now - spawn->spawned_at + 50 * kMillisecond)});
  predicted_spawns.replace(*spawn);
}

void Replicas::leave_space() {
  playout.flush();
  predicted_spawns.clear(REP_VANISH_UNMATCHED);
}

void Replicas::clear(rep_tick tick, rep_vanish_cause cause) {
  predicted_spawns.clear(REP_VANISH_DISCONNECTED);
  playout.clear(tick, cause);
  predictor.reset(0, false);
  latest = ReplicaTable(type_codecs_->size());
  transitions_ = {};
  attached_poses_ = {};
  choices_.clear();
  playing_back = replaying = false;
}

// Calls make_switch(), which moves a predicted object to the other timeline on the screen, and hides the jump. That
// takes `leads` times as long as the timelines are apart. If a teleport lies between them, there is no way to draw it
// on.
template <class Switch>
void Replicas::ease_across(const Predictor::Object& object, double leads, Switch make_switch) {
  const rep_id id = object.id;
  const std::uint32_t slot = playout.table().find(id);
  if (slot == kNotHeld) return make_switch();
  ObjectTimeline& timeline = playout.timelines()[slot];
  const double time = playout.timelines().time_of(timeline, render_time_);
  const bool teleports = object.history.has_teleport() || timeline.buffer.teleports_after(time);
  const Drawn drawn = draw(slot, nullptr);
  const Buffer from(offset_by(drawn.value, 0), offset_by(drawn.value, drawn.type_codec->type->layout.size));
  transitions_.end(id);
  make_switch();
  const void* to = draw(slot, nullptr).value;
  if (teleports || !same_frame(*drawn.type_codec->type, from.data(), to)) return;
  const double apart = (render_time_.shown + render_time_.lead - time) / render_time_.tick_rate;
  const auto span = static_cast<Time>(leads * std::clamp(apart, 0.1, 1.0) * static_cast<double>(kSecond));
  transitions_.start(id, *drawn.type_codec, from.data(), to, render_time_.now, span);
}

Predictor::Object& Replicas::start_predicting(std::uint32_t slot, rep_id id, rep_tick tick) {
  playout.timelines().in_slot(slot).predicted = true;
  return predictor.add(id, latest.state(slot), tick);
}

// The object falls back at half its speed, so that it never moves backward.
void Replicas::stop_predicting(Predictor::Object& object) {
  ease_across(object, 2, [&] {
    playout.timelines().find(object.id)->predicted = false;
    predictor.list().remove(object);
  });
}

bool Replicas::next_replay(std::uint32_t& frame) {
  if (predictor.next_replay(render_time_.now, frame)) return true;
  for (const rep_id id : predictor.take_entered()) {
    Predictor::Object& object = *predictor.find(id);
    ease_across(object, 1, [&] { object.entering = !predictor.enabled(); });
  }
  return false;
}

void Replicas::set_prediction(bool enabled) {
  for (Predictor::Object& object : predictor.list().all()) {
    if (object.chosen && object.id != 0 && enabled != predictor.enabled()) choices_[object.id] = enabled;
    if (!enabled && !object.entering && object.id != 0) ease_across(object, 2, [&] { object.entering = true; });
  }
  predictor.set_enabled(enabled);
}

bool Replicas::set_predicted(rep_id id, bool predicted) {
  const std::uint32_t slot = latest.find(id);
  if (!level_2_ || slot == kNotHeld || latest.held()[slot].type_codec->predicted.empty()) return false;
  Predictor::Object* object = predictor.find(id);
  if (predicted == (object != nullptr && object->chosen)) return true;
  choices_[id] = predicted && predictor.enabled();
  if (object == nullptr) object = &start_predicting(slot, id, playout.timelines().in_slot(slot).newest_tick);
  object->chosen = predicted;
  if (!predicted && latest.info(slot).access != FieldAccess::Owner) stop_predicting(*object);
  return true;
}

bool Replicas::take_choices(envelope::Predict& predict) {
  predict = {};
  std::size_t count = 0;
  for (; !choices_.empty() && count < envelope::kMostPredictIds; ++count) {
    const auto choice = choices_.extract(choices_.begin());
    (choice.mapped() ? predict.start : predict.stop).push_back(choice.key());
  }
  return count != 0;
}

void Replicas::teleport(rep_id id) {
  PredictedObject* object = predicted_spawns.find(id);
  if (object == nullptr) object = predictor.find(id);
  if (object != nullptr) object->teleport(render_time_.now);
}

std::vector<envelope::Lag> Replicas::lags() {
  return interpolation ? playout.timelines().lags(kMostLags, level_2_, render_time_) : std::vector<envelope::Lag>();
}

}  // namespace replicate::impl
