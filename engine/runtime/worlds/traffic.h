// What a world's clients are doing, for the viewer: agents, tracked paths,
// search latencies and tick times.
#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "engine/flight/tick.h"

namespace airlane {

class SharedCrowd;

struct PostedFlight {
  AgentId agent = 0;
  Vec3 position{0};
  double radius = 0;
  std::shared_ptr<const std::vector<Vec3>> points;
};

// Where one stream posts the paths that it tracks. Thread-safe.
class FlightBoard {
 public:
  void Post(PostedFlight flight);
  void Move(AgentId agent, const Vec3& position);
  void Erase(AgentId agent);

  // Appends until `flights` has `most`, and returns how many the board has.
  size_t Read(size_t most, std::vector<PostedFlight>& flights) const;

 private:
  mutable std::mutex mutex_;
  absl::flat_hash_map<AgentId, PostedFlight> flights_;
};

// Thread-safe.
class WorldTraffic {
 public:
  // Bucket i counts up to 2^(i/2) microseconds, and the last has no limit.
  static constexpr size_t kBuckets = 46;

  struct Reading {
    std::vector<PostedFlight> flights;  // Up to limits::kInspectedItems.
    size_t tracked_paths = 0;
    std::array<uint64_t, kBuckets> searches{};
    std::chrono::nanoseconds tick_time{0};
  };

  // Read() includes the board's flights for as long as the caller keeps the
  // board.
  std::shared_ptr<FlightBoard> OpenBoard();

  // Crowds() includes the crowd for as long as the caller keeps it, under a
  // number that no other crowd of this world has had.
  void AddCrowd(std::weak_ptr<SharedCrowd> crowd);
  std::map<uint32_t, std::shared_ptr<SharedCrowd>> Crowds() const;

  void RecordSearch(std::chrono::nanoseconds latency);
  void RecordTick(std::chrono::nanoseconds time) {
    tick_nanos_ += time.count();
  }

  Reading Read() const;

 private:
  std::array<std::atomic<uint64_t>, kBuckets> searches_{};
  std::atomic<int64_t> tick_nanos_ = 0;
  mutable std::mutex mutex_;
  std::vector<std::weak_ptr<const FlightBoard>> boards_;
  std::map<uint32_t, std::weak_ptr<SharedCrowd>> crowds_;
  uint32_t last_crowd_ = 0;
};

}  // namespace airlane
