/* Runs a program, and gives it a console event as Windows does: on a new thread that starts in CtrlRoutine.
 * GenerateConsoleCtrlEvent would not do, since it cannot send the events of closing and shutting down.
 *
 * Usage: console_event EVENT TRIGGER COMMAND_LINE
 *
 * EVENT is a number such as CTRL_C_EVENT, and is sent once the file TRIGGER exists. The exit status is the program's.
 */
#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

enum { kNotSent = 100, kEndedByWindows = 101 };

static int fail(const char* what) {
  fprintf(stderr, "console_event: cannot %s: error %lu\n", what, GetLastError());
  return kNotSent;
}

static int send_event(HANDLE process, DWORD event) {
  const FARPROC routine = GetProcAddress(GetModuleHandleW(L"kernelbase.dll"), "CtrlRoutine");
  if (routine == NULL) return 0;
  HANDLE thread = CreateRemoteThread(process, NULL, 0, (LPTHREAD_START_ROUTINE)(void (*)(void))routine,
                                     (void*)(ULONG_PTR)event, 0, NULL);
  if (thread == NULL) return 0;
  if (event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT) return 1;
  /* After the other events, Windows ends the process when its handler returns. */
  WaitForSingleObject(thread, INFINITE);
  TerminateProcess(process, kEndedByWindows);
  return 1;
}

int wmain(int argc, wchar_t** argv) {
  if (argc != 4) return kNotSent;
  STARTUPINFOW startup = {.cb = sizeof(startup),
                          .dwFlags = STARTF_USESTDHANDLES,
                          .hStdInput = GetStdHandle(STD_INPUT_HANDLE),
                          .hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE),
                          .hStdError = GetStdHandle(STD_ERROR_HANDLE)};
  PROCESS_INFORMATION child;
  if (!CreateProcessW(NULL, argv[3], NULL, NULL, TRUE, 0, NULL, NULL, &startup, &child)) return fail("start it");

  while (WaitForSingleObject(child.hProcess, 20) == WAIT_TIMEOUT) {
    if (GetFileAttributesW(argv[2]) == INVALID_FILE_ATTRIBUTES) continue;
    if (send_event(child.hProcess, wcstoul(argv[1], NULL, 10))) break;
    const int status = fail("send the event");
    TerminateProcess(child.hProcess, kNotSent);
    return status;
  }
  DWORD status = 0;
  WaitForSingleObject(child.hProcess, INFINITE);
  GetExitCodeProcess(child.hProcess, &status);
  return (int)status;
}
