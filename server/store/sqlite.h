// A thin layer over SQLite with group commit: concurrent transactions share one
// sync to disk.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "server/store/disk_reserve.h"

struct sqlite3;
struct sqlite3_stmt;

namespace airlane {

// A database. Every error from SQLite itself is reported as UNAVAILABLE.
class Sqlite {
 public:
  struct Blob {
    absl::string_view bytes;
  };
  using Value = std::variant<uint64_t, absl::string_view, Blob>;

  class Row {
   public:
    explicit Row(sqlite3_stmt* statement) : statement_(statement) {}
    uint64_t Number(int column) const;
    absl::string_view Bytes(int column) const;

   private:
    sqlite3_stmt* statement_;
  };
  using OnRow = absl::FunctionRef<void(const Row&)>;

  // Opens the database in WAL mode, with a sync to disk for each commit.
  static absl::StatusOr<std::unique_ptr<Sqlite>> Open(
      const std::filesystem::path& path);

  Sqlite(const Sqlite&) = delete;
  Sqlite& operator=(const Sqlite&) = delete;
  ~Sqlite();

  enum class Purpose : uint8_t {
    kRead,
    kWrite,
    kFreeSpace,  // A write that must succeed on a full disk too.
  };

  // Runs `work`, perhaps on another thread, and returns once it is committed.
  // All calls that arrive during one commit share the next transaction, so
  // `work` may return an error of its own only before it has written anything.
  // If it returns UNAVAILABLE, it is rolled back and may be run again.
  // Thread-safe.
  absl::Status Transact(Purpose purpose,
                        absl::FunctionRef<absl::Status()> work);

  // Call these only from `work`. `sql` must be a string literal, because
  // prepared statements are cached by its address.
  absl::Status Run(const char* sql, std::initializer_list<Value> values = {});
  absl::Status Query(const char* sql, std::initializer_list<Value> values,
                     OnRow on_row);

 private:
  struct Waiter;

  explicit Sqlite(const std::filesystem::path& path)
      : name_(path.filename()), reserve_(path.string() + "-reserve") {}

  absl::Status Failure();
  void Serve(std::span<Waiter*> group);
  void Write(std::span<Waiter*> writers);

  // Returns whether the transaction was committed.
  bool Commit(const char* begin, std::span<Waiter*> group);

  // Empties the write-ahead log, whose room on the disk can then be used again.
  void Checkpoint();

  const std::string name_;

  // Only the thread that is committing may use these four.
  sqlite3* database_ = nullptr;
  DiskReserve reserve_;
  bool was_busy_ = false;  // Whether the last failure was SQLITE_BUSY.
  absl::flat_hash_map<const char*, sqlite3_stmt*> statements_;

  std::mutex mutex_;
  std::condition_variable committed_;
  std::vector<Waiter*> waiting_;
  bool is_committing_ = false;
};

}  // namespace airlane
