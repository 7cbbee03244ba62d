#include "client/run.h"

#include <algorithm>
#include <cstdio>
#include <deque>
#include <memory>

#include <fmt/core.h>
#include <replicate/value.h>

#include "cli/log.h"
#include "cli/system.h"
#include "client/bot.h"
#include "client/random_value.h"
#include "client/totals.h"
#include "client/watcher.h"
#include "cubes.net.h"

namespace replicate::client {
namespace {

using namespace std::chrono_literals;

constexpr Time kFrame = 8ms;
constexpr Time kLongestDisconnect = 2s;
// Bots join a few at a time, as real players do, so that their handshakes fit the server's socket buffer.
constexpr std::size_t kJoinsPerFrame = 8;

Schema load_schema(const Options& options) {
  if (options.schemas.empty()) return cubes::net::schema();
  Schema schema;
  const Error error = schema.load(options.schemas, options.include_dirs);
  if (!error) return schema;
  // The message has a line for each mistake. All but the last are printed here, and the last becomes the program's
  // error.
  std::string_view lines = error.message();
  for (std::size_t end = lines.find('\n'); end < lines.size() - 1; end = lines.find('\n')) {
    cli::write_line(lines.substr(0, end));
    lines.remove_prefix(end + 1);
  }
  throw std::runtime_error(std::string(lines));
}

struct Member {
  Member(const Schema& schema, const Options& options, std::uint64_t seed) : session(schema, options, seed) {}

  Session session;
  std::unique_ptr<Behaviour> behaviour;
};

// The clients of one run, all on one thread.
class ClientGroup {
 public:
  ClientGroup(const Options& options, const Schema& schema) : options_(options), index_(schema), seeds_(options.seed) {
    if (!options.hello) return;
    if (index_.hello() == nullptr) throw cli::UsageError("--hello was given, but the schema has no hello table");
    hello_.emplace(index_.schema(), index_.hello()->info.type);
    if (const Error error = hello_->parse(*options.hello)) throw cli::UsageError("--hello: " + error.message());
  }

  void play() {
    const cli::StopCondition stop(options_.length);
    cli::Interval live(1s);
    do {
      const Time start = cli::now();
      for (std::size_t i = 0; i < kJoinsPerFrame && more_to_add(); ++i) add_member();
      for (Member& member : members_) frame(member);
      if (const std::optional<Time> period = live.take_due()) show_figures(*period);
      std::fflush(stdout);
      cli::sleep_until(start + kFrame);
    } while (!stop.reached() && (more_to_add() || anyone_left()));
  }

  void dump(cli::DumpFile& file) {
    for (std::size_t i = 0; i < members_.size(); ++i) {
      members_[i].session.dump(file, options_.command == Command::Bots ? std::optional(i) : std::nullopt);
    }
    file.close();
  }

  // Disconnects every client, and waits a little for the server to hear, so that the server need not wait for a
  // time-out.
  void leave() {
    for (Member& member : members_) member.session.client().disconnect();
    const Time end = cli::now() + kLongestDisconnect;
    const auto closed = [](Member& member) { return member.session.client().closed(); };
    while (cli::now() < end && !std::ranges::all_of(members_, closed)) {
      cli::sleep_until(cli::now() + kFrame);
      for (Member& member : members_) {
        member.session.client().receive(cli::now());
        member.session.client().flush();
      }
    }
  }

  Totals totals() const {
    Totals sum;
    for (const Member& member : members_) sum.add(member.session);
    return sum;
  }

  void log_close_reason() const {
    const auto told = std::ranges::find_if(members_, [](const Member& member) {
      return member.session.joined() && member.session.end().code() == Code::HostClosed;
    });
    if (told != members_.end()) cli::log(fmt::format("the server closed: {}", told->session.end().message()));
  }

  // Describes the first client that failed, if any did.
  Error failure() const {
    const Totals sum = totals();
    const auto failed = std::ranges::find_if(members_, [&](const Member& member) {
      return member.session.failed() || (sum.joined == 0 && member.session.end());
    });
    if (failed == members_.end()) {
      return sum.joined != 0 ? Error{}
                             : Error(Code::Unreachable,
                                     fmt::format("cannot join {}: no answer before the run ended", options_.address));
    }
    const Session& session = failed->session;
    const std::uint64_t count = session.joined() ? sum.dropped : sum.turned_away;
    const std::string who =
        sum.sessions > 1 && sum.joined != 0 ? fmt::format("{} of {} bots ", count, sum.sessions) : "";
    const char* what = session.joined() ? "lost the connection to" : "cannot join";
    return {session.end().code(), fmt::format("{}{} {}: {}", who, what, options_.address, session.end().message())};
  }

 private:
  bool more_to_add() const {
    const auto closed = [](const Member& member) { return member.session.end().code() == Code::HostClosed; };
    return members_.size() < options_.count && std::ranges::none_of(members_, closed);
  }

  bool anyone_left() const {
    return std::ranges::any_of(members_, [](const Member& member) { return !member.session.end(); });
  }

  void add_member() {
    Member& member = members_.emplace_back(index_.schema(), options_, seeds_.bits());
    Client& client = member.session.client();
    client.set_token(options_.tokens[members_.size() - 1]);
    if (options_.command == Command::Bots) {
      member.behaviour = std::make_unique<Bot>(index_, client, seeds_.bits());
    } else {
      member.behaviour = std::make_unique<Watcher>(index_, client);
    }
    if (hello_ || index_.hello() == nullptr) return member.session.connect(hello_ ? hello_->data() : nullptr);
    member.session.connect(RandomValue(index_.schema(), *index_.hello(), seeds_).data());
  }

  // A client gets frames even after its connection has ended, since it may still owe the server an acknowledgement.
  static void frame(Member& member) {
    Client& client = member.session.client();
    client.receive(cli::now());
    for (rep_client_notice notice; member.session.poll(notice);) member.behaviour->on(notice);
    for (const Step step : client.steps()) member.behaviour->step(step);
    client.flush();
  }

  void show_figures(Time period) {
    const Totals sum = totals();
    if (options_.command != Command::Bots || sum.connected == 0) return;
    if (sum.dropped + sum.turned_away != 0 && shown_.dropped + shown_.turned_away == 0) {
      cli::log(failure().message(), REP_LOG_WARNING);
    }
    cli::log(live_line(sum, shown_, period));
    shown_ = sum;
  }

  const Options& options_;
  SchemaIndex index_;
  Random seeds_;
  std::optional<Value> hello_;
  std::deque<Member> members_;
  Totals shown_;
};

}  // namespace

void run(const Options& options) {
  const Schema schema = load_schema(options);
  auto group = std::make_unique<ClientGroup>(options, schema);
  std::optional<cli::DumpFile> dump;
  if (options.dump) dump.emplace(*options.dump);
  cli::system::allow_many_sockets();

  group->play();
  // A server of the first release refuses today's Cubes as too new, so the tool then speaks the schema of that release.
  if (group->failure().code() == Code::SchemaMismatch && !schema.accepted().empty()) {
    group = std::make_unique<ClientGroup>(options, schema.accepted().front());
    group->play();
  }
  group->log_close_reason();
  const Totals totals = group->totals();
  const Error failure = group->failure();
  if (failure.code() == Code::Invalid) throw cli::UsageError(failure.message());
  if (dump) group->dump(*dump);
  group->leave();

  if (totals.joined != 0) cli::log(summary_line(totals));
  if (options.json) fmt::print("{}\n", json_line(totals));
  if (failure) throw std::runtime_error(failure.message());
}

}  // namespace replicate::client
