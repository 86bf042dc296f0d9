#include "server/access/tokens.h"

#include <openssl/crypto.h>
#include <openssl/sha.h>

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "engine/base/limits.h"
#include "engine/base/name.h"
#include "engine/base/status_macros.h"

namespace airlane {
namespace {

constexpr absl::string_view kTokensFormat = "airlane-tokens 1";
constexpr absl::string_view kScheme = "Bearer ";
constexpr std::array<absl::string_view, 3> kRoles = {"query", "update",
                                                     "admin"};
constexpr size_t kShortestToken = 16;
constexpr size_t kLongestToken = 1024;

absl::string_view NameOf(Role role) {
  return kRoles[static_cast<size_t>(role)];
}

std::array<unsigned char, SHA256_DIGEST_LENGTH> DigestOf(
    absl::string_view token) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(token.data()), token.size(),
         digest.data());
  return digest;
}

}  // namespace

bool Grant::Covers(absl::string_view world) const {
  return prefixes_.empty() ||
         std::ranges::any_of(prefixes_, [&](const std::string& prefix) {
           return absl::StartsWith(world, prefix);
         });
}

absl::Status Grant::CheckRole(Role needed) const {
  if (role_ >= needed) return absl::OkStatus();
  return absl::PermissionDeniedError(
      absl::StrCat("that needs the role ", NameOf(needed),
                   ", and the token has ", NameOf(role_)));
}

absl::Status Grant::CheckWorld(absl::string_view world) const {
  return Covers(world) ? absl::OkStatus() : CheckAllWorlds();
}

absl::Status Grant::CheckAllWorlds() const {
  if (prefixes_.empty()) return absl::OkStatus();
  return absl::PermissionDeniedError(
      absl::StrCat("the token is only for worlds whose ids start with ",
                   absl::StrJoin(prefixes_, " or ")));
}

absl::Status Grant::Spend(std::chrono::steady_clock::time_point now) const {
  const auto price = std::chrono::duration_cast<std::chrono::nanoseconds>(
      std::chrono::duration<double>(1 / calls_a_second_));
  for (auto paid = paid_until_.load();;) {
    const auto until = std::max(paid, now) + price;
    if (until > now + std::chrono::seconds(1)) {
      return absl::ResourceExhaustedError(absl::StrCat(
          "more than ", calls_a_second_,
          " calls and ticks a second; send batches, or raise --max-rate"));
    }
    if (paid_until_.compare_exchange_weak(paid, until)) return absl::OkStatus();
  }
}

Tokens::Tokens(double calls_a_second) {
  grants_.emplace_back(Role::kAdmin, std::vector<std::string>(),
                       calls_a_second);
}

absl::StatusOr<Tokens> Tokens::Parse(absl::string_view text,
                                     double calls_a_second) {
  Tokens tokens;
  bool has_format = false;
  int number = 0;
  const std::string lines = absl::StrReplaceAll(
      absl::StripPrefix(text, "\xEF\xBB\xBF"), {{"\r\n", "\n"}, {"\r", "\n"}});
  for (const absl::string_view line : absl::StrSplit(lines, '\n')) {
    ++number;
    std::vector<absl::string_view> words =
        absl::StrSplit(line, absl::ByAnyChar(" \t"), absl::SkipEmpty());
    words.erase(
        std::find_if(words.begin(), words.end(),
                     [](absl::string_view word) { return word[0] == '#'; }),
        words.end());
    if (words.empty()) continue;
    if (std::exchange(has_format, true)) {
      AIRLANE_RETURN_IF_ERROR(InContext(absl::StrCat("line ", number),
                                        tokens.Add(words, calls_a_second)));
    } else if (absl::StrJoin(words, " ") != kTokensFormat) {
      return absl::InvalidArgumentError(
          absl::StrCat("line ", number, ": the file must start with \"",
                       kTokensFormat, "\""));
    }
  }
  if (!has_format) return absl::InvalidArgumentError("the file is empty");
  return tokens;
}

// Errors quote nothing from the line, since any word may be a misplaced token.
absl::Status Tokens::Add(const std::vector<absl::string_view>& words,
                         double calls_a_second) {
  const auto* role =
      std::find(kRoles.begin(), kRoles.end(), words.size() < 2 ? "" : words[1]);
  if (role == kRoles.end()) {
    return absl::InvalidArgumentError(
        "expected a token, then query, update or admin, then any world "
        "prefixes");
  }
  const absl::string_view token = words[0];
  if (token.size() < kShortestToken || token.size() > kLongestToken ||
      !std::all_of(token.begin(), token.end(), absl::ascii_isgraph)) {
    return absl::InvalidArgumentError(
        absl::StrCat("a token must be ", kShortestToken, " to ", kLongestToken,
                     " visible ASCII characters"));
  }
  const std::vector<std::string> prefixes(words.begin() + 2, words.end());
  for (const std::string& prefix : prefixes) {
    // A second role suggests that the line has a second token, which would be
    // taken for a prefix. Errors quote prefixes, so that would leak it.
    if (std::count(kRoles.begin(), kRoles.end(), prefix) > 0) {
      return absl::InvalidArgumentError(
          "a line may have only one token and one role");
    }
    if (!CheckName("", prefix).ok()) {
      return absl::InvalidArgumentError(
          "a prefix must be the start of a world's id, with no wildcard");
    }
  }
  if (std::count(digests_.begin(), digests_.end(), DigestOf(token)) > 0) {
    return absl::InvalidArgumentError("an earlier line has the same token");
  }
  if (digests_.size() == limits::kTokens) {
    return absl::InvalidArgumentError(
        absl::StrCat("there may be at most ", limits::kTokens, " tokens"));
  }
  digests_.push_back(DigestOf(token));
  grants_.emplace_back(static_cast<Role>(role - kRoles.begin()), prefixes,
                       calls_a_second);
  return absl::OkStatus();
}

absl::StatusOr<const Grant*> Tokens::Find(
    std::optional<absl::string_view> header) const {
  if (digests_.size() < grants_.size()) return &grants_.front();
  if (!header || !absl::StartsWithIgnoreCase(*header, kScheme)) {
    return absl::UnauthenticatedError("this server needs a bearer token");
  }
  const Digest given = DigestOf(header->substr(kScheme.size()));
  size_t found = 0;
  for (size_t i = 0; i < digests_.size(); ++i) {
    found |= (i + 1) *
             static_cast<size_t>(CRYPTO_memcmp(given.data(), digests_[i].data(),
                                               given.size()) == 0);
  }
  if (found == 0) {
    return absl::UnauthenticatedError("this server does not know that token");
  }
  return &grants_[found - 1];
}

}  // namespace airlane
