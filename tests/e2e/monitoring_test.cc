// What deploy/ has for Prometheus and Grafana, against the real Prometheus.

#include <regex>

#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "engine/format/file.h"
#include "tests/e2e/command.h"
#include "tests/e2e/live_server.h"
#include "tests/support/folders.h"
#include "tests/support/matchers.h"

namespace airlane {
namespace {

using testing::HasSubstr;

std::vector<std::string> Matches(const std::string& text, const char* pattern) {
  const std::regex expression(pattern);
  return {std::sregex_token_iterator(text.begin(), text.end(), expression, 1),
          std::sregex_token_iterator()};
}

TEST(Monitoring, TheConfigurationsAreValid) {
  for (const char* file :
       {"deploy/prometheus.yml", "deploy/prometheus/compose.yml"}) {
    const Outcome lint = RunPromtool({"check", "config", SourcePath(file)});
    EXPECT_EQ(lint.exit_code, 0) << lint.err;
  }
}

TEST(Monitoring, EachAlertPassesItsTestAndHasARunbookEntry) {
  const std::string tests = SourcePath("tests/deploy/rules_test.yml");
  const Outcome outcome = RunPromtool({"test", "rules", tests});
  EXPECT_EQ(outcome.exit_code, 0) << outcome.out << outcome.err;
  const auto alerts =
      Matches(ReadFile(SourcePath("deploy/prometheus/rules.yml")).value(),
              R"(- alert: (\w+))");
  ASSERT_FALSE(alerts.empty());
  EXPECT_EQ(Matches(ReadFile(tests).value(), R"(- alertname: (\w+))"), alerts);
  EXPECT_EQ(
      Matches(ReadFile(SourcePath("docs/runbook.md")).value(), R"(\n## (\w+))"),
      alerts);
}

TEST(Monitoring, EveryQueryFindsItsSeriesOnALoadedServer) {
  const TempDirectory files;
  LiveServer server({"--data-dir", files / "data"});
  server.Host("w", TwoRooms());
  const Process load(Command(
      "load --world w --agents 20 --obstacles 3 --duration 200 --server " +
      server.address()));
  const std::string config = absl::StrReplaceAll(
      ReadFile(SourcePath("deploy/prometheus/compose.yml")).value(),
      {{"15s", "250ms"},
       {"rules.yml", SourcePath("deploy/prometheus/rules.yml")},
       {R"("airlane-a:9464", "airlane-b:9464")",
        '"' + server.metrics_address() + '"'}});
  const std::string address = "127.0.0.1:" + FreePort();
  const Process prometheus(
      {Tool("prometheus"),
       "--config.file=" + files.Write("prometheus.yml", config),
       "--storage.tsdb.path=" + files / "tsdb",
       "--web.listen-address=" + address});
  std::string rules;
  ASSERT_TRUE(Eventually([&] {
    return absl::StrContains(rules = HttpGet(address + "/api/v1/rules"),
                             "Airlane");
  })) << prometheus.ErrorsSoFar();

  // An alert's condition is left off, since this server is well.
  std::vector<std::string> queries;
  const Json groups = Json::parse(rules)["data"]["groups"];
  for (const Json& group : groups) {
    for (const Json& rule : group["rules"]) {
      queries.push_back(
          std::regex_replace(std::string(rule["query"]),
                             std::regex(R"(^absent| (>|==) [\d.]+$)"), ""));
    }
  }
  const size_t of_rules = queries.size();
  const Json dashboard = Json::parse(
      ReadFile(SourcePath("deploy/grafana/dashboard.json")).value());
  for (const Json& panel : dashboard["panels"]) {
    for (const Json& target : panel.value("targets", Json::array())) {
      queries.push_back(absl::StrReplaceAll(
          std::string(target["expr"]),
          {{"$instance", ".*"}, {"$__rate_interval", "1m"}}));
    }
  }
  ASSERT_GT(of_rules, 0);
  ASSERT_GT(queries.size(), of_rules);

  const std::string scrape = server.Scrape();
  for (const std::string& query : queries) {
    server.client().GetWorld("w").IgnoreError();
    ASSERT_TRUE(Eventually([&] {
      return absl::StrContains(
          RunPromtool({"query", "instant", "http://" + address, query}).out,
          "=> ");
    })) << query;
    // One side of an `or` could be misspelt, and still give a series.
    for (const std::string& name :
         Matches(query, R"((?:^|[^:])(airlane_\w+))")) {
      EXPECT_THAT(scrape, testing::AnyOf(HasSubstr("\n" + name + "{"),
                                         HasSubstr("\n" + name + " ")))
          << name;
    }
  }
}

}  // namespace
}  // namespace airlane
