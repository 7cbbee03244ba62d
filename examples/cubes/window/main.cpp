// Cubes in a window. Playing alone, hosting and joining differ only in the endpoint that the client connects to.
//
// Each frame reads the keys, runs the host if it is in this process, takes in what the client has received, runs the
// client's steps and sends its inputs, and then draws. App::update() and App::draw() show the order.
#include <memory>
#include <stdexcept>

#include <fmt/core.h>

#include "graphs.h"
#include "hud.h"
#include "launch.h"
#include "local_host.h"
#include "scene.h"
#include "window.h"

namespace cubes {
namespace {

namespace cli = rep::cli;

constexpr rep::Time kShortestFrame = rep::Time(std::chrono::seconds(1)) / 120;
constexpr rep::Time kLongestGoodbye = std::chrono::seconds(2);

class App {
 public:
  // `host` is null when the host runs in another process.
  App(const Launch& launch, LocalHost* host)
      : host_(host),
        settings_(launch.settings),
        session_(host != nullptr ? host->endpoint() : rep::udp(*launch.join, launch.encryption), launch.name,
                 launch.token, settings_) {}

  void run(const cli::StopCondition& stop) {
    rep::Time last = cli::now();
    while (!stop.reached()) {
      const rep::Time now = cli::now();
      const auto elapsed = static_cast<float>(cli::in_seconds(now - last));
      last = now;
      if (!update(now, elapsed)) break;
      draw(elapsed);
      cli::sleep_until(now + kShortestFrame);
    }
    leave();
  }

  // Prints the run's totals. Throws instead if the connection ended for any reason but that the player or the host
  // chose to end it.
  void report() const {
    if (const std::optional<rep::Error>& ending = session_.ending()) {
      if (ending->code() != rep::Code::HostClosed) throw std::runtime_error(ending->message());
      cli::log(ending->message());
    } else if (!playing_) {
      cli::log("left before the game began");
    }
    const rep::ClientStats stats = session_.client().stats();
    fmt::print("{} frames, {} steps, {} corrections\n", frames_, stats.steps, stats.corrections);
  }

  Canvas& canvas() { return canvas_; }

 private:
  // Disconnects, and keeps the client running for a while, because its goodbye may have to be sent again. The wait is
  // limited, so that a host that has gone does not keep the player waiting.
  void leave() {
    session_.leave();
    for (const rep::Time end = cli::now() + kLongestGoodbye; !session_.client().closed() && cli::now() < end;) {
      cli::sleep_until(cli::now() + kShortestFrame);
      session_.continue_leaving(cli::now());
    }
  }

  // Does all of a frame but the drawing. Returns false when the game is over.
  bool update(rep::Time now, float elapsed) {
    const Pad pad = read_pad(settings_, elapsed);
    session_.apply(settings_);
    if (host_ != nullptr) host_->run(now);
    session_.receive(now, elapsed);
    pilot_.drive(session_, pad, elapsed);
    graphs_.record(session_.client().stats(), elapsed);
    if (const net::Player* player = session_.player(); player != nullptr && !playing_) {
      cli::log("playing as " + player->name.str());
      playing_ = true;
    }
    return !pad.quit && !session_.ending();
  }

  void draw(float elapsed) {
    if (playing_) {
      scene_.draw(session_, pilot_, settings_.ghosts, elapsed);
      draw_hud(canvas_, session_, settings_);
      if (settings_.graphs) graphs_.draw(canvas_);
    } else {
      draw_loading(canvas_, session_.client());
    }
    window_.show(canvas_);
    ++frames_;
  }

  Window window_;
  LocalHost* host_;
  Settings settings_;
  Session session_;
  Pilot pilot_;
  Canvas canvas_;
  Scene scene_{canvas_};
  Graphs graphs_;
  bool playing_ = false;
  std::uint64_t frames_ = 0;
};

int play(cli::Arguments arguments) {
  const std::optional<Launch> launch = read_launch(arguments);
  if (!launch) return cli::kSuccess;
  const cli::StopCondition stop(launch->length);
  const std::unique_ptr<LocalHost> host = launch->join ? nullptr : std::make_unique<LocalHost>();
  if (launch->listen) host->listen(rep::udp(*launch->listen, launch->encryption));

  App app(*launch, host.get());
  app.run(stop);
  if (host) host->close();
  if (launch->screenshot) save_bmp(app.canvas(), *launch->screenshot);
  app.report();
  return cli::kSuccess;
}

}  // namespace
}  // namespace cubes

int main(int argc, char** argv) { return replicate::cli::run_program(cubes::kProgram, argc, argv, cubes::play); }
