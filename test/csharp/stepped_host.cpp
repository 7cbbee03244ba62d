// stepped_host [SPEED]: the tutorial's C++ game on loopback UDP, with a clock that its client keeps. So the two stay in
// step however busy the machine is. SPEED scales the movement, to make the client's rule a wrong one.
//
// It prints its address. Then it reads one time in milliseconds from each line, runs a frame at that time, and prints
// the bytes that it has received and sent in all.
#include <chrono>
#include <iostream>
#include <string>

#include <replicate/host.h>
#include <replicate/udp.h>

#include "game.h"

int main(int argc, char** argv) {
  const float speed = argc > 1 ? std::stof(argv[1]) : 1;
  replicate::Host host(coop::net::schema(), coop::Game::config);
  coop::Game game(host.world());
  if (const replicate::Error error = host.listen(replicate::udp("127.0.0.1:0"))) {
    std::cerr << error.message() << '\n';
    return 1;
  }
  std::cout << host.address() << '\n' << std::flush;
  for (long now = 0; std::cin >> now;) {
    host.receive(std::chrono::milliseconds(now));
    for (replicate::Step step : host.steps()) {
      step.dt *= speed;
      game.step(step);
    }
    host.flush();
    std::cout << host.stats().bytes_in << ' ' << host.stats().bytes_out << '\n' << std::flush;
  }
}
