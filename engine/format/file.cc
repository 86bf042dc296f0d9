#include "engine/format/file.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"

namespace airlane {
namespace {

absl::Status SystemError(absl::string_view action,
                         const std::filesystem::path& path) {
  const int error = errno;
  return absl::ErrnoToStatus(
      error, absl::StrCat("cannot ", action, " ", path.string()));
}

bool WriteAll(int file, absl::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(file, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) bytes.remove_prefix(static_cast<size_t>(written));
  }
  return true;
}

// Makes a rename in `directory` outlast a power cut, where the system can.
void SyncDirectory(const std::filesystem::path& directory) {
  const int handle =
      open(directory.empty() ? "." : directory.c_str(), O_RDONLY | O_CLOEXEC);
  if (handle < 0) return;
  fsync(handle);
  close(handle);
}

}  // namespace

absl::StatusOr<std::string> ReadFile(const std::filesystem::path& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return SystemError("read", path);
  const absl::Cleanup closer = [file] { close(file); };
  std::string bytes;
  std::array<char, 1 << 16> buffer{};
  while (true) {
    const ssize_t count = read(file, buffer.data(), buffer.size());
    if (count == 0) return bytes;
    if (count < 0 && errno != EINTR) return SystemError("read", path);
    if (count > 0) bytes.append(buffer.data(), static_cast<size_t>(count));
  }
}

absl::Status WriteFileAtomically(const std::filesystem::path& path,
                                 absl::string_view bytes) {
  // A rename would replace a device or a pipe, not write to it.
  std::error_code ignored;
  if (std::filesystem::is_other(path, ignored)) {
    return absl::InvalidArgumentError(absl::StrCat(
        "cannot write ", path.string(), ": it is not a regular file"));
  }
  static std::atomic<unsigned> serial = 0;
  const std::string partial =
      absl::StrCat(path.string(), ".", getpid(), ".", serial++, kPartialSuffix);
  const int file =
      open(partial.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  if (file < 0) return SystemError("write", path);
  const absl::Cleanup closer = [file] { close(file); };
  if (!WriteAll(file, bytes) || fsync(file) != 0 ||
      rename(partial.c_str(), path.c_str()) != 0) {
    absl::Status error = SystemError("write", path);
    unlink(partial.c_str());
    return error;
  }
  SyncDirectory(path.parent_path());
  return absl::OkStatus();
}

}  // namespace airlane
