#pragma once

#include <atomic>

#include "absl/status/statusor.h"
#include "airlane/v1/inspection.pb.h"
#include "airlane/v1/obstacles.pb.h"
#include "airlane/v1/paths.pb.h"
#include "airlane/v1/spatial.pb.h"

namespace airlane {

// The one world that a viewer shows, behind the four RPCs that the page makes.
// It takes no notice of the world that a request names. Thread-safe.
class Backend {
 public:
  virtual ~Backend() = default;

  virtual absl::StatusOr<v1::InspectResponse> Call(
      v1::InspectRequest request) = 0;
  virtual absl::StatusOr<v1::FindPathResponse> Call(
      v1::FindPathRequest request) = 0;
  virtual absl::StatusOr<v1::QueryResponse> Call(v1::QueryRequest request) = 0;
  virtual absl::StatusOr<v1::UpdateWorldResponse> Call(
      v1::UpdateWorldRequest request) = 0;

  // Asks long calls to end early.
  void Stop() { stopping_ = true; }

 protected:
  bool stopping() const { return stopping_; }

 private:
  std::atomic<bool> stopping_ = false;
};

}  // namespace airlane
