// The real server, through plain gRPC, as a client in any language sees it.

#include <grpcpp/create_channel.h>
#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/security/credentials.h>

#include <atomic>
#include <csignal>
#include <thread>

#include "airlane/v1/maps.pb.h"
#include "airlane/v1/obstacles.pb.h"
#include "airlane/v1/ticks.grpc.pb.h"
#include "proto/wire_ticks.h"
#include "tests/e2e/live_server.h"
#include "tests/support/matchers.h"

namespace airlane {
namespace {

v1::TickRequest TickOf(uint64_t requests, uint64_t first_id = 0) {
  v1::TickRequest tick;
  tick.set_world("w");
  for (uint64_t i = 0; i < requests; ++i) {
    ToWire(PathAsk{first_id + i, {Vec3(5), Vec3(9)}}, *tick.add_requests());
  }
  return tick;
}

class Protocol : public testing::Test {
 protected:
  Protocol() { server_.Host("w", TwoRooms()); }

  // Sends one encoded message to any method, and returns the encoded reply.
  absl::StatusOr<std::string> Exchange(const std::string& method,
                                       const std::string& message) {
    grpc::ClientContext context;
    grpc::CompletionQueue queue;
    const grpc::Slice slice(message);
    const auto call = grpc::GenericStub(channel_).PrepareUnaryCall(
        &context, method, {&slice, 1}, &queue);
    grpc::ByteBuffer reply;
    grpc::Status status;
    call->StartCall();
    call->Finish(&reply, &status, &status);
    void* tag = nullptr;
    bool ok = false;
    queue.Next(&tag, &ok);
    if (!status.ok()) {
      return absl::Status(static_cast<absl::StatusCode>(status.error_code()),
                          status.error_message());
    }
    grpc::Slice bytes;
    EXPECT_TRUE(reply.DumpToSingleSlice(&bytes).ok());
    return std::string(bytes.begin(), bytes.end());
  }

  LiveServer server_;
  std::shared_ptr<grpc::Channel> channel_ = grpc::CreateChannel(
      server_.address(), grpc::InsecureChannelCredentials());
};

TEST_F(Protocol, HealthSaysServing) {
  const std::string serving = "\x08\x01";
  EXPECT_EQ(Exchange("/grpc.health.v1.Health/Check", "").value(), serving);
  EXPECT_EQ(Exchange("/grpc.health.v1.Health/Check",
                     "\x0a\x16"
                     "airlane.v1.PathService")
                .value(),
            serving);
}

TEST_F(Protocol, ReflectionListsEveryService) {
  const std::string list_services = "\x3a\x01*";
  const std::string reply =
      Exchange("/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo",
               list_services)
          .value();
  for (const std::string service :
       {"Map", "World", "Obstacle", "Path", "Tick"}) {
    EXPECT_THAT(reply, testing::HasSubstr("airlane.v1." + service + "Service"));
  }
}

TEST_F(Protocol, AMissingFieldIsNotTakenForTheOrigin) {
  v1::FindPathRequest find;
  find.set_world("w");
  find.mutable_query()->mutable_start();
  EXPECT_THAT(
      Exchange("/airlane.v1.PathService/FindPath", find.SerializeAsString()),
      IsInvalid("goal is required"));

  v1::AddObstacleRequest add;
  add.set_world("w");
  add.mutable_obstacle()->set_name("a");
  const std::string method = "/airlane.v1.ObstacleService/AddObstacle";
  EXPECT_THAT(Exchange(method, add.SerializeAsString()),
              IsInvalid("shape is required"));
  add.mutable_obstacle()->mutable_shape()->mutable_sphere()->set_radius(1);
  EXPECT_THAT(Exchange(method, add.SerializeAsString()),
              IsInvalid("position is required"));

  v1::UploadMapRequest upload;
  upload.set_data("bytes");
  EXPECT_THAT(
      Exchange("/airlane.v1.MapService/UploadMap", upload.SerializeAsString()),
      IsInvalid("header"));
}

TEST_F(Protocol, SurvivesAMessageThatDoesNotParse) {
  EXPECT_FALSE(
      Exchange("/airlane.v1.PathService/FindPath", "\xff\xff\xff").ok());
  EXPECT_THAT(server_.client().FindPath("w", {Vec3(5), Vec3(9)}), IsOk());
}

TEST_F(Protocol, AStreamSaysWhyItEnds) {
  const std::string tick = "/airlane.v1.TickService/Tick";
  EXPECT_THAT(Exchange(tick, "\xff\xff"), IsInvalid("not a TickRequest"));
  EXPECT_THAT(Exchange(tick, "\x0a\x01x"),
              Fails(absl::StatusCode::kNotFound, "no world"));

  const auto end_after = [&](const auto& action) {
    grpc::ClientContext context;
    const auto stream = v1::TickService::NewStub(channel_)->Tick(&context);
    v1::TickResponse response;
    EXPECT_TRUE(stream->Write(TickOf(50)) && stream->Read(&response));
    action(*stream);
    int events = response.events_size();
    while (stream->Read(&response)) events += response.events_size();
    EXPECT_EQ(events, 51);
    return stream->Finish().error_code();
  };
  EXPECT_EQ(end_after([](auto& stream) { stream.WritesDone(); }), grpc::OK);
  EXPECT_EQ(
      end_after([&](auto&) { server_.client().DeleteWorld("w").value(); }),
      grpc::NOT_FOUND);
  server_.Host("w", TwoRooms());
  EXPECT_EQ(end_after([&](auto&) { server_.process().Signal(SIGTERM); }),
            grpc::UNAVAILABLE);
  EXPECT_EQ(server_.process().Wait().exit_code, 0);
}

TEST_F(Protocol, ASlowReaderIsMadeToWaitAndHoldsUpNobody) {
  grpc::ClientContext context;
  const auto stream = v1::TickService::NewStub(channel_)->Tick(&context);
  constexpr int kTicks = 2000;  // Their answers come to over 100 MB.
  std::atomic<int> written = 0;
  const double memory_before = server_.process().ResidentBytes();
  const std::jthread writer([&] {
    while (written < kTicks &&
           stream->Write(TickOf(1000, static_cast<uint64_t>(written) * 1000))) {
      ++written;
    }
  });

  // It has stopped once twenty other calls in a row have seen no new tick.
  int quiet = 0;
  double ticks = 0;
  EXPECT_TRUE(Eventually([&] {
    EXPECT_THAT(server_.client().FindPath("w", kThroughTheDoor),
                testing::AnyOf(
                    IsOk(), Fails(absl::StatusCode::kResourceExhausted, "")));
    const double now = server_.Metric("airlane_tick_duration_seconds_count");
    quiet = now > 0 && now == std::exchange(ticks, now) ? quiet + 1 : 0;
    return quiet == 20;
  }));
  EXPECT_LT(ticks, kTicks / 4);
  EXPECT_LT(server_.process().ResidentBytes() - memory_before, 100e6);
  EXPECT_THAT(server_.client().FindPath("w", kThroughTheDoor), IsOk());
  EXPECT_THAT(server_.client().Apply("w", Door()), IsOk());

  // Reading sets it going again.
  v1::TickResponse response;
  for (int done = 0; done < ticks + 5 && stream->Read(&response);) {
    for (const v1::TickEvent& event : response.events()) {
      done += event.has_tick() ? 1 : 0;
    }
  }
  EXPECT_GT(server_.Metric("airlane_tick_duration_seconds_count"), ticks);
  context.TryCancel();
  EXPECT_TRUE(
      Eventually([&] { return server_.Metric("airlane_streams") == 0; }));
}

TEST_F(Protocol, ListsObstaclesInPages) {
  for (const char* name : {"c", "a", "b"}) {
    ASSERT_THAT(server_.client().Apply("w", AddObstacle{name, Sphere{1}, {}}),
                IsOk());
  }
  v1::ListObstaclesRequest request;
  request.set_world("w");
  request.set_page_size(2);
  std::string names;
  do {
    v1::ListObstaclesResponse page;
    page.ParseFromString(Exchange("/airlane.v1.ObstacleService/ListObstacles",
                                  request.SerializeAsString())
                             .value());
    for (const v1::Obstacle& obstacle : page.obstacles()) {
      names += obstacle.name();
    }
    names += "|";
    request.set_page_token(page.next_page_token());
  } while (!request.page_token().empty());
  EXPECT_EQ(names, "ab|c|");
}

}  // namespace
}  // namespace airlane
