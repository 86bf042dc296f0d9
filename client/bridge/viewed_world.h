// The one world that a viewer shows, behind the few RPCs that its page makes.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "airlane/v1/inspection.pb.h"
#include "airlane/v1/obstacles.pb.h"
#include "airlane/v1/paths.pb.h"
#include "airlane/v1/spatial.pb.h"
#include "client/sdk/backend.h"
#include "engine/runtime/runtime.h"

namespace airlane {

// It takes no notice of the world that a request names. Thread-safe.
class ViewedWorld {
 public:
  // A world on the client's server, through a connection of its own.
  ViewedWorld(const Client& client, const std::string& world);

  // A world in this process.
  ViewedWorld(const Runtime& runtime, const std::string& world);

  absl::StatusOr<v1::InspectResponse> Call(v1::InspectRequest request) const {
    return inspect_(request);
  }
  absl::StatusOr<v1::RedirectAgentResponse> Call(
      v1::RedirectAgentRequest request) const {
    return redirect_(request);
  }
  absl::StatusOr<v1::FindPathResponse> Call(
      const v1::FindPathRequest& request) const;
  absl::StatusOr<v1::QueryResponse> Call(const v1::QueryRequest& request) const;
  absl::StatusOr<v1::UpdateWorldResponse> Call(
      const v1::UpdateWorldRequest& request) const;

  // The one page that it returns has all the obstacles.
  absl::StatusOr<v1::ListObstaclesResponse> Call(
      const v1::ListObstaclesRequest& request) const;

 private:
  std::string world_;
  std::unique_ptr<Backend> backend_;

  // The SDK has no such calls, since only the viewer makes them.
  std::function<absl::StatusOr<v1::InspectResponse>(v1::InspectRequest&)>
      inspect_;
  std::function<absl::StatusOr<v1::RedirectAgentResponse>(
      v1::RedirectAgentRequest&)>
      redirect_;
};

}  // namespace airlane
