// bench-plain: plays a scene with the plain reference, checks its replicas and prints its figures.
#include <algorithm>
#include <optional>
#include <stdexcept>
#include <vector>

#include <fmt/core.h>

#include "bench/audit.h"
#include "bench/meters.h"
#include "bench/plain/client.h"
#include "bench/plain/host.h"
#include "bench/scene_options.h"

namespace bench::plain {
namespace {

namespace cli = replicate::cli;

constexpr const char* kProgram = "bench-plain";
constexpr const char* kUsage = R"(Usage: bench-plain SCENE [OPTIONS]

Measures a plain implementation of replication on SCENE (match, royale, world or crowd), and prints a line of JSON.
Exit status: 0 if the sampled clients end up with the host's state, 1 if not, 2 for wrong usage.)";

constexpr std::uint32_t kSample = 4;

class Run {
 public:
  Run(const Scene& scene, std::uint64_t seed)
      : scene_(scene),
        workload_(scene, seed),
        host_(scene, workload_.bodies()),
        clients_(std::min(kSample, scene.clients)),
        packets_(clients_.size()) {}

  // Ticks a still world until the host has nothing left to send.
  void settle() {
    while (tick(false) != 0) {
    }
  }

  // Prints the figures, and returns the mismatches.
  std::uint64_t measure(std::uint64_t ticks) {
    host_time_.reset();
    client_time_.reset();
    const std::uint64_t updates_before = host_.updates_sent();
    std::uint64_t bytes = 0;
    for (std::uint64_t i = 0; i < ticks; ++i) bytes += tick(true);
    const auto count = static_cast<double>(ticks);
    const double host_ms = host_time_.cpu_ms() / count;
    const double client_ms = client_time_.cpu_ms() / count / static_cast<double>(clients_.size());
    const auto updates = static_cast<double>(host_.updates_sent() - updates_before);

    settle();
    const std::uint64_t wrong = mismatches();
    fmt::print(R"({{"scene":"{}","ms_per_tick":{:.4f},"bytes_per_client_tick":{:.1f},"updates_per_client_tick":{:.1f},)"
               R"("client_ms_per_tick":{:.4f},"peak_mb":{:.1f},"mismatches":{}}})"
               "\n",
               scene_.name, host_ms, static_cast<double>(bytes) / count / scene_.clients,
               updates / count / scene_.clients, client_ms, peak_megabytes(), wrong);
    return wrong;
  }

 private:
  // Returns the bytes sent.
  std::uint64_t tick(bool playing) {
    if (playing) workload_.advance();

    std::uint64_t bytes = 0;
    host_time_.start();
    host_.begin_tick();
    if (playing) host_.write(workload_);
    for (std::uint32_t i = 0; i < scene_.clients; ++i) {
      const auto packet = host_.packet_for(i);
      if (packet.size() > kBudget) throw std::runtime_error("the plain host overran its budget");
      bytes += packet.size();
      if (i < packets_.size()) packets_[i].assign(packet.begin(), packet.end());
    }
    host_time_.stop();

    client_time_.start();
    for (std::size_t i = 0; i < clients_.size(); ++i) {
      if (!packets_[i].empty()) clients_[i].receive(packets_[i]);
    }
    client_time_.stop();
    return bytes;
  }

  std::uint64_t mismatches() const {
    const std::vector<Body>& bodies = workload_.bodies();
    std::uint64_t count = 0;
    for (std::size_t client = 0; client < clients_.size(); ++client) {
      Audit audit(bodies[client], scene_.radius);
      for (std::uint32_t i = 0; i < scene_.objects; ++i) {
        audit.check(bodies[i], clients_[client].find(host_.id(i)),
                    [&](const Rounded& replica) { return matches(bodies[i], replica.body()); });
      }
      count += audit.mismatches(clients_[client].size());
    }
    return count;
  }

  Scene scene_;
  Workload workload_;
  Host host_;
  std::vector<Client> clients_;
  std::vector<std::vector<std::uint8_t>> packets_;
  Stopwatch host_time_;
  Stopwatch client_time_;
};

int measure(cli::Arguments arguments) {
  std::optional<std::uint64_t> ticks;
  cli::CommandLine line(kProgram, kUsage);
  SceneOptions choice(line);
  line.count({"ticks", "N", "to measure (default: 300)"}, ticks, 1, 100'000);
  if (!line.parse(arguments)) return cli::kSuccess;

  Run run(choice.scene(false), choice.seed());
  run.settle();
  return run.measure(ticks.value_or(kMeasuredTicks)) == 0 ? cli::kSuccess : cli::kFailure;
}

}  // namespace
}  // namespace bench::plain

int main(int argc, char** argv) {
  return replicate::cli::run_program(bench::plain::kProgram, argc, argv, bench::plain::measure);
}
