#include "engine/base/name.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "engine/base/limits.h"
#include "engine/base/status_macros.h"

namespace airlane {

absl::Status CheckName(absl::string_view field, absl::string_view name) {
  const auto allowed = [](char c) {
    return absl::ascii_isalnum(static_cast<unsigned char>(c)) ||
           absl::StrContains("_-.:", c);
  };
  if (!name.empty() && name.size() <= limits::kNameLength &&
      name.front() != '.' && std::ranges::all_of(name, allowed)) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(absl::StrCat(
      field, " must be 1 to ", limits::kNameLength,
      " ASCII letters, digits or any of _-.: and not start with a dot, but is "
      "\"",
      absl::CHexEscape(name.substr(0, limits::kNameLength + 1)), "\""));
}

absl::Status NotFoundByName(absl::string_view kind, absl::string_view name) {
  AIRLANE_RETURN_IF_ERROR(CheckName(absl::StrCat(kind, " name"), name));
  return absl::NotFoundError(
      absl::StrCat("no ", kind, " is named \"", name, "\""));
}

}  // namespace airlane
