// The programs' system calls on Windows.
#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include <atomic>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <thread>

#include "cli/system.h"

namespace replicate::cli::system {
namespace {

// This is CREATE_WAITABLE_TIMER_HIGH_RESOLUTION, which older SDKs lack.
constexpr DWORD kHighResolution = 2;

std::atomic<StopHandler> stop_handler{nullptr};

// Windows calls this on a new thread for each event.
BOOL WINAPI on_console_event(DWORD event) {
  if (!stop_handler.load()(event == CTRL_BREAK_EVENT ? StopSignal::Terminate : StopSignal::Interrupt)) return FALSE;
  // After any other event Windows ends the process as soon as this returns, or else after about five seconds. So the
  // thread waits here, until the main thread has finished and ends the process itself.
  if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT) Sleep(INFINITE);
  return TRUE;
}

}  // namespace

const char* const kHomeVariable = "USERPROFILE";
const bool kPathsAreBytes = false;

void prepare_output() {
  _setmode(_fileno(stdout), _O_BINARY);
  _setmode(_fileno(stderr), _O_BINARY);
  // The code page belongs to the console, which outlives the program.
  static const UINT earlier = GetConsoleOutputCP();
  if (SetConsoleOutputCP(CP_UTF8) != 0) std::atexit([] { SetConsoleOutputCP(earlier); });
}

// Windows has no such limit.
void allow_many_sockets() {}

// An ordinary sleep ends on a tick of the system's timer, which by default comes every 15.6 ms.
void sleep_for(Time span) {
  using Units = std::chrono::duration<LONGLONG, std::ratio<1, 10'000'000>>;
  if (span <= Time{}) return;
  HANDLE timer = CreateWaitableTimerExW(nullptr, nullptr, kHighResolution, TIMER_ALL_ACCESS);
  if (timer == nullptr) return std::this_thread::sleep_for(span);
  LARGE_INTEGER due{};
  due.QuadPart = -std::chrono::ceil<Units>(span).count();  // A negative time counts from now.
  if (SetWaitableTimer(timer, &due, 0, nullptr, nullptr, FALSE) != 0) WaitForSingleObject(timer, INFINITE);
  CloseHandle(timer);
}

std::tm local_calendar(std::time_t time) {
  std::tm result{};
  localtime_s(&result, &time);
  return result;
}

std::tm utc_calendar(std::time_t time) {
  std::tm result{};
  gmtime_s(&result, &time);
  return result;
}

void catch_stop_signals(StopHandler handler) {
  if (stop_handler.exchange(handler) == nullptr) SetConsoleCtrlHandler(on_console_event, TRUE);
}

void catch_hangup(StopHandler handler) { catch_stop_signals(handler); }

}  // namespace replicate::cli::system
