#include "server/registry.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "engine/base/name.h"
#include "engine/base/status_macros.h"
#include "engine/geometry/checks.h"
#include "server/log.h"

namespace airlane {
namespace {

absl::Status CheckSettings(const WorldSettings& settings) {
  AIRLANE_RETURN_IF_ERROR(CheckName("world id", settings.id));
  return CheckLife("lease", settings.lease);
}

}  // namespace

Registry::~Registry() {
  for (const LiveWorldPtr& world : ListWorlds()) world->Close();
}

// Bakes are read first, so one that ends meanwhile is not missed.
absl::StatusOr<MapEntry> Registry::FindMap(const std::string& name) const {
  const auto unready = bakery_.Unready();
  absl::StatusOr<MapEntry> map = maps_.Find(name);
  if (const auto bake = unready.find(name); bake != unready.end()) {
    if (!map.ok()) map = MapEntry{name, "", {}};
    map->bake = bake->second;
  }
  return map;
}

std::vector<MapEntry> Registry::ListMaps() const {
  auto unready = bakery_.Unready();
  std::vector<MapEntry> maps = maps_.List();
  for (MapEntry& map : maps) {
    if (auto bake = unready.extract(map.name)) map.bake = bake.mapped();
  }
  for (const auto& [name, bake] : unready) {
    maps.push_back({name, "", {}, 0, bake});
  }
  std::sort(maps.begin(), maps.end(), [](const MapEntry& a, const MapEntry& b) {
    return a.name < b.name;
  });
  return maps;
}

absl::Status Registry::CheckMapExists(const std::string& name) const {
  AIRLANE_ASSIGN_OR_RETURN(const MapEntry map, FindMap(name));
  if (!map.content_hash.empty()) return absl::OkStatus();
  return absl::FailedPreconditionError(
      absl::StrCat("map \"", name,
                   map.bake.state == MapState::kBaking ? "\" is still baking"
                                                       : "\" failed to bake: ",
                   map.bake.failure));
}

absl::Status Registry::DeleteMap(const std::string& name) {
  AIRLANE_ASSIGN_OR_RETURN(const MapEntry map, FindMap(name));
  if (map.bake.state == MapState::kBaking) {
    return absl::FailedPreconditionError(
        absl::StrCat("map \"", name, "\" is baking; cancel the bake first"));
  }
  for (const LiveWorldPtr& world : ListWorlds()) {
    if (world->map().name != name) continue;
    return absl::FailedPreconditionError(
        absl::StrCat("map \"", name, "\" is in use by world \"",
                     world->settings().id, "\"; delete its worlds first"));
  }
  bakery_.ForgetFailure(name);
  return map.content_hash.empty() ? absl::OkStatus() : maps_.Delete(name);
}

absl::StatusOr<LiveWorldPtr> Registry::CreateWorld(
    const WorldSettings& settings, const std::string& map_name) {
  AIRLANE_RETURN_IF_ERROR(CheckSettings(settings));
  AIRLANE_RETURN_IF_ERROR(CheckMapExists(map_name));
  AIRLANE_ASSIGN_OR_RETURN(const LoadedMap loaded, maps_.Load(map_name));
  return Add(settings, loaded.entry, Snapshot(loaded.map));
}

absl::StatusOr<LiveWorldPtr> Registry::CloneWorld(
    const WorldSettings& settings, const std::string& source_id) {
  AIRLANE_RETURN_IF_ERROR(CheckSettings(settings));
  AIRLANE_ASSIGN_OR_RETURN(const LiveWorldPtr source, UseWorld(source_id));
  return Add(settings, source->map(), *source->snapshot());
}

absl::StatusOr<LiveWorldPtr> Registry::Add(const WorldSettings& settings,
                                           const MapEntry& map,
                                           const Snapshot& origin) {
  const auto world =
      std::make_shared<LiveWorld>(settings, map, origin, upkeep_, metrics_);
  {
    const std::lock_guard lock(mutex_);
    if (worlds_.contains(settings.id)) {
      return absl::AlreadyExistsError(
          absl::StrCat("world \"", settings.id, "\" already exists"));
    }
    if (worlds_.size() >= max_worlds_) {
      return absl::ResourceExhaustedError(
          absl::StrCat("the server already has ", max_worlds_,
                       " worlds; delete one, or raise --max-worlds"));
    }
    worlds_[settings.id] = world;
  }
  LogInfo(absl::StrCat("created world ", settings.id, " map=", map.name,
                       " epoch=", world->epoch()));
  world->Start([this, lapsed = world.get()] {
    if (!Remove(*lapsed)) return;
    metrics_.RecordLapsedLease();
    LogInfo(absl::StrCat("deleted world ", lapsed->settings().id,
                         ": its lease ran out"));
  });
  return world;
}

absl::StatusOr<LiveWorldPtr> Registry::FindWorld(const std::string& id) const {
  const std::lock_guard lock(mutex_);
  const auto found = worlds_.find(id);
  if (found == worlds_.end()) return NoSuch("world", id);
  return found->second;
}

absl::StatusOr<LiveWorldPtr> Registry::UseWorld(const std::string& id) const {
  AIRLANE_ASSIGN_OR_RETURN(LiveWorldPtr world, FindWorld(id));
  world->RenewLease();
  return world;
}

std::vector<LiveWorldPtr> Registry::ListWorlds() const {
  const std::lock_guard lock(mutex_);
  std::vector<LiveWorldPtr> worlds;
  worlds.reserve(worlds_.size());
  for (const auto& [id, world] : worlds_) worlds.push_back(world);
  return worlds;
}

absl::StatusOr<LiveWorldPtr> Registry::DeleteWorld(const std::string& id) {
  AIRLANE_ASSIGN_OR_RETURN(LiveWorldPtr world, FindWorld(id));
  if (!Remove(*world)) return NoSuch("world", id);
  LogInfo(absl::StrCat("deleted world ", id));
  return world;
}

bool Registry::Remove(LiveWorld& world) {
  {
    const std::lock_guard lock(mutex_);
    const auto found = worlds_.find(world.settings().id);
    if (found == worlds_.end() || found->second.get() != &world) return false;
    worlds_.erase(found);
  }
  world.Close();
  return true;
}

}  // namespace airlane
