// The server's --save. It loads the world at start-up, before the game is made. After a tick it copies the world when a
// save is due, and a thread of its own writes the copy, so that no tick waits for the disk.
#pragma once

#include <condition_variable>
#include <filesystem>
#include <mutex>
#include <optional>
#include <string>

#include <replicate/host.h>

#include "libreplicate/src/common/file_lock.h"
#include "server/game.h"
#include "server/monitoring/server_stats.h"
#include "server/process/threads.h"

namespace replicate::server {

// Only the tick thread may call it. Its destructor waits for a save that is being written.
class Saver {
 public:
  // Loads the file if it exists. Throws if that fails, if the file could not be replaced, or if another server has it.
  // With an `every` of 0, only the last save is made.
  Saver(Host& host, std::string path, std::optional<Time> every);

  // A save that fails is logged, and the next is tried as usual. None is due while one is being written.
  void save_if_due(Game& game);
  // Waits for any save that is being written, and then saves once more. Throws if that fails.
  void save_last(Game& game);
  SaveCounts counts() const;

 private:
  void check_place() const;
  void load(Host& host) const;
  void write_saves();
  void stop_writing();

  World world_;
  std::string path_;
  std::filesystem::path real_path_;  // Without symbolic links. The files that go with the save lie beside this.
  common::FileLock lock_;
  Time every_;
  Time due_at_;

  mutable std::mutex mutex_;     // It guards the next four.
  std::optional<Save> waiting_;  // A save that the thread has yet to take.
  bool busy_ = false;            // A save is waiting, or is being written.
  bool stopping_ = false;
  SaveCounts counts_;
  std::condition_variable changed_;
  std::optional<ScopedThread> thread_;
};

}  // namespace replicate::server
