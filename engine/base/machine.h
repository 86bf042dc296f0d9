// What this process may use of the machine, container quotas included.
#pragma once

#include <cstddef>

namespace airlane {

int UsableCores();
size_t UsableMemoryBytes();

}  // namespace airlane
