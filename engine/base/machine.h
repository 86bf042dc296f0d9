// The cores and memory that this process may use, allowing for container
// quotas. They are the defaults for baking and decoding a map.
//
//   BakeOptions options;
//   options.threads = std::max(1, UsableCores() / 2);
//
// Any thread may call these functions. Each call asks the operating system
// again.
#pragma once

#include <cstddef>
#include <string>

namespace airlane {

// The smaller of the CPU affinity and the cgroup's quota. At least 1.
int UsableCores();

// The cores that the cgroup (v1 or v2) in this directory allows, rounded up, or
// 0 if it sets no limit.
int CpuQuota(const std::string& control_group);

// The smallest of the physical memory, the cgroup's limit and the address space
// limit. Memory that is already in use is not subtracted.
size_t UsableMemoryBytes();

}  // namespace airlane
