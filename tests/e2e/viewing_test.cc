// InspectionService, and the bridge of `airlane view`. The page itself is
// tested in client/viewer/tests.

#include <cmath>
#include <numeric>

#include "client/bridge/bridge.h"
#include "client/bridge/origin_guard.h"
#include "client/bridge/viewed_world.h"
#include "client/sdk/game_loop.h"
#include "proto/wire_geometry.h"
#include "tests/e2e/command.h"
#include "tests/e2e/live_server.h"
#include "tests/support/matchers.h"

namespace airlane {
namespace {

using absl::StatusCode;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

TEST(OriginGuard, AdmitsOnlyNamesThatNoOtherSiteCanHave) {
  const OriginGuard guard("127.0.0.1");
  for (const char* host :
       {"127.0.0.1:8750", "LOCALHOST:9", "[::1]:8750", "localhost"}) {
    EXPECT_TRUE(guard.Admits(host, std::nullopt)) << host;
    EXPECT_TRUE(guard.Admits(host, std::string("http://") + host)) << host;
    EXPECT_FALSE(guard.Admits(host, "null")) << host;
    EXPECT_FALSE(guard.Admits(host, "http://localhost:1")) << host;
  }
  for (const char* host :
       {"", "a.example", "127.0.0.1.a.example:8750", "localhost.a.example",
        "localhost:1@a.example", "192.0.2.1"}) {
    EXPECT_FALSE(guard.Admits(host, std::nullopt)) << host;
  }
  EXPECT_TRUE(OriginGuard("0.0.0.0").Admits("192.0.2.1:8750", std::nullopt));
  EXPECT_FALSE(OriginGuard("0.0.0.0").Admits("a.example:8750", std::nullopt));
  EXPECT_TRUE(OriginGuard("A.example").Admits("a.example:80", std::nullopt));
}

class Viewing : public testing::Test {
 protected:
  Viewing() { server_.Host("w", TwoRooms()); }

  v1::Traffic::Answer Traffic() {
    v1::InspectRequest request;
    request.mutable_traffic();
    return viewed_.Call(request).value().traffic();
  }

  LiveServer server_;
  const ViewedWorld viewed_{server_.client(), "w"};
};

TEST_F(Viewing, TrafficFollowsTrackedPathsAndCountsSearches) {
  ASSERT_THAT(server_.client().FindPath("w", kThroughTheDoor), IsOk());
  {
    GameLoop loop(server_.address());
    WorldLink& link = loop.Join("w");
    for (const AgentId agent : {7, 8}) {
      link.Ask({.request = kThroughTheDoor,
                .agent = agent,
                .tracking = Tracking::kNotify});
    }
    link.Flush();
    ASSERT_TRUE(Eventually([&] { return Traffic().tracked_paths() == 2; }));
    link.Report(7, {6, 6, 6});
    link.Release(8);
    link.Flush();
    ASSERT_TRUE(Eventually([&] {
      const v1::Traffic::Answer now = Traffic();
      return now.flights_size() == 1 && now.flights(0).position(0) == 6;
    }));
    const v1::Traffic::Answer traffic = Traffic();
    EXPECT_EQ(traffic.flights(0).agent(), 7);
    const auto& points = traffic.flights(0).points();
    EXPECT_THAT(std::vector(points.end() - 3, points.end()),
                ElementsAre(60, 5, 5));
    EXPECT_EQ(std::accumulate(traffic.searches().begin(),
                              traffic.searches().end(), uint64_t{0}),
              3);
  }
  EXPECT_TRUE(Eventually([&] { return Traffic().tracked_paths() == 0; }));
}

TEST_F(Viewing, AgentsOfEachStreamAreListedAndRedirected) {
  const auto list = [&] {
    v1::InspectRequest request;
    request.mutable_agents();
    return viewed_.Call(request).value().agents();
  };
  GameLoop first(server_.address());
  std::optional<GameLoop> second(server_.address());
  for (int games = 0; GameLoop * game : {&first, &*second}) {
    game->Join("w").AddAgent(7, Vec3(5));
    game->Flush();
    ++games;
    ASSERT_TRUE(Eventually([&] { return list().agents_size() == games; }));
  }
  v1::RedirectAgentRequest order;
  order.set_stream(list().agents(0).stream());
  order.set_agent(7);
  EXPECT_THAT(viewed_.Call(order),
              Fails(StatusCode::kInvalidArgument, "kind of order"));
  order.mutable_order()->mutable_patrol();
  EXPECT_THAT(viewed_.Call(order),
              Fails(StatusCode::kInvalidArgument, "patrol"));
  order.mutable_order()->mutable_move_to()->set_x(NAN);
  EXPECT_THAT(viewed_.Call(order), Fails(StatusCode::kInvalidArgument, "goal"));
  ToWire(Vec3(20), *order.mutable_order()->mutable_move_to());
  ASSERT_THAT(viewed_.Call(order), IsOk());
  first.Join("w").StepAgents(0.1);
  first.Flush();
  EXPECT_TRUE(
      Eventually([&] { return list().totals(v1::AGENT_STATE_MOVING) == 1; }));
  EXPECT_EQ(list().agents(1).state(), v1::AGENT_STATE_IDLE);

  order.set_agent(8);
  EXPECT_THAT(viewed_.Call(order), Fails(StatusCode::kNotFound, "no agent 8"));
  order.set_stream(list().agents(1).stream());
  second.reset();
  ASSERT_TRUE(Eventually([&] { return list().agents_size() == 1; }));
  EXPECT_THAT(viewed_.Call(order), Fails(StatusCode::kNotFound, "no stream"));
}

TEST_F(Viewing, WatchingDoesNotRenewALease) {
  ASSERT_THAT(server_.client().CloneWorld("crashed", "w", true,
                                          std::chrono::seconds(1)),
              IsOk());
  const ViewedWorld watcher(server_.client(), "crashed");
  v1::InspectRequest request;
  request.mutable_things();
  EXPECT_TRUE(Eventually(
      [&] { return absl::IsNotFound(watcher.Call(request).status()); }));
}

TEST_F(Viewing, AWrongInspectionNamesItsFault) {
  const auto refuses = [&](const char* cause, const auto& fill) {
    v1::InspectRequest request;
    fill(request);
    EXPECT_THAT(viewed_.Call(request),
                Fails(StatusCode::kInvalidArgument, cause));
  };
  refuses("subject", [](auto&) {});
  refuses("cells.kind", [](auto& r) { r.mutable_cells(); });
  refuses("no layer 1", [](auto& r) { r.mutable_census()->set_layer(1); });
  refuses("no level 40",
          [](auto& r) { r.mutable_cells()->set_finest_level(40); });
  refuses("no walker 0", [](auto& r) {
    r.mutable_cells()->set_kind(v1::CellList::KIND_GROUND);
  });
  refuses("within.low", [](auto& r) {
    r.mutable_things()->mutable_within()->mutable_low()->set_x(NAN);
  });
  refuses("schedules.time",
          [](auto& r) { r.mutable_schedules()->set_time(NAN); });
  refuses("family.point", [](auto& r) { r.mutable_family(); });
  refuses("out of the layer's bounds",
          [](auto& r) { r.mutable_family()->mutable_point()->set_x(1e9); });
}

TEST_F(Viewing, APageBeyondTheLastIsEmpty) {
  for (const uint64_t page : {uint64_t{1} << 40, ~uint64_t{0}}) {
    v1::InspectRequest request;
    request.mutable_scenery()->set_page(page);
    EXPECT_EQ(viewed_.Call(request).value().scenery().ByteSizeLong(), 0);
    request.mutable_cells()->set_kind(v1::CellList::KIND_BOXES);
    request.mutable_cells()->set_page(page);
    EXPECT_EQ(viewed_.Call(request).value().cells().ByteSizeLong(), 0);
  }
}

class Bridging : public Viewing {
 protected:
  void SetUp() override {
    if (!Bridge::HasPage()) GTEST_SKIP() << "built without the viewer's page";
    bridge_ = Bridge::ToWorld(server_.client(), "w", {.listen = "127.0.0.1:0"})
                  .value();
  }

  // The status line, the headers and the body.
  std::string Fetch(const std::string& path,
                    std::vector<std::string> words = {}) const {
    words.insert(words.begin(), {"curl", "--silent", "--include", "--noproxy",
                                 "*", bridge_->url() + path});
    return Process(words).Wait().out;
  }

  std::unique_ptr<Bridge> bridge_;
};

TEST_F(Bridging, RefusesAForeignHostOrOrigin) {
  EXPECT_THAT(Fetch(""), StartsWith("HTTP/1.1 200"));
  EXPECT_THAT(Fetch(""), HasSubstr("default-src 'self'"));
  for (const char* header : {"Host: a.example", "Origin: http://a.example"}) {
    for (const char* path : {"", "setup", "viewer.js", "nothing"}) {
      EXPECT_THAT(Fetch(path, {"-H", header}), StartsWith("HTTP/1.1 403"));
    }
    EXPECT_THAT(Fetch("rpc/Inspect", {"-H", header, "-d", ""}),
                StartsWith("HTTP/1.1 403"));
    EXPECT_THAT(Fetch("rpc/Inspect", {"-H", header, "-X", "OPTIONS"}),
                StartsWith("HTTP/1.1 403"));
  }
}

TEST_F(Bridging, BeyondLoopbackItServesOnlyUnderItsSecret) {
  const auto start = [&](bool allow_unauthenticated) {
    bridge_ = Bridge::ToWorld(server_.client(), "w",
                              {.listen = "0.0.0.0:0",
                               .allow_edits = true,
                               .allow_unauthenticated = allow_unauthenticated})
                  .value();
    const std::string& url = bridge_->url();
    return url.substr(url.find('/', url.rfind(':')) + 1);
  };
  EXPECT_EQ(start(true), "");
  const std::string earlier = start(false);
  const std::string secret = start(false);
  ASSERT_EQ(secret.size(), 33);
  EXPECT_THAT(Fetch("setup"), StartsWith("HTTP/1.1 200"));
  // curl takes the secret out of the path, for each "../".
  for (const std::string& folder :
       {std::string("../"), "../" + earlier, "../" + secret.substr(1)}) {
    for (const std::string& reply :
         {Fetch(folder), Fetch(folder + "viewer.js"),
          Fetch(folder + "setup", {"--head"}),
          Fetch(folder + "rpc/UpdateWorld", {"-d", ""}),
          Fetch(folder, {"-X", "OPTIONS"})}) {
      EXPECT_THAT(reply, testing::AllOf(StartsWith("HTTP/1.1 403"),
                                        testing::Not(HasSubstr(secret))));
    }
  }
}

TEST_F(Bridging, CarriesOnlyItsOwnCallsAndNoEdits) {
  EXPECT_THAT(Fetch("rpc/RedirectAgent", {"-d", ""}),
              HasSubstr("--allow-edits"));
  EXPECT_THAT(Fetch("rpc/UpdateWorld", {"-d", ""}), HasSubstr("--allow-edits"));
  EXPECT_THAT(Fetch("rpc/DeleteWorld", {"-d", ""}), HasSubstr("no such call"));
  EXPECT_THAT(Fetch("demo", {"-d", "{}"}), HasSubstr("no such call"));
  EXPECT_THAT(Fetch("rpc/FindPath", {"-d", "\xff"}),
              HasSubstr("the body is no"));
  EXPECT_EQ(server_.client().GetWorld("w").value().revision.number, 0);
}

TEST_F(Bridging, TheCommandNamesWhatStopsIt) {
  const std::string view = "view --server " + server_.address();
  ExpectFailure(view + " --world nowhere", 1, "nowhere");
  ExpectFailure("view --map missing.airmap", 1, "missing.airmap");
  ExpectFailure(view + " --world w --listen " + server_.address(), 1, "in use");
  ExpectFailure(view, 2, "--world");
}

}  // namespace
}  // namespace airlane
