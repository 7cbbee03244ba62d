#include "sim/soak/heap.h"

#include <cstdlib>

#ifdef __GLIBC__
#include <malloc.h>
#endif

std::size_t soak::live_heap_bytes() {
#if defined(__GLIBC__) && __GLIBC_MINOR__ >= 33
  const auto heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
#else
  return 0;
#endif
}
