#pragma once

#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace airlane {

// The folder under which the bridge serves everything. If its name is random,
// only those who were given the viewer's address can use it.
class SecretPath {
 public:
  SecretPath() = default;  // No secret: the folder is "/".
  static absl::StatusOr<SecretPath> Random();

  // With a slash at each end.
  const std::string& folder() const { return folder_; }

  // What follows the folder in a request's path, if the path is in it.
  std::optional<std::string> Strip(absl::string_view path) const;

 private:
  std::string folder_ = "/";
};

}  // namespace airlane
