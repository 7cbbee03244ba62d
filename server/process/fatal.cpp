#include "server/process/fatal.h"

#include <atomic>
#include <cstdlib>
#include <new>
#include <utility>

#include <fmt/core.h>

#include "cli/log.h"
#include "server/options.h"
#include "server/process/log_queue.h"

namespace replicate::server {
namespace {

constexpr std::size_t kReserveBytes = 4 << 20;

// This state is global because the handlers take no argument.
std::string failed_task;
std::terminate_handler default_terminate = nullptr;
std::atomic<void*> reserve{nullptr};

[[noreturn]] void exit_with(std::string_view message) {
  cli::write_line(fmt::format("{}: {}", kProgram, message));
  flush_log();
  std::_Exit(cli::kFailure);
}

[[noreturn]] void fail(std::string_view cause) { exit_with(fmt::format("{}: {}", failed_task, cause)); }

// The handler for a failed `new`. It throws as `new` would without a handler, but first frees enough memory to report
// the failure.
[[noreturn]] void release_reserve() {
  std::free(reserve.exchange(nullptr));
  throw std::bad_alloc();
}

// The library's functions are noexcept, so this is where their std::bad_alloc arrives.
void exit_if_out_of_memory() {
  try {
    if (const std::exception_ptr thrown = std::current_exception()) std::rethrow_exception(thrown);
  } catch (const std::bad_alloc&) {
    exit_with("out of memory; raise the limit, or lower --threads or --max-clients");
  } catch (...) {
    default_terminate();
  }
  default_terminate();
}

// The terminate handler while an ExitOnFatal lives. An exception from the game's destructor arrives here, since a
// destructor is noexcept unless it says otherwise.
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

void report_lack_of_memory() {
  reserve = std::malloc(kReserveBytes);
  std::set_new_handler(release_reserve);
  default_terminate = std::set_terminate(exit_if_out_of_memory);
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
