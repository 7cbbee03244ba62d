// The host's side of Cubes: the game's rules, and its verdicts on what clients ask for. The dedicated server loads it
// as a module, and a listen server or a test calls it directly.
//
// The host's loop calls step() once for each tick, between Host::receive() and Host::flush(). A step first passes what
// the clients sent to the on() handlers, and then moves the players and the things.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>

#include <replicate/recording.h>
#include <replicate/world.h>

#include "kill_cam_sender.h"
#include "level_editor.h"
#include "random.h"

namespace cubes {

namespace rep = replicate;

// How far a client sees, in metres.
inline constexpr float kViewRadius = 40;
// A client that has no player yet looks at the middle of the island.
inline constexpr rep::Viewpoint kSpectatorView{.at = {64, 64, 36}, .radius = kViewRadius};
// A client may have two players, for a split screen.
inline constexpr std::size_t kControllersPerClient = 2;
// How far a player can reach, in metres from the eyes to the middle of a cube or a pickup.
inline constexpr float kReach = 5;
// The least time between two shots, in seconds.
inline constexpr float kFireInterval = 0.4F;
// The least time between two uses of the hands (building, digging or picking up), in seconds.
inline constexpr float kHandInterval = 0.15F;

struct Options {
  std::uint32_t seed = 1;
  // How many cubes to change before anyone joins, to make the first download larger. See LevelEditor::scatter.
  std::size_t modifications = 0;
  // How much of the past the recorder keeps for a SpectatorHost. It always keeps enough for the kill-cam.
  rep::Time keep = {};
};

class Game {
 public:
  using Verdict = rep::Verdict<net::Refusal>;

  // The level is far wider than it is high, so height plays no part in who sees what.
  static constexpr rep::HostConfig config{
      .tick_rate = 30, .max_connections = 64, .axes = rep::Axes::XY, .grace = std::chrono::seconds(20)};

  // A world that was loaded from a save keeps its level and things, whatever the options say.
  explicit Game(rep::World world, const Options& options = {});

  void step(rep::Step step);
  const Level& level() const { return editor_.level(); }
  const rep::Recorder& recorder() const { return recorder_; }

  void on(rep::From<net::Hello> hello);
  void on(rep::Joined joined);
  void on(const rep::Left& left);
  Verdict on(rep::From<net::AddController> command);
  Verdict on(rep::From<net::Respawn> command);
  Verdict on(rep::From<net::AskKillCam> command);
  Verdict on(rep::From<net::PlaceCube> request);
  Verdict on(rep::From<net::RemoveCube> request);
  Verdict on(rep::From<net::Fire> request);
  Verdict on(rep::From<net::PickUp> request);

 private:
  using ControllerId = rep::Id<net::PlayerController>;

  struct Visitor {
    // The name in its hello, which may be empty.
    std::string name;
    // How many controllers it has got back from a save, and has not yet asked for.
    std::size_t returned_seats = 0;
  };

  // Returns the reason why `sender` may not act through this controller now, or nothing if it may. `wait` names the
  // controller's cooldown timer for the action.
  std::optional<net::Refusal> check_actor(rep::Connection sender, ControllerId id,
                                          float net::PlayerController::*wait) const;
  // The same for what only a dead player may ask.
  std::optional<net::Refusal> check_dead(rep::Connection sender, ControllerId id) const;
  void keep_seats();
  void spawn_player(ControllerId id);
  net::Position spawn_point();
  bool anyone_in(const Box& box) const;
  rep::Id<net::Thing> nearest_pickup(const Vec3& from) const;

  rep::World world_;
  LevelEditor editor_;
  Random random_;
  rep::Recorder recorder_;
  KillCamSender kill_cams_{world_, recorder_};
  std::unordered_map<rep::Connection, Visitor> visitors_;
};

}  // namespace cubes
