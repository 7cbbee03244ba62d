// The server's system calls on Windows.
#include <windows.h>

#include <csignal>
#include <cstdio>
#include <future>
#include <thread>
#include <utility>

#include "server/process/system.h"

namespace replicate::server::system {
namespace {

void (*crash_action)() = nullptr;
LPTOP_LEVEL_EXCEPTION_FILTER earlier_filter = nullptr;

LONG WINAPI on_unhandled_exception(EXCEPTION_POINTERS* exception) {
  crash_action();
  return earlier_filter != nullptr ? earlier_filter(exception) : EXCEPTION_CONTINUE_SEARCH;
}

bool write_all(DWORD stream, std::string_view text) {
  for (DWORD written = 0; !text.empty(); text.remove_prefix(written)) {
    if (WriteFile(GetStdHandle(stream), text.data(), static_cast<DWORD>(text.size()), &written, nullptr) == 0)
      return false;
    if (written == 0) Sleep(1);  // A pipe that does not block is full.
  }
  return true;
}

}  // namespace

// Windows raises no signal for either.
void survive_file_limit() {}
void survive_closed_pipes() {}

void before_crash(void (*action)()) {
  crash_action = action;
  earlier_filter = SetUnhandledExceptionFilter(on_unhandled_exception);
  std::signal(SIGABRT, [](int /*number*/) { crash_action(); });
}

void write_to_standard_error(std::string_view text) { write_all(STD_ERROR_HANDLE, text); }

// Windows cannot be asked whether a pipe has room. So another thread writes, and is left behind if it takes too long.
bool write_to_standard_output(const std::string& text, Time timeout) {
  if (std::fflush(stdout) != 0) return false;
  std::packaged_task<bool()> write([text] { return write_all(STD_OUTPUT_HANDLE, text); });
  std::future<bool> written = write.get_future();
  std::thread(std::move(write)).detach();
  return written.wait_for(timeout) == std::future_status::ready && written.get();
}

std::shared_ptr<void> hold_memory(std::size_t bytes) {
  void* block = VirtualAlloc(nullptr, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
  if (block == nullptr) throw std::system_error(static_cast<int>(GetLastError()), std::system_category());
  return {block, [](void* held) { VirtualFree(held, 0, MEM_RELEASE); }};
}

std::error_code check_writable(const std::filesystem::path& folder) {
  HANDLE opened = CreateFileW(folder.c_str(), FILE_ADD_FILE, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                              nullptr, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, nullptr);
  if (opened == INVALID_HANDLE_VALUE) return {static_cast<int>(GetLastError()), std::system_category()};
  CloseHandle(opened);
  return {};
}

// The system's own words for these would mislead. For the first it says that the file was not found.
std::string load_failure(const std::error_code& error) {
  switch (error.value()) {
    case ERROR_MOD_NOT_FOUND:
      return "it needs a DLL that is neither beside it nor on the PATH, or was built for a server that links Replicate "
             "in another way";
    case ERROR_PROC_NOT_FOUND:
      return "it calls a function that this server's Replicate, or another DLL, does not have";
    case ERROR_BAD_EXE_FORMAT:
      return "it is not a DLL for this kind of processor";
    default:
      return error.message();
  }
}

}  // namespace replicate::server::system
