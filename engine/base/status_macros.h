// Early returns for absl::Status and absl::StatusOr. Each macro evaluates its
// expression once, and returns the error if there is one.
//
//   absl::Status Copy(const std::string& from, const std::string& to) {
//     AIRLANE_ASSIGN_OR_RETURN(const std::string bytes, ReadFile(from));
//     AIRLANE_RETURN_IF_ERROR(WriteFileAtomically(to, bytes));
//     return absl::OkStatus();
//   }
//
// AIRLANE_ASSIGN_OR_RETURN expands to several statements, so it needs braces
// when it is the body of an `if` or a loop.
#pragma once

#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"

#define AIRLANE_RETURN_IF_ERROR(expression)                   \
  do {                                                        \
    if (absl::Status failure = (expression); !failure.ok()) { \
      return failure;                                         \
    }                                                         \
  } while (false)

#define AIRLANE_JOIN_TOKENS(a, b) a##b
#define AIRLANE_JOIN(a, b) AIRLANE_JOIN_TOKENS(a, b)

// NOLINTBEGIN(bugprone-macro-parentheses): `target` may be a declaration.
#define AIRLANE_ASSIGN_OR_RETURN_AS(holder, target, expression) \
  auto holder = (expression);                                   \
  if (!holder.ok()) return std::move(holder).status();          \
  target = *std::move(holder)
// NOLINTEND(bugprone-macro-parentheses)

#define AIRLANE_ASSIGN_OR_RETURN(target, expression) \
  AIRLANE_ASSIGN_OR_RETURN_AS(AIRLANE_JOIN(or_, __LINE__), target, expression)

namespace airlane {

// Prefixes an error's message with "context: ". Success passes through.
inline absl::Status InContext(absl::string_view context,
                              const absl::Status& status) {
  if (status.ok()) return status;
  return {status.code(), absl::StrCat(context, ": ", status.message())};
}

template <typename T>
absl::StatusOr<T> InContext(absl::string_view context,
                            absl::StatusOr<T> result) {
  if (result.ok()) return result;
  return InContext(context, result.status());
}

}  // namespace airlane
