#include "server/store/data_directory.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "engine/base/status_macros.h"
#include "engine/format/container.h"
#include "engine/format/file.h"

namespace airlane {
namespace {

namespace fs = std::filesystem;

constexpr absl::string_view kDirectoryFormat = "airlane-data 1";

absl::Status Unusable(const fs::path& path, int error) {
  return absl::ErrnoToStatus(
      error, absl::StrCat("cannot use the data directory ", path.string()));
}

// Reports disk errors as INTERNAL, unless the disk is full. Passing on a code
// such as NOT_FOUND would tell the client that its request was wrong.
absl::Status AsStorageError(const absl::Status& status) {
  if (status.ok() || absl::IsResourceExhausted(status)) return status;
  return absl::InternalError(status.message());
}

absl::StatusOr<std::vector<fs::path>> FilesIn(const fs::path& folder) {
  std::vector<fs::path> files;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error);
       !error && entry != fs::directory_iterator(); entry.increment(error)) {
    files.push_back(entry->path());
  }
  if (error) return Unusable(folder, error.value());
  return files;
}

}  // namespace

absl::StatusOr<std::unique_ptr<DataDirectory>> DataDirectory::Open(
    const fs::path& root) {
  std::error_code error;
  if (fs::create_directories(root, error)) {
    fs::permissions(root, fs::perms::owner_all, error);
  }
  if (error) return Unusable(root, error.value());
  const int lock = open(root.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (lock < 0) return Unusable(root, errno);
  std::unique_ptr<DataDirectory> directory(new DataDirectory(root, lock));
  if (flock(lock, LOCK_EX | LOCK_NB) != 0) {
    return absl::FailedPreconditionError(
        absl::StrCat("the data directory ", root.string(),
                     " is in use by another server; give this one another "
                     "--data-dir, or --in-memory"));
  }
  AIRLANE_RETURN_IF_ERROR(directory->CheckFormat());
  for (const char* folder : {"maps", "pinned"}) {
    fs::create_directory(root / folder, error);
    if (error) return Unusable(root / folder, error.value());
    AIRLANE_ASSIGN_OR_RETURN(const auto files, FilesIn(root / folder));
    for (const fs::path& file : files) {
      if (absl::EndsWith(file.string(), kPartialSuffix)) unlink(file.c_str());
    }
  }
  return directory;
}

DataDirectory::~DataDirectory() { close(lock_); }

absl::Status DataDirectory::CheckFormat() const {
  const absl::StatusOr<std::string> format = ReadFile(root_ / "FORMAT");
  if (absl::IsNotFound(format.status())) {
    return WriteFileAtomically(root_ / "FORMAT",
                               absl::StrCat(kDirectoryFormat, "\n"));
  }
  AIRLANE_RETURN_IF_ERROR(format.status());
  const absl::string_view found = absl::StripAsciiWhitespace(*format);
  if (found == kDirectoryFormat) return absl::OkStatus();
  return absl::FailedPreconditionError(
      absl::StrCat("the data directory ", root_.string(), " has format \"",
                   absl::CHexEscape(found.substr(0, 40)),
                   "\", and this release reads \"", kDirectoryFormat, "\""));
}

fs::path DataDirectory::MapPath(absl::string_view name) const {
  return root_ / "maps" / absl::StrCat(name, ".airmap");
}

fs::path DataDirectory::PinPath(absl::string_view hash) const {
  return root_ / "pinned" / absl::StrCat(hash, ".airmap");
}

absl::StatusOr<absl::btree_map<std::string, std::string>>
DataDirectory::ListMaps() {
  AIRLANE_ASSIGN_OR_RETURN(const auto files, FilesIn(root_ / "maps"));
  absl::btree_map<std::string, std::string> maps;
  for (const fs::path& file : files) {
    if (file.extension() == ".airmap") maps[file.stem().string()] = "";
  }
  return maps;
}

// Reads the pinned copy if it is intact, and otherwise the copy under `name`.
absl::StatusOr<std::string> DataDirectory::ReadMap(const std::string& name,
                                                   const std::string& hash) {
  if (!hash.empty()) {
    absl::StatusOr<std::string> pinned = ReadFile(PinPath(hash));
    if (pinned.ok() && ContentHash(*pinned) == hash) return pinned;
  }
  return ReadFile(MapPath(name));
}

absl::Status DataDirectory::SaveMap(const std::string& name,
                                    const std::string& hash,
                                    absl::string_view file) {
  // Uploading a map again also repairs the pinned copy, which worlds use.
  if (std::error_code error; fs::exists(PinPath(hash), error)) {
    AIRLANE_RETURN_IF_ERROR(Pin(name, hash, file));
  }
  return AsStorageError(WriteFileAtomically(MapPath(name), file));
}

absl::Status DataDirectory::DeleteMap(const std::string& name) {
  std::error_code error;
  fs::remove(MapPath(name), error);
  return error ? AsStorageError(Unusable(root_, error.value()))
               : absl::OkStatus();
}

absl::Status DataDirectory::Pin(const std::string& name,
                                const std::string& hash,
                                absl::string_view file) {
  absl::StatusOr<std::string> named;
  if (file.empty()) {
    if (std::error_code error; fs::exists(PinPath(hash), error)) {
      return absl::OkStatus();
    }
    named = ReadFile(MapPath(name));
    if (!named.ok() || ContentHash(*named) != hash) {
      return absl::FailedPreconditionError("that version of the map has gone");
    }
    file = *named;
  }
  return AsStorageError(WriteFileAtomically(PinPath(hash), file));
}

bool DataDirectory::HasPins() const {
  std::error_code error;
  return !fs::is_empty(root_ / "pinned", error);
}

void DataDirectory::UnpinAllBut(const std::set<std::string>& hashes) {
  for (const fs::path& file :
       FilesIn(root_ / "pinned").value_or(std::vector<fs::path>())) {
    if (file.extension() == ".airmap" &&
        !hashes.contains(file.stem().string())) {
      unlink(file.c_str());
    }
  }
}

}  // namespace airlane
