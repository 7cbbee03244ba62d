#include "fuzz/client_game.h"

#include <algorithm>
#include <cmath>
#include <string>

#include <fuzz.net.h>

#include "fuzz/arena.h"

namespace fuzz {
namespace {

// A frame that asks for more than this would freeze a real game.
constexpr int kMostSteps = 2000;

}  // namespace

ClientGame::ClientGame(const rep::ClientConfig& wire, std::string_view token, std::vector<Op>* sent)
    : client_(
          arena_schema(),
          {.encoding = wire.encoding, .max_size = 1U << 16U, .log = checking_log(), .wire_level = wire.wire_level}) {
  network_.sent = sent;
  client_.set_token(token);
  client_.set_corrections({.snap_distance = 5, .log = true});
  act(Act::Rejoin);
}

void ClientGame::play(const Op& op) {
  random_.activate();
  if (op.kind == Op::Kind::Act) return act(static_cast<Act>(op.argument % kActs));
  if (op.kind != Op::Kind::Frame) return network_.deliver(op);
  client_.receive(network_.advance(op));
  poll();
  for (const rep::AnyId id : client_.latest()) client_.set_predicted(id, (id.bits + client_.tick() / 8) % 4 != 0);
  int steps = 0;
  for (const rep::Step each : client_.steps()) {
    require(++steps <= kMostSteps, "a frame has too many steps");
    step(each);
  }
  draw();
  client_.flush();
}

void ClientGame::poll() {
  for (auto notice = rep::detail::sized<rep_client_notice>(); rep_client_poll(client_.handle(), &notice); ++heard_) {
    if (notice.kind == REP_CLIENT_NOTICE_MESSAGE) arena_validator().check(notice.type, notice.value);
    if (notice.kind == REP_CLIENT_NOTICE_CHANGED || notice.kind == REP_CLIENT_NOTICE_CORRECTED)
      arena_validator().check(notice.type, notice.before);
    if (notice.kind >= REP_CLIENT_NOTICE_APPEARED && notice.kind <= REP_CLIENT_NOTICE_REBOUND) follow(notice);
    if (notice.kind == REP_CLIENT_NOTICE_TRAVELED) {
      require(notice.space != REP_ALL_SPACES, "a client travelled to all spaces");
      ++traveled_;
    }
    check_printable(rep::detail::view(notice.reason), "a reason for disconnecting");
  }
}

// A game keeps a table of what has appeared, and trusts the notices to agree with it.
void ClientGame::follow(const rep_client_notice& notice) {
  arena_validator().check(notice.type, notice.value);
  require(notice.id != 0, "a notice names no object");
  if (notice.kind == REP_CLIENT_NOTICE_APPEARED) {
    return require(appeared_.emplace(notice.id, notice.type).second, "an object appeared twice");
  }
  const auto known = appeared_.find(notice.id);
  require(known != appeared_.end() && known->second == notice.type, "a notice names an object that has not appeared");
  if (notice.kind == REP_CLIENT_NOTICE_VANISHED) appeared_.erase(known);
}

void ClientGame::step(const rep::Step& step) {
  require(client_.paused() ? step.dt == 0 : step.dt > 0 && step.dt <= 1, "a step's length makes no sense");
  for (auto [id, avatar] : client_.predicted<net::Avatar>()) {
    arena_validator().check(rep::Traits<net::Avatar>::type, &avatar);
    if (!step.replay) client_.set_input(id, sample<net::Steer>());
    const net::Steer& steer = client_.input(id);
    arena_validator().check(rep::Traits<net::Steer>::type, &steer);
    avatar.at.x = std::clamp(avatar.at.x + steer.stick.x, -100.0F, 100.0F);
  }
}

void ClientGame::draw() {
  for (const rep_timeline timeline : {REP_TIMELINE_LATEST, REP_TIMELINE_SHOWN}) {
    for (const rep::TypeInfo& type : arena_objects()) {
      rep_cursor cursor{};
      rep_client_begin(client_.handle(), timeline, type.type, false, &cursor);
      while (rep_client_next(client_.handle(), &cursor)) arena_validator().check(type.type, cursor.value);
    }
  }
  require(std::isfinite(client_.shown_time()) && std::isfinite(client_.host_time()), "a clock is not finite");
  require(client_.progress() >= 0 && client_.progress() <= 1, "the progress is out of range");
}

void ClientGame::act(Act act) {
  switch (act) {
    case Act::Shoot:
      client_.predict_spawn(client_.send(sample<net::Shoot>()), sample<net::Rocket>());
      return;
    case Act::Order:
      client_.send(sample<net::Order>());
      return;
    case Act::LongCommand: {
      const std::string text(1300, 'o');
      client_.send(net::Order{.text = text});
      return;
    }
    case Act::Resync:
      for (const rep::AnyId id : client_.owned()) {
        check_printable(client_.json(id), "an object's JSON");
        client_.resync(id);
      }
      return;
    case Act::Smoothing:
      ++smoothing_;
      return client_.set_smoothing({(smoothing_ & 1U) == 0, (smoothing_ & 2U) == 0});
    case Act::Rejoin:
      return client_.connect(network_.endpoint(), sample<net::Hello>());
    case Act::Leave:
      return client_.disconnect();
  }
}

}  // namespace fuzz
