#include "server/store/disk_reserve.h"

#include <fcntl.h>
#include <unistd.h>

namespace airlane {
namespace {

// Twice what SQLite lets its write-ahead log hold before a checkpoint.
constexpr off_t kReserveBytes = 8 << 20;
constexpr off_t kReserveStep = 256 << 10;
constexpr std::chrono::seconds kRefillInterval(10);

}  // namespace

void DiskReserve::Release() {
  unlink(path_.c_str());
  next_refill_ = {};
}

void DiskReserve::Refill() {
  const auto now = std::chrono::steady_clock::now();
  if (now < next_refill_) return;
  next_refill_ = now + kRefillInterval;
  const int file = open(path_.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
  if (file < 0) return;
  off_t size = lseek(file, 0, SEEK_END);
  while (size < kReserveBytes &&
         posix_fallocate(file, size, kReserveStep) == 0) {
    size += kReserveStep;
  }
  close(file);
}

}  // namespace airlane
