// Records a host's world. As each step is committed it writes the objects' part of that tick's frame. Messages and
// views are known only once the tick is sent, so the end of a send completes the frames, and passes them on to the file
// and to memory.
#pragma once

#include <replicate/c/recording.h>

#include "host/world.h"
#include "recording/frame_writer.h"
#include "recording/recording_file.h"

struct rep_recorder final : replicate::impl::WorldObserver {
 public:
  rep_recorder(rep_world& world, rep_time keep);
  rep_recorder(const rep_recorder&) = delete;
  rep_recorder& operator=(const rep_recorder&) = delete;
  ~rep_recorder() { static_cast<void>(close()); }

  rep_error open_file(const std::string& path);
  rep_error close();

  const std::shared_ptr<replicate::impl::Recording>& memory() const { return memory_; }
  rep_time keep() const { return keep_; }

  replicate::impl::Buffer clip;  // What rep_recorder_clip returned last.

 private:
  using Index = replicate::impl::Index;
  using BitWriter = replicate::impl::BitWriter;

  static constexpr std::uint32_t kNoSlot = UINT32_MAX;

  struct Sight {
    rep_connection connection = 0;
    std::uint32_t slot = 0;
    bool entered = false;
  };

  void note_spawns(std::span<const Index> objects) override;
  void note_edits(std::span<const Index> objects, std::span<const replicate::impl::Changes> changes) override;
  void end_edits() override;
  void end_step() override;
  void note_sight(rep_connection connection, Index object, bool entered) override;
  void note_message(const rep_recipients& to, const replicate::impl::OutgoingMessage& message,
                    std::span<const rep_connection> recipients) override;
  void end_send() override;
  void end_world() override { static_cast<void>(close()); }

  std::uint32_t slot_of(Index object) const { return object < slots_.size() ? slots_[object] : kNoSlot; }
  void add(Index object);
  void remove(Index object);
  replicate::impl::RecordedRules rules_of(Index object, int ancestors = 0) const;
  void write_player_changes(BitWriter& out);
  void write_whole_views(BitWriter& out) const;
  void finish_frames(bool sent);
  void write_key();
  void store(rep_tick tick, bool key, replicate::impl::Bytes frame);
  void note_failure(rep_error error);

  rep_world* world_;  // Null once the recorder is closed.
  replicate::impl::Log log_;
  rep_time keep_;
  replicate::impl::FrameWriter writer_;
  std::vector<std::uint32_t> slots_;  // By the object's index in the store.
  std::vector<Index> rechecks_;       // The objects whose rules may have changed in this step.
  std::vector<std::pair<rep_connection, replicate::impl::RecordedPlayer>> players_;  // In rising order.

  // The frames that await a send are the first `open_frames_` of these, and the last is that of `tick_`.
  std::vector<BitWriter> frames_;
  std::size_t open_frames_ = 0;
  rep_tick tick_ = 0;  // It is 0 until the first step has ended.
  std::vector<Sight> sights_;
  bool has_views_ = false;  // The players' whole views have been written, so later frames need only their changes.
  BitWriter scratch_;

  std::size_t key_bytes_ = 0;  // The size of the last key frame, or 0 before the first.
  std::size_t bytes_since_key_ = 0;
  std::shared_ptr<replicate::impl::Recording> memory_;  // It stays empty unless something is to be kept.
  std::unique_ptr<replicate::impl::RecordingFileWriter> file_;
  rep_tick flushed_at_ = 0;
  rep_error failure_;
};
