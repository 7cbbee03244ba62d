#include "sim/soak/player.h"

#include <replicate/value.h>

namespace soak {
namespace {

constexpr rep::LinkConditions kCut{.loss = 1};
// The longest partition that a connection must survive. It leaves half of the grace period for handshakes under loss.
constexpr rep::Time kLongestSurvived = kGrace / 2;
// The shortest partition that must end a connection. When only one direction is cut, one side's time-out starts after
// the other's.
constexpr rep::Time kShortestFatal = kGrace + 3 * kTimeout;

rep::Time up_to(rep::Time most, Random& random) { return kTick * random.below(static_cast<std::size_t>(most / kTick)); }

}  // namespace

Player::Player(const Setup& setup, Game& game, Totals& totals)
    : setup_(setup),
      game_(&game),
      totals_(&totals),
      random_(setup.seed),
      link_(setup.conditions, random_.bits()),
      client_(net::schema(), {.encoding = setup.encoding, .timeout = kTimeout, .wire_level = setup.wire_level}) {}

void Player::run_frame(rep::Time now, bool busy) {
  now_ = now;
  if (heal_at_ && now >= *heal_at_) {
    require(!session_ || !session_->cut_off, "a client outlived its grace period");
    spared_until_ = now + 2 * kTimeout;
    link_.set(setup_.conditions);
    heal_at_.reset();
  }
  if (!session_ && !heal_at_ && now >= join_at_) {
    session_ = Session{};
    const rep::Endpoint route = link_.to(setup_.host);
    client_.connect(setup_.key ? rep::encrypted(route, {.server_key = setup_.key}) : route);
  }
  client_.receive(now);
  if (client_.interrupted()) stop_corrupting();
  net::dispatch(client_, *this);
  if (busy && client_.ready()) {
    play();
    inject_fault();
  }
  for ([[maybe_unused]] const rep::Step step : client_.steps()) {
  }
  client_.flush();
}

void Player::play() {
  if (every(500ms, random_)) {
    const std::uint32_t n = session_->orders++;
    session_->open_orders.push_back(client_.send(net::Order{.n = n, .padding = padding_of(n)}));
  }
  if (every(1s, random_)) {
    client_.send(net::Poke{.n = session_->pokes++});
    ++session_->open_pokes;
  }
  if (!every(1s, random_)) return;
  for (const auto [id, avatar] : client_.owned<net::Avatar>()) {
    client_.set_input(id, {.stride = random_.one_of<std::int16_t>({-1, 0, 0, 1})});
  }
}

// Partitions are kept apart, because two short ones together could outlast the grace period.
void Player::inject_fault() {
  if (session_->doomed) return;
  if (every(20min, random_)) {
    ++totals_->leaves;
    session_->doomed = true;
    client_.disconnect();
  } else if (every(30min, random_)) {
    ++totals_->kicks;
    session_->doomed = true;
    game_->kick(client_.connection());
  } else if (heal_at_ || client_.interrupted() || now_ < spared_until_) {
    return;
  } else if (every(90s, random_)) {
    ++totals_->short_partitions;
    partition(up_to(kLongestSurvived, random_));
  } else if (every(30min, random_)) {
    ++totals_->long_partitions;
    session_->doomed = session_->cut_off = true;
    partition(kShortestFatal + up_to(kTimeout, random_));
  } else if (setup_.key && every(3min, random_)) {
    corrupt();
  }
}

void Player::partition(rep::Time length) {
  const std::uint32_t way = random_.below(3);
  if (way != 0) link_.set(rep::Direction::ToHost, kCut);
  if (way != 1) link_.set(rep::Direction::ToClient, kCut);
  heal_at_ = now_ + length;
}

// Corrupts one packet. It also corrupts each resend of that packet, since the first copy may be lost.
void Player::corrupt() {
  corrupting_ = true;
  const rep::Direction way = random_.one_of({rep::Direction::ToHost, rep::Direction::ToClient});
  link_.set_filter([this, way, bit = random_.bits(), victim = std::vector<std::uint8_t>()](
                       const rep::SimulatedPacket& packet) mutable -> rep::PacketFate {
    if (packet.direction != way || packet.traffic != rep::Traffic::Reliable || packet.bytes.empty()) return {};
    if (victim.empty() && packet.attempt == 1) {
      victim.assign(packet.bytes.begin(), packet.bytes.end());
      session_->corrupted = true;
      ++totals_->corruptions;
    }
    if (!std::ranges::equal(packet.bytes, victim)) return {};
    rep::PacketFate fate{.bytes = victim};
    (*fate.bytes)[bit / 8 % victim.size()] ^= 1U << bit % 8;
    return fate;
  });
}

void Player::stop_corrupting() {
  if (!std::exchange(corrupting_, false)) return;
  link_.set_filter({});
  session_->corrupted = false;
}

const char* Player::outstanding() const {
  if (!session_) return nullptr;
  if (session_->doomed) return session_->cut_off ? nullptr : "it has not noticed the end of its connection";
  if (!client_.ready()) return "it is not ready";
  if (session_->corrupted) return "a corrupted reliable packet forced no resume";
  const Game::ConnectionLog* log = game_->log(client_.connection());
  if (log == nullptr) return "the host does not know it";
  if (session_->news.count() != log->news) return "it lacks an event";
  if (session_->orders != log->orders.count()) return "the host lacks a command";
  if (!session_->open_orders.empty() || session_->open_pokes != 0) return "it lacks an outcome";
  const char* difference = game_->difference(client_);
  if (difference == nullptr) ++totals_->audits;
  return difference;
}

void Player::on(const rep::Disconnected& disconnected) {
  const bool never_answered = session_->orders == 0 && disconnected.error.code() == rep::Code::Unreachable;
  const bool blames =
      disconnected.error.code() == rep::Code::BadPacket || disconnected.error.code() == rep::Code::OverLimit;
  if (blames || !(session_->doomed || never_answered)) {
    throw std::runtime_error("a connection ended without cause: " + disconnected.error.message());
  }
  require(session_->open_orders.empty() && session_->open_pokes == 0, "a message never had its outcome");
  totals_->failed_joins += never_answered ? 1 : 0;
  stop_corrupting();
  session_.reset();
  join_at_ = now_ + up_to(5s, random_);
}

void Player::on(const rep::Changed<net::Comet>& changed) {
  require(changed.value == rep::rounded(comet_at(changed.value.phase)), "a decoded value is not the host's");
  ++totals_->updates;
}

void Player::on(const net::News& news) {
  session_->news.take("event", news.n, news.padding);
  ++totals_->events;
}

void Player::on(const net::Spark& spark) {
  session_->sparks.take("effect", spark.n);
  ++totals_->effects;
}

void Player::on(const rep::Outcome<net::Order>& outcome) {
  require(!session_->open_orders.empty() && session_->open_orders.front() == outcome.ticket,
          "a command's outcome came twice or out of order");
  require(outcome.accepted() || client_.state() == rep::ClientState::Disconnected, "a command was not accepted");
  session_->open_orders.pop_front();
}

void Player::on(const rep::Outcome<net::Poke>& /*outcome*/) {
  require(session_->open_pokes-- != 0, "a request had two outcomes");
}

}  // namespace soak
