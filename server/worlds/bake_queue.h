// Runs the bakes that clients ask the server for.
#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <string>
#include <utility>

#include "absl/container/btree_map.h"
#include "absl/status/statusor.h"
#include "engine/bake/bake_options.h"
#include "engine/bake/level.h"
#include "engine/bake/map_info.h"
#include "engine/runtime/worlds/map_store.h"

namespace airlane {

struct BakeProgress {
  double share = 0;
  std::vector<std::string> warnings{};  // Since the last report.
};

// Bakes levels into a map store, one at a time and on low-priority threads. It
// remembers which maps are baking and which have failed. Thread-safe.
class BakeQueue {
 public:
  // The client that asked for a bake.
  class Requester {
   public:
    virtual ~Requester() = default;

    // These are called on the thread that calls Bake().
    virtual absl::Status Receive(size_t most_bytes, Level& level,
                                 BakeOptions& options) = 0;
    virtual void Report(const BakeProgress& progress) = 0;
    virtual bool HasLeft() const = 0;

    // Makes the methods above return soon. It may be called on any thread.
    virtual void Dismiss() = 0;
  };

  // `maps` must outlive it.
  explicit BakeQueue(MapStore& maps) : maps_(maps) {}

  // Returns once the map is stored, or the bake has failed.
  absl::StatusOr<MapInfo> Bake(const std::string& name, Requester& requester);

  // Returns once the bake has ended, so the name is free for another.
  absl::Status Cancel(const std::string& name);

  // The maps that are baking or have failed to bake, by name.
  absl::btree_map<std::string, BakeStatus> Unready() const;

  void ForgetFailure(const std::string& name);

 private:
  struct Job;

  absl::Status Admit(const std::string& name, Job& job);
  absl::StatusOr<MapInfo> Serve(const std::string& name, Job& job);
  absl::StatusOr<MapInfo> BakeInTurn(const std::string& name, Job& job);
  void Finish(const std::string& name, const absl::Status& status);

  MapStore& maps_;

  mutable std::mutex mutex_;  // Guards the rest, and each job's progress.
  std::condition_variable changed_;
  absl::btree_map<std::string, Job*> jobs_;
  std::deque<const Job*> queue_;  // The first is being baked.
  // The map name and the reason of each recent failure.
  std::deque<std::pair<std::string, std::string>> failures_;
};

}  // namespace airlane
