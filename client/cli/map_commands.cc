// Reading, writing and uploading .airmap files.

#include <filesystem>

#include "absl/strings/str_cat.h"
#include "client/cli/commands.h"
#include "client/cli/progress_bar.h"
#include "engine/base/status_macros.h"
#include "engine/format/airmap.h"
#include "engine/format/file.h"
#include "engine/runtime/runtime_core.h"

namespace airlane {

absl::Status CheckOutput(const std::string& output, const std::string& input) {
  const std::filesystem::path folder =
      std::filesystem::path(output).parent_path();
  std::error_code ignored;
  const auto refuse = [&](absl::string_view reason) {
    return absl::InvalidArgumentError(
        absl::StrCat("cannot write ", output, ": ", reason));
  };
  if (std::filesystem::equivalent(input, output, ignored)) {
    return refuse("it is the input itself");
  }
  if (std::filesystem::is_directory(output, ignored)) {
    return refuse("it is a directory");
  }
  if (!folder.empty() && !std::filesystem::is_directory(folder, ignored)) {
    return refuse("its directory does not exist");
  }
  return absl::OkStatus();
}

absl::StatusOr<std::shared_ptr<const Map>> ReadMapFile(
    const std::string& file) {
  AIRLANE_ASSIGN_OR_RETURN(const std::string bytes, ReadFile(file));
  return InContext(file, DecodeAirmap(bytes));
}

absl::StatusOr<Runtime> OpenLocalWorld(const std::string& file,
                                       RuntimeOptions options) {
  options.map_memory_mib = UsableMemoryBytes() >> 20;
  Runtime runtime(options);
  AIRLANE_ASSIGN_OR_RETURN(const std::string bytes, ReadFile(file));
  // Decoded here, on all the cores; an upload would use only one.
  AIRLANE_ASSIGN_OR_RETURN(const auto map,
                           InContext(file, DecodeAirmap(bytes)));
  RuntimeCore& core = runtime.core();
  AIRLANE_RETURN_IF_ERROR(
      core.maps().Put(kLocalWorld, bytes, NeverInterrupt, map).status());
  AIRLANE_RETURN_IF_ERROR(
      core.registry().CreateWorld({kLocalWorld}, kLocalWorld).status());
  return runtime;
}

absl::Status RunUpload(Client& client, const std::string& name,
                       const std::string& file, const Printer& printer) {
  AIRLANE_ASSIGN_OR_RETURN(const std::string bytes, ReadFile(file));
  ProgressBar bar("uploading");
  AIRLANE_ASSIGN_OR_RETURN(
      const MapInfo map,
      InContext(absl::StrCat("cannot upload ", file),
                client.UploadMap(name, bytes,
                                 [&](double share) { bar.Show(share); })));
  bar.Clear();
  printer.Show(map);
  return absl::OkStatus();
}

}  // namespace airlane
