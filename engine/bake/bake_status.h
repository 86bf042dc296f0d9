// What a server tells of the maps that it bakes.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace airlane {

enum class MapState : uint8_t { kReady, kBaking, kFailed };

// Of the latest bake under a map's name.
struct BakeStatus {
  MapState state = MapState::kReady;
  double progress = 0;    // While baking, the share that is done.
  std::string failure{};  // Why it failed.
};

struct BakeProgress {
  double share = 0;
  std::vector<std::string> warnings{};  // Since the last report.
};

}  // namespace airlane
