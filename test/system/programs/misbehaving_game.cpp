// A game that misbehaves in the ways that the variable MISBEHAVE lists. Some of them use the file that MISBEHAVE_FILE
// names.
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <limits>
#include <stdexcept>
#include <thread>
#include <vector>

#include <replicate/module.h>

#include "values.net.h"

namespace {

namespace rep = replicate;

bool told(std::string_view word) { return std::string_view(std::getenv("MISBEHAVE")).find(word) != std::string::npos; }

rep::Schema load_schema() {
  if (told("schema")) throw std::runtime_error("the rules are lost");
  return values::net::schema();
}

void fail_if_told(std::string_view word) {
  if (told(word)) throw std::runtime_error("the " + std::string(word) + " broke");
}

// Like the library's own functions, this lets no exception out.
void exhaust_memory() noexcept { ::operator delete(::operator new(std::numeric_limits<std::ptrdiff_t>::max())); }

class MisbehavingGame {
 public:
  MisbehavingGame(rep::World, rep::ModuleContext context) : context_(context) {
    if (!told("linger")) return;
    context.log("loading");
    while (std::filesystem::exists(std::getenv("MISBEHAVE_FILE")))
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  ~MisbehavingGame() noexcept(NOEXCEPT) { fail_if_told("destructor"); }

  void step(rep::Step /*step*/) {
    if (++steps_ == 2 && told("flood")) std::ofstream(std::getenv("MISBEHAVE_FILE")) << "flooded";
    if (steps_ != 1) return;
    if (told("chatter")) say(2000, rep::LogLevel::Info);
    if (told("flood")) say(20'000, rep::LogLevel::Info);
    if (told("threads")) {
      std::vector<std::thread> threads(3);
      for (std::thread& thread : threads) thread = std::thread([this] { say(500, rep::LogLevel::Error); });
      say(500, rep::LogLevel::Error);
      for (std::thread& thread : threads) thread.join();
    }
    if (told("fatal")) rep_fatal("a bug in the game");
    if (told("memory")) exhaust_memory();
    if (told("crash")) std::raise(SIGSEGV);
    fail_if_told("step");
  }

 private:
  void say(int lines, rep::LogLevel level) const {
    for (int i = 0; i < lines; ++i) context_.log("line " + std::to_string(i) + ' ' + std::string(1000, '.'), level);
  }

  rep::ModuleContext context_;
  int steps_ = 0;
};

}  // namespace

REPLICATE_MODULE(load_schema(), MisbehavingGame)
