#include <csignal>
#include <exception>

#include <fmt/core.h>
#include <replicate/host.h>
#include <replicate/thread_pool.h>
#include <replicate/udp.h>

#include "cli/dump_file.h"
#include "cli/log.h"
#include "server/agones/reporter.h"
#include "server/game_module.h"
#include "server/http/server.h"
#include "server/inspector/service.h"
#include "server/keygen_command.h"
#include "server/metrics.h"
#include "server/options.h"
#include "server/report.h"
#include "server/tick_loop.h"
#include "server/token_command.h"

namespace replicate::server {
namespace {

rep_host_config host_config(const GameModule& module, const Options& options, ThreadPool& pool) {
  rep_host_config config = module.config();
  config.log = cli::log_sink();
  apply_tuning(options.tuning, config);
  if (options.threads) config.executor = pool.executor();
  if (options.build_id) config.build_id = options.build_id->c_str();
  return config;
}

void listen(Host& host, const std::string& address, const Encryption& encryption) {
  const Error error = host.listen(udp(address, encryption));
  if (error.code() == Code::Invalid) throw cli::UsageError(error.message());
  if (error) throw std::runtime_error(error.message());
}

void announce_key(const Encryption& encryption, const cli::KeyOptions& options) {
  if (!encryption.key) return cli::log("traffic is not encrypted", REP_LOG_WARNING);
  cli::log(fmt::format("{} is {}", options.key ? "the key" : "this run's key", key_text(public_key(*encryption.key))));
}

void announce(const Host& host, const GameModule& module) {
  const std::string_view address = host.address();
  cli::log(fmt::format("{} {} is running {}", kProgram, version(), module.path()));
  cli::log(fmt::format("listening on {}", address));
  if (address.starts_with("127.")) {
    cli::log(fmt::format("only this machine can join; to let others in, use --listen 0.0.0.0{}",
                         address.substr(address.rfind(':'))));
  }
}

void write_dump(World world, const Schema& schema, cli::DumpFile& dump) {
  for (const AnyId id : world.all()) {
    dump.add(id.bits, schema.find(rep_world_type_of(world.handle(), id.bits))->name, world.json(id));
  }
  dump.close();
}

int serve(cli::Arguments arguments) {
  const std::optional<Options> options = read_options(arguments);
  if (!options) return cli::kSuccess;
#ifdef SIGPIPE
  std::signal(SIGPIPE, SIG_IGN);  // A log reader that goes away must not end the match.
#endif
  rep_set_fatal_hook([](void* /*user*/, const char* message) { cli::log(message, REP_LOG_ERROR); }, nullptr);

  Encryption encryption = cli::read_keys(options->keys);
  // The library would make one too, but would log it before the start is known to succeed.
  if (!encryption.plain && !encryption.key) encryption.key = generate_key();
  VitalsBoard board;
  const agones::Reporter agones(board);
  const GameModule module(options->game);
  ThreadPool pool(static_cast<std::uint32_t>(options->threads.value_or(1)));
  const rep_host_config config = host_config(module, *options, pool);
  Host host(module.schema(), config);
  require_tokens(host, options->token_key, options->token_audience);
  listen(host, options->listen.value_or(kDefaultAddress), encryption);
  http::Server web(options->http);
  Controls controls(host);
  Game game(module.table(), host.world(), controls, options->game_arguments);
  std::optional<cli::DumpFile> dump;
  if (options->dump) dump.emplace(*options->dump);
  const cli::StopCondition stop(options->length);

  TickLoop loop(host, game, controls, *options, config);
  Report report;
  loop.after_each_tick([&](const Vitals& vitals, const TickCost& cost) {
    report.add_tick(vitals, cost);
    board.post(vitals);
  });
  http::Routes routes;
  add_monitoring(routes, board, {module.path(), config.build_id != nullptr ? config.build_id : ""});
  inspector::Service inspection(host.world(), Schema(module.schema()), controls);
  inspection.add_routes(routes);
  loop.after_each_tick([&](const Vitals& vitals, const TickCost& cost) {
    inspection.after_tick(vitals, cost);
    routes.run_queued();
  });
  const std::jthread http_thread = web.start(routes);
  announce_key(encryption, options->keys);
  announce(host, module);
  try {
    loop.run(stop);
    if (dump) write_dump(host.world(), Schema(module.schema()), *dump);
  } catch (const std::exception&) {
    close_host(host, "the server failed");
    throw;
  }
  const HostStats totals = host.stats();
  close_host(host, controls.stop_reason().value_or(kShuttingDown));
  report.print_totals(totals, options->json);
  return cli::kSuccess;
}

int choose_command(cli::Arguments arguments) {
  const std::string name = arguments.empty() ? "" : arguments.front();
  if (name == "keygen") return keygen_command(arguments.subspan(1));
  if (name == "token") return token_command(arguments.subspan(1));
  return serve(arguments);
}

}  // namespace
}  // namespace replicate::server

int main(int argc, char** argv) {
  return replicate::cli::run_program(replicate::server::kProgram, argc, argv, replicate::server::choose_command);
}
