// A lock that one holder at a time can have, among all threads and processes. It is a file, which exists while it is
// held. The system lets go of the lock when its holder dies, so a file that is left behind does no harm.
#pragma once

#include <filesystem>
#include <system_error>
#include <utility>

#ifdef _WIN32
#ifndef NOMINMAX
#define NOMINMAX
#endif
#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
#include <windows.h>
#else
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#endif

namespace replicate::common {

class FileLock {
 public:
  // It does not wait.
  explicit FileLock(std::filesystem::path path) : path_(std::move(path)) { take(); }
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock() {
    if (!error_) release();
  }

  // Why the lock was not taken, if it was not.
  std::error_code error() const { return error_; }
  bool held_by_another() const { return error_ == std::errc::operation_would_block; }

 private:
#ifdef _WIN32
  void take() {
    file_ = CreateFileW(path_.c_str(), GENERIC_WRITE, 0, nullptr, OPEN_ALWAYS, FILE_FLAG_DELETE_ON_CLOSE, nullptr);
    if (file_ != INVALID_HANDLE_VALUE) return;
    const DWORD cause = GetLastError();
    error_ = cause == ERROR_SHARING_VIOLATION ? std::make_error_code(std::errc::operation_would_block)
                                              : std::error_code(static_cast<int>(cause), std::system_category());
  }
  void release() { CloseHandle(file_); }

  HANDLE file_ = INVALID_HANDLE_VALUE;
#else
  void take() {
    file_ = open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (file_ < 0 || flock(file_, LOCK_EX | LOCK_NB) != 0) {
      error_ = {errno, std::generic_category()};
    } else if (!still_has_its_name()) {
      error_ = std::make_error_code(std::errc::operation_would_block);
    }
    if (error_ && file_ >= 0) close(file_);
  }
  // The last holder may have removed the file after it was opened here.
  bool still_has_its_name() const {
    struct stat opened {};
    struct stat named {};
    return fstat(file_, &opened) == 0 && stat(path_.c_str(), &named) == 0 && opened.st_ino == named.st_ino;
  }
  void release() {
    unlink(path_.c_str());
    close(file_);
  }

  int file_ = -1;
#endif
  std::filesystem::path path_;
  std::error_code error_;
};

// Follows symbolic links, even to a file that is not there yet. A file that is replaced by renaming must be named so,
// or it would be the link that is replaced.
inline std::filesystem::path without_links(std::filesystem::path path) {
  constexpr int kMostLinks = 40;
  for (int i = 0; i < kMostLinks; ++i) {
    std::error_code not_a_link;
    const std::filesystem::path target = std::filesystem::read_symlink(path, not_a_link);
    if (not_a_link) break;
    path = path.parent_path() / target;
  }
  return path;
}

}  // namespace replicate::common
