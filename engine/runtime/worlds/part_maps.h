// Finds the maps of a world's parts.
//
// A world must keep the very map that it was given, even if another is uploaded
// under that name. So the first use of a map as a part stores it once more,
// under PartMapName() of its hash. That copy is replicated and backed up like
// any map. Tiles are uploaded under such names in the first place.
#pragma once

#include "engine/runtime/worlds/map_store.h"
#include "engine/world/journal.h"

namespace airlane {

// Sets `baked` in each AddPart: to its map, or to the reason why there is none.
// `frame` is the world's own map. Fails only if the store is unreachable, or if
// interrupted.
absl::Status LoadParts(MapStore& maps, const Map& frame, std::span<Edit> edits,
                       Interrupt interrupt = NeverInterrupt);

// The same for a stored history. It first drops the edits of parts that are
// later replaced or removed, so that their maps need not be loaded, or even
// exist.
absl::Status LoadParts(MapStore& maps, const Map& frame, History& history);

// The hashes of the maps that a world's parts and tiles have, loaded or not.
std::vector<std::string> PartHashesOf(const Snapshot& snapshot);

}  // namespace airlane
