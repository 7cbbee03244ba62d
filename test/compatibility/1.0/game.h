// A scripted match of nine seconds. Each side notes what it hears, and not when.
#pragma once

#include <chrono>
#include <fstream>
#include <set>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#include <replicate/client.h>
#include <replicate/host.h>
#include <replicate/value.h>

#include "game.net.h"

namespace frozen {

namespace rep = replicate;
using namespace std::chrono_literals;

constexpr rep::Time kFrame = 50ms;
constexpr rep::Time kEnd = 9s;

inline void check(const rep::Error& error) {
  if (error) throw std::runtime_error(error.message());
}

inline std::string read(const std::string& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

class Notes {
 public:
  void add(std::string line) {
    if (line.size() > 1500) {
      std::uint32_t digest = 0;
      for (const unsigned char each : line) digest = digest * 31 + each;
      line = line.substr(0, 100) + "... digest " + std::to_string(digest);
    }
    lines.insert(line);
  }
  void once(const std::string& line) {
    if (!lines.contains(line)) add(line);
  }
  void add(const std::string& what, rep::Code code) { add(what + " " + std::to_string(static_cast<int>(code))); }
  template <class T>
  void add(const std::string& what, const T& value) {
    add(what + " " + rep::Traits<T>::name + " " + rep::to_json(value));
  }

  std::multiset<std::string> lines;
};

inline std::vector<std::uint8_t> ballast() {
  std::vector<std::uint8_t> bytes(5000);
  for (std::size_t i = 0; i < bytes.size(); ++i) bytes[i] = static_cast<std::uint8_t>(i % 251);
  return bytes;
}

inline net::Helm helm_for(int beat) {
  return {.rudder = static_cast<float>(beat % 5) / 4 - 0.5F,
          .tide = net::Tide::Ebb,
          .beat = beat,
          .turn = {0, 0.6F, 0, 0.8F},
          .toward = {std::uint64_t{1} << 32U | 2U},
          .horn = beat % 2 == 0};
}

class Harbour {
 public:
  static constexpr rep::HostConfig config{.tick_rate = 10, .build_id = "one", .grace = 5s};

  explicit Harbour(rep::World world) : world_(world), sample_(world.spawn(net::Sample{})) {
    for (const float x : {1.0F, 2.0F, 3.0F, 4.0F, 5.0F}) buoys_.push_back(world.spawn(net::Buoy{.at = {x, -x, 0}}));
    world.spawn(net::Lamp{.on = buoys_[1], .watts = 60});
    fill(*world.edit(sample_), 1);
  }

  void step(rep::Step step) {
    net::dispatch(world_, *this);
    for (auto [id, boat] : world_.all<net::Boat>()) {
      const net::Helm& helm = world_.input(id);
      if (helm.beat != 0 && inputs_.insert(rep::to_json(helm)).second) notes.add("input", helm);
    }
    if (step.tick >= 20 && step.tick < 26) drift();
    change(step.tick);
    announce(step.tick);
  }

  rep::Verdict<net::Why> on(rep::From<net::Hail> hail) {
    notes.add("hello", *hail);
    if (std::string_view(hail->name) == "pirate") return rep::refuse(net::Why::Banned);
    return rep::accept;
  }
  rep::Verdict<net::Why> on(rep::From<net::Ping> ping) {
    notes.add("request", *ping);
    if (ping->n < 0) return rep::refuse(net::Why::Busy);
    world_.spawn(ping, net::Lamp{.on = ping->buoy, .watts = 5});
    return rep::accept;
  }
  rep::Verdict<net::Why> on(rep::From<net::Load> load) {
    notes.add("command", *load);
    if (load->n != 2) return rep::accept;
    waiting_ = load;
    return rep::defer;
  }
  void on(rep::From<net::Shot> /*shot*/) {}
  void on(rep::Joined joined) {
    notes.add("joined");
    guest = joined.connection;
    world_.set_team(guest, rep::Team{1});
    world_.set_viewpoint(guest, {.at = {0, 0, 0}, .radius = 80});
  }
  void on(const rep::Away& away) { notes.add("away", away.error.code()); }
  void on(rep::Returned /*returned*/) { notes.add("returned"); }

  Notes notes;
  rep::Connection guest;

 private:
  void fill(net::Sample& sample, int n) {
    const auto real = static_cast<float>(n);
    sample.flag = n == 2;
    sample.tiny = static_cast<std::int8_t>(-100 - n);
    sample.octet = static_cast<std::uint8_t>(200 + n);
    sample.small = static_cast<std::int16_t>(-30000 + n);
    sample.word = static_cast<std::uint16_t>(60000 / n);
    sample.whole = -2000000000 / n;
    sample.count = 4000000000U + n;
    sample.large = -(std::int64_t{1} << 40U) * n;
    sample.huge = ~std::uint64_t{0} - n;
    sample.ranged = n - 4;
    sample.tide = n == 1 ? net::Tide::Ebb : net::Tide::Slack;
    sample.marks = n == 1 ? net::Marks::Wet | net::Marks::Lost : net::Marks::Cold;
    sample.single = real / 8;
    sample.precise = n * -1e100;
    sample.stepped = real * 2.3F;
    sample.offset = n * 2.0;
    sample.radians = real * 2;
    sample.degrees = real * 100;
    sample.turn = n == 1 ? net::Turn{0.6F, 0, -0.8F, 0} : net::Turn{0, 0.28F, 0, 0.96F};
    sample.rig = {.at = {real, -2.5F, 63}, .turn = sample.turn, .slots = {{{7, 99}, {sample.word, 1}}}};
    sample.name = n == 1 ? "caf\xc3\xa9" : "twelve bytes";
    sample.anything = buoys_[n];
    sample.buoy = buoys_[n + 1];
    sample.switches.push_back(n == 1);
    sample.levels.push_back(real / 3);
    sample.tides.push_back(sample.tide);
    sample.slots.push_back({sample.word, 3});
    sample.slots.push_back({9, sample.octet > 201 ? std::uint8_t{98} : std::uint8_t{0}});
    sample.tags.push_back(rep::String<7>("tag"));
    sample.buoys.push_back(buoys_[n]);
  }

  // Small steps, alike for all, which travel as low bits. The heading wraps.
  void drift() {
    for (auto [id, buoy] : world_.edit_all<net::Buoy>()) {
      buoy.at.x += 0.25F;
      buoy.at.y -= 0.03F;
      buoy.heading += 45;
    }
  }

  // Until tick 34 there is no input, and everything fits its packet.
  void change(rep::Tick tick) {
    if (tick == 12) world_.edit(sample_)->small += 3;
    if (tick == 14) fill(*world_.edit(sample_), 2);
    if (tick == 16) world_.edit(sample_)->slots.set(0, {1, 2});
    if (tick == 16) world_.edit(sample_)->slots.set(3, {3, 4});
    if (tick == 18) world_.edit(sample_)->tags.pop_back();
    if (tick == 28) world_.edit(buoys_[0])->at = {-40, 30, 1};
    if (tick == 28) world_.teleport(buoys_[0]);
    if (tick == 30) world_.destroy(buoys_[4]);
    if (tick == 32) world_.edit(buoys_[3])->at.x = 400;
    if (tick == 35) world_.spawn(net::Boat{.course = 1, .cargo = 2, .luck = 3}, {.owner = guest});
    if (tick == 35) world_.spawn(net::Boat{.course = 4, .cargo = 5}, {.team = {1}});
    if (tick == 35) world_.spawn(net::Boat{.course = 6, .cargo = 7});
    if (tick == 37) {
      net::Chart& chart = *world_.edit(world_.spawn(net::Chart{}));
      for (int i = 0; i < 500; ++i) chart.depths.push_back(i * i - 1000);
    }
    if (tick == 66) world_.edit(buoys_[2])->lit = true;
  }

  void announce(rep::Tick tick) {
    const std::vector<std::uint8_t> bytes = ballast();
    if (tick == 42) world_.send(rep::everyone, net::Report{.text = "heavy", .about = sample_, .bytes = bytes});
    if (tick == 52) world_.send(rep::nearby, net::Splash{.at = {1.2F, 2, -3}});
    if (tick == 55) world_.answer(waiting_, rep::refuse(net::Why::Busy));
    if (tick == 71) world_.send(guest, net::Report{.text = "while you were away"});
  }

  rep::World world_;
  rep::Id<net::Sample> sample_;
  std::vector<rep::Id<net::Buoy>> buoys_;
  rep::Pending<net::Load> waiting_;
  std::set<std::string> inputs_;
};

inline void run_frame(rep::Host& host, Harbour& harbour, rep::Time now) {
  if (now == 6000ms || now == 6400ms) host.set_paused(now == 6000ms);
  if (now == 8500ms) host.close("good night");
  host.receive(now);
  for (const rep::Step step : host.steps()) harbour.step(step);
  host.flush();
}

class Sailor {
 public:
  Sailor(rep::Endpoint endpoint, rep::Encoding encoding)
      : client(net::schema(), {.build_id = "one", .encoding = encoding}), endpoint_(std::move(endpoint)) {
    client.set_smoothing({.prediction = false, .interpolation = false});
  }

  void run_frame(rep::Time now) {
    if (now == 0ms) client.connect(endpoint_, net::Hail{.name = "pirate"});
    if (now == 500ms) client.connect(endpoint_, net::Hail{.name = "pilot"});
    client.receive(now);
    net::dispatch(client, *this);
    for (const rep::Time moment : {1150ms, 1550ms, 1950ms, 2350ms, 3400ms, 6300ms, 8400ms}) {
      if (now == moment) look(std::to_string(now / 1ms) + " ms:");
    }
    act(now);
    for ([[maybe_unused]] const rep::Step step : client.steps()) continue;
    client.flush();
  }

  void on(const net::Splash& splash) { notes.add("effect", splash); }
  void on(const net::Report& report) { notes.add("event", report); }
  void on(const rep::Changed<net::Buoy>& buoy) {
    if (buoy.changed(&net::Buoy::lit)) notes.add("lit", *buoy);
  }
  void on(const rep::Vanished<net::Buoy>& buoy) {
    notes.add("vanished " + std::to_string(buoy.id.bits) + " cause " + std::to_string(static_cast<int>(buoy.cause)));
  }
  void on(const rep::Outcome<net::Shot>& /*outcome*/) {}
  template <class T>
  void on(const rep::Outcome<T>& outcome) {
    notes.add("outcome " + std::to_string(outcome.ticket.id) + " status " +
              std::to_string(static_cast<int>(outcome.status)) + " " +
              (outcome.refusal ? std::string(name(*outcome.refusal)) : "-"));
  }
  void on(rep::Connected /*connected*/) { notes.add("connected"); }
  void on(rep::Ready /*ready*/) { notes.add("ready"); }
  void on(rep::Resumed /*resumed*/) { notes.add("resumed"); }
  void on(const rep::Disconnected& end) { notes.add("disconnected", end.error.code()); }

  rep::Client client;
  Notes notes;

 private:
  void look(const std::string& when) {
    if (client.paused()) notes.add(when + " paused");
    for (const rep::AnyId id : client.latest()) {
      notes.add(when + " " + std::to_string(id.bits) + (client.owns(id) ? " own " : " ") +
                std::string(client.json(id)));
    }
  }

  void act(rep::Time now) {
    const std::vector<std::uint8_t> bytes = ballast();
    const std::vector<net::Slot> slots{{1, 2}, {65535, 99}};
    const std::vector<rep::Text> tags{"fish", ""};
    for (auto [id, boat] : client.owned<net::Boat>()) {
      if (now >= 4s && now <= 5s && now % 500ms == 0ms) client.set_input(id, helm_for(static_cast<int>(now / 500ms)));
      if (now == 5500ms) client.set_input(id, {});
      if (now == 5600ms) client.resync(id);
    }
    if (now == 4000ms) client.send(net::Ping{.n = 1, .buoy = {std::uint64_t{1} << 32U | 2U}});
    if (now == 4100ms) client.send(net::Ping{.n = -1});
    if (now == 4200ms) client.send(net::Load{.n = 1, .bytes = bytes});
    if (now == 4500ms) client.send(net::Load{.n = 2, .slots = slots, .tags = tags});
    if (now == 6200ms) client.send(net::Load{.n = 3});
    if (now == 7050ms) client.send(net::Load{.n = 4});
  }

  rep::Endpoint endpoint_;
};

}  // namespace frozen
