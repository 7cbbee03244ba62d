// Takes over the terminal for a full-screen game. The view reads keys from it and writes to it in each frame.
#pragma once

#include <string>
#include <string_view>

namespace cycles {

// While a Terminal exists, the program has the whole screen and gets each key as it is typed. Only one may exist at a
// time. On a signal that asks or forces the program to end, the terminal is restored at once, and the signal then has
// the effect that it had before.
class Terminal {
 public:
  struct Size {
    int columns = 0;
    int rows = 0;

    bool operator==(const Size&) const = default;
  };

  // Whether there is a terminal to take over. This is also false for a job in the background, which the system would
  // stop if it touched the terminal.
  static bool is_available();

  Terminal();
  ~Terminal();
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;

  static Size size();
  // Returns what has been typed since the last call. It never waits.
  static std::string read();
  static void write(std::string_view text);
};

}  // namespace cycles
