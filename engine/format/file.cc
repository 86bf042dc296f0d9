#include "engine/format/file.h"

#include <fcntl.h>
#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

#include <array>
#include <cerrno>
#include <fstream>
#include <random>

#include "absl/strings/str_cat.h"

namespace airlane {
namespace {

absl::Status SystemError(absl::string_view action,
                         const std::filesystem::path& path, int error = errno) {
  const std::u8string name = path.u8string();
  return absl::ErrnoToStatus(
      error == 0 ? EIO : error,
      absl::StrCat("cannot ", action, " ",
                   std::string(name.begin(), name.end())));
}

// Makes a file, or a rename in a directory, outlast a power cut. Standard C++
// has no way to. Windows can do it only for a file.
bool SyncToDisk(const std::filesystem::path& path) {
#ifdef _WIN32
  const int handle = _wopen(path.c_str(), _O_WRONLY);
  if (handle < 0) return false;
  const bool is_synced = _commit(handle) == 0;
  return _close(handle) == 0 && is_synced;
#else
  const int handle = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (handle < 0) return false;
  const bool is_synced = fsync(handle) == 0;
  return close(handle) == 0 && is_synced;
#endif
}

}  // namespace

absl::StatusOr<std::string> ReadFile(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::string bytes;
  std::array<char, 1 << 16> buffer{};
  while (file.read(buffer.data(), buffer.size()).gcount() > 0) {
    bytes.append(buffer.data(), static_cast<size_t>(file.gcount()));
  }
  if (!file.eof()) return SystemError("read", path);
  return bytes;
}

absl::Status WriteFileAtomically(const std::filesystem::path& path,
                                 absl::string_view bytes) {
  // A rename would replace a device or a pipe, not write to it.
  std::error_code error;
  if (std::filesystem::is_other(path, error)) {
    return absl::InvalidArgumentError(absl::StrCat(
        "cannot write ", path.string(), ": it is not a regular file"));
  }
  std::filesystem::path partial = path;
  partial += absl::StrCat(".", std::random_device()(), kPartialSuffix);
  std::ofstream file(partial, std::ios::binary);
  file.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  file.close();
  if (file && SyncToDisk(partial)) {
    std::filesystem::rename(partial, path, error);
  } else {
    // NOLINTNEXTLINE(clang-analyzer-unix.Errno): the call that failed set it.
    error.assign(errno == 0 ? EIO : errno, std::generic_category());
  }
  if (error) {
    const int cause = error.default_error_condition().value();
    std::filesystem::remove(partial, error);
    return SystemError("write", path, cause);
  }
  SyncToDisk(path.has_parent_path() ? path.parent_path() : ".");
  return absl::OkStatus();
}

}  // namespace airlane
