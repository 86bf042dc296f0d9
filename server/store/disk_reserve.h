// Reserves disk space, so that worlds can still be deleted when the disk is
// full.
#pragma once

#include <chrono>
#include <filesystem>
#include <utility>

namespace airlane {

// A placeholder file that is removed when the disk is full, because SQLite
// needs free space even to delete rows. Use it from one thread at a time.
class DiskReserve {
 public:
  explicit DiskReserve(std::filesystem::path path) : path_(std::move(path)) {}

  void Release();

  // Grows the file back as far as the disk allows. It does the work at most
  // every few seconds, so it is cheap to call often.
  void Refill();

 private:
  const std::filesystem::path path_;
  std::chrono::steady_clock::time_point next_refill_;
};

}  // namespace airlane
