#include "tests/support/folders.h"

namespace airlane {

std::string SourcePath(const std::string& path) {
  return AIRLANE_SOURCE_DIR "/" + path;
}

std::string BuildPath(const std::string& path) {
  return AIRLANE_BINARY_DIR "/" + path;
}

}  // namespace airlane
