#include "ring/lobby.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/utf8.h"
#include "link/random.h"

namespace replicate::impl::ring {
namespace {

constexpr std::size_t kPieceBytes = 1024;

// One that listens on every interface is reached at the address that it called from.
std::string reachable(const std::string& given, const std::string& seen) {
  constexpr std::string_view kAny = "0.0.0.0:";
  const std::size_t colon = seen.rfind(':');
  return given.starts_with(kAny) && colon != std::string::npos ? seen.substr(0, colon + 1) + given.substr(kAny.size())
                                                               : given;
}

// An address from the network goes on to the game's dial function, to the resolver and into messages.
bool is_address(const std::string& text) { return text == printable(text, kMostAddressBytes); }

}  // namespace

Lobby::Lobby(const Settings& settings, const Schema& schema, const Type& input, Mesh& mesh, Plan plan)
    : settings_(&settings), schema_(&schema), input_(&input), mesh_(&mesh), plan_(std::move(plan)) {
  const bool alone = plan_.gathers && plan_.addresses.size() <= 1;
  if (!alone && mesh.address().empty()) fail({REP_INVALID, "every player of a ring must listen before it begins"});
  if (mesh.address().size() > kMostAddressBytes) fail({REP_INVALID, "a player's address must be at most 120 bytes"});
  if (plan_.gathers) {
    count_heads();
  } else {
    mesh.dial(0, plan_.addresses.front());
  }
}

void Lobby::fail(Error why) {
  if (!failure_ && !start_) failure_ = std::move(why);
}

void Lobby::handle(Mesh::Event& event) {
  if (start_ || failure_) return;
  if (plan_.gathers) return handle_as_gatherer(event);
  if (event.route.dialled == 0) return handle_as_guest(event);
  if (event.kind == LinkEvent::Kind::Packet && std::holds_alternative<Knock>(event.packet.message)) {
    turn_away(*mesh_, event.route.peer, {REP_REFUSED, "that player is not the gatherer"});
  }
}

void Lobby::turn_away(Mesh& mesh, Peer peer, const Error& why) {
  mesh.send({std::nullopt, peer}, Channel::Reliable, {0, 0, Refusal{why.code, why.message}});
  mesh.close(peer, why.code);
}

void Lobby::handle_as_gatherer(Mesh::Event& event) {
  const auto guest = std::ranges::find(guests_, event.route.peer, &Guest::peer);
  if (event.kind == LinkEvent::Kind::Closed && guest != guests_.end()) {
    guests_.erase(guest);
    return count_heads();
  }
  auto* knock = std::get_if<Knock>(&event.packet.message);
  if (event.kind != LinkEvent::Kind::Packet || knock == nullptr || guest != guests_.end()) return;
  knock->address = reachable(knock->address, mesh_->address(event.route.peer));
  if (const Error error = check(*knock)) {
    settings_->log.info(fmt::format("refused {}: {}", mesh_->address(event.route.peer), error.message));
    return turn_away(*mesh_, event.route.peer, error);
  }
  admit(event.route.peer, *knock);
}

Error Lobby::check(const Knock& knock) const {
  if (knock.version != kRingVersion) {
    return {REP_PROTOCOL_MISMATCH,
            fmt::format("the gatherer speaks ring version {} and the player {}", kRingVersion, knock.version)};
  }
  if (knock.fingerprint != schema_->fingerprint || knock.input != input_->key) {
    return {REP_SCHEMA_MISMATCH,
            fmt::format("the schemas or input tables differ: the gatherer has {} of {:016x}, and the player {:016x}",
                        printable(input_->name), schema_->fingerprint, knock.fingerprint)};
  }
  if (!settings_->build_id.empty() && knock.build_id != settings_->build_id) {
    return {REP_BUILD_MISMATCH, fmt::format(R"(the build ids differ: the gatherer's is "{}" and the player's "{}")",
                                            printable(settings_->build_id, 80), printable(knock.build_id, 80))};
  }
  const std::size_t listed = plan_.listed ? plan_.addresses.size() : 0;
  if (knock.listed != listed || (listed != 0 && (knock.place == 0 || knock.place >= listed))) {
    return {REP_INVALID,
            fmt::format("player 0 has a list of {} players, and this player one of {}", listed, knock.listed)};
  }
  if (!is_address(knock.address)) return {REP_INVALID, "the player's address makes no sense"};
  if (listed == 0 && guests_.size() + 1 == kMaxPlayers) return {REP_FULL, "the match has its 8 players"};
  return {};
}

void Lobby::admit(Peer peer, const Knock& knock) {
  // The first may have been restarted, or have lost its link.
  if (const auto rival = std::ranges::find(guests_, knock.place, &Guest::place);
      plan_.listed && rival != guests_.end()) {
    turn_away(*mesh_, rival->peer, {REP_INVALID, fmt::format("another program has joined as player {}", knock.place)});
    guests_.erase(rival);
  }
  mesh_->claim(peer, std::nullopt);
  guests_.push_back({peer, knock.place, knock.address});
  count_heads();
}

void Lobby::count_heads() {
  headcount_ = static_cast<std::uint32_t>(guests_.size() + 1);
  for (const Guest& guest : guests_)
    mesh_->send({std::nullopt, guest.peer}, Channel::Reliable, {0, 0, Headcount{headcount_}});
  if (plan_.listed && headcount_ == plan_.addresses.size()) start();
}

void Lobby::start() {
  if (start_ || failure_ || !plan_.gathers || (plan_.listed && headcount_ != plan_.addresses.size())) return;
  Match& match = plan_.match;
  match.players = headcount_;
  if (mesh_->codec().longest_run(match) == 0) {
    const Error why{REP_INVALID,
                    fmt::format("{} inputs of {} do not fit one packet", match.players, printable(input_->name))};
    for (const Guest& guest : guests_) turn_away(*mesh_, guest.peer, why);
    return fail(why);
  }
  if (plan_.listed) std::ranges::sort(guests_, {}, &Guest::place);
  Setup setup{0, 0, match.tick_rate, match.seed, {{}}};
  fill_random({reinterpret_cast<std::uint8_t*>(&setup.epoch), sizeof(setup.epoch)});
  for (const Guest& guest : guests_) setup.addresses.push_back(plan_.listed ? std::string() : guest.address);
  for (const Guest& guest : guests_) {
    const Mesh::Route route{std::nullopt, guest.peer};
    for (Bytes rest = match.settings; !rest.empty(); rest = rest.subspan(std::min(rest.size(), kPieceBytes))) {
      const Bytes piece = rest.first(std::min(rest.size(), kPieceBytes));
      mesh_->send(route, Channel::Reliable, {0, 0, SettingsPiece{{piece.begin(), piece.end()}}});
    }
    mesh_->claim(guest.peer, ++setup.player);
    mesh_->send(route, Channel::Reliable, {0, 0, setup});
  }
  start_ = {std::move(match), setup.epoch};
}

void Lobby::handle_as_guest(const Mesh::Event& event) {
  const Message& message = event.packet.message;
  Buffer& settings = plan_.match.settings;
  heard_at_.reset();
  if (event.kind == LinkEvent::Kind::Opened) {
    settings.clear();
    dial_failure_.clear();
    const auto listed = static_cast<std::uint32_t>(plan_.listed ? plan_.addresses.size() : 0);
    const Knock knock{kRingVersion,   schema_->fingerprint, input_->key,     listed,
                      plan_.match.me, settings_->build_id,  mesh_->address()};
    mesh_->send(event.route, Channel::Reliable, {0, 0, knock});
  } else if (event.kind == LinkEvent::Kind::Closed) {
    lose_gatherer(event.error);
  } else if (const auto* refusal = std::get_if<Refusal>(&message)) {
    fail({refusal->code != REP_OK ? static_cast<rep_code>(refusal->code) : REP_REFUSED,
          printable(refusal->reason, 512)});
  } else if (const auto* heads = std::get_if<Headcount>(&message)) {
    admitted_ = true;
    headcount_ = std::clamp(heads->players, 1U, kMaxPlayers);
  } else if (const auto* piece = std::get_if<SettingsPiece>(&message)) {
    settings.insert(settings.end(), piece->bytes.begin(), piece->bytes.end());
    if (settings.size() > REP_MAX_RING_SETTINGS_SIZE) fail({REP_OVER_LIMIT, "the gatherer's settings are too long"});
  } else if (const auto* setup = std::get_if<Setup>(&message)) {
    take(*setup);
  }
}

void Lobby::lose_gatherer(const Error& why) {
  const rep_code code = why.code;
  const bool passing = code == REP_UNREACHABLE || code == REP_TIMED_OUT || code == REP_INTERRUPTED ||
                       code == REP_HOST_CLOSED || code == REP_LEFT || code == REP_OK;
  if (!passing) fail({code, !why.message.empty() ? why.message : "the gatherer refused the connection"});
  dial_failure_ = code == REP_UNREACHABLE ? why.message : "";
  if (admitted_ && !plan_.listed) {
    fail({REP_HOST_CLOSED, code == REP_TIMED_OUT
                               ? "the gatherer heard nothing from this player for too long, and gave it up"
                               : "the gatherer went away before the match began"});
  }
}

void Lobby::take(const Setup& setup) {
  Match& match = plan_.match;
  const bool as_listed =
      !plan_.listed || (setup.player == match.me && setup.addresses.size() == plan_.addresses.size());
  match.players = static_cast<std::uint32_t>(setup.addresses.size());
  match.me = setup.player;
  match.tick_rate = setup.tick_rate;
  match.seed = setup.seed;
  if (!as_listed || match.me == 0 || match.me >= match.players || match.tick_rate == 0 ||
      match.tick_rate > kHighestTickRate || mesh_->codec().longest_run(match) == 0 ||
      !std::ranges::all_of(setup.addresses, is_address)) {
    return fail({REP_BAD_PACKET, "the gatherer's setup makes no sense"});
  }
  for (Player player = 1; player < match.me; ++player) {
    mesh_->dial(player, (plan_.listed ? plan_.addresses : setup.addresses)[player]);
  }
  start_ = {std::move(match), setup.epoch};
}

std::string Lobby::why_unreachable() const {
  if (!dial_failure_.empty()) return dial_failure_;
  const double patience = seconds(settings_->config.join_timeout);
  if (const std::string name = mesh_->pending_name(0); !name.empty()) {
    return fmt::format("no answer from {} for {:g} s; the name \"{}\" was still being looked up",
                       plan_.addresses.front(), patience, name);
  }
  return fmt::format("no answer from {} for {:g} s", plan_.addresses.front(), patience);
}

void Lobby::advance(Time now) {
  now = clock_.advance(now);
  // Not every link notices a peer that falls silent.
  if (plan_.gathers && now >= count_at_) {
    count_at_ = now + kSecond;
    count_heads();
  }
  if (!heard_at_) heard_at_ = now;
  if (admitted_ && !plan_.listed && now - *heard_at_ >= settings_->link_options().timeout) {
    fail({REP_HOST_CLOSED, "the gatherer fell silent before the match began"});
  }
  const Time patience = settings_->config.join_timeout;
  if (!deadline_) deadline_ = now + patience;
  if (now < *deadline_ || (!plan_.listed && (plan_.gathers || admitted_))) return;
  if (!plan_.gathers) {
    return fail(admitted_ ? Error{REP_TIMED_OUT, fmt::format("only {} of {} players appeared in {:g} s", headcount_,
                                                             plan_.addresses.size(), seconds(patience))}
                          : Error{REP_UNREACHABLE, why_unreachable()});
  }
  std::vector<std::string> missing;
  for (Player player = 1; player < plan_.addresses.size(); ++player) {
    if (std::ranges::find(guests_, player, &Guest::place) != guests_.end()) continue;
    missing.push_back(fmt::format("player {} at {}", player, plan_.addresses[player]));
  }
  const Error why{
      REP_TIMED_OUT,
      printable(fmt::format("{} did not appear in {:g} s", fmt::join(missing, " and "), seconds(patience)), 900)};
  for (const Guest& guest : guests_) turn_away(*mesh_, guest.peer, why);
  fail(why);
}

}  // namespace replicate::impl::ring
