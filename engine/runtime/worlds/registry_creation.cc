// The registry's ways to make a new world.

#include "absl/strings/str_cat.h"
#include "engine/base/name.h"
#include "engine/base/status_macros.h"
#include "engine/format/container.h"
#include "engine/geometry/checks.h"
#include "engine/runtime/worlds/part_maps.h"
#include "engine/runtime/worlds/registry.h"

namespace airlane {
namespace {

absl::Status CheckSettings(const WorldSettings& settings) {
  AIRLANE_RETURN_IF_ERROR(CheckName("world id", settings.id));
  return CheckLifetime("lease", settings.lease);
}

absl::Status Taken(const std::string& id) {
  return absl::AlreadyExistsError(
      absl::StrCat("world \"", id, "\" already exists"));
}

}  // namespace

Registry::Found Registry::CreateWorld(const WorldSettings& settings,
                                      const std::string& map_name,
                                      uint64_t epoch) {
  AIRLANE_RETURN_IF_ERROR(CheckSettings(settings));
  AIRLANE_ASSIGN_OR_RETURN(const LoadedMap loaded, maps_.Load(map_name));
  return Add(settings, loaded.entry, Snapshot(loaded.map), epoch);
}

Registry::Found Registry::CloneWorld(const WorldSettings& settings,
                                     const std::string& source_id,
                                     uint64_t epoch) {
  AIRLANE_RETURN_IF_ERROR(CheckSettings(settings));
  AIRLANE_ASSIGN_OR_RETURN(const LiveWorldPtr source, UseWorld(source_id));
  return Add(settings, source->map(), *source->snapshot(), epoch);
}

Registry::Found Registry::ImportWorld(const WorldHead& head,
                                      std::vector<Edit> edits,
                                      absl::string_view map_file) {
  AIRLANE_RETURN_IF_ERROR(CheckSettings(head.settings));
  AIRLANE_RETURN_IF_ERROR(CheckName("map name", head.map_name));
  if (map_file.empty()) {
    maps_.Refresh().IgnoreError();  // Then it goes by what it last knew.
    AIRLANE_ASSIGN_OR_RETURN(const MapInfo map, maps_.Find(head.map_name));
    if (map.content_hash != head.map_hash) {
      return absl::FailedPreconditionError(
          absl::StrCat("the world was exported without its map, and map \"",
                       head.map_name, "\" is another version here"));
    }
  }
  AIRLANE_ASSIGN_OR_RETURN(
      const LoadedMap loaded,
      maps_.LoadVersion(
          head.map_name,
          map_file.empty() ? head.map_hash : ContentHash(map_file), map_file));
  AIRLANE_RETURN_IF_ERROR(LoadParts(maps_, *loaded.map, edits));
  World draft(loaded.map);
  AIRLANE_RETURN_IF_ERROR(draft.Apply(edits).status());
  return Add(head.settings, loaded.entry, *draft.snapshot(), NewEpoch(),
             map_file);
}

Registry::Found Registry::Add(const WorldSettings& settings, const MapInfo& map,
                              const Snapshot& origin, uint64_t epoch,
                              absl::string_view map_file) {
  Found old = FetchWorld(settings.id);
  // An ephemeral world needs no store.
  if (absl::IsNotFound(old.status()) ||
      (absl::IsUnavailable(old.status()) && settings.ephemeral)) {
    Found made = Make(settings, map, origin, epoch, map_file);
    if (!absl::IsAlreadyExists(made.status())) return made;
    old = FetchWorld(settings.id);  // An earlier try of this call may have won.
  }
  if (absl::IsUnavailable(old.status())) return old;
  return old.ok() && (*old)->epoch() == epoch ? old : Taken(settings.id);
}

Registry::Found Registry::Make(const WorldSettings& settings,
                               const MapInfo& map, const Snapshot& origin,
                               uint64_t epoch, absl::string_view map_file) {
  const std::lock_guard id_lock(MutexFor(settings.id));
  {
    const std::lock_guard lock(mutex_);
    if (worlds_.contains(settings.id)) return Taken(settings.id);
    AIRLANE_RETURN_IF_ERROR(CheckRoom());
  }
  const auto world =
      std::make_shared<LiveWorld>(settings, map, origin, maps_, executor_,
                                  observer_, WorldIdentity{epoch, store_});
  if (store_ != nullptr && !settings.ephemeral) {
    AIRLANE_RETURN_IF_ERROR(world->Store(map_file));
  } else if (shared_store() != nullptr &&
             absl::IsAlreadyExists(
                 shared_store()->ClaimEphemeral(settings.id))) {
    return Taken(settings.id);
  }
  Found admitted = Admit(world);
  if (admitted.ok()) {
    observer_.Log(Severity::kInfo,
                  absl::StrCat("created world ", settings.id, " map=", map.name,
                               " epoch=", epoch));
  } else if (world->is_stored()) {
    store_->Delete(settings.id, epoch).IgnoreError();
  }
  return admitted;
}

}  // namespace airlane
