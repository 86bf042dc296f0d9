#pragma once

#include <chrono>
#include <filesystem>
#include <utility>

namespace airlane {

// A file that only takes up room, to be given up when the disk is full: even a
// deletion has to be written first. One thread at a time.
class DiskReserve {
 public:
  explicit DiskReserve(std::filesystem::path path) : path_(std::move(path)) {}

  void Release();

  // Takes back as much room as it can get. That is cheap to call often.
  void Refill();

 private:
  const std::filesystem::path path_;
  std::chrono::steady_clock::time_point next_refill_;
};

}  // namespace airlane
