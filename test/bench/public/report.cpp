#include "bench/public/report.h"

#include <algorithm>
#include <vector>

#include <fmt/core.h>

#include "cli/process.h"

namespace bench::public_scenes {
namespace {

using replicate::cli::in_ms;
using Row = std::vector<std::string>;

// The first row is the heading, and a table with no other row is left out. Columns of numbers are aligned right.
std::string as_markdown(const std::vector<Row>& rows) {
  if (rows.size() < 2) return "";
  std::vector<std::string> lines(rows.size(), "|");
  std::string rule = "|";
  for (std::size_t column = 0; column < rows.front().size(); ++column) {
    std::size_t width = 0;
    for (const Row& row : rows) width = std::max(width, row[column].size());
    const bool numbers = rows[1][column].find_first_not_of("0123456789.") == std::string::npos;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const std::string& cell = rows[i][column];
      lines[i] += numbers ? fmt::format(" {:>{}} |", cell, width) : fmt::format(" {:<{}} |", cell, width);
    }
    rule += fmt::format(" {}{} |", std::string(width - 1, '-'), numbers ? ':' : '-');
  }
  lines.insert(lines.begin() + 1, rule);
  std::string table;
  for (const std::string& line : lines) table += line + '\n';
  return table;
}

bool has_rivals(const Result& result) { return !result.scene->published.strongest.empty(); }

std::string figure(const Totals& totals, const Scene& scene) {
  return fmt::format("{:.1f}", figure_of(totals, scene.unit));
}
std::string round_trip(const Result& result) { return fmt::format("{:g}", in_ms(result.round_trip)); }
std::string counted(const Scene& scene) { return scene.unit == Unit::WireRate ? "with headers" : "payload"; }

std::string strongest(const Published& published) {
  if (published.unverified.empty()) return std::string(published.strongest);
  return fmt::format("{} (unverified: {})", published.strongest, published.unverified);
}

// Adds a last column for the wire of release 1.0, if it was played.
void add_row(std::vector<Row>& rows, Row row, const Result& result) {
  if (result.at_level_1) {
    row.push_back(figure(*result.at_level_1, *result.scene));
    rows.front().resize(row.size(), "Replicate 1.0");
  }
  rows.push_back(std::move(row));
}

}  // namespace

std::string full_tables(std::span<const Result> results) {
  std::vector<Row> ours{{"kB/s to a client", "Counted", "Round trip, ms", "Replicate", "Strongest published"}};
  std::vector<Row> others{{"Scene", "The other published figures, kB/s"}};
  std::vector<Row> messages{{"Scene", "Bytes of payload for", "Replicate"}};
  for (const Result& result : results) {
    const Scene& scene = *result.scene;
    const std::string name(scene.name);
    if (!has_rivals(result)) {
      add_row(messages, {name, std::string(scene.description), figure(result.totals, scene)}, result);
      continue;
    }
    add_row(ours, {name, counted(scene), round_trip(result), figure(result.totals, scene), strongest(scene.published)},
            result);
    if (others.back().front() != name) others.push_back({name, std::string(scene.published.others)});
  }
  std::string text;
  for (const std::string& table : {as_markdown(ours), as_markdown(others), as_markdown(messages)}) {
    text += (text.empty() || table.empty() ? "" : "\n") + table;
  }
  return text;
}

std::string headline_table(std::span<const Result> results) {
  std::vector<Row> rows{{"Scene", "Round trip, ms", "Replicate, kB/s", "Strongest published, kB/s"}};
  for (const Result& result : results) {
    if (!has_rivals(result)) continue;
    const Scene& scene = *result.scene;
    rows.push_back({fmt::format("{}: {}, {}", scene.name, scene.description, counted(scene)), round_trip(result),
                    figure(result.totals, scene), strongest(scene.published)});
  }
  return as_markdown(rows);
}

std::string caveat(std::span<const Result> results) {
  if (std::ranges::none_of(results, has_rivals)) return "";
  return R"(
The scenes are rebuilt from their descriptions with our own physics, and none of the other libraries runs here, so the
comparison is close and not exact. Reactor's makers made the asteroids record, with no delay and over a reliable stream.
Sources: github.com/KinematicSoup/benchmarks for asteroids, and github.com/StinkySteak/unity-netcode-benchmark for the
rest. The second marks its Fusion 2 figures as unverified.
)";
}

std::string json_line(const Result& result) {
  const Totals& totals = result.totals;
  std::string line = fmt::format(R"({{"scene":"{}","round_trip_ms":{:g},"ticks":{},"checked":{})", result.scene->name,
                                 in_ms(result.round_trip), totals.ticks, totals.checked);
  if (has_rivals(result)) {
    return line + fmt::format(R"(,"payload_kb_per_second":{:.2f},"wire_kb_per_second":{:.2f}}})",
                              figure_of(totals, Unit::PayloadRate), figure_of(totals, Unit::WireRate));
  }
  return line + fmt::format(R"(,"sent":{},"bytes_each":{:.2f}}})", totals.items, figure_of(totals, result.scene->unit));
}

std::string trace_line(const Totals& totals) {
  return fmt::format("{:.3f} bytes an update: {:.1f} updates and {:.1f} bytes of payload a tick, over {} ticks",
                     figure_of(totals, Unit::BytesToClient), static_cast<double>(totals.items) / totals.ticks,
                     static_cast<double>(totals.to_client.payload) / totals.ticks, totals.ticks);
}

std::string trace_json_line(const Totals& totals) {
  return fmt::format(R"({{"ticks":{},"checked":{},"updates":{},"bytes":{},"bytes_per_update":{:.3f}}})", totals.ticks,
                     totals.checked, totals.items, totals.to_client.payload, figure_of(totals, Unit::BytesToClient));
}

}  // namespace bench::public_scenes
