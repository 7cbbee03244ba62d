#include "sim/recording/village.h"

#include <unistd.h>

#include <filesystem>
#include <fstream>

namespace village {

void Audience::frame(rep::Time elapsed) {
  client.receive(now_ += elapsed);
  for (auto notice = rep::detail::sized<rep_client_notice>(); rep_client_poll(client.handle(), &notice);) {
    if (notice.kind == REP_CLIENT_NOTICE_MESSAGE) {
      messages.push_back(*static_cast<const std::uint32_t*>(notice.value));
    } else if (notice.kind == REP_CLIENT_NOTICE_APPEARED) {
      EXPECT_TRUE(appeared_.insert(notice.id).second);
    } else if (notice.kind == REP_CLIENT_NOTICE_VANISHED) {
      EXPECT_EQ(appeared_.erase(notice.id), 1);
      vanishings.push_back(notice.cause);
    } else if (notice.id == 0) {
      others.push_back(notice.kind);
      ending = rep::detail::view(notice.reason);
    }
  }
  client.flush();
}

Picture Audience::picture() const {
  Picture picture;
  for (const rep::AnyId id : client.latest()) picture[id] = client.json(id);
  return picture;
}

TemporaryFile::TemporaryFile() {
  static int count = 0;
  path = testing::TempDir() + "village-" + std::to_string(getpid()) + "-" + std::to_string(++count) + ".recording";
}

TemporaryFile::~TemporaryFile() { std::filesystem::remove(path); }

std::vector<std::uint8_t> TemporaryFile::read() const {
  std::ifstream in(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(in), {}};
}

void TemporaryFile::write(const std::vector<std::uint8_t>& bytes) const {
  std::ofstream(path, std::ios::binary) << std::string(bytes.begin(), bytes.end());
}

Village::Village(const rep::HostConfig& config) : host(net::schema(), config) {
  host.receive(now_ -= kTick);
  frame({}, 0);
}

void Village::record(rep::Time keep) { ASSERT_EQ(recorder.start(world, {file.path, keep}).message(), ""); }

void Village::frame(const std::function<void()>& act, int steps) {
  host.receive(now_ += steps * kTick);
  for ([[maybe_unused]] const rep::Step step : host.steps()) {
    for (auto notice = rep::detail::sized<rep_world_notice>(); rep_world_poll(world.handle(), &notice);) {
    }
    if (act) act();
  }
  host.flush();
  for (Audience& player : players) player.frame(steps * kTick);
}

void Village::frames(int count, const std::function<void()>& act) {
  for (int i = 0; i < count; ++i) frame(act);
}

rep::Connection Village::join() {
  Audience& player = players.emplace_back();
  player.client.set_smoothing({.prediction = false, .interpolation = false});
  player.client.connect(host.local());
  for (int i = 0; i < 10 && !player.client.ready(); ++i) frame();
  EXPECT_TRUE(player.client.ready());
  return player.client.connection();
}

rep::Playback Village::open() {
  EXPECT_EQ(recorder.close().message(), "");
  rep::Playback playback;
  EXPECT_EQ(playback.open(file.path).message(), "");
  return playback;
}

Picture Village::picture(rep::Space space) const {
  Picture picture;
  for (const rep::AnyId id : world.all()) {
    const bool is_there = space == rep::all_spaces || world.space(id) == space || world.space(id) == rep::all_spaces;
    if (!is_there || world.find(id.as<net::Ledger>()) != nullptr) continue;
    std::string json(world.json(id));
    if (const std::size_t secret = json.find(R"(,"secret":)"); secret != std::string::npos)
      json.replace(secret, std::string::npos, "}");
    picture[id] = json;
  }
  return picture;
}

void RandomGame::step() {
  std::erase_if(objects_, [&](rep::AnyId id) { return !world_.alive(id); });
  for (std::uint32_t left = random_.one_of({0, 1, 2, 6}); left != 0; --left) {
    const std::uint32_t choice = random_.below(20);
    const rep::AnyId id = objects_.empty() ? rep::AnyId() : random_.pick(objects_);
    if (objects_.size() < 8 || (choice < 2 && objects_.size() < 40)) {
      spawn();
    } else if (choice < 4) {
      change(id.as<net::Walker>());
      if (choice == 3) world_.destroy(id);
    } else if (choice < 11) {
      change(id.as<net::Walker>());
    } else if (choice < 17) {
      change_rules(id);
    } else {
      send(id);
    }
  }
  for (const auto& [id, velocity] : velocities_) {
    if (net::Walker* walker = world_.edit(id)) {
      walker->at = {walker->at.x + velocity.x, walker->at.y + velocity.y};
      walker->yaw += velocity.x;
    }
  }
}

net::Point RandomGame::any_point() {
  const auto x = static_cast<float>(random_.between(-60, 60));
  return {x, static_cast<float>(random_.between(-60, 60))};
}

rep::Connection RandomGame::any_player() {
  std::vector<rep::Connection> players = world_.connections();
  players.emplace_back();
  return random_.pick(players);
}

void RandomGame::spawn() {
  const std::uint32_t choice = random_.below(10);
  const rep::AnyId other = objects_.empty() ? rep::AnyId() : random_.pick(objects_);
  if (choice < 6) {
    net::Walker walker{.at = any_point(), .secret = "unseen"};
    objects_.push_back(world_.spawn(walker, {.owner = any_player(), .view_radius = 40}));
  } else if (choice == 6) {
    objects_.push_back(world_.spawn(net::Hat{.wearer = other, .size = random_.byte()}));
  } else if (choice == 7) {
    objects_.push_back(world_.spawn(net::Sign{.text = "Inn"}, {.space = any_space()}));
  } else if (choice == 8) {
    objects_.push_back(world_.spawn(net::Diary{.text = "Dear diary"}, {.owner = any_player()}));
  } else {
    objects_.push_back(world_.spawn(net::Ledger{.text = "unseen"}));
  }
}

void RandomGame::change(rep::Id<net::Walker> id) {
  net::Walker* walker = world_.edit(id);
  if (walker == nullptr) return;
  const net::Point point = any_point();
  const std::string text = std::to_string(random_.below(5));
  switch (random_.below(9)) {
    case 0:
      velocities_[id] = {point.x / 200, point.y / 200};
      break;
    case 1:
      velocities_.erase(id);
      break;
    case 2:
      walker->at = point;
      world_.teleport(id);
      break;
    case 3:
      walker->turn = {point.x, point.y, 1, 7};
      walker->weight = point.x / 3.0;
      break;
    case 4:
      walker->steps.resize(random_.below(300) + 1);
      walker->steps.edit(random_.below(walker->steps.size())) = random_.byte();
      break;
    case 5:
      walker->items[text].count = random_.byte();
      walker->items[text].worth = random_.byte();
      break;
    case 6:
      walker->items.erase(text);
      break;
    case 7:
      walker->mood = static_cast<net::Mood>(random_.below(3));
      walker->name = text;
      walker->friend_ = random_.pick(objects_);
      break;
    default:
      walker->plan = text;
      walker->gold = random_.byte();
  }
}

void RandomGame::change_rules(rep::AnyId id) {
  const rep::Connection player = any_player();
  switch (random_.below(8)) {
    case 0:
      return world_.set_owner(id, player);
    case 1:
      return world_.set_team(id, {random_.below(3)});
    case 2:
      return world_.set_team(player, {random_.below(3)});
    case 3:
      return random_.chance(0.5) ? world_.hide(id) : world_.reset_visibility(id);
    case 4:
      return world_.show(id, player);
    case 5:
      return world_.hide(id, player);
    case 6:
      return world_.set_space(id, spaces_ > 1 && random_.chance(0.2) ? rep::all_spaces : any_space());
    default:
      if (random_.chance(0.3)) world_.travel(player, any_space());
  }
}

void RandomGame::send(rep::AnyId id) {
  const net::Shout shout{.number = ++messages_, .text = "Ho", .about = id};
  const std::uint32_t choice = random_.below(5);
  const bool is_watched = choice == 2 && world_.alive(id) && world_.find(id.as<net::Ledger>()) == nullptr;
  if (choice < 2 || is_watched) public_messages.push_back(messages_);
  if (choice == 0) world_.send(rep::everyone.in(any_space()), shout);
  if (choice == 1) {
    const rep::Space space = any_space();
    world_.send(rep::nearby.in(space), net::Bang{messages_, any_point()});
  }
  if (is_watched) world_.send(rep::watchers(id), shout);
  if (choice == 3) world_.send(any_player(), shout);
  if (choice == 4) world_.send(rep::Team{1}, shout);
}

bool holds_text(std::span<const std::uint8_t> bytes, std::string_view text) {
  for (unsigned shift = 0; shift < 8; ++shift) {
    std::string shifted;
    for (std::size_t i = 0; i + 1 < bytes.size(); ++i)
      shifted.push_back(static_cast<char>((bytes[i] | bytes[i + 1] << 8U) >> shift));
    if (shifted.find(text) != std::string::npos) return true;
  }
  return false;
}

}  // namespace village
