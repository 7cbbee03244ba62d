// Key files on Windows, where a file's access control list says who may read it.
#include <windows.h>
// These need windows.h first.
#include <aclapi.h>
#include <sddl.h>

#include <memory>
#include <system_error>

#include <fmt/core.h>

#include "cli/private_file.h"

namespace replicate::cli {
namespace {

struct FreeLocal {
  void operator()(void* block) const { LocalFree(block); }
};
using LocalBlock = std::unique_ptr<void, FreeLocal>;

[[noreturn]] void fail(const std::string& what, DWORD cause = GetLastError()) {
  throw std::system_error(static_cast<int>(cause), std::system_category(), what);
}

// Returns the security identifier of the user who runs this process, as text.
std::string current_user() {
  struct {
    TOKEN_USER token;
    BYTE room_for_identifier[SECURITY_MAX_SID_SIZE];
  } user{};
  HANDLE token = nullptr;
  DWORD size = 0;
  char* text = nullptr;
  const bool known = OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token) != 0 &&
                     GetTokenInformation(token, TokenUser, &user, sizeof(user), &size) != 0 &&
                     ConvertSidToStringSidA(user.token.User.Sid, &text) != 0;
  const DWORD cause = GetLastError();
  if (token != nullptr) CloseHandle(token);
  if (!known) fail("cannot tell which user this is", cause);
  const LocalBlock owned(text);
  return text;
}

// The list inherits nothing from the folder (P). It gives the user all rights (FA), and may let everyone (WD) read
// (FR).
LocalBlock security_for(Readers readers) {
  const std::string list =
      fmt::format("D:P(A;;FA;;;{}){}", current_user(), readers == Readers::Owner ? "" : "(A;;FR;;;WD)");
  PSECURITY_DESCRIPTOR descriptor = nullptr;
  if (ConvertStringSecurityDescriptorToSecurityDescriptorA(list.c_str(), SDDL_REVISION_1, &descriptor, nullptr) == 0)
    fail("cannot make a key file's permissions");
  return LocalBlock(descriptor);
}

bool lets_everyone_read(const ACCESS_ALLOWED_ACE& entry) {
  if (entry.Header.AceType != ACCESS_ALLOWED_ACE_TYPE || (entry.Mask & FILE_READ_DATA) == 0) return false;
  PSID who = const_cast<DWORD*>(&entry.SidStart);
  return IsWellKnownSid(who, WinWorldSid) != 0 || IsWellKnownSid(who, WinAuthenticatedUserSid) != 0 ||
         IsWellKnownSid(who, WinBuiltinUsersSid) != 0;
}

}  // namespace

void create_key_file(const std::string& path, std::string_view text, Readers readers) {
  const LocalBlock security = security_for(readers);
  SECURITY_ATTRIBUTES attributes{sizeof(attributes), security.get(), FALSE};
  HANDLE file = CreateFileA(path.c_str(), GENERIC_WRITE, 0, &attributes, CREATE_NEW, FILE_ATTRIBUTE_NORMAL, nullptr);
  if (file == INVALID_HANDLE_VALUE) {
    const DWORD cause = GetLastError();
    if (cause == ERROR_FILE_EXISTS) throw KeyFileExists(path);
    fail("cannot create " + path, cause);
  }
  DWORD size = 0;
  const bool written =
      WriteFile(file, text.data(), static_cast<DWORD>(text.size()), &size, nullptr) != 0 && FlushFileBuffers(file) != 0;
  const DWORD cause = GetLastError();
  CloseHandle(file);
  if (written) return;
  DeleteFileA(path.c_str());
  fail("cannot write " + path, cause);
}

std::optional<std::string> command_to_make_private(const std::string& path) {
  ACL* list = nullptr;
  PSECURITY_DESCRIPTOR descriptor = nullptr;
  if (GetNamedSecurityInfoA(path.c_str(), SE_FILE_OBJECT, DACL_SECURITY_INFORMATION, nullptr, nullptr, &list, nullptr,
                            &descriptor) != ERROR_SUCCESS) {
    return std::nullopt;
  }
  const LocalBlock owned(descriptor);
  bool open = list == nullptr;  // A file without a list is open to all.
  void* entry = nullptr;
  for (DWORD i = 0; !open && GetAce(list, i, &entry) != 0; ++i)
    open = lets_everyone_read(*static_cast<const ACCESS_ALLOWED_ACE*>(entry));
  if (!open) return std::nullopt;
  return fmt::format(R"(icacls "{}" /inheritance:r /grant:r *{}:F)", path, current_user());
}

}  // namespace replicate::cli
