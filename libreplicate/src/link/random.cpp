#include "link/random.h"

#include <sodium.h>

#ifdef __EMSCRIPTEN__
#include <unistd.h>

#include <algorithm>
#endif

#include "base/error.h"

namespace replicate::impl {

#ifdef __EMSCRIPTEN__

// WebAssembly has one implementation of each algorithm, so there is none to choose. And sodium_init would start
// libsodium's own generator, which does not find the system's from an ES module in Node.
void start_sodium() {}

void fill_random(std::span<std::uint8_t> bytes) {
  constexpr std::size_t kMostAtOnce = 256;  // The limit of getentropy.
  while (!bytes.empty()) {
    const std::size_t size = std::min(bytes.size(), kMostAtOnce);
    if (getentropy(bytes.data(), size) != 0) fatal("the system has no random generator");
    bytes = bytes.subspan(size);
  }
}

#else

void start_sodium() {
  if (sodium_init() < 0) fatal("libsodium cannot be started");
}

void fill_random(std::span<std::uint8_t> bytes) {
  start_sodium();
  if (!bytes.empty()) randombytes_buf(bytes.data(), bytes.size());
}

#endif

bool same_secret(Bytes a, Bytes b) {
  return a.size() == b.size() && (a.empty() || sodium_memcmp(a.data(), b.data(), a.size()) == 0);
}

}  // namespace replicate::impl
