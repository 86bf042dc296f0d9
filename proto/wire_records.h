// Encodes worlds for the stores and for .airworld files. docs/storage.md gives
// the formats.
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

// Subtracts the record's age from each time to live. Fails with DATA_LOSS.
absl::StatusOr<Change> DecodeChange(absl::string_view record);

// Decodes a world's stored records into the history that WorldStore::Read()
// returns. `latest` is the store's latest revision, and `after` is the one that
// the reader already has.
absl::StatusOr<History> HistoryOf(std::span<const std::string> records,
                                  bool starts_with_checkpoint,
                                  std::optional<uint64_t> after,
                                  uint64_t latest);

absl::StatusOr<std::string> EncodeWorldFile(const v1::WorldFile& world);

// Fails with INVALID_ARGUMENT.
absl::StatusOr<v1::WorldFile> DecodeWorldFile(absl::string_view file);

}  // namespace airlane
