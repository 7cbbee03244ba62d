// The scripted game as a module. It ends the server a few ticks after a client has joined, unless told to --stay.
#include <replicate/module.h>

#include "game.h"

namespace frozen {

class Served : public Harbour {
 public:
  Served(rep::World world, rep::ModuleContext context) : Harbour(world), context_(context) {
    for (const std::string word : context.arguments()) {
      context.log("argument " + word, rep::LogLevel::Warning);
      stays_ = stays_ || word == "--stay";
    }
  }

  void step(rep::Step step) {
    Harbour::step(step);
    if (context_.drain_left()) context_.log("draining");
    if (guest && !stays_ && ++ticks_ == 10) context_.stop("the match is over");
  }

 private:
  rep::ModuleContext context_;
  bool stays_ = false;
  int ticks_ = 0;
};

}  // namespace frozen

REPLICATE_MODULE(frozen::net::schema(), frozen::Served)
