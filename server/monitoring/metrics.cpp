#include "server/monitoring/metrics.h"

#include <initializer_list>
#include <utility>

#include <fmt/core.h>

#include "cli/path.h"
#include "cli/process.h"

namespace replicate::server {
namespace {

// Writes metrics in Prometheus's text format. Every name gets the prefix replicate_.
class Exposition {
 public:
  using Counts = std::initializer_list<std::pair<std::string_view, std::uint64_t>>;

  void family(std::string_view name, std::string_view type, std::string_view help) {
    name_ = name;
    text_ += fmt::format("# HELP replicate_{0} {2}\n# TYPE replicate_{0} {1}\n", name, type, help);
  }

  template <class Number>
  void sample(std::string_view suffix, std::string_view labels, Number value) {
    text_ += labels.empty() ? fmt::format("replicate_{}{} {}\n", name_, suffix, value)
                            : fmt::format("replicate_{}{}{{{}}} {}\n", name_, suffix, labels, value);
  }

  template <class Number>
  void gauge(std::string_view name, std::string_view help, Number value) {
    family(name, "gauge", help);
    sample("", "", value);
  }

  void counter(std::string_view name, std::string_view help, std::uint64_t value) {
    family(name, "counter", help);
    sample("", "", value);
  }

  void counters(std::string_view name, std::string_view help, std::string_view label, Counts counts) {
    family(name, "counter", help);
    for (const auto& [kind, value] : counts) sample("", fmt::format(R"({}="{}")", label, kind), value);
  }

  void histogram(const std::string& labels, const Histogram& times) {
    const std::string before = labels.empty() ? "" : labels + ',';
    for (std::size_t i = 0; i < times.at_most.size(); ++i) {
      sample("_bucket", fmt::format(R"({}le="{:g}")", before, Histogram::kBoundsMs[i] / 1000), times.at_most[i]);
    }
    sample("_bucket", before + R"(le="+Inf")", times.count);
    sample("_sum", labels, cli::in_seconds(times.sum));
    sample("_count", labels, times.count);
  }

  const std::string& text() const { return text_; }

 private:
  std::string_view name_;
  std::string text_;
};

// Escapes a label's value. One byte that is not UTF-8 would fail the whole scrape, so anything but printable ASCII is
// percent-encoded.
std::string label_value(std::string_view text) {
  std::string value;
  for (const char c : text) {
    if (c == '"' || c == '\\') value += '\\';
    value += c >= ' ' && c <= '~' ? std::string(1, c) : fmt::format("%{:02X}", static_cast<unsigned char>(c));
  }
  return value;
}

std::string describe_process(const Build& build) {
  Exposition out;
  out.family("build_info", "gauge", "Always 1. The labels say what is running.");
  out.sample("",
             fmt::format(R"(version="{}",game="{}",build_id="{}")", version(),
                         label_value(cli::text_of(cli::path_of(build.module_path).stem())), label_value(build.id)),
             1);
  out.gauge("start_time_seconds", "When the server started, in Unix time.",
            cli::in_seconds(std::chrono::system_clock::now().time_since_epoch()));
  return out.text();
}

void write_ticks(Exposition& out, const ServerStats& stats) {
  out.gauge("ticking", "1 while ticks advance, as /healthz judges it.", stats.ticking(cli::now()) ? 1 : 0);
  out.gauge("paused", "1 while the world is paused.", stats.paused ? 1 : 0);
  out.gauge("draining", "1 while the server refuses new clients before it stops.", stats.draining ? 1 : 0);
  out.gauge("tick_period_seconds", "The time that a tick may take.", cli::in_seconds(stats.period));
  out.family("tick_duration_seconds", "histogram", "Wall time of a tick.");
  out.histogram("", stats.tick_durations);
  out.family("tick_phase_duration_seconds", "histogram", "Wall time of each phase of a tick.");
  for (std::size_t i = 0; i < kPhaseNames.size(); ++i) {
    out.histogram(fmt::format(R"(phase="{}")", kPhaseNames[i]), stats.phase_durations[i]);
  }
  out.counter("tick_overruns_total", "Ticks that took longer than the period.", stats.overruns);
  out.counter("skipped_ticks_total", "Ticks not made up after a stall.", stats.host.skipped_ticks);
  out.counters("saves_total", "Saves of the world, by their result.", "result",
               {{"written", stats.saves.written}, {"failed", stats.saves.failed}});
}

void write_clients(Exposition& out, const ServerStats& stats) {
  const HostStats& host = stats.host;
  out.gauge("clients", "Clients connected.", host.connections);
  out.family("schema_clients", "gauge", "Clients connected, by the fingerprint of their schema.");
  for (const SchemaClients& schema : stats.schemas) {
    out.sample(
        "", fmt::format(R"(fingerprint="{:016x}",current="{}")", schema.fingerprint, &schema == stats.schemas.data()),
        schema.clients);
  }
  out.gauge("max_clients", "The most clients at once.", stats.max_clients);
  out.counter("joins_total", "Clients admitted.", host.joined);
  out.counter("drops_total", "Clients cut off for a bad packet, a limit or silence.", host.dropped);
  out.counter("resumes_total", "Times that a client came back on a new link.", host.resumed);
  out.counters("verdicts_total", "Requests and commands answered.", "verdict",
               {{"accepted", host.accepted}, {"refused", host.refused}});
  out.counters("limit_hits_total", "Clients dropped or turned away at a limit.", "limit",
               {{"size", host.over_size},
                {"message_rate", host.over_message_rate},
                {"packet_rate", host.over_packet_rate},
                {"resync_rate", host.over_resync_rate},
                {"open_messages", host.over_open_messages},
                {"queued_bytes", host.over_queued_bytes},
                {"connections_per_address", host.over_connections_per_address},
                {"handshakes_per_address", host.over_handshakes_per_address},
                {"handshake_timeout", host.over_handshake_timeout}});
  out.counter("bad_packets_total", "Clients dropped for a malformed packet.", host.bad_packets);
  out.counter("bad_tokens_total", "Connect tokens refused.", host.bad_tokens);
  out.counter("undecryptable_packets_total", "Packets changed, forged or replayed on the way.",
              host.undecryptable_packets);
}

void write_replication(Exposition& out, const HostStats& host) {
  out.gauge("objects", "Objects in the world.", host.objects);
  out.counter("sent_bytes_total", "Payload sent, without the transport's headers.", host.bytes_out);
  out.counter("received_bytes_total", "Payload received, without the transport's headers.", host.bytes_in);
  out.counters("updates_total", "Updates of objects sent.", "kind",
               {{"full", host.full_updates}, {"delta", host.delta_updates}, {"removal", host.removals}});
  out.counter("state_packets_total", "State packets known to be delivered or lost.", host.settled_packets);
  out.counter("lost_state_packets_total", "State packets that were not acknowledged.", host.lost_packets);
  out.counter("resyncs_total", "Full updates that clients asked for.", host.resyncs);
  out.counter("dropped_effects_total", "Effects that did not fit a budget.", host.dropped_effects);
  out.counter("corrected_values_total", "Values that the game set out of range or to NaN.", host.corrected_values);
}

http::Response metrics(const ServerStats& stats, const std::string& process) {
  Exposition out;
  write_ticks(out, stats);
  write_clients(out, stats);
  write_replication(out, stats.host);
  return {200, "text/plain; version=0.0.4; charset=utf-8", process + out.text()};
}

http::Response health(const ServerStats& stats) {
  const Time now = cli::now();
  const char* draining = stats.draining ? ", draining" : "";
  if (stats.ticking(now)) return http::text_response(200, fmt::format("ticking{}", draining));
  if (stats.tick_durations.count == 0) return http::text_response(503, "starting");
  return http::text_response(503, fmt::format("stuck for {:.0f} s after tick {}{}",
                                              cli::in_seconds(now - stats.ticked_at), stats.tick, draining));
}

}  // namespace

void add_monitoring(http::Routes& routes, const SharedStats& shared_stats, const Build& build) {
  routes.on_http_thread("GET", "/healthz",
                        [&shared_stats](const http::Request& /*request*/) { return health(shared_stats.read()); });
  routes.on_http_thread("GET", "/metrics",
                        [&shared_stats, process = describe_process(build)](const http::Request& /*request*/) {
                          return metrics(shared_stats.read(), process);
                        });
}

}  // namespace replicate::server
