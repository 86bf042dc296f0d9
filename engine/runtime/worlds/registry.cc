#include "engine/runtime/worlds/registry.h"

#include "absl/strings/str_cat.h"
#include "engine/base/limits.h"
#include "engine/base/name.h"
#include "engine/base/status_macros.h"
#include "engine/runtime/worlds/part_maps.h"

namespace airlane {

Registry::Registry(MapStore& maps, Observer& observer,
                   const RuntimeOptions& options, WorldStore* store)
    : maps_(maps),
      observer_(observer),
      max_worlds_(options.max_worlds),
      store_(store),
      executor_(options, observer) {
  if (store_ == nullptr || store_->shared() != nullptr) return;
  const auto heads = store_->List();
  if (!heads.ok()) {
    observer_.Log(Severity::kError, absl::StrCat("cannot list the worlds: ",
                                                 heads.status().message()));
    return;
  }
  for (const WorldHead& head : *heads) {
    const std::lock_guard id_lock(MutexFor(head.settings.id));
    Load(head).IgnoreError();
  }
}

Registry::~Registry() {
  for (const LiveWorldPtr& world : ListWorlds()) world->Close();
}

std::mutex& Registry::MutexFor(const std::string& id) {
  return id_mutexes_[std::hash<std::string>()(id) % id_mutexes_.size()];
}

void Registry::HandOver(const std::string& id) {
  executor_.Post([this, id] {
    const std::lock_guard id_lock(MutexFor(id));
    const LiveWorldPtr world = FindWorld(id).value_or(nullptr);
    if (world == nullptr) {
      shared_store()->ReleaseEphemeral(id, 0).IgnoreError();
      return;
    }
    world->RenewLease();  // The other replica has a user for it, even if the
                          // move fails.
    if (!world->is_stored() && world->Store().ok()) {
      observer_.Log(Severity::kInfo,
                    absl::StrCat("moved ephemeral world ", id,
                                 " to the store, for another replica"));
      return;
    }
    world->CatchUpSoon();  // That tries again, if the store was unreachable.
  });
}

void Registry::Reclaim(LiveWorld& world) {
  const std::string& id = world.settings().id;
  const std::lock_guard id_lock(MutexFor(id));
  if (world.closed() || world.is_stored() ||
      !absl::IsAlreadyExists(shared_store()->ClaimEphemeral(id))) {
    return;
  }
  observer_.Log(Severity::kError, absl::StrCat("ended ephemeral world ", id,
                                               ": another has its id"));
  world.MarkLost();
  Unload(world);
}

Registry::Found Registry::UnlessLost(const LiveWorldPtr& world,
                                     const Revision& seen) const {
  if (seen.epoch == world->epoch()) {
    if (!world->HasReached(seen)) return world->LostUpdates();
  } else if (seen.term != 0 && shared_store() != nullptr) {
    AIRLANE_ASSIGN_OR_RETURN(const bool was_deleted,
                             shared_store()->WasDeleted(seen.epoch));
    if (!was_deleted) return world->LostUpdates();
  }
  return world;
}

Registry::Found Registry::Read(const WorldHead& head) {
  AIRLANE_ASSIGN_OR_RETURN(const LoadedMap loaded,
                           maps_.LoadVersion(head.map_name, head.map_hash));
  auto world = std::make_shared<LiveWorld>(
      head.settings, loaded.entry, Snapshot(loaded.map), maps_, executor_,
      observer_, WorldIdentity{head.revision.epoch, store_});
  AIRLANE_RETURN_IF_ERROR(world->Restore());
  return world;
}

Registry::Found Registry::Load(const WorldHead& head) {
  const std::string& id = head.settings.id;
  Found world = Read(head);
  if (world.ok()) world = Admit(LiveWorldPtr(*world));
  if (absl::IsNotFound(world.status()) || absl::IsUnavailable(world.status())) {
    return world;
  }
  const std::lock_guard lock(mutex_);
  if (world.ok()) {
    unloadable_.erase(id);
    observer_.Log(Severity::kInfo,
                  absl::StrCat("loaded world ", id,
                               " revision=", (*world)->snapshot()->revision()));
    return world;
  }
  absl::Status failure =
      InContext(absl::StrCat("cannot load world \"", id, "\""), world.status());
  if (unloadable_.insert(id).second) {
    observer_.Log(Severity::kError, failure.message());
  }
  return failure;
}

absl::Status Registry::CheckRoom() const {
  if (worlds_.size() < max_worlds_) return absl::OkStatus();
  return absl::ResourceExhaustedError(
      absl::StrCat("the server already has ", max_worlds_,
                   " worlds; delete one, or raise --max-worlds"));
}

Registry::Found Registry::Admit(const LiveWorldPtr& world) {
  const auto lapsed = [this, id = world->settings().id,
                       epoch = world->epoch()] {
    if (!Remove(id, epoch).ok()) return;
    observer_.RecordLapsedLease();
    observer_.Log(Severity::kInfo,
                  absl::StrCat("deleted world ", id, ": its lease ran out"));
  };
  world->Start(lapsed, [this, gone = world.get()] { Unload(*gone); });
  const std::lock_guard lock(mutex_);
  if (absl::Status status = CheckRoom(); !status.ok()) {
    world->Close();
    return status;
  }
  return worlds_[world->settings().id] = world;
}

Registry::Found Registry::FindWorld(const std::string& id) const {
  const std::lock_guard lock(mutex_);
  const auto found = worlds_.find(id);
  if (found == worlds_.end()) return NotFoundByName("world", id);
  return found->second;
}

Registry::Found Registry::UseWorld(const std::string& id,
                                   const Revision& seen) {
  AIRLANE_ASSIGN_OR_RETURN(LiveWorldPtr world, FetchWorld(id, seen));
  world->RenewLease();
  return world;
}

Registry::Found Registry::FetchWorld(const std::string& id,
                                     const Revision& seen) {
  Found held = FindWorld(id);
  if (store_ == nullptr || !CheckName("", id).ok()) return held;
  if (held.ok() && !(*held)->is_shared()) {
    // A term means that the caller saw the world in a shared store, which may
    // have lost it.
    return seen.term == 0 ? held : UnlessLost(*held, seen);
  }
  if (held.ok()) {
    absl::Status status = (*held)->CatchUp();
    if (status.ok()) return UnlessLost(*held, seen);
    if (absl::IsUnavailable(status) && (*held)->HasReached(seen)) return held;
    if (!(*held)->closed()) return status;
  }
  // Without the id's lock, because the call may wait for another replica.
  AIRLANE_ASSIGN_OR_RETURN(const WorldHead head, store_->Find(id));
  std::unique_lock id_lock(MutexFor(id));
  if (FindWorld(id).ok()) {  // Another thread has loaded it.
    id_lock.unlock();
    return FetchWorld(id, seen);
  }
  const Found world = Load(head);
  id_lock.unlock();
  if (absl::IsNotFound(world.status())) {
    // The world may have got a new epoch just now.
    AIRLANE_ASSIGN_OR_RETURN(const WorldHead now, store_->Find(id));
    if (now.revision.epoch != head.revision.epoch) return FetchWorld(id, seen);
  }
  AIRLANE_RETURN_IF_ERROR(world.status());
  // The world has missed the notices that came while it was loading.
  if ((*world)->is_shared()) (*world)->CatchUpSoon();
  return UnlessLost(*world, seen);
}

Registry::Found Registry::PeekAtWorld(const std::string& id,
                                      const Revision& seen) {
  if (store_ == nullptr || !CheckName("", id).ok() || FindWorld(id).ok()) {
    return FetchWorld(id, seen);
  }
  AIRLANE_ASSIGN_OR_RETURN(const WorldHead head, store_->Find(id));
  AIRLANE_ASSIGN_OR_RETURN(const LiveWorldPtr world, Read(head));
  return UnlessLost(world, seen);
}

void Registry::WithWorld(const std::string& id, const Revision& seen,
                         const Revision& least,
                         std::function<void(Found)> done) {
  Found held = FindWorld(id);
  const auto will_do = [&](const LiveWorld& world) {
    return world.is_shared() ? world.HasReached(seen) && world.HasReached(least)
                             : seen.term == 0 || world.HasReached(seen);
  };
  if (held.ok() ? will_do(**held) : store_ == nullptr) {
    done(std::move(held));
  } else if (++lookups_ > limits::kStoreLookups) {
    --lookups_;
    done(absl::UnavailableError("too many calls are waiting for the store"));
  } else {
    executor_.Post([this, id, seen, callback = std::move(done)] {
      Found world = FetchWorld(id, seen);
      --lookups_;
      callback(std::move(world));
    });
  }
}

std::vector<LiveWorldPtr> Registry::ListWorlds() const {
  const std::lock_guard lock(mutex_);
  std::vector<LiveWorldPtr> worlds;
  worlds.reserve(worlds_.size());
  for (const auto& [id, world] : worlds_) worlds.push_back(world);
  return worlds;
}

absl::StatusOr<std::vector<WorldHead>> Registry::ListAllWorlds() const {
  std::vector<WorldHead> heads;
  if (store_ != nullptr) {
    AIRLANE_ASSIGN_OR_RETURN(heads, store_->List());
  }
  for (const LiveWorldPtr& world : ListWorlds()) {
    if (!world->is_stored()) heads.push_back(world->Head());
  }
  std::sort(heads.begin(), heads.end(), [](const auto& a, const auto& b) {
    return a.settings.id < b.settings.id;
  });
  return heads;
}

WorldInfo Registry::InfoOf(const WorldHead& head) const {
  const Found world = FindWorld(head.settings.id);
  if (world.ok() && (*world)->epoch() == head.revision.epoch) {
    return head.ToInfo((*world)->map());
  }
  const MapInfo named = maps_.Find(head.map_name).value_or(MapInfo());
  return head.ToInfo(named.content_hash == head.map_hash
                         ? named
                         : MapInfo{head.map_name, head.map_hash});
}

absl::Status Registry::CheckMapUnused(const std::string& name) {
  AIRLANE_ASSIGN_OR_RETURN(const std::vector<WorldHead> worlds,
                           ListAllWorlds());
  for (const WorldHead& world : worlds) {
    bool is_used = world.map_name == name;
    if (!is_used && IsPartMapName(name)) {
      AIRLANE_ASSIGN_OR_RETURN(const LiveWorldPtr live,
                               PeekAtWorld(world.settings.id, {}));
      is_used = std::ranges::count(PartHashesOf(*live->snapshot()), name,
                                   PartMapName) > 0;
    }
    if (!is_used) continue;
    return absl::FailedPreconditionError(
        absl::StrCat("map \"", name, "\" is in use by world \"",
                     world.settings.id, "\"; delete its worlds first"));
  }
  return absl::OkStatus();
}

size_t Registry::unloadable_worlds() const {
  const std::lock_guard lock(mutex_);
  return unloadable_.size();
}

absl::StatusOr<Revision> Registry::DeleteWorld(const std::string& id) {
  // A world that cannot be loaded can still be deleted.
  const Found held = FindWorld(id);
  const bool asks_store = held.ok()
                              ? (*held)->is_stored()
                              : store_ != nullptr && CheckName("", id).ok();
  if (!asks_store) AIRLANE_RETURN_IF_ERROR(held.status());
  AIRLANE_ASSIGN_OR_RETURN(const WorldHead head,
                           asks_store ? store_->Find(id) : (*held)->Head());
  AIRLANE_RETURN_IF_ERROR(Remove(id, head.revision.epoch));
  observer_.Log(Severity::kInfo, absl::StrCat("deleted world ", id));
  return head.revision;
}

absl::Status Registry::Remove(const std::string& id, uint64_t epoch) {
  const std::lock_guard id_lock(MutexFor(id));
  const LiveWorldPtr held = FindWorld(id).value_or(nullptr);
  if (held != nullptr ? held->is_stored() : store_ != nullptr) {
    AIRLANE_RETURN_IF_ERROR(store_->Delete(id, epoch));
  } else if (held == nullptr || held->epoch() != epoch) {
    return NotFoundByName("world", id);
  } else if (shared_store() != nullptr) {
    shared_store()->ReleaseEphemeral(id, epoch).IgnoreError();
  }
  if (held != nullptr) Unload(*held);
  const std::lock_guard lock(mutex_);
  unloadable_.erase(id);
  return absl::OkStatus();
}

void Registry::Unload(LiveWorld& world) {
  {
    const std::lock_guard lock(mutex_);
    const auto found = worlds_.find(world.settings().id);
    if (found != worlds_.end() && found->second.get() == &world) {
      worlds_.erase(found);
    }
  }
  world.Close();
}

}  // namespace airlane
