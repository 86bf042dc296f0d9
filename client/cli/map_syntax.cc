// The options of the commands that bake and manage maps.

#include <map>

#include "client/cli/commands.h"
#include "client/cli/syntax.h"
#include "engine/base/limits.h"

namespace airlane {
namespace {

template <typename T>
void AddChoice(CLI::App& command, const std::string& name,
               std::optional<T>& value, const std::map<std::string, T>& choices,
               const std::string& help) {
  std::vector<std::string> names;
  names.reserve(choices.size());
  for (const auto& [word, choice] : choices) names.push_back(word);
  const auto set = [&value, choices](const std::string& word) {
    value = choices.at(word);
  };
  command.add_option_function<std::string>(name, set, help)
      ->check(CLI::IsMember(names));
}

void AddCoordinateOptions(CLI::App& command, LevelArguments& level) {
  const std::map<std::string, UpAxis> axes = {{"y", UpAxis::kY},
                                              {"z", UpAxis::kZ}};
  const auto section = HelpSection(command, "Coordinates");
  command
      .add_option("--engine", level.scene.engine,
                  "Convert to that engine's unit and axes (default: "
                  "those of the first file that declares any)")
      ->transform(CLI::IsMember(EngineNames(), CLI::ignore_case));
  AddChoice(command, "--file-up", level.file_up, axes,
            "With --engine, the up axis of an OBJ, STL or PLY");
  AddChoice(command, "--up", level.scene.up, axes,
            "The up axis to record in the map; it turns nothing");
  command.add_option("--scale", level.placement.scale,
                     "World units for each unit of the files, after --engine");
  AddPoint(command, "--offset", level.placement.offset, "Added after scaling");
}

void AddBlockingOptions(CLI::App& command, LevelArguments& level) {
  Scene& scene = level.scene;
  const auto section = HelpSection(command, "What blocks");
  AddWords(command, "--exclude", "PATTERN", scene.exclude,
           "A node, material or layer to leave out, such as 'water*'; may be "
           "repeated");
  AddWords(command, "--include", "PATTERN", scene.include,
           "Keep only what these match");
  AddChoice(command, "--collision", level.collision, CollisionsByName(),
            "Which meshes block (default: all)");
  command.add_flag("--fill", scene.fill, "Make closed meshes solid");
  AddPoints(command, "--seed", scene.options.seeds,
            "Keep only the space that these reach; may be repeated");
  command.add_flag("--explain", level.explain,
                   "List each part of the level, and what becomes of it");
}

void AddVolumeOptions(CLI::App& command, LevelArguments& level) {
  VolumePlan& plan = level.scene.options.plan;
  const auto section = HelpSection(command, "Volumes");
  AddNumbers(command, "--volume", "X,Y,Z,X,Y,Z,VOXEL",
             "A box and its voxel size; may be repeated",
             [&](const Numbers& n) {
               plan.volumes.push_back(
                   {"", {{n[0], n[1], n[2]}, {n[3], n[4], n[5]}}, n[6]});
             })
      ->trigger_on_parse();
  AddChoice(command, "--gap", level.gap,
            {{"free", Gap::kFree}, {"blocked", Gap::kBlocked}},
            "The space between volumes (default: free)");
  command.add_option("--gap-voxel-size", plan.gap_voxel_size,
                     "Default: four times the coarsest volume's");
}

void AddHeightmapOptions(CLI::App& command, HeightmapLayout& layout) {
  const auto section = HelpSection(command, "Heightmaps");
  AddNumbers(command, "--height-range", "LOW,HIGH",
             "The heights of samples 0 and 65,535", [&](const Numbers& n) {
               layout.height_range = {n[0], n[1]};
             });
  command.add_option("--spacing", layout.spacing,
                     "Between samples (default: 1, or 100 for Unreal)");
  AddNumbers(command, "--raw-size", "COLUMNS,ROWS",
             "Of a raw file that is not square", [&](const Numbers& n) {
               layout.raw_size = {n[0], n[1]};
             });
  command.add_flag("--big-endian", layout.big_endian,
                   "A raw file has its high bytes first");
}

void AddLevelOptions(CLI::App& command, LevelArguments& level) {
  BakeOptions& options = level.scene.options;
  command
      .add_option("LEVEL", level.files,
                  "Meshes (.gltf .glb .fbx .obj .dae .stl .ply), voxels "
                  "(.3dmap), heightmaps (.png .r16 .raw), or a scene (.toml)")
      ->required();
  command.add_option(
      "--voxel-size", options.voxel_size,
      "In world units (default: chosen to suit the radii and the level)");
  command
      .add_option("--radius", options.radii,
                  "An agent radius; repeat it for more layers (default: 0)")
      ->allow_extra_args(false);
  AddNumbers(command, "--walker", "RADIUS,HEIGHT,STEP",
             "Bake surfaces for a walker; repeat it for more",
             [&](const Numbers& n) {
               options.walkers.push_back({n[0], n[1], n[2]});
             })
      ->trigger_on_parse();
  command.add_option(
      "--max-slope", level.max_slope,
      "The steepest that walkers climb, in degrees (default: 45)");
  AddBox(command, "--bounds", options.bounds,
         "Where agents may fly (default: round the level and its sky)");
  AddCoordinateOptions(command, level);
  AddBlockingOptions(command, level);
  AddVolumeOptions(command, level);
  AddHeightmapOptions(command, level.heightmap);
}

}  // namespace

void DeclareBake(CommandLine& line) {
  auto& level = line.Keep<LevelArguments>();
  auto& output = line.Keep<std::string>();
  CLI::App& command =
      line.Command(line.root(), "bake", "Bake a level into an .airmap",
                   [&] { return RunBake(level, output, line.printer()); });
  command.add_option("-o,--output", output, "The .airmap to write")->required();
  AddInRange(command, "--threads", level.scene.options.threads, 1,
             limits::kThreads, "Default: all cores");
  command.add_option("--tile-size", level.tile_size,
                     "Cut the level into tiles about this wide, which a world "
                     "loads as it needs them");
  AddLevelOptions(command, level);
}

void DeclareMap(CommandLine& line) {
  auto& name = line.Keep<std::string>();
  auto& file = line.Keep<std::string>();
  CLI::App& group = line.Group("map", "Upload, bake, list and delete maps");
  const auto named = [&](const char* verb, const char* help,
                         auto action) -> CLI::App& {
    CLI::App& command = line.RemoteCommand(group, verb, help, action);
    command.add_option("NAME", name, "The map's name")->required();
    return command;
  };
  named("upload", "Upload an .airmap",
        [&] { return RunUpload(line.client(), name, file, line.printer()); })
      .add_option("FILE", file, "An .airmap")
      ->required();
  auto& level = line.Keep<LevelArguments>();
  CLI::App& bake = named("bake", "Have the server bake a level", [&] {
    return RunRemoteBake(line.client(), name, level, line.printer());
  });
  AddLevelOptions(bake, level);
  named("cancel", "Cancel a bake on the server", [&] {
    AIRLANE_RETURN_IF_ERROR(line.client().CancelBake(name));
    line.printer().Say("cancelled the bake of map " + name, {{"name", name}});
    return absl::OkStatus();
  });
  auto& box = line.Keep<std::optional<Aabb>>();
  CLI::App& volumes = named("volumes", "List a map's volumes", [&] {
    return Show(line, line.client().FindVolumes(name, box));
  });
  AddBox(volumes, "--within", box, "Only those that touch this box");
  auto& all = line.Keep<bool>();
  line.RemoteCommand(group, "list", "List the maps",
                     [&] {
                       auto maps = line.client().ListMaps();
                       if (maps.ok() && !all) {
                         std::erase_if(*maps, [](const MapInfo& map) {
                           return IsPartMapName(map.name);
                         });
                       }
                       return Show(line, maps);
                     })
      .add_flag("--all", all,
                "List the server's copies for tiles and parts too");
  named("get", "Describe a map",
        [&] { return Show(line, line.client().GetMap(name)); });
  named("delete", "Delete a map that no world uses",
        [&] { return RunDeleteMap(line.client(), name, line.printer()); });
}

}  // namespace airlane
