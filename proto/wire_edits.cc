#include "proto/wire_edits.h"

#include <xxhash.h>

namespace airlane {

absl::StatusOr<std::vector<Edit>> TryFromWire(const v1::Batch& batch) {
  std::vector<Edit> edits;
  for (const v1::Update& update : batch.updates()) {
    absl::StatusOr<Edit> edit = TryFromWire(update);
    if (!edit.ok()) {
      return InContext(absl::StrCat("update ", edits.size()), edit.status());
    }
    edits.push_back(*std::move(edit));
  }
  return edits;
}

uint64_t KeyOf(const v1::Batch& batch) {
  if (batch.id() == 0) return 0;
  // Keys are stored, so every release must compute them in the same way.
  const std::string bytes = batch.SerializeAsString();
  return XXH3_64bits(bytes.data(), bytes.size()) | 1;
}

}  // namespace airlane
