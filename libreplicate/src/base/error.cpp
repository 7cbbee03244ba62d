#include "base/error.h"

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <utility>

namespace replicate::impl {
namespace {

std::atomic<void (*)(void*, const char*)> fatal_hook{nullptr};
std::atomic<void*> fatal_user{nullptr};

}  // namespace

rep_error* release(Error error) { return error ? new rep_error(std::move(error)) : nullptr; }

void fatal(const std::string& message) {
  if (auto* hook = fatal_hook.load()) {
    hook(fatal_user, message.c_str());
  } else {
    // With fprintf, every page would download its code.
    std::fputs(("replicate: " + message + "\n").c_str(), stderr);
  }
  std::abort();
}

}  // namespace replicate::impl

rep_code rep_error_code(const rep_error* error) noexcept { return error != nullptr ? error->code : REP_OK; }
const char* rep_error_message(const rep_error* error) noexcept {
  return error != nullptr ? error->message.c_str() : "";
}
void rep_error_free(rep_error* error) noexcept { delete error; }
void rep_set_fatal_hook(void (*hook)(void*, const char*), void* user) noexcept {
  replicate::impl::fatal_user = user;
  replicate::impl::fatal_hook = hook;
}
void rep_fatal(const char* message) noexcept { replicate::impl::fatal(message); }
const char* rep_version() noexcept { return REPLICATE_VERSION; }
