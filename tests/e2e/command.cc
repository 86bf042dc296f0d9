#include "tests/e2e/command.h"

#include <gmock/gmock.h>

#include "absl/strings/str_split.h"
#include "tests/e2e/live_server.h"

namespace airlane {

std::vector<std::string> Command(const std::string& words) {
  std::vector<std::string> command =
      absl::StrSplit(words, ' ', absl::SkipEmpty());
  command.insert(command.begin(), kAirlane);
  return command;
}

Outcome Airlane(const std::string& words) {
  return Process(Command(words)).Wait();
}

std::vector<Json> JsonLines(const std::string& words) {
  const Outcome outcome = Airlane(words + " --json");
  EXPECT_EQ(outcome.exit_code, 0) << words << ": " << outcome.err;
  std::vector<Json> lines;
  for (const absl::string_view line :
       absl::StrSplit(outcome.out, '\n', absl::SkipEmpty())) {
    lines.push_back(Json::parse(line));
  }
  return lines;
}

Json JsonOf(const std::string& words) { return JsonLines(words).at(0); }

void ExpectFailure(const std::string& words, int exit_code,
                   const std::string& cause) {
  const Outcome outcome = Airlane(words);
  EXPECT_EQ(outcome.exit_code, exit_code) << words;
  EXPECT_THAT(outcome.err, testing::HasSubstr(cause)) << words;
  EXPECT_EQ(outcome.out, "") << words;
}

}  // namespace airlane
