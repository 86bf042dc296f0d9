// A gRPC channel to one server, with the SDK's headers, deadlines and retries.
// It is private, so that the public headers do not include gRPC.
#pragma once

#include <grpcpp/alarm.h>
#include <grpcpp/channel.h>
#include <grpcpp/client_context.h>
#include <grpcpp/completion_queue.h>

#include <atomic>
#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <thread>

#include "absl/container/flat_hash_map.h"
#include "airlane/v1/backups.grpc.pb.h"
#include "airlane/v1/bakes.grpc.pb.h"
#include "airlane/v1/inspection.grpc.pb.h"
#include "airlane/v1/maps.grpc.pb.h"
#include "airlane/v1/obstacles.grpc.pb.h"
#include "airlane/v1/paths.grpc.pb.h"
#include "airlane/v1/spatial.grpc.pb.h"
#include "airlane/v1/ticks.grpc.pb.h"
#include "airlane/v1/worlds.grpc.pb.h"
#include "client/sdk/client.h"
#include "engine/base/status_macros.h"
#include "engine/runtime/ticks/tick_request.h"
#include "engine/world/batch.h"
#include "proto/headers.h"
#include "proto/in_arena.h"
#include "proto/wire_maps.h"

namespace airlane {

// An id goes into a header, so it is checked before it leaves.
absl::Status CheckWorldId(const std::string& id);

// Well under gRPC's limit of 4 MiB a message.
inline constexpr size_t kUploadPartBytes = size_t{1} << 20;

// One call, through all of its attempts.
struct Attempts {
  std::string world;  // Empty if the call is about no world.
  std::chrono::system_clock::time_point deadline;
  std::chrono::system_clock::time_point last_retry;
  uint64_t id = 0;
  SendOrder order{};
  std::chrono::milliseconds backoff{0};
};

class Connection {
 public:
  // A tag on queue(). The polling thread runs it, and then deletes it.
  using Completion = std::function<void(bool ok)>;

  template <typename Stub, typename Request, typename Response>
  using Method = grpc::Status (Stub::*)(grpc::ClientContext*, const Request&,
                                        Response*);

  Connection(const std::string& address, const ClientOptions& options);

  // Uses the other's TCP connection, which then lasts as long as either.
  explicit Connection(const Connection* other);
  ~Connection();

  v1::MapService::Stub& maps() { return maps_; }
  v1::BackupService::Stub& backups() { return backups_; }
  v1::BakeService::Stub& bakes() { return bakes_; }
  v1::WorldService::Stub& worlds() { return worlds_; }
  v1::ObstacleService::Stub& obstacles() { return obstacles_; }
  v1::PathService::Stub& paths() { return paths_; }
  v1::SpatialService::Stub& spatial() { return spatial_; }
  v1::InspectionService::Stub& inspection() { return inspection_; }
  v1::TickService::Stub& ticks() { return ticks_; }
  const std::string& address() const { return address_; }
  const ClientOptions& options() const { return options_; }
  grpc::CompletionQueue& queue();

  // Sets the token and, for a call about a world, the headers about that.
  void Label(grpc::ClientContext& context, const std::string& world,
             const Revision& seen, const SendOrder& order = {});

  // Also sets the deadline of a call that moves a file.
  void PrepareTransfer(grpc::ClientContext& context,
                       const std::string& world = "");

  // Records a revision of the world. Later calls ask for at least that
  // revision.
  void See(const std::string& world, const Revision& revision);

  // A stream calls this when the server answers it, since the connection does
  // not see the stream's replies.
  void NoteReached() { has_reached_server_ = true; }

  absl::Status Convert(const grpc::Status& status) const;

  template <typename Stub, typename Request, typename Response>
  absl::StatusOr<Response> Call(Stub& stub,
                                Method<Stub, Request, Response> method,
                                const Request& request,
                                const std::string& world = "") {
    Response response;
    AIRLANE_RETURN_IF_ERROR(Exchange(stub, method, request, world, response));
    return response;
  }

  // For a request that has a field `world`.
  template <typename Stub, typename Request, typename Response>
  absl::StatusOr<Response> CallIn(const std::string& world, Stub& stub,
                                  Method<Stub, Request, Response> method,
                                  Request& request) {
    AIRLANE_RETURN_IF_ERROR(CheckWorldId(world));
    request.set_world(world);
    return Call(stub, method, request, world);
  }

  // The same for a batch, whose reply is what `read` makes of the response.
  // With a callback it returns at once, and the polling thread later gives that
  // the reply.
  template <typename Stub, typename Request, typename Response, typename Read,
            typename Reply>
  Reply ReadIn(const std::string& world, Stub& stub,
               Method<Stub, Request, Response> method,
               std::unique_ptr<grpc::ClientAsyncResponseReader<Response>> (
                   Stub::*start)(grpc::ClientContext*, const Request&,
                                 grpc::CompletionQueue*),
               std::shared_ptr<Request> request, const Revision& min_revision,
               Read read, std::function<void(Reply)> done) {
    // A bad id goes out empty, so that a callback gets its refusal like any
    // other.
    const absl::Status id_status = CheckWorldId(world);
    request->set_world(id_status.ok() ? world : "");
    ToWire(min_revision, *request->mutable_min_revision());
    if (!done) {
      AIRLANE_RETURN_IF_ERROR(id_status);
      const auto response = MakeInArena<Response>();
      AIRLANE_RETURN_IF_ERROR(
          Exchange(stub, method, *request, world, *response));
      return read(*response);
    }
    const auto call = std::make_shared<Pending<Response>>();
    call->attempts = Begin(request->world(), /*may_repeat=*/true);
    call->start = [this, &stub, start,
                   message = std::move(request)](grpc::ClientContext& context) {
      return (stub.*start)(&context, *message, &queue());
    };
    call->done = [id_status, reader = std::move(read),
                  callback = std::move(done)](absl::Status status,
                                              const Response& response) {
      if (!id_status.ok()) status = id_status;
      callback(status.ok() ? reader(response) : Reply(std::move(status)));
    };
    CountPending(1);
    Attempt(call);
    return Reply();
  }

 private:
  // These are never retried: a repeat could delete what another client has made
  // since.
  template <typename Request>
  static constexpr bool kMayRepeat =
      !std::is_same_v<Request, v1::DeleteWorldRequest> &&
      !std::is_same_v<Request, v1::DeleteMapRequest> &&
      !std::is_same_v<Request, v1::CancelBakeRequest>;

  template <typename Response>
  struct Pending {
    using Reader = std::unique_ptr<grpc::ClientAsyncResponseReader<Response>>;

    Attempts attempts;
    std::function<Reader(grpc::ClientContext&)> start;
    std::function<void(absl::Status, const Response&)> done;
    std::shared_ptr<Response> response = MakeInArena<Response>();

    std::optional<grpc::ClientContext> context;  // These are of one attempt.
    Reader reader;
    grpc::Status status;
    std::optional<grpc::Alarm> pause;
  };

  template <typename Stub, typename Request, typename Response>
  absl::Status Exchange(Stub& stub, Method<Stub, Request, Response> method,
                        const Request& request, const std::string& world,
                        Response& response) {
    for (Attempts attempts = Begin(world, kMayRepeat<Request>);;) {
      grpc::ClientContext context;
      Prepare(context, attempts);
      const grpc::Status status = (stub.*method)(&context, request, &response);
      const auto again = NextAttempt(attempts, status);
      if (!again) return Conclude(world, status, response);
      std::this_thread::sleep_until(*again);
    }
  }

  // The polling thread deletes each tag, out of the analyser's sight.
  // NOLINTBEGIN(clang-analyzer-cplusplus.NewDeleteLeaks)
  template <typename Response>
  void Attempt(const std::shared_ptr<Pending<Response>>& call) {
    call->reader = nullptr;
    Prepare(call->context.emplace(), call->attempts);
    call->reader = call->start(*call->context);
    call->reader->Finish(
        call->response.get(), &call->status,
        new Completion([this, call](bool /*ok*/) {
          if (const auto again = NextAttempt(call->attempts, call->status)) {
            call->pause.emplace().Set(
                &queue(), *again,
                new Completion([this, call](bool /*ok*/) { Attempt(call); }));
            return;
          }
          call->done(
              Conclude(call->attempts.world, call->status, *call->response),
              *call->response);
          CountPending(-1);
        }));
  }
  // NOLINTEND(clang-analyzer-cplusplus.NewDeleteLeaks)

  template <typename Response>
  absl::Status Conclude(const std::string& world, const grpc::Status& status,
                        const Response& response) {
    if (status.error_code() == grpc::DATA_LOSS) {
      See(world, kLostRevision);
    }
    AIRLANE_RETURN_IF_ERROR(Convert(status));
    if constexpr (requires { response.revision(); }) {
      See(world, FromWire(response.revision()));
    } else if constexpr (requires { response.world(); }) {
      See(world, FromWire(response.world().revision()));
    }
    return absl::OkStatus();
  }

  Revision LastSeen(const std::string& world);
  Attempts Begin(const std::string& world, bool may_repeat) const;
  void Prepare(grpc::ClientContext& context, const Attempts& attempts);

  // Returns when to try the call again, or nothing if it has ended.
  std::optional<std::chrono::system_clock::time_point> NextAttempt(
      Attempts& attempts, const grpc::Status& status);
  void CountPending(int change);

  const std::string address_;
  const ClientOptions options_;
  const absl::Status
      options_status_;  // If the options are wrong, every call fails with this.

  std::mutex mutex_;  // Guards the next four.
  absl::flat_hash_map<std::string, Revision> seen_;
  int pending_ = 0;
  bool is_closing_ = false;
  std::condition_variable none_pending_;

  std::atomic<bool> has_reached_server_ = false;

  std::shared_ptr<grpc::Channel> channel_;
  v1::MapService::Stub maps_{channel_};
  v1::BackupService::Stub backups_{channel_};
  v1::BakeService::Stub bakes_{channel_};
  v1::WorldService::Stub worlds_{channel_};
  v1::ObstacleService::Stub obstacles_{channel_};
  v1::PathService::Stub paths_{channel_};
  v1::SpatialService::Stub spatial_{channel_};
  v1::InspectionService::Stub inspection_{channel_};
  v1::TickService::Stub ticks_{channel_};
  grpc::CompletionQueue queue_;
  std::once_flag poller_started_;
  std::jthread poller_;
};

}  // namespace airlane
