#include "terminal.h"

#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <stdexcept>

namespace cycles {
namespace {

// kEnter switches to the alternate screen, hides the cursor and turns line wrapping off. kLeave undoes all three.
constexpr std::string_view kEnter = "\x1b[?1049h\x1b[?25l\x1b[?7l";
constexpr std::string_view kLeave = "\x1b[0m\x1b[?7h\x1b[?25h\x1b[?1049l";

constexpr std::array kSignals{SIGINT,  SIGTERM, SIGHUP,  SIGQUIT, SIGPIPE, SIGALRM, SIGUSR1, SIGUSR2,
                              SIGXCPU, SIGXFSZ, SIGABRT, SIGSEGV, SIGBUS,  SIGFPE,  SIGILL,  SIGTRAP};

std::atomic<bool> taken{false};
termios original{};
std::array<struct sigaction, NSIG> earlier{};

bool write_some(std::string_view& text) {
  const ssize_t written = ::write(STDOUT_FILENO, text.data(), text.size());
  if (written > 0) text.remove_prefix(written);
  return written > 0 && !text.empty();
}

// Restores the terminal. A signal handler calls this, so it may use only functions that are safe there.
void give_back() {
  if (!taken.exchange(false)) return;
  for (std::string_view rest = kLeave; write_some(rest);) {
  }
  tcsetattr(STDIN_FILENO, TCSAFLUSH, &original);
}

void on_signal(int number) {
  give_back();
  sigaction(number, &earlier[number], nullptr);
  std::raise(number);
}

}  // namespace

bool Terminal::is_available() { return isatty(STDOUT_FILENO) != 0 && tcgetpgrp(STDIN_FILENO) == getpgrp(); }

Terminal::Terminal() {
  if (tcgetattr(STDIN_FILENO, &original) != 0) throw std::runtime_error("cannot use the terminal; try --headless");
  struct sigaction action {};
  action.sa_handler = on_signal;
  sigfillset(&action.sa_mask);
  for (const int number : kSignals) {
    sigaction(number, nullptr, &earlier[number]);
    if (earlier[number].sa_handler != SIG_IGN) sigaction(number, &action, nullptr);
  }
  termios raw = original;
  raw.c_lflag &= ~tcflag_t{ICANON | ECHO};
  // Turn off Ctrl-S and Ctrl-Z. A player whose output or process is suspended would be cut out of the ring.
  raw.c_iflag &= ~tcflag_t{IXON};
  raw.c_cc[VSUSP] = _POSIX_VDISABLE;
  raw.c_cc[VMIN] = 0;
  raw.c_cc[VTIME] = 0;
  taken = true;
  tcsetattr(STDIN_FILENO, TCSANOW, &raw);
  write(kEnter);
}

Terminal::~Terminal() { give_back(); }

Terminal::Size Terminal::size() {
  winsize window{};
  if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) != 0 || window.ws_col == 0) return {80, 24};
  return {window.ws_col, window.ws_row};
}

std::string Terminal::read() {
  std::array<char, 256> typed{};
  const ssize_t count = taken ? ::read(STDIN_FILENO, typed.data(), typed.size()) : 0;
  return {typed.data(), count > 0 ? static_cast<std::size_t>(count) : 0};
}

void Terminal::write(std::string_view text) {
  while (taken && write_some(text)) {
  }
}

}  // namespace cycles
