#include <google/protobuf/descriptor.pb.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/security/credentials.h>

#include <csignal>
#include <set>

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "client/bridge/viewed_world.h"
#include "client/sdk/game_loop.h"
#include "client/sdk/grpc/loopback.h"
#include "engine/format/file.h"
#include "grpc/reflection/v1alpha/reflection.grpc.pb.h"
#include "tests/e2e/certificates.h"
#include "tests/e2e/command.h"
#include "tests/e2e/live_server.h"
#include "tests/support/event_log.h"
#include "tests/support/folders.h"
#include "tests/support/matchers.h"

namespace airlane {
namespace {

namespace reflection = grpc::reflection::v1alpha;
using absl::StatusCode;
using testing::HasSubstr;

// Each token says what it is.
constexpr const char* kTokens = R"(airlane-tokens 1
token-for-any-query  query
token-for-any-update update
token-for-any-admin  admin
token-for-red-admin  admin  red- rose
)";

class Bearers : public testing::Test {
 protected:
  Bearers() { server_.Host("w", TwoRooms()); }

  // As /package.Service/Method, all that reflection tells of.
  std::vector<std::string> Methods() {
    grpc::ClientContext context;
    context.AddMetadata("authorization", "Bearer token-for-any-query");
    const auto stub = reflection::ServerReflection::NewStub(channel_);
    const auto stream = stub->ServerReflectionInfo(&context);
    const auto ask = [&](const reflection::ServerReflectionRequest& request) {
      reflection::ServerReflectionResponse response;
      EXPECT_TRUE(stream->Write(request) && stream->Read(&response));
      return response;
    };
    reflection::ServerReflectionRequest request;
    request.set_list_services("");
    const auto listed = ask(request).list_services_response();
    std::vector<std::string> methods;
    for (const auto& service : listed.service()) {
      request.set_file_containing_symbol(service.name());
      google::protobuf::FileDescriptorProto file;
      EXPECT_TRUE(file.ParseFromString(
          ask(request).file_descriptor_response().file_descriptor_proto(0)));
      for (const auto& method : file.service(0).method()) {
        methods.push_back("/" + service.name() + "/" + method.name());
      }
    }
    stream->WritesDone();
    EXPECT_TRUE(stream->Finish().ok());
    return methods;
  }

  // Sends one message, whose first field names the world or the map "w".
  grpc::StatusCode Call(const std::string& method, const std::string& token) {
    grpc::ClientContext context;
    if (!token.empty()) context.AddMetadata("authorization", "Bearer " + token);
    grpc::CompletionQueue queue;
    const auto await = [&] {
      void* tag = nullptr;
      bool ok = false;
      return queue.Next(&tag, &ok) && ok;
    };
    const auto call =
        grpc::GenericStub(channel_).PrepareCall(&context, method, &queue);
    call->StartCall(&queue);
    await();
    const grpc::Slice message(
        std::string(absl::StrContains(method, "Health") ? "" : "\x0a\x01w"));
    call->WriteLast({&message, 1}, {}, &queue);
    await();
    grpc::ByteBuffer reply;
    do {
      call->Read(&reply, &queue);
    } while (await());
    grpc::Status status;
    call->Finish(&status, &queue);
    await();
    return status.error_code();
  }

  Client ClientWith(const std::string& token) {
    return Client(server_.address(), {.token = token});
  }

  const TempDirectory files_;
  LiveServer server_{{"--tokens", files_.Write("tokens", kTokens)},
                     "127.0.0.1:0",
                     {.token = "token-for-any-admin"}};
  const std::shared_ptr<grpc::Channel> channel_ = grpc::CreateChannel(
      server_.address(), grpc::InsecureChannelCredentials());
};

// The role goes by a method's verb, so a new one with a new verb needs the
// most.
int RoleNeededBy(const std::string& method) {
  const std::string name = method.substr(method.rfind('/') + 1);
  const auto starts_with_any = [&](std::initializer_list<const char*> verbs) {
    return std::any_of(verbs.begin(), verbs.end(), [&](const char* verb) {
      return absl::StartsWith(name, verb);
    });
  };
  if (starts_with_any({"Avoid", "Check", "Find", "Get", "Inspect", "List",
                       "Query", "Renew", "ServerReflection", "Tick"})) {
    return 0;
  }
  return starts_with_any({"Add", "Clone", "Create", "DeleteWorld", "Move",
                          "Redirect", "Remove", "Update"})
             ? 1
             : 2;
}

TEST_F(Bearers, EveryRpcRefusesAMissingTokenAWrongOneAndTooWeakARole) {
  const std::vector<std::string> methods = Methods();
  size_t ours = 0;
  for (const auto& file :
       std::filesystem::directory_iterator(SourcePath("proto/airlane/v1"))) {
    ours += std::vector<std::string>(
                absl::StrSplit(ReadFile(file.path()).value(), "\n  rpc "))
                .size() -
            1;
  }
  ASSERT_EQ(methods.size(), ours + 3);  // Reflection has one, and health two.

  const std::vector<std::string> by_role = {
      "token-for-any-query", "token-for-any-update", "token-for-any-admin"};
  const std::set<std::string> of_no_world = {"FindVolumes", "GetMap",
                                             "ListMaps", "ListWorlds",
                                             "ServerReflectionInfo"};
  for (const std::string& method : methods) {
    SCOPED_TRACE(method);
    if (absl::StartsWith(method, "/grpc.health.")) continue;
    for (const char* token :
         {"", "token-for-any-admi", "token-for-any-admin2"}) {
      EXPECT_EQ(Call(method, token), grpc::UNAUTHENTICATED);
    }
    EXPECT_EQ(Call(method, "token-for-red-admin") == grpc::PERMISSION_DENIED,
              !of_no_world.contains(method.substr(method.rfind('/') + 1)));
    for (int role = 0; role < 3; ++role) {
      const grpc::StatusCode code =
          Call(method, by_role[static_cast<size_t>(role)]);
      EXPECT_NE(code, grpc::UNAUTHENTICATED);
      EXPECT_EQ(code == grpc::PERMISSION_DENIED, role < RoleNeededBy(method));
    }
  }
  EXPECT_EQ(Call("/grpc.health.v1.Health/Check", ""), grpc::OK);
  EXPECT_THAT(server_.process().ErrorsSoFar(),
              HasSubstr("needs a bearer token"));
  EXPECT_THAT(server_.process().ErrorsSoFar() + server_.Scrape(),
              testing::Not(HasSubstr("token-for")));
}

TEST_F(Bearers, AStreamThatMayOnlyQueryCannotUpdate) {
  GameLoop loop(server_.address(), {.token = "token-for-any-query"});
  WorldLink& link = loop.Join("w");
  link.Update(Door());
  link.Flush();
  link.Ask({.request = kThroughTheDoor});
  link.Flush();
  ASSERT_TRUE(Eventually([&] { return link.settled(); }));
  const std::vector<GameEvent> events = link.Poll();
  EXPECT_THAT(std::get<TickDone>(events.at(1)).status,
              Fails(StatusCode::kPermissionDenied, "role update"));
  EXPECT_EQ(std::get<PathAnswer>(events.at(2)).path.value().status,
            PathStatus::kComplete);
}

TEST_F(Bearers, PrefixesKeepATokenToItsWorlds) {
  Client red = ClientWith("token-for-red-admin");
  ASSERT_THAT(red.CreateWorld("red-1", "w"), IsOk());
  EXPECT_THAT(red.CloneWorld("rose", "red-1"), IsOk());
  EXPECT_THAT(red.CloneWorld("red-2", "w"),
              Fails(StatusCode::kPermissionDenied, "red- or rose"));
  EXPECT_THAT(red.CloneWorld("blue", "red-1"),
              Fails(StatusCode::kPermissionDenied, "red- or rose"));
  EXPECT_EQ(red.ListWorlds().value().size(), 2);
  EXPECT_THAT(ClientWith("two\nlines").ListMaps(), IsInvalid("token"));
}

TEST_F(Bearers, NewTokensHoldAtOnceAndAWrongFileChangesNothing) {
  GameLoop revoked(server_.address(), {.token = "token-for-any-update"});
  GameLoop kept(server_.address(), {.token = "token-for-any-admin"});
  revoked.Join("w");
  kept.Join("w");
  ASSERT_TRUE(
      Eventually([&] { return server_.Metric("airlane_streams") == 2; }));

  files_.Write("tokens", "airlane-tokens 1\ntoken-for-any-admin admn\n");
  ASSERT_TRUE(Eventually(
      [&] { return server_.Metric("airlane_credentials_stale") == 1; }));
  EXPECT_TRUE(server_.HasLogged("line 2"));
  EXPECT_THAT(ClientWith("token-for-any-update").ListMaps(), IsOk());

  files_.Write("tokens",
               "airlane-tokens 1\ntoken-for-any-admin "
               "admin\ntoken-for-newcomers query\n");
  server_.process().Signal(SIGHUP);
  ASSERT_TRUE(Eventually(
      [&] { return server_.Metric("airlane_credentials_stale") == 0; }));
  EXPECT_THAT(ClientWith("token-for-newcomers").ListMaps(), IsOk());
  EXPECT_THAT(ClientWith("token-for-any-update").ListMaps(),
              Fails(StatusCode::kUnauthenticated, "token"));
  EventLog<GameEvent> log;
  ASSERT_TRUE(Eventually([&] {
    log.Append(revoked.Join("w").Poll());
    return !log.All<Disconnected>().empty();
  }));
  EXPECT_THAT(log.All<Disconnected>()[0].status,
              Fails(StatusCode::kUnauthenticated, "token"));
  EXPECT_THAT(kept.Join("w").Poll(), testing::SizeIs(1));  // Connected.

  files_.Write("tokens", "airlane-tokens 1\n");
  EXPECT_TRUE(Eventually([&] {
    return absl::IsUnauthenticated(server_.client().ListMaps().status());
  }));
  EXPECT_THAT(RunServer({"--tokens", files_ / "tokens"}).err,
              HasSubstr("no token"));
}

TEST_F(Bearers, AClientSendsNoTokenBeyondLoopbackWithoutTls) {
  // This reaches loopback, but does not look like it.
  const std::string disguised =
      "127.1" + server_.address().substr(server_.address().find(':'));
  const std::string list = "map list --server " + disguised + " --token-file " +
                           files_.Write("token", "token-for-any-query");
  ExpectFailure(list, 1, "in the clear");
  EXPECT_FALSE(server_.HasLogged("refused"));
  EXPECT_THAT(Airlane(list + " --behind-tls-proxy").err,
              testing::Not(HasSubstr("in the clear")));
  for (const char* target :
       {"localhost:1", "[::1]:1", "ipv4:127.0.0.1:1,127.0.0.2:1", "unix:/a"}) {
    EXPECT_TRUE(IsLoopbackTarget(target)) << target;
  }
  for (const char* target :
       {"paths:1", "127.0.0.1.example:1", "ipv4:127.0.0.1:1,192.0.2.1:1"}) {
    EXPECT_FALSE(IsLoopbackTarget(target)) << target;
  }
}

class Tls : public testing::Test, protected TestCertificates {
 protected:
  const TempDirectory files_;
};

TEST_F(Tls, NewConnectionsGetARenewedCertificate) {
  LiveServer server({"--tls-cert", Crt("server"), "--tls-key", Key("server")},
                    "127.0.0.1:0", {.tls = Trusting("authority")});
  ASSERT_THAT(server.client().ListMaps(), IsOk());
  const auto is_trusted_by = [&](const char* authority) {
    return Client(server.address(), {.tls = Trusting(authority)})
        .ListMaps()
        .ok();
  };
  std::filesystem::copy_file(Key("client"), Key("server"),
                             std::filesystem::copy_options::overwrite_existing);
  ASSERT_TRUE(Eventually(
      [&] { return server.HasLogged("kept the old certificates"); }));
  EXPECT_TRUE(is_trusted_by("authority"));

  const std::string whole = ReadFile(Crt("client")).value();
  std::ofstream(Crt("server")) << whole << whole.substr(0, whole.size() / 2);
  ASSERT_TRUE(Eventually([&] { return server.HasLogged("cannot be used"); }));

  Issue("server", "stranger");
  EXPECT_TRUE(Eventually([&] { return is_trusted_by("stranger"); }));
  EXPECT_FALSE(is_trusted_by("authority"));
  EXPECT_THAT(server.client().ListMaps(), IsOk());
}

TEST_F(Tls, OnlyAClientThatTrustsTheServerGetsThrough) {
  LiveServer server({"--tls-cert", Crt("server"), "--tls-key", Key("server")},
                    "127.0.0.1:0", {.tls = Trusting("authority")});
  EXPECT_THAT(server.client().ListMaps(), IsOk());
  TlsOptions misnamed = Trusting("authority");
  misnamed.server_name = "other.test";
  for (const ClientOptions& options :
       {ClientOptions(), {.tls = Trusting("stranger")}, {.tls = misnamed}}) {
    EXPECT_THAT(Client(server.address(), options).ListMaps(),
                Fails(StatusCode::kUnavailable, "cannot reach"));
  }
}

TEST_F(Tls, TheSdkTheCommandAndTheBridgeTakeCertificatesAndTokens) {
  const ClientOptions options{.token = "token-for-any-admin",
                              .tls = Trusting("authority", "client")};
  LiveServer server({"--tls-cert", Crt("server"), "--tls-key", Key("server"),
                     "--tls-client-ca", Crt("authority"), "--tokens",
                     files_.Write("tokens", kTokens)},
                    "127.0.0.1:0", options);
  server.Host("w", TwoRooms());
  for (const char* as : {"", "stranger"}) {
    EXPECT_THAT(Client(server.address(), {.token = options.token,
                                          .tls = Trusting("authority", as)})
                    .ListMaps(),
                Fails(StatusCode::kUnavailable, "cannot reach"));
  }
  v1::InspectRequest outline;
  outline.mutable_outline();
  EXPECT_THAT(ViewedWorld(server.client(), "w").Call(outline), IsOk());

  const std::string tls = " --server " + server.address() +
                          " --tls-name airlane.test --tls-ca " +
                          Crt("authority") + " --tls-cert " + Crt("client");
  const std::string all = tls + " --tls-key " + Key("client") +
                          " --token-file " +
                          files_.Write("token", "token-for-any-admin\n");
  const Json swarm = JsonOf("load --world w --agents 5 --duration 0.3" + all);
  EXPECT_GT(swarm["completed"], 0);
  EXPECT_EQ(swarm["failed"], 0);
  ExpectFailure("map list" + tls + " --tls-key " + Key("client"), 1,
                "needs a bearer token");
  ExpectFailure("map list" + tls, 1, "together");
  ExpectFailure("map list" + tls + " --tls-key missing.key", 1, "missing.key");
}

TEST_F(Tls, AWrongFileIsNamed) {
  EXPECT_THAT(RunServer({"--tls-cert", Crt("server")}).err,
              HasSubstr("--tls-key"));
  EXPECT_THAT(RunServer({"--tls-client-ca", Crt("authority")}).err,
              HasSubstr("--tls-cert"));
  EXPECT_THAT(
      RunServer({"--tls-cert", Key("server"), "--tls-key", Key("server")}).err,
      HasSubstr("no PEM certificate"));
  EXPECT_THAT(
      RunServer({"--tls-cert", Crt("server"), "--tls-key", Key("client")}).err,
      HasSubstr("is not the unencrypted PEM key"));
}

TEST(Settings, ListeningBeyondLoopbackNeedsAuthenticationOrAFlag) {
  const Outcome outcome = RunServer({"--listen", "0.0.0.0:0"});
  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_THAT(outcome.err, HasSubstr("--allow-unauthenticated"));
}

TEST(Settings, TokensBeyondLoopbackNeedTlsOrAProxyThatHasIt) {
  const TempDirectory files;
  const std::string tokens = files.Write("tokens", kTokens);
  const Outcome outcome =
      RunServer({"--listen", "0.0.0.0:0", "--tokens", tokens});
  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_THAT(outcome.err, HasSubstr("--behind-tls-proxy"));
  EXPECT_TRUE(
      LiveServer({"--tokens", tokens, "--behind-tls-proxy"}, "0.0.0.0:0")
          .IsReady());
}

TEST(Settings, FlagsWinOverTheEnvironmentAndThatOverTheFile) {
  const TempDirectory files;
  const std::string config =
      files.Write("airlane.toml", R"(listen = "127.0.0.1:0"
metrics-listen = "127.0.0.1:0"
log-format = "json"
in-memory = true
workers = 3
)");
  const auto first_lines = [&](std::vector<std::string> command) {
    command.insert(command.begin(), {"env", "AIRLANE_SERVER_CONFIG=" + config});
    Process server(command);
    EXPECT_TRUE(Eventually(
        [&] { return absl::StrContains(server.ErrorsSoFar(), "serving"); }));
    server.Signal(SIGTERM);
    std::string messages;
    const std::string log = server.Wait().err;
    for (const absl::string_view line :
         absl::StrSplit(log, '\n', absl::SkipEmpty())) {
      const Json entry = Json::parse(line);
      EXPECT_TRUE(entry.contains("time") && entry.contains("level"));
      messages += entry["message"];
    }
    return messages;
  };
  EXPECT_THAT(first_lines({kAirlaneServer}), HasSubstr("workers=3"));
  EXPECT_THAT(first_lines({"AIRLANE_SERVER_WORKERS=4", kAirlaneServer}),
              HasSubstr("workers=4"));
  EXPECT_THAT(first_lines({"AIRLANE_SERVER_WORKERS=4", kAirlaneServer,
                           "--workers", "5"}),
              HasSubstr("workers=5"));
  EXPECT_THAT(
      RunServer({"--config", files.Write("typo.toml", "wrokers = 3")}).err,
      HasSubstr("wrokers"));
  EXPECT_THAT(
      RunServer({"--config", files.Write("cut.toml", "\ndata-dir = \"d")}).err,
      HasSubstr("cut.toml:2"));
  EXPECT_THAT(RunServer({"--tokens", ""}).err, HasSubstr("expected a path"));
  for (const char* flag : {"--stor", "--workers", "--data-dir"}) {
    const Outcome outcome = RunServer({flag, "redis://:secret@127.0.0.1"});
    EXPECT_EQ(outcome.exit_code, 2);
    EXPECT_THAT(outcome.err, testing::Not(HasSubstr("secret")));
  }
  EXPECT_THAT(RunServer({"--config", files / "missing.toml"}).err,
              HasSubstr("missing.toml"));
}

TEST(Settings, StreamsAndCallsAreLimited) {
  LiveServer server({"--max-streams", "1", "--max-rate", "50"});
  server.Host("w", TwoRooms());
  GameLoop first(server.address());
  WorldLink& link = first.Join("w");
  ASSERT_TRUE(Eventually([&] { return !link.Poll().empty(); }));
  GameLoop second(server.address());
  std::vector<GameEvent> events;
  ASSERT_TRUE(
      Eventually([&] { return !(events = second.Join("w").Poll()).empty(); }));
  EXPECT_THAT(std::get<Disconnected>(events[0]).status,
              Fails(StatusCode::kResourceExhausted, "--max-streams"));
  EXPECT_TRUE(Eventually([&] {
    return absl::StrContains(server.client().ListMaps().status().message(),
                             "--max-rate");
  }));
}

TEST(Settings, AStoppingServerIsUnreadyButServesOn) {
  LiveServer server({"--unready-seconds", "60"});
  EXPECT_TRUE(server.IsReady());
  server.process().Signal(SIGTERM);
  EXPECT_TRUE(Eventually([&] { return !server.IsReady(); }));
  EXPECT_THAT(server.client().ListMaps(), IsOk());
}

}  // namespace
}  // namespace airlane
