#include "engine/base/machine.h"

#ifdef _WIN32
#include <windows.h>
#else
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>
#endif

#include <algorithm>
#include <cmath>
#include <fstream>
#include <thread>

namespace airlane {

// A control-group file that is absent, or says "max", fails to parse and so
// sets no limit.

int CpuQuota(const std::string& control_group) {
  double quota = 0;
  double period = 0;
  if (!(std::ifstream(control_group + "/cpu.max") >> quota >> period)) {
    std::ifstream(control_group + "/cpu/cpu.cfs_quota_us") >> quota;
    std::ifstream(control_group + "/cpu/cpu.cfs_period_us") >> period;
  }
  return quota > 0 && period > 0 ? static_cast<int>(std::ceil(quota / period))
                                 : 0;
}

#ifdef _WIN32

int UsableCores() {
  return std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

size_t UsableMemoryBytes() {
  MEMORYSTATUSEX memory{};
  memory.dwLength = sizeof(memory);
  GlobalMemoryStatusEx(&memory);
  return memory.ullTotalPhys;
}

#else

int UsableCores() {
  cpu_set_t allowed;
  const int cores = sched_getaffinity(0, sizeof(allowed), &allowed) == 0
                        ? CPU_COUNT(&allowed)
                        : 1;
  const int quota = CpuQuota("/sys/fs/cgroup");
  return std::max(1, quota == 0 ? cores : std::min(cores, quota));
}

size_t UsableMemoryBytes() {
  size_t bytes = static_cast<size_t>(sysconf(_SC_PHYS_PAGES)) *
                 static_cast<size_t>(sysconf(_SC_PAGE_SIZE));
  for (const char* path : {"/sys/fs/cgroup/memory.max",
                           "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
    if (size_t quota = 0; std::ifstream(path) >> quota) {
      bytes = std::min(bytes, quota);
    }
  }
  if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0) {
    bytes = std::min<size_t>(bytes, limit.rlim_cur);
  }
  return bytes;
}

#endif

}  // namespace airlane
