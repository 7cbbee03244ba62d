#include "sim/scenario/allocations.h"

#include <cstdlib>
#include <initializer_list>
#include <new>

namespace {

std::size_t& allocation_count() {
  thread_local std::size_t count = 0;
  return count;
}

// Wine 8 keeps free blocks in a few lists, and searches a list from its start for one that is large enough. With many
// small ones in the way that takes minutes. So on Windows each request is for the largest size that its list holds.
std::size_t size_to_request(std::size_t size) {
#ifdef _WIN32
  constexpr std::size_t kHeader = 8;
  for (const std::size_t block : {0x200, 0x400, 0x1000}) {
    if (size + kHeader > 0x100 && size + kHeader <= block) return block - kHeader;
  }
#endif
  return size != 0 ? size : 1;
}

}  // namespace

std::size_t scenario::allocations() { return allocation_count(); }

// NOLINTBEGIN(cppcoreguidelines-no-malloc)
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  ++allocation_count();
  return std::malloc(size_to_request(size));
}

void* operator new(std::size_t size) {
  void* memory = operator new(size, std::nothrow);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}

void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }
// NOLINTEND(cppcoreguidelines-no-malloc)
