// Bearer tokens, and the roles, worlds and call rates that they allow.
// docs/security.md gives the format of the tokens file.
#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace airlane {

// Each role includes the permissions of those before it.
enum class Role : uint8_t { kQuery, kUpdate, kAdmin };

// What one token allows. Thread-safe.
class Grant {
 public:
  // With no prefixes, it covers every world.
  Grant(Role role, std::vector<std::string> prefixes, double calls_a_second)
      : role_(role),
        prefixes_(std::move(prefixes)),
        calls_a_second_(calls_a_second) {}

  bool Covers(absl::string_view world) const;

  // These fail with PERMISSION_DENIED.
  absl::Status CheckRole(Role needed) const;
  absl::Status CheckWorld(absl::string_view world) const;
  absl::Status CheckAllWorlds() const;

  // Counts one call or tick against the rate limit, or fails with
  // RESOURCE_EXHAUSTED. A burst of one second's worth is allowed.
  absl::Status Spend(std::chrono::steady_clock::time_point now) const;

 private:
  const Role role_;
  const std::vector<std::string> prefixes_;
  const double calls_a_second_;
  mutable std::atomic<std::chrono::steady_clock::time_point> paid_until_{};
};

// The known tokens. Only their digests are kept, and errors never quote a
// token. Thread-safe.
class Tokens {
 public:
  // Requires no token, and gives every caller the admin role.
  explicit Tokens(double calls_a_second);

  static absl::StatusOr<Tokens> Parse(absl::string_view text,
                                      double calls_a_second);

  // Whether there are no grants, so that every call is refused.
  bool empty() const { return grants_.empty(); }

  // Returns the grant for an `authorization` header, or fails with
  // UNAUTHENTICATED. The time taken does not depend on how much of a token
  // matched, or on which token did.
  absl::StatusOr<const Grant*> Find(
      std::optional<absl::string_view> header) const;

 private:
  using Digest = std::array<unsigned char, 32>;

  Tokens() = default;
  absl::Status Add(const std::vector<absl::string_view>& words,
                   double calls_a_second);

  // Parallel to `grants_`, but empty if no token is required.
  std::vector<Digest> digests_;
  std::deque<Grant> grants_;
};

}  // namespace airlane
