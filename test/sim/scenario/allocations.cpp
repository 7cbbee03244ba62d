#include "sim/scenario/allocations.h"

#include <cstdlib>
#include <new>

namespace {

std::size_t& allocation_count() {
  thread_local std::size_t count = 0;
  return count;
}

}  // namespace

std::size_t scenario::allocations() { return allocation_count(); }

// NOLINTBEGIN(cppcoreguidelines-no-malloc)
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  ++allocation_count();
  return std::malloc(size != 0 ? size : 1);
}

void* operator new(std::size_t size) {
  void* memory = operator new(size, std::nothrow);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}

void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }
// NOLINTEND(cppcoreguidelines-no-malloc)
