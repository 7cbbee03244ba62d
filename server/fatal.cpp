#include "server/fatal.h"

#include <cstdlib>
#include <utility>

#include <fmt/core.h>

#include "cli/log.h"
#include "server/log_queue.h"
#include "server/options.h"

namespace replicate::server {
namespace {

std::string failed_task;  // A terminate handler takes no argument.

[[noreturn]] void fail(std::string_view cause) {
  cli::write_line(fmt::format("{}: {}: {}", kProgram, failed_task, cause));
  flush_log();
  std::_Exit(cli::kFailure);
}

// A destructor is noexcept unless it says otherwise, so nothing can catch what it throws.
[[noreturn]] void on_terminate() {
  try {
    if (const std::exception_ptr thrown = std::current_exception()) std::rethrow_exception(thrown);
  } catch (const std::exception& error) {
    fail(fmt::format("exception: {}", error.what()));
  } catch (...) {
    fail("it threw something other than a std::exception");
  }
  fail("it called std::terminate, as when a noexcept function throws");
}

}  // namespace

void log_fatal_errors() {
  rep_set_fatal_hook(
      [](void* /*user*/, const char* message) {
        cli::log(message, REP_LOG_ERROR);
        flush_log();
      },
      nullptr);
}

ExitOnFatal::ExitOnFatal(std::string what) : earlier_(std::get_terminate()) {
  failed_task = std::move(what);
  std::set_terminate(on_terminate);
  rep_set_fatal_hook([](void* /*user*/, const char* message) { fail(message); }, nullptr);
}

ExitOnFatal::~ExitOnFatal() {
  std::set_terminate(earlier_);
  log_fatal_errors();
}

}  // namespace replicate::server
