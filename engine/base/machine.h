// What this process may use of the machine, container quotas included.
#pragma once

#include <cstddef>
#include <string>

namespace airlane {

int UsableCores();

// The cores that a control group of either version allows, or 0 for any number.
int CpuQuota(const std::string& control_group);
size_t UsableMemoryBytes();

}  // namespace airlane
