#include "server/store/sqlite.h"

#include <sqlite3.h>

#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "engine/base/overloaded.h"
#include "engine/base/status_macros.h"

namespace airlane {
namespace {

// For an operator who is looking at the file.
constexpr int kBusyMilliseconds = 2000;

int Bind(sqlite3_stmt* statement, int index, const Sqlite::Value& value) {
  return std::visit(
      Overloaded{
          [&](uint64_t number) {
            return sqlite3_bind_int64(statement, index,
                                      static_cast<int64_t>(number));
          },
          [&](absl::string_view text) {
            return sqlite3_bind_text64(statement, index, text.data(),
                                       text.size(), SQLITE_STATIC, SQLITE_UTF8);
          },
          [&](Sqlite::Blob blob) {
            return sqlite3_bind_blob64(statement, index, blob.bytes.data(),
                                       blob.bytes.size(), SQLITE_STATIC);
          }},
      value);
}

}  // namespace

struct Sqlite::Waiter {
  absl::FunctionRef<absl::Status()> work;
  absl::Status status{};
  bool is_done = false;
};

uint64_t Sqlite::Row::Number(int column) const {
  return static_cast<uint64_t>(sqlite3_column_int64(statement_, column));
}

absl::string_view Sqlite::Row::Bytes(int column) const {
  const auto* bytes =
      static_cast<const char*>(sqlite3_column_blob(statement_, column));
  return {bytes, static_cast<size_t>(sqlite3_column_bytes(statement_, column))};
}

absl::StatusOr<std::unique_ptr<Sqlite>> Sqlite::Open(
    const std::filesystem::path& path) {
  std::unique_ptr<Sqlite> opened(new Sqlite(path.filename()));
  // An absolute path cannot be taken for a URI.
  if (sqlite3_open_v2(
          std::filesystem::absolute(path).c_str(), &opened->database_,
          SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX,
          nullptr) != SQLITE_OK) {
    return opened->Failure();
  }
  sqlite3_busy_timeout(opened->database_, kBusyMilliseconds);
  for (const char* pragma :
       {"PRAGMA journal_mode = WAL", "PRAGMA synchronous = FULL",
        "PRAGMA temp_store = MEMORY", "PRAGMA journal_size_limit = 67108864"}) {
    AIRLANE_RETURN_IF_ERROR(opened->Run(pragma));
  }
  return opened;
}

Sqlite::~Sqlite() {
  for (const auto& [sql, statement] : statements_) sqlite3_finalize(statement);
  sqlite3_close(database_);
}

absl::Status Sqlite::Failure() const {
  const int code = sqlite3_errcode(database_);
  const int cause = code == SQLITE_IOERR || code == SQLITE_CANTOPEN
                        ? sqlite3_system_errno(database_)
                        : 0;
  return absl::UnavailableError(absl::StrCat(
      "cannot use ", name_, ": ", sqlite3_errmsg(database_),
      cause == 0 ? "" : ": " + std::generic_category().message(cause)));
}

absl::Status Sqlite::Run(const char* sql, std::initializer_list<Value> values) {
  return Query(sql, values,
               [](const Row& /*row*/) { return absl::OkStatus(); });
}

absl::Status Sqlite::Query(const char* sql, std::initializer_list<Value> values,
                           OnRow on_row) {
  sqlite3_stmt*& kept = statements_[sql];
  if (kept == nullptr &&
      sqlite3_prepare_v2(database_, sql, -1, &kept, nullptr) != SQLITE_OK) {
    return Failure();
  }
  sqlite3_stmt* const statement = kept;
  const absl::Cleanup reset = [&] {
    sqlite3_reset(statement);
    sqlite3_clear_bindings(statement);
  };
  int index = 0;
  for (const Value& value : values) {
    if (Bind(statement, ++index, value) != SQLITE_OK) return Failure();
  }
  int code = SQLITE_OK;
  while ((code = sqlite3_step(statement)) == SQLITE_ROW) {
    AIRLANE_RETURN_IF_ERROR(on_row(Row(statement)));
  }
  return code == SQLITE_DONE ? absl::OkStatus() : Failure();
}

absl::Status Sqlite::Transact(absl::FunctionRef<absl::Status()> work) {
  Waiter self{work};
  std::unique_lock lock(mutex_);
  waiting_.push_back(&self);
  committed_.wait(lock, [&] { return self.is_done || !is_committing_; });
  if (self.is_done) return self.status;

  is_committing_ = true;
  const std::vector<Waiter*> group = std::exchange(waiting_, {});
  lock.unlock();
  Commit(group);
  lock.lock();
  for (Waiter* waiter : group) waiter->is_done = true;
  is_committing_ = false;
  committed_.notify_all();
  return self.status;
}

void Sqlite::Commit(const std::vector<Waiter*>& group) {
  absl::Status status = Run("BEGIN");
  for (Waiter* waiter : group) {
    if (!status.ok()) break;
    waiter->status = waiter->work();
    if (absl::IsUnavailable(waiter->status)) status = waiter->status;
  }
  if (status.ok()) status = Run("COMMIT");
  if (status.ok()) return;
  Run("ROLLBACK").IgnoreError();  // SQLite may have done so already.
  for (Waiter* waiter : group) waiter->status = status;
}

}  // namespace airlane
