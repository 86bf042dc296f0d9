// Converts maps to and from the bytes of an .airmap file, so that a game can
// load a map instead of baking it. docs/airmap-format.md gives the layout.
//
//   AIRLANE_ASSIGN_OR_RETURN(const std::string file, ReadFile("city.airmap"));
//   AIRLANE_ASSIGN_OR_RETURN(auto map, DecodeAirmap(file));
//
// Any thread may call these functions. They block until they are done.
#pragma once

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "engine/bake/map_info.h"
#include "engine/base/interrupt.h"
#include "engine/base/machine.h"

namespace airlane {

class Map;

absl::StatusOr<std::string> EncodeAirmap(const Map& map);

// Reads only the map's description, which is far quicker than decoding it. It
// still verifies the checksum. The name, the content hash and the memory size
// are left unset.
absl::StatusOr<MapInfo> OutlineAirmap(
    absl::string_view file, size_t memory_limit_bytes = UsableMemoryBytes());

// Validates everything in `file`, so it is safe for untrusted input. Fails with
// INVALID_ARGUMENT, or with RESOURCE_EXHAUSTED if decoding would take more than
// `memory_limit_bytes`. Any of the threads may poll `interrupt`. Once that
// returns true, which it must then keep doing, decoding ends with CANCELLED.
absl::StatusOr<std::shared_ptr<const Map>> DecodeAirmap(
    absl::string_view file, int threads = UsableCores(),
    size_t memory_limit_bytes = UsableMemoryBytes(),
    Interrupt interrupt = NeverInterrupt);

}  // namespace airlane
