// The outer shell of an .airmap: a header, compressed sections and a checksum.
// docs/airmap-format.md gives the layout.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "engine/format/allowance.h"

namespace airlane {

struct Section {
  std::string tag;  // Four letters. A reader may skip lower-case tags.
  uint32_t version = 1;
  std::string payload{};
};

absl::StatusOr<std::string> PackSections(std::span<const Section> sections);

// Fails with RESOURCE_EXHAUSTED if the payloads exceed the allowance, and with
// INVALID_ARGUMENT unless `file` is a complete, undamaged .airmap.
absl::StatusOr<std::vector<Section>> UnpackSections(absl::string_view file,
                                                    Allowance& allowance);

// Identifies a file's contents: XXH3-128, in 32 hexadecimal digits.
std::string ContentHash(absl::string_view file);

// The error for a file whose contents make no sense.
absl::Status CorruptMapError(absl::string_view detail);

}  // namespace airlane
