#include "ring/lobby.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/utf8.h"
#include "link/random.h"

namespace replicate::impl::ring {
namespace {

constexpr std::size_t kPieceBytes = 1024;

// Returns the address at which the others can reach a player. A player that listens on every interface gives 0.0.0.0,
// so that is replaced with the address that its packets were seen to come from.
std::string reachable(const std::string& given, const std::string& seen) {
  constexpr std::string_view kAny = "0.0.0.0:";
  const std::size_t colon = seen.rfind(':');
  return given.starts_with(kAny) && colon != std::string::npos ? seen.substr(0, colon + 1) + given.substr(kAny.size())
                                                               : given;
}

// An address from the network must be short and printable, because it goes on to the game's dial function, to the
// resolver and into messages.
bool is_address(const std::string& text) { return text == printable(text, kMostAddressBytes); }

}  // namespace

Lobby::Lobby(const Settings& settings, const Schema& schema, const Type& input, PeerLinks& links, Options options)
    : settings_(&settings), schema_(&schema), input_(&input), links_(&links), options_(std::move(options)) {
  const bool alone = options_.gathers && options_.addresses.size() <= 1;
  if (!alone && links.address().empty()) fail({REP_INVALID, "every player of a ring must listen before it begins"});
  if (links.address().size() > kMostAddressBytes) fail({REP_INVALID, "a player's address must be at most 120 bytes"});
  if (options_.gathers) {
    announce_count();
  } else {
    links.dial(0, options_.addresses.front());
  }
}

void Lobby::fail(Error why) {
  if (!failure_ && !start_) failure_ = std::move(why);
}

void Lobby::handle(PeerLinks::Event& event) {
  if (start_ || failure_) return;
  if (options_.gathers) return handle_as_gatherer(event);
  if (event.route.dialled == 0) return handle_as_joiner(event);
  if (event.kind == LinkEvent::Kind::Packet && std::holds_alternative<JoinRequest>(event.packet.message)) {
    refuse(*links_, event.route.peer, {REP_REFUSED, "that player is not the gatherer"});
  }
}

void Lobby::refuse(PeerLinks& links, Peer peer, const Error& why) {
  links.send({std::nullopt, peer}, Channel::Reliable, {0, 0, Refusal{why.code, why.message}});
  links.close(peer, why.code);
}

void Lobby::handle_as_gatherer(PeerLinks::Event& event) {
  const auto joiner = std::ranges::find(joiners_, event.route.peer, &Joiner::peer);
  if (event.kind == LinkEvent::Kind::Closed && joiner != joiners_.end()) {
    joiners_.erase(joiner);
    return announce_count();
  }
  auto* request = std::get_if<JoinRequest>(&event.packet.message);
  if (event.kind != LinkEvent::Kind::Packet || request == nullptr || joiner != joiners_.end()) return;
  request->address = reachable(request->address, links_->address(event.route.peer));
  if (const Error error = check(*request)) {
    settings_->log.info(fmt::format("refused {}: {}", links_->address(event.route.peer), error.message));
    return refuse(*links_, event.route.peer, error);
  }
  admit(event.route.peer, *request);
}

Error Lobby::check(const JoinRequest& request) const {
  if (request.version != kRingVersion) {
    return {REP_PROTOCOL_MISMATCH,
            fmt::format("the gatherer speaks ring version {} and the player {}", kRingVersion, request.version)};
  }
  if (request.fingerprint != schema_->fingerprint || request.input != input_->key) {
    return {REP_SCHEMA_MISMATCH,
            fmt::format("the schemas or input tables differ: the gatherer has {} of {:016x}, and the player {:016x}",
                        printable(input_->name), schema_->fingerprint, request.fingerprint)};
  }
  if (!settings_->build_id.empty() && request.build_id != settings_->build_id) {
    return {REP_BUILD_MISMATCH, fmt::format(R"(the build ids differ: the gatherer's is "{}" and the player's "{}")",
                                            printable(settings_->build_id, 80), printable(request.build_id, 80))};
  }
  const std::size_t listed = options_.listed ? options_.addresses.size() : 0;
  if (request.listed != listed || (listed != 0 && (request.place == 0 || request.place >= listed))) {
    return {REP_INVALID,
            fmt::format("player 0 has a list of {} players, and this player one of {}", listed, request.listed)};
  }
  if (!is_address(request.address)) return {REP_INVALID, "the player's address makes no sense"};
  if (listed == 0 && joiners_.size() + 1 == kMaxPlayers) return {REP_FULL, "the match has its 8 players"};
  return {};
}

void Lobby::admit(Peer peer, const JoinRequest& request) {
  // A newcomer replaces any player that has the same place in the list. The earlier one may have been restarted, or
  // have lost its link.
  if (const auto earlier = std::ranges::find(joiners_, request.place, &Joiner::place);
      options_.listed && earlier != joiners_.end()) {
    refuse(*links_, earlier->peer,
           {REP_INVALID, fmt::format("another program has joined as player {}", request.place)});
    joiners_.erase(earlier);
  }
  links_->identify(peer, std::nullopt);
  joiners_.push_back({peer, request.place, request.address});
  announce_count();
}

void Lobby::announce_count() {
  player_count_ = static_cast<std::uint32_t>(joiners_.size() + 1);
  for (const Joiner& joiner : joiners_)
    links_->send({std::nullopt, joiner.peer}, Channel::Reliable, {0, 0, PlayerCount{player_count_}});
  if (options_.listed && player_count_ == options_.addresses.size()) start();
}

void Lobby::start() {
  if (start_ || failure_ || !options_.gathers || (options_.listed && player_count_ != options_.addresses.size()))
    return;
  Match& match = options_.match;
  match.players = player_count_;
  if (links_->codec().longest_run(match) == 0) {
    const Error why{REP_INVALID,
                    fmt::format("{} inputs of {} do not fit one packet", match.players, printable(input_->name))};
    for (const Joiner& joiner : joiners_) refuse(*links_, joiner.peer, why);
    return fail(why);
  }
  if (options_.listed) std::ranges::sort(joiners_, {}, &Joiner::place);
  Setup setup{0, 0, match.tick_rate, match.seed, {{}}};
  fill_random({reinterpret_cast<std::uint8_t*>(&setup.epoch), sizeof(setup.epoch)});
  for (const Joiner& joiner : joiners_) setup.addresses.push_back(options_.listed ? std::string() : joiner.address);
  for (const Joiner& joiner : joiners_) {
    const PeerLinks::Route route{std::nullopt, joiner.peer};
    for (Bytes rest = match.settings; !rest.empty(); rest = rest.subspan(std::min(rest.size(), kPieceBytes))) {
      const Bytes piece = rest.first(std::min(rest.size(), kPieceBytes));
      links_->send(route, Channel::Reliable, {0, 0, SettingsPiece{{piece.begin(), piece.end()}}});
    }
    links_->identify(joiner.peer, ++setup.player);
    links_->send(route, Channel::Reliable, {0, 0, setup});
  }
  start_ = {std::move(match), setup.epoch};
}

void Lobby::handle_as_joiner(const PeerLinks::Event& event) {
  const Message& message = event.packet.message;
  Buffer& settings = options_.match.settings;
  heard_at_.reset();
  if (event.kind == LinkEvent::Kind::Opened) {
    settings.clear();
    dial_failure_.clear();
    const auto listed = static_cast<std::uint32_t>(options_.listed ? options_.addresses.size() : 0);
    const JoinRequest request{kRingVersion,      schema_->fingerprint, input_->key,      listed,
                              options_.match.me, settings_->build_id,  links_->address()};
    links_->send(event.route, Channel::Reliable, {0, 0, request});
  } else if (event.kind == LinkEvent::Kind::Closed) {
    lose_gatherer(event.error);
  } else if (const auto* refusal = std::get_if<Refusal>(&message)) {
    fail({refusal->code != REP_OK ? static_cast<rep_code>(refusal->code) : REP_REFUSED,
          printable(refusal->reason, 512)});
  } else if (const auto* count = std::get_if<PlayerCount>(&message)) {
    admitted_ = true;
    player_count_ = std::clamp(count->players, 1U, kMaxPlayers);
  } else if (const auto* piece = std::get_if<SettingsPiece>(&message)) {
    settings.insert(settings.end(), piece->bytes.begin(), piece->bytes.end());
    if (settings.size() > REP_MAX_RING_SETTINGS_SIZE) fail({REP_OVER_LIMIT, "the gatherer's settings are too long"});
  } else if (const auto* setup = std::get_if<Setup>(&message)) {
    accept_setup(*setup);
  }
}

// Handles the loss of the link to the gatherer. PeerLinks dials again by itself, because the gatherer may not have
// started yet or may be restarting. So the lobby fails only if it was refused, or if it had been admitted to a match
// without a list.
void Lobby::lose_gatherer(const Error& why) {
  const rep_code code = why.code;
  const bool transient = code == REP_UNREACHABLE || code == REP_TIMED_OUT || code == REP_INTERRUPTED ||
                         code == REP_HOST_CLOSED || code == REP_LEFT || code == REP_OK;
  if (!transient) fail({code, !why.message.empty() ? why.message : "the gatherer refused the connection"});
  dial_failure_ = code == REP_UNREACHABLE ? why.message : "";
  if (admitted_ && !options_.listed) {
    fail({REP_HOST_CLOSED, code == REP_TIMED_OUT
                               ? "the gatherer heard nothing from this player for too long, and gave it up"
                               : "the gatherer went away before the match began"});
  }
}

void Lobby::accept_setup(const Setup& setup) {
  Match& match = options_.match;
  const bool as_listed =
      !options_.listed || (setup.player == match.me && setup.addresses.size() == options_.addresses.size());
  match.players = static_cast<std::uint32_t>(setup.addresses.size());
  match.me = setup.player;
  match.tick_rate = setup.tick_rate;
  match.seed = setup.seed;
  if (!as_listed || match.me == 0 || match.me >= match.players || match.tick_rate == 0 ||
      match.tick_rate > kHighestTickRate || links_->codec().longest_run(match) == 0 ||
      !std::ranges::all_of(setup.addresses, is_address)) {
    return fail({REP_BAD_PACKET, "the gatherer's setup makes no sense"});
  }
  for (Player player = 1; player < match.me; ++player) {
    links_->dial(player, (options_.listed ? options_.addresses : setup.addresses)[player]);
  }
  start_ = {std::move(match), setup.epoch};
}

std::string Lobby::why_unreachable() const {
  if (!dial_failure_.empty()) return dial_failure_;
  const double timeout = seconds(settings_->config.join_timeout);
  if (const std::string name = links_->pending_name(0); !name.empty()) {
    return fmt::format("no answer from {} for {:g} s; the name \"{}\" was still being looked up",
                       options_.addresses.front(), timeout, name);
  }
  return fmt::format("no answer from {} for {:g} s", options_.addresses.front(), timeout);
}

void Lobby::advance(Time now) {
  now = clock_.advance(now);
  // Not every kind of link notices a peer that falls silent, so the gatherer sends a heartbeat.
  if (options_.gathers && now >= announce_at_) {
    announce_at_ = now + kSecond;
    announce_count();
  }
  if (!heard_at_) heard_at_ = now;
  if (admitted_ && !options_.listed && now - *heard_at_ >= settings_->link_options().timeout) {
    fail({REP_HOST_CLOSED, "the gatherer fell silent before the match began"});
  }
  const Time timeout = settings_->config.join_timeout;
  if (!deadline_) deadline_ = now + timeout;
  // Without a list, the gatherer and the players whom it has admitted wait for as long as the game likes.
  if (now < *deadline_ || (!options_.listed && (options_.gathers || admitted_))) return;
  if (!options_.gathers) {
    return fail(admitted_ ? Error{REP_TIMED_OUT, fmt::format("only {} of {} players appeared in {:g} s", player_count_,
                                                             options_.addresses.size(), seconds(timeout))}
                          : Error{REP_UNREACHABLE, why_unreachable()});
  }
  std::vector<std::string> missing;
  for (Player player = 1; player < options_.addresses.size(); ++player) {
    if (std::ranges::find(joiners_, player, &Joiner::place) != joiners_.end()) continue;
    missing.push_back(fmt::format("player {} at {}", player, options_.addresses[player]));
  }
  const Error why{
      REP_TIMED_OUT,
      printable(fmt::format("{} did not appear in {:g} s", fmt::join(missing, " and "), seconds(timeout)), 900)};
  for (const Joiner& joiner : joiners_) refuse(*links_, joiner.peer, why);
  fail(why);
}

}  // namespace replicate::impl::ring
