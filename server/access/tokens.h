// Who may call, and for what. docs/security.md gives the file's format.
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

// Each may do all that those before it may.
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

  // Counts one call or tick, or fails with RESOURCE_EXHAUSTED. A second's worth
  // may come at once.
  absl::Status Spend(std::chrono::steady_clock::time_point now) const;

 private:
  const Role role_;
  const std::vector<std::string> prefixes_;
  const double calls_a_second_;
  mutable std::atomic<std::chrono::steady_clock::time_point> paid_until_{};
};

// Thread-safe. It keeps only digests, and no error repeats a token.
class Tokens {
 public:
  // Lets anyone do anything.
  explicit Tokens(double calls_a_second);

  static absl::StatusOr<Tokens> Parse(absl::string_view text,
                                      double calls_a_second);

  // Whether it lets nobody in.
  bool empty() const { return grants_.empty(); }

  // Takes the `authorization` header, and fails with UNAUTHENTICATED. Its time
  // does not depend on how much of a token was right, or on which one was.
  absl::StatusOr<const Grant*> Find(
      std::optional<absl::string_view> header) const;

 private:
  using Digest = std::array<unsigned char, 32>;

  Tokens() = default;
  absl::Status Add(const std::vector<absl::string_view>& words,
                   double calls_a_second);

  std::vector<Digest> digests_;  // One for each grant but that to anyone.
  std::deque<Grant> grants_;
};

}  // namespace airlane
