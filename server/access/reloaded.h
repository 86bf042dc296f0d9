// Reloads tokens and certificates while the server runs.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "engine/base/status_macros.h"
#include "engine/format/file.h"
#include "server/ops/log.h"

namespace airlane {

// A value that is parsed from files, and parsed again when they change. While
// the files are invalid, the last good value is kept. Get() is thread-safe; the
// other methods must be called from one thread.
template <typename Value>
class Reloaded {
 public:
  struct File {
    std::string flag;
    std::string path;  // If it is empty, so is the file's text.
  };
  using Texts = std::vector<std::string>;
  using Parse = std::function<absl::StatusOr<Value>(const Texts&)>;

  // `name` is used in log messages. Fails if the files are invalid at the
  // start.
  static absl::StatusOr<std::unique_ptr<Reloaded>> Read(std::string name,
                                                        std::vector<File> files,
                                                        Parse parse) {
    std::unique_ptr<Reloaded> read(
        new Reloaded(std::move(name), std::move(files), std::move(parse)));
    read->taken_ = read->last_read_ = read->ReadTexts();
    AIRLANE_RETURN_IF_ERROR(read->Take());
    return read;
  }

  std::shared_ptr<const Value> Get() const {
    const std::lock_guard lock(mutex_);
    return value_;
  }

  // Reads the files again, and returns whether there is a new value. A change
  // is accepted only when two calls in a row see the same text, so that a
  // half-written file is not used.
  bool Refresh() {
    const absl::StatusOr<Texts> before = std::exchange(last_read_, ReadTexts());
    if (last_read_ != before || last_read_ == taken_) return false;
    taken_ = last_read_;
    const absl::Status status = Take();
    is_stale_ = !status.ok();
    if (is_stale_) {
      Log(Severity::kError,
          absl::StrCat("kept the old ", name_, ": ", status.message()));
    } else {
      Log(Severity::kInfo, absl::StrCat("reloaded the ", name_));
    }
    return status.ok();
  }

  // Whether the files are invalid, so that Get() returns an older value.
  bool is_stale() const { return is_stale_; }

 private:
  Reloaded(std::string name, std::vector<File> files, Parse parse)
      : name_(std::move(name)),
        files_(std::move(files)),
        parse_(std::move(parse)) {}

  absl::StatusOr<Texts> ReadTexts() const {
    Texts texts(files_.size());
    for (size_t i = 0; i < files_.size(); ++i) {
      if (files_[i].path.empty()) continue;
      // A pipe can be read only once.
      if (std::error_code error;
          value_ != nullptr &&
          std::filesystem::is_fifo(files_[i].path, error)) {
        texts[i] = good_[i];
        continue;
      }
      AIRLANE_ASSIGN_OR_RETURN(
          texts[i], InContext(files_[i].flag, ReadFile(files_[i].path)));
    }
    return texts;
  }

  absl::Status Take() {
    AIRLANE_RETURN_IF_ERROR(taken_.status());
    AIRLANE_ASSIGN_OR_RETURN(Value value, parse_(*taken_));
    good_ = *taken_;
    const std::lock_guard lock(mutex_);
    value_ = std::make_shared<const Value>(std::move(value));
    return absl::OkStatus();
  }

  const std::string name_;
  const std::vector<File> files_;
  const Parse parse_;
  absl::StatusOr<Texts> last_read_;
  // The texts that were last parsed, whether or not that succeeded.
  absl::StatusOr<Texts> taken_;
  Texts good_;  // The texts that `value_` was parsed from.
  bool is_stale_ = false;

  mutable std::mutex mutex_;
  std::shared_ptr<const Value> value_;
};

}  // namespace airlane
