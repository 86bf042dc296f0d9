#include "server/access/tokens.h"

#include "tests/support/matchers.h"

namespace airlane {
namespace {

using absl::StatusCode;

absl::StatusOr<Tokens> Parse(const std::string& lines) {
  return Tokens::Parse("airlane-tokens 1\n" + lines, 10);
}

TEST(Tokens, AFileMayHaveCommentsAndComeFromWindows) {
  const auto tokens = Tokens::Parse(
      "\xEF\xBB\xBF# Ours\r\nairlane-tokens 1\r\n\r\n 0123456789abcdef\tupdate "
      "eu- # Europe\r\nfedcba9876543210 query",
      10);
  ASSERT_THAT(tokens.status(), IsOk());
  const Grant& europe = *tokens->Find("bearer 0123456789abcdef").value();
  EXPECT_THAT(europe.CheckRole(Role::kUpdate), IsOk());
  EXPECT_THAT(europe.CheckRole(Role::kAdmin),
              Fails(StatusCode::kPermissionDenied, "admin"));
  EXPECT_TRUE(europe.Covers("eu-1"));
  EXPECT_FALSE(europe.Covers("Europe"));
  EXPECT_TRUE(tokens->Find("Bearer fedcba9876543210").value()->Covers("any"));
  for (const char* header :
       {"", "Bearer ", "0123456789abcdef", "Bearer 0123456789abcdeF"}) {
    EXPECT_THAT(tokens->Find(header).status(),
                Fails(StatusCode::kUnauthenticated, "token"));
  }
}

TEST(Tokens, AMistakeIsNamedByItsLineAndNeverQuoted) {
  for (const auto& [lines, cause] :
       {std::pair("secret query", "line 2: a token must be 16"),
        {"admin secret-secret-secret", "line 2: expected"},
        {"secret-secret-secret", "line 2: expected"},
        {"secret-secret-secret admin secret*", "wildcard"},
        {"secret-secret-secret query secret-secret-other admin",
         "only one token"},
        {"secret-secret-secret query\nsecret-secret-secret admin",
         "line 3: an earlier line"}}) {
    const absl::Status status = Parse(lines).status();
    EXPECT_THAT(status, IsInvalid(cause));
    EXPECT_THAT(std::string(status.message()),
                testing::Not(testing::HasSubstr("secret")));
  }
  EXPECT_THAT(Tokens::Parse("secret-secret-secret admin", 10).status(),
              IsInvalid("airlane-tokens 1"));
}

TEST(Tokens, AFileWithNoneLetsNobodyIn) {
  EXPECT_THAT(Parse("").value().Find(std::nullopt).status(),
              Fails(StatusCode::kUnauthenticated, "token"));
  EXPECT_THAT(Tokens::Parse("", 10).status(), IsInvalid("empty"));
}

TEST(Tokens, ARateAllowsASecondsWorthAtOnce) {
  const Grant grant(Role::kQuery, {}, 10);
  const auto spend_all = [&](std::chrono::milliseconds time) {
    int calls = 0;
    while (grant.Spend(std::chrono::steady_clock::time_point(time)).ok()) {
      ++calls;
    }
    return calls;
  };
  EXPECT_EQ(spend_all(std::chrono::milliseconds(5000)), 10);
  EXPECT_EQ(spend_all(std::chrono::milliseconds(5350)), 3);
  EXPECT_EQ(spend_all(std::chrono::milliseconds(99'000)), 10);
}

}  // namespace
}  // namespace airlane
