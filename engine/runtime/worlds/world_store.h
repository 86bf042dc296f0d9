// The interface to a database in which worlds outlast the process. A store
// holds each as a checkpoint and a log of the changes since. docs/storage.md
// gives the formats.
#pragma once

#include <chrono>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/container/btree_map.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "engine/runtime/replies.h"
#include "engine/world/journal.h"
#include "engine/world/revision.h"

namespace airlane {

struct WorldSettings {
  std::string id;
  bool ephemeral = false;
  std::chrono::nanoseconds lease{0};  // Zero is for ever.
};

// How many obstacles, bodies and zones a world has.
struct Tally {
  uint64_t obstacles = 0;
  uint64_t bodies = 0;
  uint64_t zones = 0;
};

// What the store knows about a world without loading it.
struct WorldHead {
  WorldSettings settings;
  std::string map_name;
  std::string map_hash;
  Revision revision{};
  Tally tally{};

  WorldInfo ToInfo(MapInfo map) const {
    return {settings.id,
            std::move(map),
            revision,
            static_cast<uint32_t>(tally.obstacles),
            settings.ephemeral,
            settings.lease,
            static_cast<uint32_t>(tally.bodies),
            static_cast<uint32_t>(tally.zones)};
  }
};

// An update on its way into a log.
struct LogEntry {
  Revision before;  // The entry has the next number.
  uint64_t term = 0;
  std::span<const Edit> edits;
  const Receipts& receipts;
  Tally tally;  // After the update.

  uint64_t number() const { return before.number + 1; }
  uint64_t key() const {
    return receipts.batches.empty() ? 0 : receipts.batches.front().key;
  }
  SendOrder order() const {
    return receipts.senders.empty() ? SendOrder() : receipts.senders.front();
  }
};

struct AppendOutcome {
  absl::Status earlier_refusal{};  // Set if the batch was refused before.
                                   // Nothing is then appended.
  bool checkpoint_is_due = false;
};

// A term is a random id for a run of revisions that one replica wrote. This
// maps the first revision of each run to its term.
using Terms = absl::btree_map<uint64_t, uint64_t>;

struct StoredHistory {
  History history;
  Terms terms{};  // The terms that start in `history`. Only a shared store has
                  // any.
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

  // These fail with ABORTED unless the revision is the world's latest.
  virtual absl::StatusOr<AppendOutcome> Append(const std::string& id,
                                               const LogEntry& entry) = 0;
  virtual absl::Status Refuse(const std::string& id, const Revision& revision,
                              const EditBatch& batch,
                              const absl::Status& why) = 0;

  // Drops the part of the log that the checkpoint of `revision` makes needless.
  virtual absl::Status Compact(const std::string& id, const Revision& revision,
                               const Change& checkpoint) = 0;

  // What has happened after that revision or, with none, all. Fails with
  // OUT_OF_RANGE if the store lacks that revision, and DATA_LOSS if a record is
  // damaged.
  virtual absl::StatusOr<StoredHistory> Read(const std::string& id,
                                             uint64_t epoch,
                                             std::optional<Revision> after) = 0;
};

// A store that replicas share. It also keeps the leases, since each replica
// sees only some of a world's use. Its Find() also asks other replicas for
// their ephemeral worlds, and waits for one to be handed over.
class SharedWorldStore : public WorldStore {
 public:
  // Says that a world has reached a revision. The epoch is 0 if the world was
  // deleted.
  struct Notice {
    std::string id;
    Revision revision;

    // If this is set, the notice means instead that another replica asks for
    // this replica's ephemeral world.
    bool asks_for_handover = false;
  };

  struct News {
    std::vector<Notice> notices{};

    // Notices may have been missed, or the store may have lost updates.
    bool follows_a_break = false;
  };

  struct LeaseReport {
    std::vector<std::string> deleted{};  // The worlds whose lease has run out.
    bool store_is_full = false;
    bool was_silent = false;  // Others may have taken this replica for dead.

    // Another replica is silent, and may have users who cannot renew.
    bool leases_are_held = false;
  };

  SharedWorldStore* shared() final { return this; }

  // Fails with UNAVAILABLE if the store cannot be reached yet. Any other
  // failure is one that waiting will not mend.
  virtual absl::Status Connect() = 0;

  // One thread must keep calling this: after an outage, the other
  // calls fail at once until this succeeds.
  virtual absl::StatusOr<News> AwaitNotices(
      std::chrono::milliseconds timeout) = 0;

  // Renews the leases of the worlds that this replica has served since its last
  // report. Call it several times a second, or the replica counts as silent.
  virtual absl::StatusOr<LeaseReport> ReportUse(
      const std::vector<std::string>& ids) = 0;

  // Tells the other replicas that this one has stopped serving.
  virtual absl::Status Leave() = 0;

  // These record which ephemeral worlds this replica has. The first fails with
  // ALREADY_EXISTS if the store or another replica has that id.
  virtual absl::Status ClaimEphemeral(const std::string& id) = 0;
  virtual absl::Status ReleaseEphemeral(const std::string& id,
                                        uint64_t epoch) = 0;

  // Whether that world was deleted or released, and not lost with the store's
  // data or with its replica. Only the last 100,000 are known.
  virtual absl::StatusOr<bool> WasDeleted(uint64_t epoch) = 0;

  // Gives a new epoch to a world of which the store has lost revisions.
  virtual absl::Status ChangeEpoch(const std::string& id, uint64_t epoch) = 0;
};

}  // namespace airlane
