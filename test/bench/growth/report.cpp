#include "bench/growth/report.h"

#include <fmt/core.h>

namespace bench::growth {
namespace {

std::string_view fault_of(Verdict verdict) {
  switch (verdict) {
    case Verdict::Good:
      return "";
    case Verdict::Grows:
      return "grows too fast";
    case Verdict::TooSmall:
      return "too small to judge";
    case Verdict::NotDone:
      return "did not do its job";
    case Verdict::TooSlow:
      return "too slow to finish";
    case Verdict::Crashed:
      break;
  }
  return "crashed";
}

std::string rounded(double number) { return fmt::format("{:.{}f}", number, number < 10 ? 1 : 0); }

std::string describe(const Figure& figure, double unit) {
  return fmt::format("{} → {} ({}×)", rounded(figure.small / unit), rounded(figure.large / unit),
                     rounded(figure.ratio()));
}

std::string microseconds(const Figure& milliseconds) { return describe(milliseconds, 1e-3); }
std::string kilobytes(const Figure& bytes) { return describe(bytes, 1e3); }

}  // namespace

std::string as_lines(const Result& result) {
  const Row& row = *result.row;
  std::string lines;
  for (const std::size_t side : {kHost, kClient}) {
    if (!row.judges(side)) continue;
    const Costs& costs = result.measurement.costs[side];
    lines += fmt::format("{:<34} {:<6} N {:<6} limit {:>2}×  mean µs {:<24} worst µs {:<24}", row.name,
                         side == kHost ? "host" : "client", row.n, limit_of(row.axis), microseconds(costs.mean_ms),
                         microseconds(costs.worst_ms));
    if (row.memory) lines += " kB " + kilobytes(costs.heap_bytes);
    lines.erase(lines.find_last_not_of(' ') + 1);
    lines += '\n';
  }
  if (result.measurement.verdict == Verdict::Good) return lines;
  return lines + fmt::format("  BAD: {} {}: {}\n", row.name, fault_of(result.measurement.verdict), row.job);
}

std::string as_markdown(std::span<const Result> results) {
  std::string times =
      "| Row | Job | N | Limit | Host, mean µs | Host, worst µs | Client, mean µs | Client, worst µs |\n"
      "|---|---|--:|--:|--:|--:|--:|--:|\n";
  std::string heaps = "| Row | Host, kB held | Client, kB held |\n|---|--:|--:|\n";
  for (const auto& [row, measurement] : results) {
    const std::string fault(fault_of(measurement.verdict));
    times += fmt::format("| {}{} | {} | {} | {}× |", row->name, fault.empty() ? "" : " **" + fault + "**", row->job,
                         row->n, limit_of(row->axis));
    std::string heap = fmt::format("| {} |", row->name);
    for (const std::size_t side : {kHost, kClient}) {
      const Costs& costs = measurement.costs[side];
      const bool judged = row->judges(side);
      times += judged ? fmt::format(" {} | {} |", microseconds(costs.mean_ms), microseconds(costs.worst_ms)) : " | |";
      heap += judged ? fmt::format(" {} |", kilobytes(costs.heap_bytes)) : " |";
    }
    times += '\n';
    if (row->memory) heaps += heap + '\n';
  }
  return times + '\n' + heaps;
}

}  // namespace bench::growth
