#include "server/data_directory.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "engine/base/status_macros.h"
#include "engine/format/file.h"

namespace airlane {
namespace {

namespace fs = std::filesystem;

constexpr absl::string_view kFormat = "airlane-data 1";

absl::Status Unusable(const fs::path& path, int error) {
  return absl::ErrnoToStatus(
      error, absl::StrCat("cannot use the data directory ", path.string()));
}

// A disk's trouble is not the caller's: NOT_FOUND would tell it that a name is
// wrong.
absl::Status AsStorageError(const absl::Status& status) {
  if (status.ok() || absl::IsResourceExhausted(status)) return status;
  return absl::InternalError(status.message());
}

}  // namespace

absl::StatusOr<std::unique_ptr<DataDirectory>> DataDirectory::Open(
    const fs::path& root) {
  std::error_code error;
  fs::create_directories(root, error);
  if (error) return Unusable(root, error.value());
  const int lock = open(root.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (lock < 0) return Unusable(root, errno);
  std::unique_ptr<DataDirectory> directory(new DataDirectory(root, lock));
  if (flock(lock, LOCK_EX | LOCK_NB) != 0) {
    return absl::FailedPreconditionError(absl::StrCat(
        "the data directory ", root.string(), " is in use by another server"));
  }
  AIRLANE_RETURN_IF_ERROR(directory->CheckFormat());
  AIRLANE_RETURN_IF_ERROR(directory->ScanMaps());
  return directory;
}

DataDirectory::~DataDirectory() { close(lock_); }

absl::Status DataDirectory::CheckFormat() const {
  const absl::StatusOr<std::string> format = ReadFile(root_ / "FORMAT");
  if (absl::IsNotFound(format.status())) {
    return WriteFileAtomically(root_ / "FORMAT", absl::StrCat(kFormat, "\n"));
  }
  AIRLANE_RETURN_IF_ERROR(format.status());
  const absl::string_view found = absl::StripAsciiWhitespace(*format);
  if (found == kFormat) return absl::OkStatus();
  return absl::FailedPreconditionError(
      absl::StrCat("the data directory ", root_.string(), " has format \"",
                   absl::CHexEscape(found.substr(0, 40)),
                   "\", and this release reads \"", kFormat, "\""));
}

absl::Status DataDirectory::ScanMaps() {
  const fs::path maps = root_ / "maps";
  std::error_code error;
  fs::create_directory(maps, error);
  if (error) return Unusable(maps, error.value());
  for (fs::directory_iterator entry(maps, error);
       !error && entry != fs::directory_iterator(); entry.increment(error)) {
    const fs::path& path = entry->path();
    if (path.extension() == ".airmap") {
      initial_maps_.push_back(path.stem().string());
    }
    if (absl::EndsWith(path.string(), kPartialSuffix)) unlink(path.c_str());
  }
  std::sort(initial_maps_.begin(), initial_maps_.end());
  return error ? Unusable(maps, error.value()) : absl::OkStatus();
}

fs::path DataDirectory::MapPath(absl::string_view name) const {
  return root_ / "maps" / absl::StrCat(name, ".airmap");
}

absl::Status DataDirectory::SaveMap(absl::string_view name,
                                    absl::string_view file) const {
  return AsStorageError(WriteFileAtomically(MapPath(name), file));
}

absl::Status DataDirectory::DeleteMap(absl::string_view name) const {
  std::error_code error;
  fs::remove(MapPath(name), error);
  return error ? AsStorageError(Unusable(root_, error.value()))
               : absl::OkStatus();
}

}  // namespace airlane
