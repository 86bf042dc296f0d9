// Maps to and from the bytes of an .airmap file.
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

// Checks the file's checksum, but is far quicker than decoding it.
absl::StatusOr<MapInfo> OutlineAirmap(
    absl::string_view file, size_t memory_limit_bytes = UsableMemoryBytes());

// Trusts nothing in `file`. Fails with INVALID_ARGUMENT, or RESOURCE_EXHAUSTED
// if reading it would take more than `memory_limit_bytes`. Any of the threads
// may poll `interrupt`, which must stay true once it is.
absl::StatusOr<std::shared_ptr<const Map>> DecodeAirmap(
    absl::string_view file, int threads = UsableCores(),
    size_t memory_limit_bytes = UsableMemoryBytes(),
    Interrupt interrupt = NeverInterrupt);

}  // namespace airlane
