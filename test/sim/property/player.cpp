#include "sim/property/player.h"

#include <algorithm>

#include <property.net.h>

#include "sim/property/packet_checker.h"

namespace property {
namespace {

using namespace std::chrono_literals;

constexpr std::uint32_t kMostJoins = 3;

}  // namespace

Player::Player(rep::Host& host, rep::Encoding encoding, std::uint64_t seed, History& history, Failures& failures)
    : host_(&host),
      encoding_(encoding),
      level_(seed / 2 % 4 == 0 ? 1 : 2),
      history_(&history),
      failures_(&failures),
      interpolates_(seed % 2 == 0),
      random_(seed),
      conditions_{.latency = random_.one_of({0ms, 20ms, 60ms, 150ms}),
                  .jitter = random_.one_of({0ms, 15ms, 50ms, 150ms}),
                  .loss = random_.one_of({0.0, 0.05, 0.2, 0.5}),
                  .duplicates = random_.one_of({0.0, 0.1, 0.5})},
      // At 50% loss, a handshake is now and then unlucky for longer than the usual time-outs.
      client_(test_schema(), {.encoding = encoding, .connect_timeout = 60s, .timeout = 60s, .wire_level = level_}) {
  client_.set_smoothing({.interpolation = interpolates_});
}

Player::~Player() = default;

void Player::frame(rep::Time now, bool resting) {
  if (session_ == kNobody && (resting || random_.chance(0.08))) join();
  if (links_.empty()) return;
  change_link(resting);
  if (!resting && random_.chance(0.1)) return;
  client_.receive(now);
  poll();
  // From wire level 2, a notice may wait for another even without interpolation.
  if (client_.connection()) replicas_->check(interpolates_ || level_ >= 2 ? held() : announced_);
  while (!resting && session_ != kNobody && random_.chance(0.1)) act();
  for (rep_step step; rep_client_next_step(client_.handle(), &step);) {
    for (auto [id, avatar] : client_.owned<net::Avatar>()) client_.set_input(id, {.turn = 1});
  }
  client_.flush();
}

std::set<rep_id> Player::held() const {
  std::set<rep_id> ids;
  for (const rep::AnyId id : client_.latest()) ids.insert(id.bits);
  return ids;
}

void Player::join() {
  ++joins_;
  session_ = static_cast<Session>(history_->connection_logs.size());
  history_->connection_logs.emplace_back();
  packet_checker_ =
      std::make_unique<PacketChecker>(static_cast<rep_encoding>(encoding_), level_, session_, *history_, *failures_);
  replicas_.emplace(client_, level_, session_, *history_, *failures_);
  news_ = orders_ = 0;
  // A connection that is given up over a cut link lingers on the host until it times out.
  if (!links_.empty()) links_.back().set(conditions_);
  rep::SimulatedLink& link = links_.emplace_back(conditions_, random_.bits());
  link.set_filter([this](const rep::SimulatedPacket& packet) {
    if (packet.traffic == rep::Traffic::State && packet.direction == rep::Direction::ToClient) {
      packet_checker_->inspect(packet.bytes);
    } else if (packet.traffic == rep::Traffic::State) {
      packet_checker_->inspect_reply(packet.bytes);
    }
    return rep::PacketFate{};
  });
  client_.connect(link.to(host_->local()), net::Hello{.session = session_});
}

void Player::leave() {
  history_->connection_logs[session_].leaving = true;
  client_.disconnect();
  poll();
  if (!announced_.empty() || !unanswered_.empty()) {
    failures_->add("session {}: objects or tickets are left over after leaving", session_);
  }
  session_ = kNobody;
}

void Player::act() {
  if (joins_ < kMostJoins && random_.chance(0.04)) {
    leave();
  } else if (!announced_.empty() && random_.chance(0.5)) {
    client_.resync({random_.pick(announced_)});
  } else {
    const std::vector<std::uint8_t> padding = padding_for(orders_);
    unanswered_.push_back(client_.send(net::Order{.serial = orders_++, .padding = padding}).id);
  }
}

void Player::change_link(bool resting) {
  if (resting) conditions_.loss = 0;
  if (burst_ > 0 && --burst_ > 0) return;
  links_.back().set(conditions_);
  if (conditions_.loss == 0 || !random_.chance(0.015)) return;
  // With the longest of these, the host gives up on packets that have arrived.
  burst_ = random_.one_of({3, 10, 40, 70});
  const std::uint32_t ways = random_.below(3);
  if (ways != 0) links_.back().set(rep::Direction::ToHost, {.loss = 1});
  if (ways != 1) links_.back().set(rep::Direction::ToClient, {.loss = 1});
}

void Player::poll() {
  for (auto notice = rep::detail::sized<rep_client_notice>(); rep_client_poll(client_.handle(), &notice);) {
    if (session_ == kNobody) {
      failures_->add("a notice came after the last one of a connection");
    } else if (notice.kind == REP_CLIENT_NOTICE_MESSAGE) {
      on_news(notice);
    } else if (notice.kind == REP_CLIENT_NOTICE_OUTCOME) {
      on_outcome(notice);
    } else if (notice.kind == REP_CLIENT_NOTICE_DISCONNECTED && !history_->connection_logs[session_].leaving) {
      failures_->add("session {}: disconnected: {}", session_, rep::detail::view(notice.reason));
    } else if (notice.id != 0) {
      on_object(notice);
    }
  }
}

void Player::on_object(const rep_client_notice& notice) {
  if (announced_.contains(notice.id) == (notice.kind == REP_CLIENT_NOTICE_APPEARED)) {
    failures_->add("session {}: a notice of kind {} for {:#x} is out of turn", session_, static_cast<int>(notice.kind),
                   notice.id);
  }
  if (notice.kind == REP_CLIENT_NOTICE_APPEARED) announced_.insert(notice.id);
  if (notice.kind == REP_CLIENT_NOTICE_CHANGED) on_change(notice);
  if (notice.kind != REP_CLIENT_NOTICE_VANISHED) return;
  announced_.erase(notice.id);
  const Timeline* timeline = history_->find(notice.id);
  if (notice.cause == REP_VANISH_DESTROYED && timeline != nullptr && timeline->alive(notice.tick)) {
    failures_->add("session {}: {} vanished as destroyed, but lives", session_, timeline->name());
  }
}

// Each update gives a notice of its own, so this sees every value that the client decodes, however soon it is replaced.
void Player::on_change(const rep_client_notice& notice) {
  const Timeline& timeline = *history_->find(notice.id);
  Digest before;
  Digest after;
  take_replica_digest(timeline.type(), notice.before, before);
  take_replica_digest(timeline.type(), notice.value, after);
  for (std::size_t i = 0; i < after.size(); ++i) {
    if (after[i] == before[i] || timeline.shows(session_, notice.tick, i, after[i])) continue;
    if (!timeline.alive(notice.tick) && timeline.ends_with(session_, i, after[i])) continue;
    return failures_->add("session {}: {} changed to a value of another tick: {}", session_,
                          timeline.type().variables[i].path, timeline.difference(session_, notice.tick, after));
  }
}

void Player::on_news(const rep_client_notice& notice) {
  const auto& news = *static_cast<const net::News*>(notice.value);
  const std::vector<SentNews>& sent = history_->connection_logs[session_].news;
  if (news_ == sent.size() || news.serial != sent[news_].serial || news.about.bits != sent[news_].about ||
      !std::ranges::equal(news.padding, padding_for(news.serial))) {
    return failures_->add("session {}: event {} is out of turn, or not as it was sent", session_, news.serial);
  }
  const Timeline& about = *history_->find(news.about.bits);
  if (!announced_.contains(about.id()) && about.surely_seen(session_, sent[news_].tick, history_->tick)) {
    failures_->add("session {}: event {} came before {}, which it names", session_, news.serial, about.name());
  }
  ++news_;
}

void Player::on_outcome(const rep_client_notice& notice) {
  if (notice.type != rep::Traits<net::Order>::type) return;
  const bool accepted = notice.status == REP_STATUS_ACCEPTED || client_.state() == rep::ClientState::Disconnected;
  if (unanswered_.empty() || unanswered_.front() != notice.ticket || !accepted) {
    return failures_->add("session {}: ticket {} ended out of turn, or with status {}", session_, notice.ticket,
                          static_cast<int>(notice.status));
  }
  unanswered_.pop_front();
}

std::string Player::difference() const {
  if (!client_.connection()) return "a client has not joined";
  const ConnectionLog& log = history_->connection_logs[session_];
  std::string text = replicas_->difference();
  if (text.empty() && announced_ != held()) text = "the notices have not told of what is held";
  if (text.empty() && !client_.ready()) text = "the client is not ready";
  if (text.empty() && news_ != log.news.size()) text = "an event has not arrived";
  if (text.empty() && (orders_ != log.orders || !unanswered_.empty())) text = "a command has not been answered";
  return text.empty() ? text : fmt::format("session {}: {}", session_, text);
}

}  // namespace property
