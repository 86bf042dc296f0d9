// A thin layer over SQLite, whose transactions share their commits.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <mutex>
#include <string>
#include <variant>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"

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

  // Runs `work`, perhaps on another thread, and returns once that is committed.
  // All that arrives during one commit shares the next. So `work` may refuse
  // only before it writes, and UNAVAILABLE fails all who share. Thread-safe.
  absl::Status Transact(absl::FunctionRef<absl::Status()> work);

  // For `work`. `sql` must be a literal.
  absl::Status Run(const char* sql, std::initializer_list<Value> values = {});
  absl::Status Query(const char* sql, std::initializer_list<Value> values,
                     OnRow on_row);

 private:
  struct Waiter;

  explicit Sqlite(std::string name) : name_(std::move(name)) {}

  absl::Status Failure() const;
  void Commit(const std::vector<Waiter*>& group);

  const std::string name_;
  sqlite3* database_ = nullptr;  // These two belong to whoever commits.
  absl::flat_hash_map<const char*, sqlite3_stmt*> statements_;

  std::mutex mutex_;
  std::condition_variable committed_;
  std::vector<Waiter*> waiting_;
  bool is_committing_ = false;
};

}  // namespace airlane
