// How a server chooses, opens and refuses its store.

#include <csignal>

#include "engine/format/airmap.h"
#include "engine/format/file.h"
#include "tests/e2e/certificates.h"
#include "tests/e2e/live_redis.h"
#include "tests/e2e/live_server.h"
#include "tests/e2e/small_disk.h"
#include "tests/support/folders.h"
#include "tests/support/matchers.h"

namespace airlane {
namespace {

using absl::StatusCode;
using testing::HasSubstr;

std::vector<std::string> Joined(std::vector<std::string> first,
                                const std::vector<std::string>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

TEST(Stores, WithNoFlagAWorldOutlastsTheServerInTheUsersStateFolder) {
  const TempDirectory home;
  const std::vector<std::string> no_flag = {"--in-memory=false"};
  for (const auto& [variable, folder] :
       {std::pair("XDG_STATE_HOME=" + home / "state", "state/airlane"),
        {"XDG_STATE_HOME=relative", ".local/state/airlane"}}) {
    const std::vector<std::string> env = {"env", "HOME=" + home / "", variable};
    LiveServer({}, "127.0.0.1:0", {}, env).Host("forgotten", TwoRooms());
    EXPECT_FALSE(std::filesystem::exists(home / folder));
    LiveServer(no_flag, "127.0.0.1:0", {}, env).Host("w", TwoRooms());
    EXPECT_THAT(
        LiveServer(no_flag, "127.0.0.1:0", {}, env).client().GetWorld("w"),
        IsOk());
    EXPECT_EQ(std::filesystem::status(home / folder).permissions(),
              std::filesystem::perms::owner_all);
  }
  const Outcome homeless = Process({"env", "-i", kAirlaneServer}).Wait();
  EXPECT_EQ(homeless.exit_code, 2);
  EXPECT_THAT(homeless.err, HasSubstr("--in-memory"));
}

TEST(Stores, ADataDirectoryWithOnlyMapsOpens) {
  const TempDirectory data;
  std::filesystem::create_directory(data / "maps");
  data.Write("FORMAT", "airlane-data 1\n");
  data.Write("maps/rooms.airmap", EncodeAirmap(*TwoRooms()).value());
  LiveServer server({"--data-dir", data / ""});
  EXPECT_THAT(server.client().CreateWorld("w", "rooms"), IsOk());
  EXPECT_THAT(RunServer({"--data-dir", data / ""}).err,
              testing::HasSubstr("another server"));
}

TEST(Stores, WhatCannotBeOpenedIsNamedAndLeftAlone) {
  const TempDirectory data;
  const std::string rubbish(5000, 'x');
  data.Write("worlds.sqlite", rubbish);
  EXPECT_THAT(RunServer({"--data-dir", data / ""}).err,
              testing::HasSubstr("not a database"));
  EXPECT_EQ(ReadFile(data / "worlds.sqlite").value(), rubbish);

  const std::string used = data / "used";
  std::filesystem::copy(SourcePath("tests/data/stored-1/directory"), used,
                        std::filesystem::copy_options::recursive);
  std::string database = ReadFile(used + "/worlds.sqlite").value();
  std::fill_n(database.begin() + 4096, 4096, 'x');
  data.Write("used/worlds.sqlite", database);
  EXPECT_EQ(RunServer({"--data-dir", used}).exit_code, 1);
  std::filesystem::remove(used + "/worlds.sqlite");
  EXPECT_THAT(RunServer({"--data-dir", used}).err,
              testing::HasSubstr("missing or empty"));
  EXPECT_FALSE(std::filesystem::is_empty(used + "/pinned"));

  const LiveRedis redis;
  redis.Ask({"SET", "airlane:format", "airlane-redis 2"});
  EXPECT_THAT(RunServer(redis.ServerFlags()).err,
              testing::HasSubstr("airlane-redis 2"));
  const std::string host = "127.0.0.1:" + redis.port();
  for (const auto& [url, cause] :
       {std::pair("redis://:secret@" + host, "WRONGPASS"),
        {"redis://" + host, "NOAUTH"},
        {"redis://:secret@" + host + "/x", "expected"},
        {":secret@" + host, "expected"}}) {
    const Outcome outcome = RunServer({"--store", url});
    EXPECT_EQ(outcome.exit_code, 1);
    EXPECT_THAT(outcome.err,
                testing::AllOf(testing::HasSubstr(cause),
                               testing::Not(testing::HasSubstr("secret"))));
  }
}

TEST(Stores, DeletingAWorldMakesRoomOnAFullDisk) {
  const SmallDisk disk;
  if (!disk.Trouble().empty()) GTEST_SKIP() << disk.Trouble();
  const auto start = [&] {
    return std::make_unique<LiveServer>(
        std::vector<std::string>{"--data-dir", disk.path()}, "127.0.0.1:0",
        ClientOptions{.retry_time = {}}, disk.Launcher());
  };
  std::unique_ptr<LiveServer> server = start();
  server->Host("w", TwoRooms());
  std::vector<Edit> crowd(4000);
  for (size_t i = 0; i < crowd.size(); ++i) {
    crowd[i] =
        SetBody{std::to_string(i), Sphere{1}, {Vec3(static_cast<double>(i))}};
  }
  ASSERT_THAT(server->client().ApplyBatch("w", crowd), IsOk());
  int worlds = 0;
  const auto fill = [&] {
    disk.Fill();
    absl::Status status;
    while (status.ok()) {
      status =
          server->client().CloneWorld(std::to_string(++worlds), "w").status();
    }
    EXPECT_THAT(status, Fails(StatusCode::kUnavailable, "full"));
    while (server->client().CreateWorld(std::to_string(++worlds), "w").ok()) {
    }
  };
  for (const char* world : {"a", "b", "c"}) {
    ASSERT_THAT(server->client().CloneWorld(world, "w"), IsOk());
  }
  fill();
  EXPECT_THAT(server->client().ListWorlds(), IsOk());
  EXPECT_THAT(server->client().DeleteWorld("a"), IsOk());
  EXPECT_THAT(server->client().Apply("w", Door()), IsOk());

  fill();
  server.reset();
  server = start();
  EXPECT_THAT(server->client().DeleteWorld("b"), IsOk());
  EXPECT_EQ(server->client().GetWorld("w").value().obstacle_count, 1);
}

// The runbook says so.
TEST(Stores, ARedisWithAFullDiskExitsAndHasLostNothing) {
  LiveRedis redis;
  LiveServer server(redis.ServerFlags(), "127.0.0.1:0", {.retry_time = {}});
  server.Host("w", TwoRooms());
  redis.process().LimitFileSize(1);
  EXPECT_THAT(server.client().Apply("w", Door()),
              Fails(StatusCode::kUnavailable, "Redis"));
  EXPECT_NE(redis.process().Wait().exit_code, 0);
  redis.Start();
  EXPECT_TRUE(
      Eventually([&] { return server.client().Apply("w", Door()).ok(); }));
  EXPECT_EQ(server.client().GetWorld("w").value().revision.number, 1);
}

TEST(Stores, ARedisThatCanLoseWritesIsRefusedUnlessThatIsAccepted) {
  using Words = std::vector<std::string>;
  const Words no_config = {"--rename-command", "CONFIG", ""};
  for (const auto& [settings, cause] :
       {std::pair(Words{"--appendfsync", "everysec"},
                  "appendfsync is everysec"),
        {Joined(no_config, {"--appendonly", "no"}), "appendonly is no"},
        {Joined(no_config, {"--maxmemory-policy", "allkeys-lru"}),
         "allkeys-lru"},
        {Joined(no_config, {"--rename-command", "INFO", ""}),
         "neither INFO nor CONFIG"}}) {
    const LiveRedis redis(settings);
    const Outcome outcome = RunServer(redis.ServerFlags());
    EXPECT_EQ(outcome.exit_code, 1);
    EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr(cause),
                                            HasSubstr("--accept-lossy-store")));
    EXPECT_EQ(redis.Ask({"DBSIZE"}), "0");
    EXPECT_TRUE(
        LiveServer(Joined(redis.ServerFlags(), {"--accept-lossy-store"}))
            .IsReady());
  }
  const LiveRedis managed(
      Joined(no_config, {"--maxmemory-policy", "volatile-lru"}));
  EXPECT_TRUE(LiveServer(managed.ServerFlags()).IsReady());
}

TEST(Stores, ARedisThatIsSetToLoseWritesLaterGetsNoMore) {
  const LiveRedis redis;
  LiveServer server(redis.ServerFlags(), "127.0.0.1:0", {.retry_time = {}});
  server.Host("w", TwoRooms());
  redis.Ask({"CONFIG", "SET", "appendfsync", "no"});
  ASSERT_TRUE(
      Eventually([&] { return server.HasLogged("appendfsync is no"); }));
  EXPECT_THAT(server.client().Apply("w", Door()),
              Fails(StatusCode::kUnavailable, "appendfsync"));
  redis.Ask({"CONFIG", "SET", "appendfsync", "always"});
  EXPECT_TRUE(
      Eventually([&] { return server.client().Apply("w", Door()).ok(); }));
}

TEST(Stores, AServerWaitsUnreadyForItsRedis) {
  LiveRedis redis;
  redis.Kill();
  LiveServer server(redis.ServerFlags(), "127.0.0.1:0", {.retry_time = {}});
  LiveServer mistaken({"--store", "redis://:wrong@127.0.0.1:" + redis.port()});
  LiveServer stopped(redis.ServerFlags());
  EXPECT_FALSE(server.IsReady());
  EXPECT_THAT(server.client().GetWorld("w"),
              Fails(StatusCode::kUnavailable, "refused"));
  EXPECT_TRUE(
      Eventually([&] { return server.Metric("airlane_store_up") == 0; }));
  stopped.process().Signal(SIGTERM);
  EXPECT_EQ(stopped.process().Wait().exit_code, 0);

  redis.Start();
  ASSERT_TRUE(Eventually([&] { return server.IsReady(); }));
  server.Host("w", TwoRooms());
  const Outcome outcome = mistaken.process().Wait();
  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_THAT(outcome.err, HasSubstr("WRONGPASS"));
}

TEST(Stores, RedisOverTlsNeedsTheRightCertificatesOnBothSides) {
  const TestCertificates files;
  const std::string port = FreePort();
  const LiveRedis redis({"--tls-port", port, "--tls-cert-file",
                         files.Crt("server"), "--tls-key-file",
                         files.Key("server"), "--tls-ca-cert-file",
                         files.Crt("authority")});
  const auto flags = [&](const std::string& host,
                         const std::string& authority) {
    return std::vector<std::string>{
        "--store", "rediss://:p%40ss%2Fword@" + host + ":" + port, "--store-ca",
        files.Crt(authority)};
  };
  const std::vector<std::string> as_client = {
      "--store-cert", files.Crt("client"), "--store-key", files.Key("client")};
  LiveServer(Joined(flags("127.0.0.1", "authority"), as_client))
      .Host("w", Cluttered());
  EXPECT_THAT(LiveServer(Joined(flags("127.0.0.1", "authority"), as_client))
                  .client()
                  .Apply("w", Door()),
              IsOk());

  for (const auto& [wrong, cause] :
       {std::pair(Joined(flags("127.0.0.1", "stranger"), as_client),
                  "certificate is refused"),
        {Joined(flags("localhost", "authority"), as_client),
         "hostname mismatch"},
        {flags("127.0.0.1", "missing"), "missing.crt"},
        {Joined(redis.ServerFlags(), as_client), "rediss://"}}) {
    const Outcome outcome = RunServer(wrong);
    EXPECT_EQ(outcome.exit_code, 1);
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }
}

}  // namespace
}  // namespace airlane
