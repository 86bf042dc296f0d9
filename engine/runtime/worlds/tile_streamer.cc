#include "engine/runtime/worlds/tile_streamer.h"

namespace airlane {
namespace {

// A stream that has made no step for this long no longer keeps its tiles.
constexpr std::chrono::seconds kForgotten(2);

constexpr std::chrono::seconds kRetryAfterFailure(5);
constexpr uint32_t kDefaultMemoryMib = 512;

// An agent explores what is not loaded, so in a maze of small tiles it would
// fly far out of its way.
constexpr double kLeastDefaultReachInVoxels = 512;

struct Distances {
  explicit Distances(const Snapshot& snapshot) {
    const Map& map = snapshot.baked_map();
    const double voxel = map.grid().voxel_size();
    const double quarter = std::ldexp(voxel, map.tiling().level() - 2);
    const double given = snapshot.alterations().streaming.distance;
    reach = given > 0 ? given
                      : std::max(quarter, kLeastDefaultReachInVoxels * voxel);
    // An agent stops a little short of a tile's edge.
    urgent = std::max(std::min(reach, quarter) / 4,
                      2 * (map.layers().back().radius() + voxel));
    reach = std::max(reach, urgent);
  }

  double reach;   // A tile this near to an agent is wanted.
  double urgent;  // One this near is loaded whatever the budget, so that no
                  // agent waits for ever.
};

}  // namespace

bool TileStreamer::NoteAgents(const Snapshot& snapshot, const void* stream,
                              std::span<const AgentPose> poses) {
  const Map& map = snapshot.baked_map();
  const std::vector<MapTile>& tiles = map.tiling().tiles();
  const double reach = Distances(snapshot).reach;
  Note note{{}, Instant::clock::now()};
  for (const AgentPose& pose : poses) {
    map.tiling().index().AnyIn(
        Aabb{pose.position, pose.position}.Grown(reach), [&](size_t i) {
          const Aabb column = map.grid().ToWorld(tiles[i].column);
          const double distance = glm::distance(
              pose.position, glm::clamp(pose.position, column.lo, column.hi));
          if (distance <= reach) {
            double& least =
                note.distances.try_emplace(i, distance).first->second;
            least = std::min(least, distance);
          }
          return false;
        });
  }
  bool is_any_missing = false;
  const std::lock_guard lock(mutex_);
  for (const auto& [tile, distance] : note.distances) {
    last_wanted_[tile] = note.time;
    is_any_missing = is_any_missing || snapshot.alterations().parts.Find(
                                           tiles[tile].name) == nullptr;
  }
  absl::erase_if(notes_, [&](const auto& each) {
    return note.time > each.second.time + kForgotten;
  });
  notes_[stream] = std::move(note);
  return is_any_missing;
}

std::vector<Edit> TileStreamer::NextEdits(const Snapshot& snapshot) {
  const std::vector<MapTile>& tiles = snapshot.baked_map().tiling().tiles();
  const Alterations& alterations = snapshot.alterations();
  if (!alterations.streaming.enabled) return {};
  const std::lock_guard lock(mutex_);
  absl::erase_if(retry_times_, [](const auto& each) {
    return each.second < Instant::clock::now();
  });
  std::vector<double> distances(tiles.size(), kInfinity);
  for (const auto& [stream, note] : notes_) {
    for (const auto& [tile, distance] : note.distances) {
      distances[tile] = std::min(distances[tile], distance);
    }
  }
  std::vector<std::tuple<double, Instant, size_t>>
      loaded;  // The first to unload sorts first.
  size_t wanted = 0;
  double nearest = kInfinity;
  uint64_t bytes = 0;
  for (size_t i = 0; i < tiles.size(); ++i) {
    if (alterations.parts.Find(tiles[i].name) != nullptr) {
      loaded.emplace_back(-distances[i], last_wanted_[i], i);
      bytes += tiles[i].memory_bytes;
    } else if (distances[i] < nearest &&
               !retry_times_.contains(tiles[i].name)) {
      wanted = i;
      nearest = distances[i];
    }
  }
  if (nearest == kInfinity) return {};

  std::ranges::sort(loaded);
  const uint32_t mib = alterations.streaming.memory_mib;
  const uint64_t budget = uint64_t{mib == 0 ? kDefaultMemoryMib : mib} << 20;
  const double urgent = Distances(snapshot).urgent;
  std::vector<Edit> edits;
  bytes += tiles[wanted].memory_bytes;
  for (const auto& [order, time, i] : loaded) {
    // The gap keeps two tiles from taking turns.
    if (bytes <= budget || distances[i] <= nearest + urgent) break;
    edits.emplace_back(RemovePart{tiles[i].name});
    bytes -= tiles[i].memory_bytes;
  }
  if (bytes > budget && nearest > urgent) return {};
  edits.emplace_back(AddPart{tiles[wanted].name});
  return edits;
}

void TileStreamer::NoteFailure(const std::string& tile) {
  const std::lock_guard lock(mutex_);
  retry_times_[tile] = Instant::clock::now() + kRetryAfterFailure;
}

}  // namespace airlane
