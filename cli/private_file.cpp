#include "cli/private_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <stdexcept>
#include <system_error>

namespace replicate::cli {

void create_private_file(const std::string& path, std::string_view text) {
  const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (file < 0 && errno == EEXIST) throw std::runtime_error(path + " already exists, and a key is never overwritten");
  if (file < 0) throw std::system_error(errno, std::generic_category(), "cannot create " + path);
  errno = ENOSPC;  // A short write does not set errno.
  const bool written = write(file, text.data(), text.size()) == std::ssize(text) && fsync(file) == 0;
  const int cause = errno;
  close(file);
  if (written) return;
  unlink(path.c_str());
  throw std::system_error(cause, std::generic_category(), "cannot write " + path);
}

}  // namespace replicate::cli
