#include "system/sockets/system.h"

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>

#include <gtest/gtest.h>

#include "system/sockets/native.h"

namespace scenario::system {
namespace {

using namespace std::chrono_literals;

std::atomic<std::chrono::microseconds> wall_clock;

struct Resolver {
  std::mutex mutex;
  std::condition_variable changed;
  std::string address;
  bool hangs = false;
  int begun = 0;
  int ended = 0;
  std::thread::id game = std::this_thread::get_id();
};
// Never destroyed, since the library's threads may outlive main.
Resolver& resolver = *new Resolver;

struct Answer {
  addrinfo info{};
  sockaddr_in address{};
};

}  // namespace

void set_wall_clock(std::chrono::nanoseconds time) {
  wall_clock = std::chrono::duration_cast<std::chrono::microseconds>(time);
}

void set_address_of_names(const std::string& address) {
  const std::lock_guard lock(resolver.mutex);
  resolver.address = address;
}

void hang_resolver(bool hang) {
  const std::lock_guard lock(resolver.mutex);
  resolver.hangs = hang;
  resolver.changed.notify_all();
}

int lookups() {
  const std::lock_guard lock(resolver.mutex);
  return resolver.begun;
}

void wait_for_lookups(int count) {
  std::unique_lock lock(resolver.mutex);
  EXPECT_TRUE(resolver.changed.wait_for(lock, 60s, [&] { return resolver.ended >= count; }));
}

namespace {

int look_up(addrinfo** found) {
  std::unique_lock lock(resolver.mutex);
  ++resolver.begun;
  if (std::this_thread::get_id() == resolver.game) {
    ADD_FAILURE() << "a name was looked up on the game's thread";
  } else {
    resolver.changed.wait(lock, [] { return !resolver.hangs; });
  }
  ++resolver.ended;
  resolver.changed.notify_all();
  if (resolver.address.empty()) return EAI_NONAME;
  auto* answer = new Answer;
  answer->info.ai_family = answer->address.sin_family = AF_INET;
  answer->info.ai_addrlen = sizeof(answer->address);
  answer->info.ai_addr = reinterpret_cast<sockaddr*>(&answer->address);
  inet_pton(AF_INET, resolver.address.c_str(), &answer->address.sin_addr);
  *found = &answer->info;
  return 0;
}

void free_answer(addrinfo* found) { delete reinterpret_cast<Answer*>(found); }

}  // namespace

#ifdef _WIN32
// Code that is linked statically calls a function of a DLL through a pointer with such a name.
extern "C" {
auto* __imp_timeGetTime = +[] { return static_cast<DWORD>(wall_clock.load() / 1ms); };
auto* __imp_getaddrinfo = +[](const char*, const char*, const addrinfo*, addrinfo** found) { return look_up(found); };
auto* __imp_freeaddrinfo = free_answer;
}
#else
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" int gettimeofday(timeval* time, void* /*zone*/) noexcept {
  const std::int64_t now = wall_clock.load().count();
  *time = {now / 1'000'000, now % 1'000'000};
  return 0;
}

extern "C" int getaddrinfo(const char* /*name*/, const char* /*service*/, const addrinfo* /*hints*/, addrinfo** found) {
  return look_up(found);
}

extern "C" void freeaddrinfo(addrinfo* found) noexcept { free_answer(found); }
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
#endif

}  // namespace scenario::system
