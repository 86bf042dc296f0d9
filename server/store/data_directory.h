// The directory in which a server without Redis keeps its maps and its
// database.
#pragma once

#include <filesystem>
#include <memory>
#include <set>
#include <string>

#include "engine/runtime/worlds/map_archive.h"

namespace airlane {

// Stores maps as files. docs/storage.md gives the layout.
class DataDirectory final : public MapArchive {
 public:
  // Creates the directory if necessary, and locks it against other servers.
  static absl::StatusOr<std::unique_ptr<DataDirectory>> Open(
      const std::filesystem::path& root);

  DataDirectory(const DataDirectory&) = delete;
  DataDirectory& operator=(const DataDirectory&) = delete;
  ~DataDirectory() override;

  bool is_shared() const override { return false; }
  absl::StatusOr<absl::btree_map<std::string, std::string>> ListMaps() override;
  absl::StatusOr<std::string> ReadMap(const std::string& name,
                                      const std::string& hash) override;
  absl::Status SaveMap(const std::string& name, const std::string& hash,
                       absl::string_view file) override;
  absl::Status DeleteMap(const std::string& name) override;

  // Keeps a copy of this version of a map, for worlds to use even if the map is
  // later replaced or deleted. If `file` is empty, it copies the map called
  // `name`, and fails with FAILED_PRECONDITION if that is missing or has
  // another hash.
  absl::Status Pin(const std::string& name, const std::string& hash,
                   absl::string_view file);
  bool HasPins() const;
  void UnpinAllBut(const std::set<std::string>& hashes);

  std::filesystem::path DatabasePath() const { return root_ / "worlds.sqlite"; }

 private:
  DataDirectory(std::filesystem::path root, int lock)
      : root_(std::move(root)), lock_(lock) {}

  absl::Status CheckFormat() const;
  std::filesystem::path MapPath(absl::string_view name) const;
  std::filesystem::path PinPath(absl::string_view hash) const;

  std::filesystem::path root_;
  int lock_;
};

}  // namespace airlane
