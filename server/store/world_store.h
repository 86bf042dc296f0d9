// Where worlds outlast a server. A store holds each as a checkpoint and a log
// of the changes since. docs/storage.md gives the formats.
#pragma once

#include <chrono>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "engine/world/journal.h"
#include "engine/world/revision.h"

namespace airlane {

struct WorldSettings {
  std::string id;
  bool ephemeral = false;
  std::chrono::nanoseconds lease{0};  // Zero is for ever.
};

// How many of each a world has.
struct Tally {
  uint64_t obstacles = 0;
  uint64_t bodies = 0;
  uint64_t zones = 0;
};

// All that can be told of a world without loading it.
struct WorldHead {
  WorldSettings settings;
  std::string map_name;
  std::string map_hash;
  Revision revision{};
  Tally tally{};
};

// A log is due for a checkpoint once it is larger than this, and than the last
// checkpoint. So compacting at most doubles what is written.
inline constexpr uint64_t kLeastLogBytes = 256 << 10;

class SharedWorldStore;

// What a call has done is durable when it returns. A store that cannot be read
// or written gives UNAVAILABLE. A world that is missing, or has another epoch,
// gives NOT_FOUND. Thread-safe.
class WorldStore {
 public:
  virtual ~WorldStore() = default;

  // Null unless other servers use it too.
  virtual SharedWorldStore* shared() { return nullptr; }

  virtual absl::StatusOr<std::vector<WorldHead>> List() = 0;
  virtual absl::StatusOr<WorldHead> Find(const std::string& id) = 0;

  // Fails with ALREADY_EXISTS, or with FAILED_PRECONDITION if the archive lacks
  // that version of the map and `map_file` is empty.
  virtual absl::Status Create(const WorldHead& head, const Change& checkpoint,
                              absl::string_view map_file) = 0;
  virtual absl::Status Delete(const std::string& id, uint64_t epoch) = 0;

  // Fails with ABORTED unless `revision` is the next one. Returns whether a
  // checkpoint is due.
  virtual absl::StatusOr<bool> Append(const std::string& id,
                                      const Revision& revision,
                                      std::span<const Edit> edits, uint64_t key,
                                      const Tally& tally) = 0;

  // Drops the part of the log that the checkpoint makes needless.
  virtual absl::Status Compact(const std::string& id, uint64_t epoch,
                               const Change& checkpoint) = 0;

  // What has happened after that revision or, with none, all. Fails with
  // OUT_OF_RANGE if it has not got that far, and DATA_LOSS if it is damaged.
  virtual absl::StatusOr<History> Read(const std::string& id, uint64_t epoch,
                                       std::optional<uint64_t> after) = 0;
};

// One that replicas share. It keeps their leases, since each sees only some of
// a world's use.
class SharedWorldStore : public WorldStore {
 public:
  // A world has got to that revision. Its epoch is 0 if it has gone.
  struct Notice {
    std::string id;
    Revision revision;
  };

  SharedWorldStore* shared() final { return this; }

  // For one thread, which must keep calling it: after an outage, the other
  // calls fail at once until this succeeds. A failure loses notices.
  virtual absl::StatusOr<std::vector<Notice>> AwaitNotices(
      std::chrono::milliseconds patience) = 0;

  virtual absl::Status RenewLeases(const std::vector<std::string>& ids) = 0;

  // Returns their ids.
  virtual absl::StatusOr<std::vector<std::string>> DeleteLapsed() = 0;

  // For a world of which the store has lost revisions.
  virtual absl::Status ChangeEpoch(const std::string& id, uint64_t epoch) = 0;
};

}  // namespace airlane
