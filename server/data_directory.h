#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace airlane {

// Where a server keeps uploaded maps:
//
//   FORMAT             "airlane-data 1"
//   maps/NAME.airmap   each map, as it was uploaded
//
// Names must have passed CheckName(). Thread-safe.
class DataDirectory {
 public:
  // Creates it if need be, and locks it against other servers.
  static absl::StatusOr<std::unique_ptr<DataDirectory>> Open(
      const std::filesystem::path& root);

  DataDirectory(const DataDirectory&) = delete;
  DataDirectory& operator=(const DataDirectory&) = delete;
  ~DataDirectory();

  // Those found by Open().
  const std::vector<std::string>& initial_maps() const { return initial_maps_; }

  std::filesystem::path MapPath(absl::string_view name) const;
  absl::Status SaveMap(absl::string_view name, absl::string_view file) const;
  absl::Status DeleteMap(absl::string_view name) const;

 private:
  DataDirectory(std::filesystem::path root, int lock)
      : root_(std::move(root)), lock_(lock) {}

  absl::Status CheckFormat() const;
  absl::Status ScanMaps();

  std::filesystem::path root_;
  int lock_;
  std::vector<std::string> initial_maps_;
};

}  // namespace airlane
