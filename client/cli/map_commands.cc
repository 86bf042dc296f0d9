// The commands that make and upload .airmap files.

#include <chrono>
#include <filesystem>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "client/cli/commands.h"
#include "client/cli/progress_bar.h"
#include "engine/base/status_macros.h"
#include "engine/format/airmap.h"
#include "engine/format/file.h"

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

absl::Status RunBake(const BakeArguments& arguments, const Printer& printer) {
  AIRLANE_RETURN_IF_ERROR(CheckOutput(arguments.output, arguments.level));
  ProgressBar bar("baking");
  AIRLANE_ASSIGN_OR_RETURN(Level level,
                           ReadLevel(arguments.level, arguments.placement));
  level.up = arguments.up;
  BakeOptions options = arguments.options;
  options.voxel_size = arguments.voxel_size.value_or(
      level.voxels ? level.voxels->cell_size : kMeshVoxelSize);
  options.progress = [&](double share) { bar.Show(share); };

  const auto began = std::chrono::steady_clock::now();
  AIRLANE_ASSIGN_OR_RETURN(const std::shared_ptr<const Map> map,
                           Bake(std::move(level), options));
  const auto time = std::chrono::steady_clock::now() - began;

  AIRLANE_ASSIGN_OR_RETURN(const std::string file, EncodeAirmap(*map));
  AIRLANE_RETURN_IF_ERROR(WriteFileAtomically(arguments.output, file));
  bar.Clear();
  for (const Layer& layer : map->layers()) {
    if (layer.graph().size() > 0) continue;
    absl::FPrintF(stderr,
                  "airlane: warning: radius %g fits nowhere within the bounds; "
                  "widen --bounds\n",
                  layer.radius());
  }
  printer.Baked(*map, time, arguments.output, file.size());
  return absl::OkStatus();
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
