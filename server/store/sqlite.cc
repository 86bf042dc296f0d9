#include "server/store/sqlite.h"

#include <sqlite3.h>

#include <algorithm>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "engine/base/invariant.h"
#include "engine/base/overloaded.h"
#include "engine/base/status_macros.h"

namespace airlane {
namespace {

// How long to wait for a lock, as when an operator has the database open.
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
  Purpose purpose;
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
  std::unique_ptr<Sqlite> opened(new Sqlite(path));
  opened->reserve_.Release();  // Opening needs room too.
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
        "PRAGMA temp_store = MEMORY", "PRAGMA journal_size_limit = 67108864",
        // Debian's default would write out every page that a deletion frees.
        "PRAGMA secure_delete = FAST"}) {
    AIRLANE_RETURN_IF_ERROR(opened->Run(pragma));
  }
  return opened;
}

Sqlite::~Sqlite() {
  for (const auto& [sql, statement] : statements_) sqlite3_finalize(statement);
  sqlite3_close(database_);
}

absl::Status Sqlite::Failure() {
  const int code = sqlite3_errcode(database_);
  was_busy_ = code == SQLITE_BUSY;
  const int cause = code == SQLITE_IOERR || code == SQLITE_CANTOPEN
                        ? sqlite3_system_errno(database_)
                        : 0;
  return absl::UnavailableError(absl::StrCat(
      "cannot use ", name_, ": ", sqlite3_errmsg(database_),
      cause == 0 ? "" : ": " + std::generic_category().message(cause)));
}

absl::Status Sqlite::Run(const char* sql, std::initializer_list<Value> values) {
  return Query(sql, values, [](const Row& /*row*/) {});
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
    on_row(Row(statement));
  }
  return code == SQLITE_DONE ? absl::OkStatus() : Failure();
}

absl::Status Sqlite::Transact(Purpose purpose,
                              absl::FunctionRef<absl::Status()> work) {
  Waiter self{purpose, work};
  std::unique_lock lock(mutex_);
  waiting_.push_back(&self);
  committed_.wait(lock, [&] { return self.is_done || !is_committing_; });
  if (self.is_done) return self.status;

  is_committing_ = true;
  std::vector<Waiter*> group = std::exchange(waiting_, {});
  lock.unlock();
  AIRLANE_ASSERT(std::ranges::count(group, &self) == 1);
  Serve(group);
  lock.lock();
  for (Waiter* waiter : group) waiter->is_done = true;
  is_committing_ = false;
  committed_.notify_all();
  return self.status;
}

// Reads get their own transaction, so a write lock or a full disk cannot fail
// them.
void Sqlite::Serve(std::span<Waiter*> group) {
  std::vector<Waiter*> readers;
  std::vector<Waiter*> writers;
  for (Waiter* waiter : group) {
    (waiter->purpose == Purpose::kRead ? readers : writers).push_back(waiter);
  }
  if (!readers.empty()) Commit("BEGIN", readers);
  if (!writers.empty()) Write(writers);
}

void Sqlite::Write(std::span<Waiter*> writers) {
  // The busy timeout does not cover a transaction that reads before it writes.
  constexpr const char* kBegin = "BEGIN IMMEDIATE";
  if (Commit(kBegin, writers)) {
    reserve_.Refill();
    return;
  }
  if (was_busy_) return;

  // Retry each write alone, so that one large write does not fail the others.
  Checkpoint();
  for (Waiter*& writer : writers) {
    const std::span alone(&writer, 1);
    if (Commit(kBegin, alone) || writer->purpose != Purpose::kFreeSpace) {
      continue;
    }
    reserve_.Release();
    Commit(kBegin, alone);
    Checkpoint();
    reserve_.Refill();
  }
}

bool Sqlite::Commit(const char* begin, std::span<Waiter*> group) {
  was_busy_ = false;
  absl::Status status = Run(begin);
  for (Waiter* waiter : group) {
    if (!status.ok()) break;
    waiter->status = waiter->work();
    if (absl::IsUnavailable(waiter->status)) status = waiter->status;
  }
  if (status.ok()) status = Run("COMMIT");
  if (status.ok()) return true;
  // SQLite may have rolled back already.
  if (sqlite3_get_autocommit(database_) == 0) Run("ROLLBACK").IgnoreError();
  for (Waiter* waiter : group) waiter->status = status;
  return false;
}

void Sqlite::Checkpoint() {
  Run("PRAGMA wal_checkpoint(PASSIVE)").IgnoreError();
}

}  // namespace airlane
