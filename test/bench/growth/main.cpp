// replicate-bench-growth: picks the rows that the options name, measures or checks each, and reports them.
#include <algorithm>
#include <cstdio>
#include <string>
#include <vector>

#include <fmt/core.h>

#include "bench/growth/match.h"
#include "bench/growth/report.h"
#include "bench/manual.h"
#include "cli/command_line.h"

namespace bench::growth {
namespace {

namespace cli = replicate::cli;

constexpr const char* kProgram = "replicate-bench-growth";
constexpr const char* kUsage = R"(Usage: replicate-bench-growth [OPTIONS]

Times every public call and life-cycle event at sizes N and 10 N, and judges how the mean and the worst tick grow.
Exit status: 0 if every row is good, 1 if not, 2 for wrong usage.)";

std::vector<Row> pick_rows(const std::vector<std::string>& filters) {
  std::vector<Row> rows;
  for (const auto subject : {object_rows, visibility_rows, viewpoint_rows, relation_rows, vector_rows, map_rows,
                             type_rows, connection_rows, message_rows, prediction_rows, inspection_rows, crowd_rows}) {
    for (const Row& row : subject()) {
      const auto matches = [&](const std::string& filter) { return row.name.find(filter) != std::string_view::npos; };
      if (filters.empty() || std::ranges::any_of(filters, matches)) rows.push_back(row);
    }
  }
  if (rows.empty()) throw cli::UsageError("no row has such a name; --list shows them");
  return rows;
}

int check_rows(const std::vector<Row>& rows) {
  int failed = 0;
  for (const Row& row : rows) {
    if (check(row)) continue;
    fmt::print("{} did not do its job\n", row.name);
    ++failed;
  }
  fmt::print("{} rows, {} bad\n", rows.size(), failed);
  return failed == 0 ? cli::kSuccess : cli::kFailure;
}

std::vector<Result> measure_rows(const std::vector<Row>& rows, std::FILE* progress) {
  empty_the_caches();  // The first call allocates a large buffer, which the process of each row then inherits.
  FixedCosts fixed = measure_fixed_costs();
  const auto measure_and_print = [&](const Row& row) {
    const Result result{&row, measure(row, fixed)};
    fmt::print(progress, "{}", as_lines(result));
    std::fflush(progress);
    return result;
  };
  std::vector<Result> results;
  results.reserve(rows.size());
  for (const Row& row : rows) results.push_back(measure_and_print(row));
  // Another program can crowd the caches for longer than all the plays of a row take.
  fixed = measure_fixed_costs();
  for (Result& result : results) {
    if (result.measurement.verdict != Verdict::Grows && result.measurement.verdict != Verdict::TooSmall) continue;
    fmt::print(progress, "Measuring {} again:\n", result.row->name);
    result = measure_and_print(*result.row);
  }
  return results;
}

int run_growth(cli::Arguments arguments) {
  std::vector<std::string> filters;
  double scale = 1;
  bool list = false;
  bool only_check = false;
  bool markdown = false;
  bool to_manual = false;
  cli::CommandLine line(kProgram, kUsage);
  line.texts({"only", "TEXT", "the rows whose names hold this text; may be repeated"}, filters);
  line.number({"scale", "K", "multiply each row's N (default: 1)"}, scale, 0.01, 100);
  line.flag("list", "print each row's name and job, and run nothing", list);
  line.flag("check", "play each row once at a tiny size, and judge only that it does its job", only_check);
  line.flag("markdown", "print the table as Markdown, and the progress on standard error", markdown);
  line.flag("publish", "put the table in docs/performance.md", to_manual);
  if (!line.parse(arguments)) return cli::kSuccess;
  if (to_manual && !filters.empty()) throw cli::UsageError("--publish needs every row, so it cannot go with --only");

  std::vector<Row> rows = pick_rows(filters);
  for (Row& row : rows) row.n = std::max(2, static_cast<int>(row.n * scale));
  if (list) {
    for (const Row& row : rows) fmt::print("{:<34} {}\n", row.name, row.job);
    return cli::kSuccess;
  }
  if (only_check) return check_rows(rows);

  std::FILE* progress = markdown ? stderr : stdout;
  const std::vector<Result> results = measure_rows(rows, progress);
  const auto bad =
      std::ranges::count_if(results, [](const Result& result) { return result.measurement.verdict != Verdict::Good; });
  fmt::print(progress, "{} rows, {} bad\n", rows.size(), bad);
  if (markdown) fmt::print("{}", as_markdown(results));
  if (to_manual) publish_tables("docs/performance.md", "growth", as_markdown(results));
  return bad == 0 ? cli::kSuccess : cli::kFailure;
}

}  // namespace
}  // namespace bench::growth

int main(int argc, char** argv) {
  return replicate::cli::run_program(bench::growth::kProgram, argc, argv, bench::growth::run_growth);
}
