#include "recording/recorder.h"

#include <fmt/core.h>

using namespace replicate::impl;

namespace {

// A key frame is due once the frames since the last are this many times as long. That bounds both the share of the file
// that key frames take, and how much a seek must read.
constexpr std::size_t kFrameBytesPerKeyByte = 8;
constexpr std::size_t kLeastBytesBetweenKeys = 32 * std::size_t{1024};
// A frame that is kept takes about this much memory besides its bytes, and only a later key frame lets it be dropped.
constexpr std::size_t kKeptFrameOverhead = 96;

bool is_player(const Connection& connection) { return connection.state.in_game() && connection.interest.introduced; }

RecordedMessage::Scope scope_of(rep_scope scope) {
  using enum RecordedMessage::Scope;
  if (scope == REP_TO_WATCHERS) return Watchers;
  return scope == REP_TO_SPACE ? Space : scope == REP_TO_NEARBY_IN_SPACE ? Nearby : Private;
}

}  // namespace

rep_recorder::rep_recorder(rep_world& world, Time keep)
    : world_(&world),
      log_(world.settings.log),
      keep_(keep),
      writer_(world.type_codecs),
      memory_(std::make_shared<Recording>(RecordingStart{world.schema, world.schema->fingerprint,
                                                         world.settings.config.tick_rate, world.settings.y_is_up()})) {
  world.observers.push_back(this);
}

Error rep_recorder::open_file(const std::string& path) {
  auto file = std::make_unique<RecordingFileWriter>();
  if (Error error = file->create(path, memory_->start())) return error;
  file_ = std::move(file);
  return {};
}

Error rep_recorder::close() {
  if (world_ == nullptr) return failure_;
  world_->router.tell_of_sealed(*this);
  finish_frames(false);
  std::erase(std::exchange(world_, nullptr)->observers, this);
  memory_->closed = true;
  if (file_) note_failure(file_->close());
  file_.reset();
  return failure_;
}

// A full disk ends the file, but must not end the game.
void rep_recorder::note_failure(Error error) {
  if (!error) return;
  log_.warn(error.message);
  failure_ = std::move(error);
  file_.reset();
}

void rep_recorder::add(Index object) {
  const Store& store = world_->store;
  if (!store.alive(object) || store.type(object).audience == Audience::Host) return;
  if (object >= slots_.size()) slots_.resize(store.capacity(), kNoSlot);
  slots_[object] = writer_.add(store.id(object), store.record(object));
  rechecks_.push_back(object);
}

void rep_recorder::note_spawns(std::span<const Index> objects) {
  if (tick_ != 0) {
    for (const Index object : objects) add(object);
  } else {
    for (Index object = 0; object < world_->store.extent(); ++object) add(object);
  }
}

void rep_recorder::note_edits(std::span<const Index> objects, std::span<const Changes> changes) {
  for (std::size_t i = 0; i < objects.size(); ++i) {
    const std::uint32_t slot = slot_of(objects[i]);
    if (changes[i].access != FieldAccess::Host && slot != kNoSlot) writer_.note_change(slot);
  }
}

// The game may have hidden the object or moved it away since the last send, and then its last values are not for all.
void rep_recorder::remove(Index object) {
  const std::uint32_t slot = slots_[object];
  world_->tracker.commit_destroyed(object);
  const Stamp age = world_->stamp - world_->store.record(object).head().changed.back();
  if (age == 0) writer_.note_change(slot);
  writer_.set_rules(slot, rules_of(object, Relevance::kMostAncestors));
  writer_.remove(slot, true);
  if (age > open_frames_) return;
  for (const Watcher& watcher : world_->visibility[object].watchers) {
    if (!world_->relevance.may_still_see(*watcher.connection, object))
      note_sight(watcher.connection->id, object, false);
  }
}

void rep_recorder::end_edits() {
  for (const Index object : world_->store.destroyed()) {
    if (slot_of(object) != kNoSlot) remove(object);
  }
  for (const Index object : world_->store.destroyed()) {
    if (object < slots_.size()) slots_[object] = kNoSlot;
  }
  tick_ = world_->tick;
  if (writer_.extent() > kMostRecordedObjects && !std::exchange(memory_->closed, true)) {
    note_failure({REP_OVER_LIMIT,
                  fmt::format("a recording has ended, because it cannot hold over {} objects", kMostRecordedObjects)});
  }
  if (open_frames_ == frames_.size()) frames_.emplace_back();
  writer_.write_objects(frames_[open_frames_++], tick_, world_->stamp);
}

// A child inherits its parent's flags. Those of the nearest `ancestors` are computed again, and the rest are taken as
// they were last recorded.
RecordedRules rep_recorder::rules_of(Index object, int ancestors) const {
  const ObjectRules& rules = world_->visibility[object];
  const Audience audience = world_->store.type(object).audience;
  unsigned flags = audience == Audience::Team || audience == Audience::Owner ? RecordedRules::kRestricted : 0;
  if (rules.visibility != REP_VISIBILITY_AUTOMATIC) {
    flags |= rules.visibility == REP_VISIBILITY_SHOWN ? RecordedRules::kShown : RecordedRules::kHidden;
  } else if (const Index parent = world_->visibility.hierarchy().parent(object); parent != kNoIndex) {
    const std::uint32_t slot = slot_of(parent);
    if (slot == kNoSlot) {
      flags |= RecordedRules::kRestricted;
    } else {
      flags |= (ancestors > 0 ? rules_of(parent, ancestors - 1) : writer_.rules(slot)).flags & ~RecordedRules::kShown;
    }
  }
  return {rules.owner, rules.effective_team(), rules.space, static_cast<std::uint8_t>(flags)};
}

void rep_recorder::end_step() {
  VisibilityRules& visibility = world_->visibility;
  for (const VisibilityRules::Recheck& recheck : visibility.rechecks()) rechecks_.push_back(recheck.object);
  rechecks_.insert(rechecks_.end(), visibility.rechecks_for_all().begin(), visibility.rechecks_for_all().end());
  // Some come in the order of a hash table, and the order decides whether a child's rules are written again.
  std::ranges::sort(rechecks_);
  while (!rechecks_.empty()) {
    const Index object = rechecks_.back();
    rechecks_.pop_back();
    const std::uint32_t slot = slot_of(object);
    if (slot == kNoSlot) continue;
    const RecordedRules rules = rules_of(object);
    if (rules.flags != writer_.rules(slot).flags) {
      const std::span<const Index> children = visibility.hierarchy().children(object);
      rechecks_.insert(rechecks_.end(), children.begin(), children.end());
    }
    writer_.set_rules(slot, rules);
  }
  writer_.write_rules(frames_[open_frames_ - 1]);
}

void rep_recorder::note_sight(rep_connection connection, Index object, bool entered) {
  if (has_views_) sights_.push_back({connection, slots_[object], entered});
}

// A message goes into the frame of the tick in which the game sent it, unless that came before the recording began.
void rep_recorder::note_message(const rep_recipients& to, const OutgoingMessage& message,
                                std::span<const rep_connection> recipients) {
  const rep_tick age = tick_ - std::get<envelope::Message>(message.head).tick;
  if (age >= open_frames_) return;
  scratch_.rewind();
  message.copy_body(scratch_);
  RecordedMessage recorded{
      message.type, scope_of(to.scope), 0, {recipients.begin(), recipients.end()}, scratch_.finish()};
  if (recorded.scope != RecordedMessage::Scope::Private) recorded.target = to.target;
  std::ranges::sort(recorded.recipients);
  FrameWriter::write_message(frames_[open_frames_ - 1 - static_cast<std::size_t>(age)], recorded);
}

void rep_recorder::write_player_changes(BitWriter& out) {
  const auto before = std::exchange(players_, {});
  players_.reserve(before.size());
  for (const auto& connection : world_->connections.all()) {
    if (is_player(*connection))
      players_.push_back({connection->id, {connection->interest.team, connection->interest.arrived_in}});
  }
  if (players_ == before) return;
  const auto id_of = [](const auto& player) { return player.first; };
  std::ranges::sort(players_, {}, id_of);
  for (const auto& [id, player] : before) {
    if (!std::ranges::binary_search(players_, id, {}, id_of)) FrameWriter::write_player(out, id, nullptr);
  }
  for (const auto& [id, player] : players_) {
    const auto found = std::ranges::lower_bound(before, id, {}, id_of);
    if (found == before.end() || *found != std::pair(id, player)) FrameWriter::write_player(out, id, &player);
  }
}

void rep_recorder::write_whole_views(BitWriter& out) const {
  rep_connection last = 0;
  for (const auto& [id, player] : players_) {
    const View& view = world_->connections.find(id)->view;
    for (SlotIndex slot = 0; slot < view.size(); ++slot) {
      if (view.is_present(slot)) FrameWriter::write_sight(out, last, id, slots_[view[slot].object], true);
    }
  }
}

// Players and views change only in a send, so of several ticks that are sent together, only the last tells of them. But
// an object leaves a view in the first, since the player was sent nothing of what it did in any of them.
void rep_recorder::finish_frames(bool sent) {
  const std::size_t count = std::exchange(open_frames_, 0);
  for (std::size_t i = 0; i < count; ++i) {
    BitWriter& out = frames_[i];
    const bool has_players = sent && i + 1 == count;
    FrameWriter::end_list(out);
    if (has_players) write_player_changes(out);
    FrameWriter::end_list(out);
    if (has_players && !std::exchange(has_views_, true)) write_whole_views(out);
    rep_connection last = 0;
    for (const Sight& sight : sights_) {
      if (sight.entered ? has_players : i == 0)
        FrameWriter::write_sight(out, last, sight.connection, sight.slot, sight.entered);
    }
    FrameWriter::end_list(out);
    store(tick_ - (count - 1 - i), key_bytes_ == 0, out.finish());
    out.rewind();
  }
  sights_.clear();
}

void rep_recorder::write_key() {
  scratch_.rewind();
  writer_.write_key(scratch_, tick_);
  FrameWriter::end_list(scratch_);
  for (const auto& [id, player] : players_) FrameWriter::write_player(scratch_, id, &player);
  FrameWriter::end_list(scratch_);
  write_whole_views(scratch_);
  FrameWriter::end_list(scratch_);
  store(tick_, true, scratch_.finish());
  scratch_.release();
}

void rep_recorder::store(rep_tick tick, bool key, Bytes frame) {
  if (memory_->closed) return;
  bytes_since_key_ = key ? 0 : bytes_since_key_ + frame.size() + (keep_ != 0 ? kKeptFrameOverhead : 0);
  if (key) key_bytes_ = frame.size();
  if (file_) file_->add(tick, key, frame);
  if (keep_ != 0) memory_->add({key, tick, 1, 0, {frame.begin(), frame.end()}});
}

void rep_recorder::end_send() {
  if (open_frames_ == 0) return;
  finish_frames(true);
  if (bytes_since_key_ >= std::max(kFrameBytesPerKeyByte * key_bytes_, kLeastBytesBetweenKeys)) write_key();

  const std::uint32_t second = memory_->start().tick_rate;
  if (file_ && tick_ - flushed_at_ >= second) {
    flushed_at_ = tick_;
    note_failure(file_->flush());
  }
  // A feed may be up to a second behind its delay.
  const rep_tick kept = static_cast<rep_tick>(keep_ / world_->settings.period) + 1 + second;
  if (keep_ != 0 && tick_ > kept) memory_->forget_before(tick_ - kept);
}
