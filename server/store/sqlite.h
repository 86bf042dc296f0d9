// A thin layer over SQLite, whose transactions share their commits.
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

// All of its own failures are UNAVAILABLE.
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
  using OnRow = absl::FunctionRef<absl::Status(const Row&)>;

  // In WAL mode, with a sync for each commit.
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

  // Runs `work`, perhaps on another thread, and returns once that is committed.
  // All that arrives during one commit shares the next. So `work` may refuse
  // only before it writes. After an UNAVAILABLE it is rolled back, and may be
  // run again. Thread-safe.
  absl::Status Transact(Purpose purpose,
                        absl::FunctionRef<absl::Status()> work);

  // For `work`. `sql` must be a literal.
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

  // These four belong to whoever commits.
  sqlite3* database_ = nullptr;
  DiskReserve reserve_;
  bool was_busy_ = false;  // Whether the last failure was another's lock.
  absl::flat_hash_map<const char*, sqlite3_stmt*> statements_;

  std::mutex mutex_;
  std::condition_variable committed_;
  std::vector<Waiter*> waiting_;
  bool is_committing_ = false;
};

}  // namespace airlane
