// Worlds as stores and files hold them. docs/storage.md gives the formats.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "airlane/v1/backups.pb.h"
#include "engine/world/journal.h"

namespace airlane {

std::string EncodeChange(uint64_t revision, std::span<const Edit> edits,
                         const Receipts& receipts);

// Takes the time since it was written off each time to live. Fails with
// DATA_LOSS.
absl::StatusOr<Change> DecodeChange(absl::string_view record);

// Decodes what a store has for a world that is at `latest`, as
// WorldStore::Read() gives it.
absl::StatusOr<History> HistoryOf(std::span<const std::string> records,
                                  bool starts_with_checkpoint,
                                  std::optional<uint64_t> after,
                                  uint64_t latest);

absl::StatusOr<std::string> EncodeWorldFile(const v1::WorldFile& world);

// Fails with INVALID_ARGUMENT.
absl::StatusOr<v1::WorldFile> DecodeWorldFile(absl::string_view file);

}  // namespace airlane
