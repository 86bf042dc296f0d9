// The store that keeps worlds in an SQLite database in the data directory.

#include <set>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "engine/base/limits.h"
#include "engine/base/name.h"
#include "engine/base/status_macros.h"
#include "proto/wire_records.h"
#include "server/store/data_directory.h"
#include "server/store/sqlite.h"
#include "server/store/stores.h"

namespace airlane {
namespace {

using Blob = Sqlite::Blob;
using Purpose = Sqlite::Purpose;
using Row = Sqlite::Row;

constexpr uint64_t kSchemaVersion = 1;
constexpr const char* kSchema[] = {
    R"(CREATE TABLE worlds (
         id TEXT PRIMARY KEY, map TEXT NOT NULL, map_hash TEXT NOT NULL,
         lease_nanos INTEGER NOT NULL, epoch INTEGER NOT NULL,
         revision INTEGER NOT NULL, obstacles INTEGER NOT NULL,
         bodies INTEGER NOT NULL, zones INTEGER NOT NULL,
         checkpoint_revision INTEGER NOT NULL,
         checkpoint_bytes INTEGER NOT NULL, log_bytes INTEGER NOT NULL))",
    R"(CREATE TABLE checkpoints (
         world TEXT PRIMARY KEY, record BLOB NOT NULL))",
    R"(CREATE TABLE log (
         world TEXT NOT NULL, revision INTEGER NOT NULL, record BLOB NOT NULL,
         PRIMARY KEY (world, revision)))",
    "PRAGMA user_version = 1"};

// Databases of the first release lack these, and get them when they are opened.
constexpr const char* kAdditions[] = {
    R"(CREATE TABLE IF NOT EXISTS refusals (
         world TEXT NOT NULL, batch INTEGER NOT NULL, place INTEGER NOT NULL,
         code INTEGER NOT NULL, message TEXT NOT NULL,
         PRIMARY KEY (world, batch)) WITHOUT ROWID)",
    "CREATE INDEX IF NOT EXISTS refusals_in_order ON refusals (world, place)"};

struct WorldRow {
  explicit WorldRow(const Row& row)
      : head{{std::string(row.Bytes(0)), false,
              std::chrono::nanoseconds(row.Number(3))},
             std::string(row.Bytes(1)),
             std::string(row.Bytes(2)),
             {row.Number(4), row.Number(5)},
             {row.Number(6), row.Number(7), row.Number(8)}},
        checkpoint_revision(row.Number(9)),
        checkpoint_bytes(row.Number(10)),
        log_bytes(row.Number(11)) {}

  WorldHead head;
  uint64_t checkpoint_revision;
  uint64_t checkpoint_bytes;
  uint64_t log_bytes;
};

absl::Status PrepareSchema(Sqlite& database, bool has_had_worlds) {
  uint64_t version = 0;
  AIRLANE_RETURN_IF_ERROR(
      database.Query("PRAGMA user_version", {},
                     [&](const Row& row) { version = row.Number(0); }));
  if (version == kSchemaVersion) {
    absl::Status damage;
    const auto check = [&](const Row& row) {
      if (row.Bytes(0) == "ok") return;
      damage.Update(absl::DataLossError("worlds.sqlite is damaged: " +
                                        absl::CEscape(row.Bytes(0))));
    };
    const absl::Status read =
        database.Query("PRAGMA quick_check(1)", {}, check);
    return damage.ok() ? read : damage;
  }
  if (version == 0 && has_had_worlds) {
    return absl::DataLossError(
        "worlds.sqlite is missing or empty, but pinned/ shows that it had "
        "worlds; put it back, or empty pinned/ to do without them");
  }
  if (version != 0) {
    return absl::FailedPreconditionError(
        absl::StrCat("worlds.sqlite has schema ", version,
                     ", and this release reads ", kSchemaVersion));
  }
  for (const char* statement : kSchema) {
    AIRLANE_RETURN_IF_ERROR(database.Run(statement));
  }
  return absl::OkStatus();
}

class SqliteStore final : public WorldStore {
 public:
  SqliteStore(std::shared_ptr<DataDirectory> directory,
              std::unique_ptr<Sqlite> database)
      : directory_(std::move(directory)), database_(std::move(database)) {
    ReleasePins();
  }

  absl::StatusOr<std::vector<WorldHead>> List() override {
    std::vector<WorldHead> heads;
    AIRLANE_RETURN_IF_ERROR(database_->Transact(Purpose::kRead, [&] {
      return database_->Query("SELECT * FROM worlds", {}, [&](const Row& row) {
        heads.push_back(WorldRow(row).head);
      });
    }));
    return heads;
  }

  absl::StatusOr<WorldHead> Find(const std::string& id) override {
    WorldHead head;
    AIRLANE_RETURN_IF_ERROR(
        WithWorld(Purpose::kRead, id, std::nullopt, [&](const WorldRow& world) {
          head = world.head;
          return absl::OkStatus();
        }));
    return head;
  }

  absl::Status Create(const WorldHead& head, const Change& checkpoint,
                      absl::string_view map_file) override {
    const std::string& id = head.settings.id;
    const std::string record = EncodeChange(0, checkpoint.edits, {});
    {
      const std::lock_guard lock(pins_mutex_);
      AIRLANE_RETURN_IF_ERROR(
          directory_->Pin(head.map_name, head.map_hash, map_file));
      ++creations_;
    }
    absl::Status status = database_->Transact(Purpose::kWrite, [&] {
      bool exists = false;
      AIRLANE_RETURN_IF_ERROR(
          database_->Query("SELECT 1 FROM worlds WHERE id = ?", {id},
                           [&](const Row& /*row*/) { exists = true; }));
      if (exists) {
        return absl::AlreadyExistsError(
            absl::StrCat("world \"", id, "\" already exists"));
      }
      AIRLANE_RETURN_IF_ERROR(database_->Run(
          "INSERT INTO worlds VALUES (?, ?, ?, ?, ?, 0, ?, ?, ?, 0, ?, 0)",
          {id, head.map_name, head.map_hash,
           static_cast<uint64_t>(head.settings.lease.count()),
           head.revision.epoch, head.tally.obstacles, head.tally.bodies,
           head.tally.zones, record.size()}));
      return database_->Run("INSERT INTO checkpoints VALUES (?, ?)",
                            {id, Blob{record}});
    });
    const std::lock_guard lock(pins_mutex_);
    --creations_;
    return status;
  }

  absl::Status Delete(const std::string& id, uint64_t epoch) override {
    absl::Status status = WithWorld(
        Purpose::kFreeSpace, id, epoch, [&](const WorldRow& /*world*/) {
          for (const char* statement :
               {"DELETE FROM log WHERE world = ?",
                "DELETE FROM checkpoints WHERE world = ?",
                "DELETE FROM refusals WHERE world = ?"}) {
            AIRLANE_RETURN_IF_ERROR(database_->Run(statement, {id}));
          }
          return database_->Run("DELETE FROM worlds WHERE id = ?", {id});
        });
    ReleasePins();
    return status;
  }

  absl::StatusOr<AppendOutcome> Append(const std::string& id,
                                       const LogEntry& entry) override {
    const std::string record =
        EncodeChange(entry.number(), entry.edits, entry.receipts);
    AppendOutcome outcome;
    const auto append = [&](const WorldRow& world) {
      if (world.head.revision != entry.before) return absl::AbortedError("");
      AIRLANE_RETURN_IF_ERROR(database_->Query(
          "SELECT code, message FROM refusals WHERE world = ? AND batch = ?",
          {id, entry.key()}, [&](const Row& row) {
            outcome.earlier_refusal = {
                static_cast<absl::StatusCode>(row.Number(0)), row.Bytes(1)};
          }));
      if (!outcome.earlier_refusal.ok()) return absl::OkStatus();
      const uint64_t bytes = world.log_bytes + record.size();
      outcome.checkpoint_is_due =
          bytes > std::max(kLeastLogBytes, world.checkpoint_bytes);
      AIRLANE_RETURN_IF_ERROR(
          database_->Run("INSERT INTO log VALUES (?, ?, ?)",
                         {id, entry.number(), Blob{record}}));
      return database_->Run(
          R"(UPDATE worlds SET revision = ?, obstacles = ?, bodies = ?,
                                    zones = ?, log_bytes = ? WHERE id = ?)",
          {entry.number(), entry.tally.obstacles, entry.tally.bodies,
           entry.tally.zones, bytes, id});
    };
    AIRLANE_RETURN_IF_ERROR(
        WithWorld(Purpose::kWrite, id, entry.before.epoch, append));
    return outcome;
  }

  absl::Status Refuse(const std::string& id, const Revision& revision,
                      const EditBatch& batch,
                      const absl::Status& why) override {
    const auto refuse = [&](const WorldRow& world) {
      if (world.head.revision != revision) return absl::AbortedError("");
      // Senders' sequence numbers need not be stored: only this process uses
      // the store, and a delayed batch cannot outlive it.
      if (batch.key == 0) return absl::OkStatus();
      AIRLANE_RETURN_IF_ERROR(database_->Run(
          R"(INSERT OR IGNORE INTO refusals
             SELECT ?1, ?2, coalesce(max(place), 0) + 1, ?3, ?4
             FROM refusals WHERE world = ?1)",
          {id, batch.key, static_cast<uint64_t>(why.code()), why.message()}));
      return database_->Run(
          R"(DELETE FROM refusals WHERE world = ?1 AND place <=
             (SELECT max(place) FROM refusals WHERE world = ?1) - ?2)",
          {id, limits::kRememberedBatches});
    };
    return WithWorld(Purpose::kWrite, id, revision.epoch, refuse);
  }

  absl::Status Compact(const std::string& id, const Revision& revision,
                       const Change& checkpoint) override {
    const std::string record = EncodeChange(
        checkpoint.revision, checkpoint.edits, checkpoint.receipts);
    return WithWorld(
        Purpose::kWrite, id, revision.epoch, [&](const WorldRow& world) {
          if (checkpoint.revision <= world.checkpoint_revision) {
            return absl::OkStatus();
          }
          AIRLANE_RETURN_IF_ERROR(database_->Run(
              "DELETE FROM log WHERE world = ? AND revision <= ?",
              {id, checkpoint.revision}));
          AIRLANE_RETURN_IF_ERROR(database_->Run(
              "REPLACE INTO checkpoints VALUES (?, ?)", {id, Blob{record}}));
          return database_->Run(R"(UPDATE worlds SET checkpoint_revision = ?,
                               checkpoint_bytes = ?, log_bytes = 0 WHERE id = ?)",
                                {checkpoint.revision, record.size(), id});
        });
  }

  absl::StatusOr<StoredHistory> Read(const std::string& id, uint64_t epoch,
                                     std::optional<Revision> known) override {
    const auto after = known ? std::optional(known->number) : std::nullopt;
    std::vector<std::string> records;
    const auto take = [&](const Row& row) {
      records.emplace_back(row.Bytes(0));
    };
    bool from_checkpoint = false;
    uint64_t latest = 0;
    const auto read = [&](const WorldRow& world) {
      latest = world.head.revision.number;
      from_checkpoint = !after || *after < world.checkpoint_revision;
      if (from_checkpoint) {
        AIRLANE_RETURN_IF_ERROR(database_->Query(
            "SELECT record FROM checkpoints WHERE world = ?", {id}, take));
      }
      return database_->Query(
          R"(SELECT record FROM log WHERE world = ? AND revision > ?
                                 ORDER BY revision)",
          {id, std::max(after.value_or(0), world.checkpoint_revision)}, take);
    };
    AIRLANE_RETURN_IF_ERROR(WithWorld(Purpose::kRead, id, epoch, read));
    AIRLANE_ASSIGN_OR_RETURN(
        History history, HistoryOf(records, from_checkpoint, after, latest));
    return StoredHistory{std::move(history)};
  }

 private:
  // Runs `work` in a transaction, if the world is there.
  absl::Status WithWorld(
      Purpose purpose, const std::string& id, std::optional<uint64_t> epoch,
      absl::FunctionRef<absl::Status(const WorldRow&)> work) {
    return database_->Transact(purpose, [&] {
      std::optional<WorldRow> world;
      AIRLANE_RETURN_IF_ERROR(
          database_->Query("SELECT * FROM worlds WHERE id = ?", {id},
                           [&](const Row& row) { world.emplace(row); }));
      return world && (!epoch || epoch == world->head.revision.epoch)
                 ? work(*world)
                 : NotFoundByName("world", id);
    });
  }

  // Removes the pinned maps that no world uses. It does nothing while a world
  // is being created, since that world has pinned its map but has no row yet.
  void ReleasePins() {
    const std::lock_guard lock(pins_mutex_);
    if (creations_ > 0) return;
    std::set<std::string> used;
    const absl::Status status = database_->Transact(Purpose::kRead, [&] {
      return database_->Query(
          "SELECT DISTINCT map_hash FROM worlds", {},
          [&](const Row& row) { used.emplace(row.Bytes(0)); });
    });
    if (status.ok()) directory_->UnpinAllBut(used);
  }

  const std::shared_ptr<DataDirectory> directory_;
  const std::unique_ptr<Sqlite> database_;
  std::mutex pins_mutex_;
  int creations_ = 0;
};

}  // namespace

absl::StatusOr<Stores> OpenSqliteStores(const std::filesystem::path& data_dir) {
  AIRLANE_ASSIGN_OR_RETURN(const std::shared_ptr<DataDirectory> directory,
                           DataDirectory::Open(data_dir));
  const std::string context = "the data directory " + data_dir.string();
  AIRLANE_ASSIGN_OR_RETURN(
      std::unique_ptr<Sqlite> database,
      InContext(context, Sqlite::Open(directory->DatabasePath())));
  const auto prepare = [&] {
    AIRLANE_RETURN_IF_ERROR(PrepareSchema(*database, directory->HasPins()));
    for (const char* statement : kAdditions) {
      AIRLANE_RETURN_IF_ERROR(database->Run(statement));
    }
    return absl::OkStatus();
  };
  AIRLANE_RETURN_IF_ERROR(
      InContext(context, database->Transact(Purpose::kWrite, prepare)));
  return Stores{directory,
                std::make_shared<SqliteStore>(directory, std::move(database))};
}

}  // namespace airlane
