// A game that obeys the files in the folder that its argument names: "hang", "throw" and "stop".
#include <chrono>
#include <filesystem>
#include <stdexcept>
#include <thread>

#include <replicate/module.h>

#include "values.net.h"

namespace {

namespace rep = replicate;

class FileDrivenGame {
 public:
  FileDrivenGame(rep::World, rep::ModuleContext context) : context_(context), folder_(context.arguments().front()) {
    if (told("throw")) throw std::runtime_error("the level is missing");
  }

  void step(rep::Step) {
    while (told("hang")) std::this_thread::sleep_for(std::chrono::milliseconds(20));
    if (told("throw")) throw std::runtime_error("the step failed");
    if (told("stop")) context_.stop("the match is over");
  }

 private:
  bool told(const char* order) const { return std::filesystem::exists(folder_ / order); }

  rep::ModuleContext context_;
  std::filesystem::path folder_;
};

}  // namespace

REPLICATE_MODULE(values::net::schema(), FileDrivenGame)
