// Key files on Linux and macOS, where a file's mode says who may read it.
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "cli/private_file.h"

namespace replicate::cli {

void create_key_file(const std::string& path, std::string_view text, Readers readers) {
  const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (file < 0 && errno == EEXIST) throw KeyFileExists(path);
  if (file < 0) throw std::system_error(errno, std::generic_category(), "cannot create " + path);
  errno = ENOSPC;  // A short write does not set errno.
  const bool written = write(file, text.data(), text.size()) == std::ssize(text) && fsync(file) == 0 &&
                       (readers == Readers::Owner || fchmod(file, S_IRUSR | S_IWUSR | S_IRGRP | S_IROTH) == 0);
  const int cause = errno;
  close(file);
  if (written) return;
  unlink(path.c_str());
  throw std::system_error(cause, std::generic_category(), "cannot write " + path);
}

std::optional<std::string> command_to_make_private(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0 || (status.st_mode & S_IROTH) == 0) return std::nullopt;
  return "chmod 600";
}

}  // namespace replicate::cli
