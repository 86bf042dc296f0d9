// A portable hint to the processor that memory will soon be read.
#pragma once

#include <simde/x86/sse.h>

namespace airlane {

// Starts to load the cache line at `address`, which need not be valid.
//
// GCC drops a call to a function that only prefetches, unless it is inlined
// first. So this function, and any that only calls it, must be always_inline.
[[gnu::always_inline]] inline void PrefetchMemory(const void* address) {
  // The parentheses call SIMDe's function and not its macro. In SIMDe 0.7, the
  // macro turns T0 into T2 under GCC and Clang, which skips the nearest caches.
  // NOLINTNEXTLINE(readability-redundant-parentheses)
  (simde_mm_prefetch)(address, SIMDE_MM_HINT_T0);
}

}  // namespace airlane
