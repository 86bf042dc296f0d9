#pragma once

#include <fstream>
#include <string>

#include "tests/e2e/process.h"

namespace airlane {

// A file system of 32 MiB that a test can fill. It is mounted in the namespace
// of a process of its own, so it needs no root.
class SmallDisk {
 public:
  SmallDisk() {
    if (!Eventually([&] { return !holder_.ErrorsSoFar().empty(); })) {
      throw std::runtime_error("unshare does not answer");
    }
  }

  // Empty, unless this machine forbids such namespaces.
  std::string Trouble() const {
    const std::string said = holder_.ErrorsSoFar();
    return said == "mounted\n" ? "" : said;
  }

  // A command that runs its further arguments where they see the disk at
  // path().
  std::vector<std::string> Launcher() const {
    return {"nsenter", "--target", std::to_string(holder_.id()),
            "--user",  "--mount",  "--preserve-credentials"};
  }
  std::string path() const { return mount_ / ""; }

  void Fill() const {
    std::ofstream ballast(
        "/proc/" + std::to_string(holder_.id()) + "/root" + mount_ / "ballast",
        std::ios::app);
    while (ballast << std::string(1024, 'x') << std::flush) {
    }
  }

 private:
  const TempDirectory mount_;
  const Process holder_{
      {"unshare", "--map-root-user", "--mount", "sh", "-c",
       R"(mount -t tmpfs -o size=32m none "$0" && echo mounted >&2 && exec sleep 600)",
       mount_ / ""}};
};

}  // namespace airlane
