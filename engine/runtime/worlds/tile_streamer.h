// Decides which tiles a world should load and unload, from where its agents
// are.
#pragma once

#include <mutex>
#include <span>

#include "absl/container/flat_hash_map.h"
#include "engine/agents/agent.h"
#include "engine/base/instant.h"
#include "engine/world/snapshot.h"

namespace airlane {

// Thread-safe.
class TileStreamer {
 public:
  // Notes the tiles that are near one stream's agents, in place of its last
  // note. Returns whether any of them is missing.
  bool NoteAgents(const Snapshot& snapshot, const void* stream,
                  std::span<const AgentPose> poses);

  // The edits that load the missing tile which is nearest to an agent. They
  // first unload tiles that are farther from all agents, if the budget needs
  // that. Empty if no tile is wanted, or none can be made to fit.
  std::vector<Edit> NextEdits(const Snapshot& snapshot);

  // Leaves a tile that could not be loaded alone for a while.
  void NoteFailure(const std::string& tile);

 private:
  struct Note {
    absl::flat_hash_map<size_t, double>
        distances;  // To the nearest agent, by tile.
    Instant time;
  };

  std::mutex mutex_;
  absl::flat_hash_map<const void*, Note> notes_;
  absl::flat_hash_map<size_t, Instant> last_wanted_;
  absl::flat_hash_map<std::string, Instant> retry_times_;
};

}  // namespace airlane
