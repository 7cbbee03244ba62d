// A row of the growth benchmark is one job, played at two sizes along one axis. Each subject's file ends in its table.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

namespace bench::growth {

constexpr std::size_t kHost = 0;
constexpr std::size_t kClient = 1;

// What one play of a row cost. The arrays are by side, and the client's figures are sums over all clients.
struct Run {
  std::array<std::vector<double>, 2> tick_ms;
  std::array<double, 2> heap_bytes{};  // Held after the last tick.
  bool done = false;                   // The job had the result that it should have.
};

enum class Axis {
  InJob,      // Ten times the size is ten times the job.
  BesideJob,  // The job is the same at any size.
};

// A row judges the sides on which its job runs.
enum class Sides { Host, Client, Both };

struct Row {
  std::string_view name;
  std::string_view job;  // It names the public calls, and has N for the size.
  Axis axis;
  Sides sides;
  int n;  // The smaller size.
  Run (*play)(int n);
  bool memory = false;  // The heap is judged as well as the time.

  bool judges(std::size_t side) const { return sides != (side == kHost ? Sides::Client : Sides::Host); }
};

std::span<const Row> object_rows();
std::span<const Row> visibility_rows();
std::span<const Row> viewpoint_rows();
std::span<const Row> relation_rows();
std::span<const Row> vector_rows();
std::span<const Row> map_rows();
std::span<const Row> type_rows();
std::span<const Row> connection_rows();
std::span<const Row> message_rows();
std::span<const Row> prediction_rows();
std::span<const Row> inspection_rows();
std::span<const Row> crowd_rows();

}  // namespace bench::growth
