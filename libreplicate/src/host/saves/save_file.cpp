#include "host/saves/save_file.h"

#include <filesystem>
#include <system_error>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "base/path.h"
#include "common/file_lock.h"
#include "host/saves/decoded_save.h"
#include "host/saves/records.h"

namespace replicate::impl {
namespace {

namespace fs = std::filesystem;

#ifdef _WIN32
std::error_code last_error() { return {static_cast<int>(GetLastError()), std::system_category()}; }

// A file that another program has open cannot be replaced. Virus scanners and backup programs open each new file for a
// moment, so a refusal is tried again for half a second.
std::error_code rename_over(const fs::path& from, const fs::path& to) {
  constexpr int kRetries = 10;
  constexpr DWORD kPauseMs = 50;
  for (int retry = 0;; ++retry) {
    if (MoveFileExW(from.c_str(), to.c_str(), MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH) != 0) return {};
    const std::error_code error = last_error();
    if (retry == kRetries || (error.value() != ERROR_ACCESS_DENIED && error.value() != ERROR_SHARING_VIOLATION))
      return error;
    Sleep(kPauseMs);
  }
}

// Who may read a file is in its access control list, of which std::filesystem knows nothing.
void copy_permissions(const fs::path& from, const fs::path& to) {
  DWORD size = 0;
  GetFileSecurityW(from.c_str(), DACL_SECURITY_INFORMATION, nullptr, 0, &size);
  std::vector<BYTE> security(size);
  if (GetFileSecurityW(from.c_str(), DACL_SECURITY_INFORMATION, security.data(), size, &size) != 0)
    SetFileSecurityW(to.c_str(), DACL_SECURITY_INFORMATION, security.data());
}

// A folder needs no sync, since its renames are written through.
std::error_code sync_path(const fs::path& path) {
  std::error_code error;
  if (fs::is_directory(path, error)) return {};
  HANDLE file = CreateFileW(path.c_str(), GENERIC_WRITE, FILE_SHARE_READ, nullptr, OPEN_EXISTING, 0, nullptr);
  if (file == INVALID_HANDLE_VALUE) return last_error();
  error = FlushFileBuffers(file) != 0 ? std::error_code() : last_error();
  CloseHandle(file);
  return error;
}
#else
std::error_code rename_over(const fs::path& from, const fs::path& to) {
  std::error_code error;
  fs::rename(from, to, error);
  return error;
}

void copy_permissions(const fs::path& from, const fs::path& to) {
  std::error_code error;
  const fs::file_status status = fs::status(from, error);
  if (!error) fs::permissions(to, status.permissions(), error);
}

// Some file systems cannot sync a folder, and say so with EINVAL.
std::error_code sync_path(const fs::path& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  const bool synced = file >= 0 && (fsync(file) == 0 || errno == EINVAL);
  const std::error_code error(synced ? 0 : errno, std::generic_category());
  if (file >= 0) close(file);
  return error;
}
#endif

// A file that is removed before it is used, since a crash may have left one, and again afterwards.
class TemporaryFile {
 public:
  explicit TemporaryFile(fs::path path) : path_(std::move(path)) { remove(); }
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;
  ~TemporaryFile() { remove(); }

  const fs::path& path() const { return path_; }

 private:
  void remove() const {
    std::error_code ignored;
    fs::remove(path_, ignored);
  }

  fs::path path_;
};

class Replacement {
 public:
  explicit Replacement(const std::string& path) : name_(path), path_(common::without_links(path_of(path))) {}

  Error run(const SaveContents& contents, const Schema& schema) {
    std::error_code error;
    present_ = fs::status(path_, error);
    if (!fs::status_known(present_)) return failure(error.message());
    if (!path_.has_filename() || (fs::exists(present_) && !fs::is_regular_file(present_)))
      return failure("it is not a file", REP_INVALID);
    const common::FileLock lock(beside(".writing"));
    if (lock.error())
      return failure(lock.held_by_another() ? "another save is being written to it" : lock.error().message());
    present_ = fs::status(path_, error);
    if (Error refusal = check_present(schema)) return refusal;

    const TemporaryFile fresh(beside(".new"));
    if (Error unwritten = write(contents, fresh.path())) return unwritten;
    error = archive_.empty() ? std::error_code() : keep_as(archive_);
    if (!error && fs::exists(present_)) error = keep_as(".previous");
    if (!error) error = rename_over(fresh.path(), path_);
    if (!error) error = sync_path(path_.has_parent_path() ? path_.parent_path() : ".");
    return error ? failure(error.message()) : Error{};
  }

 private:
  fs::path beside(const std::string& suffix) const { return fs::path(path_) += suffix; }
  Error failure(std::string_view cause, rep_code code = REP_SYSTEM) const {
    return {code, fmt::format("cannot write the save \"{}\": {}", name_, cause)};
  }

  Error check_present(const Schema& schema) {
    if (present_.type() == fs::file_type::not_found) {
      std::error_code ignored;
      if (!fs::exists(beside(".previous"), ignored)) return {};
      return failure(fmt::format("it is missing, but \"{}\" is there; rename that to carry on from it, or remove it",
                                 text_of(beside(".previous"))),
                     REP_INVALID);
    }
    DecodedSave present;
    Error error = present.load(name_, schema);
    if (!present.plan.warnings.empty()) archive_ = fmt::format(".tick{}", present.contents.tick);
    if (error) error.message += "; it has not been replaced";
    return error;
  }

  // A save may hold secrets, so the new one has the old one's permissions before it has any contents.
  Error write(const SaveContents& contents, const fs::path& to) const {
    RecordFile file(kSaveFormat);
    if (Error error = file.create(text_of(to))) return error;
    if (fs::exists(present_)) copy_permissions(path_, to);
    write_records(contents, file);
    return file.sync();
  }

  // A file system without hard links needs a copy.
  std::error_code keep_as(const std::string& suffix) const {
    const TemporaryFile second(beside(".previous.new"));
    std::error_code error;
    fs::create_hard_link(path_, second.path(), error);
    if (error && fs::copy_file(path_, second.path(), error)) error = sync_path(second.path());
    return error ? error : rename_over(second.path(), beside(suffix));
  }

  std::string name_;
  fs::path path_;
  fs::file_status present_;
  std::string
      archive_;  // The suffix under which the present save is kept for good, since the new one lacks some of it.
};

}  // namespace

Error write_save_file(const SaveContents& contents, const Schema& schema, const std::string& path) {
  return Replacement(path).run(contents, schema);
}

}  // namespace replicate::impl
