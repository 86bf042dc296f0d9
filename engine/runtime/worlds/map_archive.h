// The interface to a database or folder in which maps outlast the process.
#pragma once

#include <string>

#include "absl/container/btree_map.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace airlane {

// Keeps the files of maps, and of older versions while a stored world uses
// them. Names must have passed CheckName(). Thread-safe.
class MapArchive {
 public:
  virtual ~MapArchive() = default;

  // Whether other replicas change the archive too.
  virtual bool is_shared() const = 0;

  // Content hashes, by name. The hashes are empty unless the archive is shared.
  virtual absl::StatusOr<absl::btree_map<std::string, std::string>>
  ListMaps() = 0;

  // With an empty hash, it reads the version that has the name now. The caller
  // checks what it gets.
  virtual absl::StatusOr<std::string> ReadMap(const std::string& name,
                                              const std::string& hash) = 0;

  virtual absl::Status SaveMap(const std::string& name, const std::string& hash,
                               absl::string_view file) = 0;
  virtual absl::Status DeleteMap(const std::string& name) = 0;
};

}  // namespace airlane
