#include "server/commands/serve.h"

#include <exception>
#include <memory>
#include <span>
#include <sstream>
#include <string>
#include <vector>

#include <fmt/core.h>
#include <replicate/host.h>
#include <replicate/thread_pool.h>
#include <replicate/token.h>

#include "cli/dump_file.h"
#include "cli/log.h"
#include "cli/path.h"
#include "cli/secret_file.h"
#include "server/agones/reporter.h"
#include "server/game_module.h"
#include "server/http/server.h"
#include "server/inspector/service.h"
#include "server/listeners.h"
#include "server/monitoring/metrics.h"
#include "server/monitoring/status_log.h"
#include "server/options.h"
#include "server/process/fatal.h"
#include "server/process/log_queue.h"
#include "server/process/system.h"
#include "server/process/threads.h"
#include "server/record.h"
#include "server/saver.h"
#include "server/tick_loop.h"

namespace replicate::server {
namespace {

rep_host_config host_config(const GameModule& module, const Options& options, ThreadPool& pool) {
  rep_host_config config = module.config();
  config.log = cli::log_sink();
  apply_overrides(options.overrides, config);
  if (options.threads) config.executor = pool.executor();
  if (options.save) config.keep_owned = true;
  if (options.build_id) config.build_id = options.build_id->c_str();
  return config;
}

// What an older schema includes is looked for beside it. Each mistake gets a line of the log to itself.
Schema accept_older(Schema schema, std::span<const std::string> files) {
  for (const std::string& file : files) {
    Schema older;
    Error error = older.load({file}, {cli::text_of(cli::path_of(file).parent_path() / ".")});
    if (!error) error = schema.accept(older);
    if (!error) continue;
    std::istringstream lines{std::string(error.message())};
    for (std::string line; std::getline(lines, line);) cli::log(line, REP_LOG_ERROR);
    throw std::runtime_error(
        fmt::format("cannot accept the schema {}: {}", file,
                    older ? "the game's has changed in ways that would break its clients" : "it does not load"));
  }
  return schema;
}

void require_tokens(Host& host, const std::optional<std::string>& key_file,
                    const std::optional<std::string>& audience) {
  if (audience && !key_file) throw cli::UsageError("--token-audience needs --token-key");
  if (!key_file) return;
  const std::string& path = *key_file;
  const Error error = host.require_tokens(
      {.public_key = cli::read_secret_file("--token-key", path), .audience = audience.value_or("")});
  if (error) throw std::runtime_error(fmt::format("cannot use {}: {}", path, error.message()));
}

void log_key(const Encryption& encryption, const cli::KeyOptions& options) {
  if (!encryption.key) return cli::log("traffic is not encrypted", REP_LOG_WARNING);
  cli::log(fmt::format("{} is {}", options.key ? "the key" : "this run's key", key_text(public_key(*encryption.key))));
}

void log_startup(std::span<const std::string> addresses, const GameModule& module, const Schema& schema) {
  cli::log(fmt::format("{} {} is running {}", kProgram, version(), module.path()));
  for (const Schema& older : schema.accepted())
    cli::log(fmt::format("accepting clients that have the older schema {:016x}", older.fingerprint()));
  log_listeners(addresses);
}

void write_dump(World world, const Schema& schema, cli::DumpFile& dump) {
  for (const AnyId id : world.all()) {
    dump.add(id.bits, schema.find(rep_world_type_of(world.handle(), id.bits))->name, world.json(id));
  }
  dump.close();
}

// Runs the game to its end, saves, writes the dump, and tells the clients why it is over. Returns the totals of the
// run.
HostStats run_game(TickLoop& loop, Host& host, const Controls& controls, const Schema& schema, const Options& options,
                   std::optional<cli::DumpFile>& dump) {
  std::string reason = "the server failed";
  try {
    loop.run(cli::StopCondition(options.length));
    // For the clients the match has ended well, whatever becomes of the save and the dump.
    reason = controls.stop_reason().value_or(kShuttingDown);
    loop.save_last();
    if (dump) write_dump(host.world(), schema, *dump);
  } catch (const std::exception&) {
    close_host(host, reason);
    throw;
  }
  const HostStats totals = host.stats();
  close_host(host, reason);
  return totals;
}

// Each part is declared before those that use it, so that it outlives them. Everything that can fail comes before the
// lines that say that the server is running.
void serve(const Options& options) {
  Encryption encryption = cli::read_keys(options.keys);
  // The library would make a key too, but would log it before the start is known to succeed.
  if (!encryption.plain && !encryption.key) encryption.key = generate_key();
  SharedStats shared_stats;
  const agones::Reporter agones(shared_stats, options.time_to_join());

  const GameModule module(options.game);
  const Schema schema = accept_older(Schema(module.schema()), options.accepted_schemas);
  const auto threads = static_cast<std::uint32_t>(options.threads.value_or(1));
  ThreadPool pool =
      start_threads(fmt::format("the workers for --threads {}", threads), [&] { return ThreadPool(threads); });
  const rep_host_config config = host_config(module, options, pool);
  Host host(schema.handle(), config);
  std::optional<Saver> saver;
  if (options.save) saver.emplace(host, *options.save, options.save_every);
  require_tokens(host, options.token_key, options.token_audience);
  const std::vector<std::string> addresses = listen(host, options, encryption);
  http::Server web(options.http);

  Controls controls(host);
  Game game(module.table(), host.world(), controls, options.game_arguments);
  std::optional<cli::DumpFile> dump;
  if (options.dump) dump.emplace(*options.dump);

  http::Routes routes;
  add_monitoring(routes, shared_stats, {module.path(), config.build_id != nullptr ? config.build_id : ""});
  inspector::Service inspection(host.world(), schema, controls);
  inspection.add_routes(routes);
  StatusLog status_log;
  // The listener runs after each tick. It is where the log, the other threads and the inspector learn of the tick.
  TickLoop loop(host, schema, game, saver ? &*saver : nullptr, controls, agones, options, config,
                [&](const ServerStats& stats, const TickCost& cost) {
                  status_log.add_tick(stats, cost);
                  shared_stats.publish(stats);
                  inspection.after_tick(stats, cost);
                  routes.run_queued();
                });

  const std::unique_ptr<ScopedThread> http_thread =
      options.http.address ? start_threads("the thread for --http", [&] { return web.start(routes); }) : nullptr;
  Recorder recorder = start_recording(host.world(), options);
  log_key(encryption, options.keys);
  log_startup(addresses, module, schema);
  status_log.print_totals(run_game(loop, host, controls, schema, options, dump), options.json);
  if (const Error error = recorder.close()) throw std::runtime_error(error.message());
}

}  // namespace

int serve_command(cli::Arguments arguments) {
  cli::catch_stop_signals();
  system::survive_file_limit();
  // The options come first, because they say in what format to log a failure of what follows.
  const std::optional<Options> options = read_options(arguments);
  if (!options) return cli::kSuccess;
  start_log_queue();
  log_fatal_errors();
  report_lack_of_memory();
  serve(*options);
  return cli::kSuccess;
}

}  // namespace replicate::server
