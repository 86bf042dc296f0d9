// Checks that several kinds of edit share.
#pragma once

#include "engine/base/limits.h"
#include "engine/base/name.h"
#include "engine/base/status_macros.h"
#include "engine/world/edit.h"
#include "engine/world/name_table.h"

namespace airlane {

inline absl::Status CheckTags(const Tags& tags) {
  if (tags.size() > limits::kTags) {
    return absl::InvalidArgumentError(absl::StrCat(
        "there may be at most ", limits::kTags, " tags, not ", tags.size()));
  }
  for (const std::string& tag : tags) {
    AIRLANE_RETURN_IF_ERROR(CheckName("a tag", tag));
  }
  return absl::OkStatus();
}

// Fails if adding an item of that name would take the table past `most` items.
template <typename Item>
absl::Status CheckRoom(const NameTable<Item>& table, const std::string& name,
                       size_t most, absl::string_view items) {
  if (table.size() < most || table.Find(name) != nullptr) {
    return absl::OkStatus();
  }
  return absl::ResourceExhaustedError(
      absl::StrCat("a world holds at most ", most, " ", items));
}

}  // namespace airlane
