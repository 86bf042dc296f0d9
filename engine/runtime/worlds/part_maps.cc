#include "engine/runtime/worlds/part_maps.h"

#include "absl/container/btree_set.h"
#include "absl/container/flat_hash_set.h"
#include "engine/base/overloaded.h"
#include "engine/base/status_macros.h"
#include "engine/world/snapshot.h"

namespace airlane {
namespace {

using MapPtr = std::shared_ptr<const Map>;

absl::StatusOr<MapInfo> FindLatest(MapStore& maps, const std::string& name) {
  if (absl::StatusOr<MapInfo> known = maps.Find(name); known.ok()) return known;
  AIRLANE_RETURN_IF_ERROR(maps.Refresh());
  return maps.Find(name);
}

absl::StatusOr<MapPtr> LoadByName(MapStore& maps, AddPart& add,
                                  Interrupt interrupt) {
  AIRLANE_ASSIGN_OR_RETURN(const LoadedMap loaded, maps.Load(add.map));
  add.content_hash = loaded.entry.content_hash;
  if (const std::string copy = PartMapName(add.content_hash);
      !maps.Find(copy).ok()) {
    AIRLANE_ASSIGN_OR_RETURN(const std::string file,
                             maps.FileOf(add.map, add.content_hash));
    AIRLANE_RETURN_IF_ERROR(
        maps.Put(copy, file, interrupt, loaded.map).status());
  }
  return loaded.map;
}

absl::StatusOr<MapPtr> LoadPart(MapStore& maps, const Map& frame, AddPart& add,
                                Interrupt interrupt) {
  const MapTile* tile = frame.tiling().Find(add.name);
  if (add.content_hash.empty() && !add.map.empty()) {
    return LoadByName(maps, add, interrupt);
  }
  if (add.content_hash.empty() && tile == nullptr) {
    const std::vector<MapTile>& tiles = frame.tiling().tiles();
    return absl::InvalidArgumentError(
        tiles.empty()
            ? "it needs a map"
            : absl::StrCat("it has no map, and is none of the tiles, ",
                           tiles.front().name, " to ", tiles.back().name));
  }
  if (add.content_hash.empty()) add.content_hash = tile->content_hash;
  const std::string name = PartMapName(add.content_hash);
  if (const absl::Status found = FindLatest(maps, name).status(); !found.ok()) {
    return !absl::IsNotFound(found)
               ? found
               : absl::NotFoundError(absl::StrCat(
                     "its map, ", name, ", is missing; upload ",
                     tile != nullptr ? "the level with its folder of tiles"
                                     : "it again"));
  }
  AIRLANE_ASSIGN_OR_RETURN(
      LoadedMap loaded,
      maps.LoadVersion(name, add.content_hash, {}, interrupt));
  // This is most of the work of grafting a tile, and holds up no update here.
  for (size_t layer = 0; tile != nullptr && layer < loaded.map->layers().size();
       ++layer) {
    loaded.map->Graft(layer);
  }
  return std::move(loaded.map);
}

}  // namespace

absl::Status LoadParts(MapStore& maps, const Map& frame, std::span<Edit> edits,
                       Interrupt interrupt) {
  bool is_fresh = false;
  for (Edit& edit : edits) {
    auto* add = std::get_if<AddPart>(&edit);
    if (add == nullptr) continue;
    // Another replica may have replaced the map. If the store is away, the last
    // known one will do.
    if (add->content_hash.empty() && !add->map.empty() &&
        !std::exchange(is_fresh, true)) {
      maps.Refresh().IgnoreError();
    }
    add->baked = LoadPart(maps, frame, *add, interrupt);
    if (absl::IsUnavailable(add->baked.status()) ||
        absl::IsCancelled(add->baked.status())) {
      return add->baked.status();
    }
  }
  return absl::OkStatus();
}

absl::Status LoadParts(MapStore& maps, const Map& frame, History& history) {
  absl::flat_hash_set<std::string> settled;  // By a later edit.
  const Overloaded is_needless{
      [&](AddPart& add) { return !settled.insert(add.name).second; },
      [&](RemovePart& remove) { return !settled.insert(remove.name).second; },
      [&](MovePart& move) { return settled.contains(move.name); },
      [](AddHole& hole) {
        hole.allow_missing =
            true;  // Its object may be in a part that is dropped.
        return false;
      },
      [](auto& /*other*/) { return false; }};
  for (size_t change = history.changes.size(); change-- > 0;) {
    std::vector<Edit>& edits = history.changes[change].edits;
    std::vector<Edit> kept;
    for (size_t i = edits.size(); i-- > 0;) {
      if (!std::visit(is_needless, edits[i])) {
        kept.push_back(std::move(edits[i]));
      }
    }
    std::ranges::reverse(kept);
    edits = std::move(kept);
    AIRLANE_RETURN_IF_ERROR(LoadParts(maps, frame, edits));
  }
  return absl::OkStatus();
}

std::vector<std::string> PartHashesOf(const Snapshot& snapshot) {
  absl::btree_set<std::string> hashes;
  const auto add = [&](const auto& each) { hashes.insert(each.content_hash); };
  snapshot.alterations().parts.ForEach(add);
  snapshot.alterations().ships.ForEach(add);
  std::ranges::for_each(snapshot.baked_map().tiling().tiles(), add);
  return {hashes.begin(), hashes.end()};
}

}  // namespace airlane
