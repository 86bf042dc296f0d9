// Groups and earlier paths, through the SDK and the command.

#include <gmock/gmock.h>

#include <future>

#include "engine/search/pathfinder.h"
#include "tests/e2e/command.h"
#include "tests/e2e/live_server.h"

namespace airlane {
namespace {

class ServedSwarms : public testing::Test {
 protected:
  ServedSwarms() { server_.Host("rooms", map_); }

  std::string Route() const {
    return "route --world rooms --server " + server_.address();
  }

  const MapPtr map_ = TwoRooms();
  LiveServer server_;
};

TEST_F(ServedSwarms, AGroupGetsTheEnginesAnswers) {
  GroupRequest group{{{5, 5, 5}, {6, 5, 5}, {31, 5, 5}}, kThroughTheDoor};
  const std::vector<Path> expected =
      Pathfinder().FindGroup(Snapshot(map_), group).value();
  std::promise<Client::PathsReply> later;
  server_.client().FindGroupPathsAsync(
      "rooms", group,
      [&](Client::PathsReply reply) { later.set_value(std::move(reply)); });
  for (const Client::PathsReply& reply :
       {later.get_future().get(),
        server_.client().FindGroupPaths("rooms", group)}) {
    for (size_t i = 0; i < expected.size(); ++i) {
      EXPECT_TRUE(SameAnswer(reply.value().value.at(i), expected[i]));
      EXPECT_EQ(reply->value[i].reused, i == 1);
    }
  }
  EXPECT_EQ(server_.Metric(R"(airlane_paths_total{status="complete"})"), 4);

  group.each.trace = true;
  EXPECT_TRUE(absl::IsInvalidArgument(
      server_.client().FindGroupPaths("rooms", group).status()));
}

TEST_F(ServedSwarms, TheCommandAsksForAGroup) {
  const TempDirectory folder;
  const std::string file =
      folder.Write("flock.queries", "5 5 5 0 0 0\n6 5 5 0 0 0\n");
  const std::string words =
      Route() + " --queries " + file + " --group-to 60,5,5 --threads 2";
  const std::vector<Json> rows = JsonLines(words);
  ASSERT_EQ(rows.size(), 2);
  EXPECT_FALSE(rows[0].contains("reused"));
  EXPECT_EQ(rows[1]["reused"], true);
  EXPECT_EQ(rows[1]["points"].back(), Json({60, 5, 5}));
  ExpectFailure(words + " --curve", 1, "a group cannot have a curve");
}

TEST_F(ServedSwarms, TheCommandPassesAnEarlierPath) {
  const Json path =
      JsonOf(Route() +
             " --from 5,5,5 --to 60,5,5 --earlier 5,5,5 --earlier 29,30,30 "
             "--earlier 35,30,30 --earlier 60,5,5");
  EXPECT_EQ(path["reused"], true);
  EXPECT_EQ(path["expansions"], 0);
}

}  // namespace
}  // namespace airlane
