// Checks of what must hold unless Airlane itself has a bug. Input from callers
// is checked with absl::Status instead, in every build.
//
//   AIRLANE_ASSERT(line.size() >= 2);
//
// Debug and sanitizer builds stop at a failed check. A release build still
// compiles the condition, but does not evaluate it.
#pragma once

#include <cassert>

#ifdef NDEBUG
#define AIRLANE_ASSERT(condition) static_cast<void>(false && (condition))
#else
#define AIRLANE_ASSERT(condition) assert(condition)
#endif
