// The examples at the end of each command's help.

#include <string>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "client/cli/syntax.h"

namespace airlane {
namespace {

constexpr const char* kFirstSteps = R"(Examples:
  airlane bake level.glb -o level.airmap --radius 0.5
  airlane map upload canyon level.airmap
  airlane world create match --map canyon
  airlane route --world match --from -10,2,0 --to 10,2,0

`airlane COMMAND --help` has more.)";

// Each example is shown in the help of its command, and of that command's
// group.
constexpr const char* kExamples[] = {
    "bake level.glb -o level.airmap --radius 0.5",
    "bake scene.fbx -o level.airmap --engine unreal --radius 40 --radius 150",
    "inspect level.airmap --export voxels.glb",
    "map upload canyon level.airmap",
    "map bake canyon level.glb --radius 0.5",
    "map list",
    "world create match --map canyon",
    "world clone rematch --from match --lease 600",
    "world export match -o match.airworld",
    "obstacle add ship --world match --at 0,17,1 --sphere 4",
    "obstacle move ship --world match --at 2,17,1",
    "obstacle remove ship --world match",
    "zone add storm --world match --at 0,20,0 --box 30,10,30 --tag weather",
    "shape register blimp --world match --capsule 3,10",
    "part add hall --world match --map room --at 40,0,0",
    "part move hall --world match --at 41,0,0",
    "hole add breach --world match --at 0,2,0 --sphere 2",
    "link add portal --world match --from -10,2,0 --to 10,2,0 --cost 1",
    "body set train --world match --box 20,3,3 --key 0,-50,2,0 --key 4,50,2,0",
    "body list --world match",
    "route --world match --from -10,2,0 --to 10,2,0",
    "route --map level.airmap --from -10,2,0 --to 10,2,0 --curve --json",
    "route --world match --from 0,2,-10 --to 0,2,10 --depart 0 --speed 6",
    "route --world match --from -10,9,0 --to 10,9,0 --curve --min-speed 8",
    "route --world match --queries swarm.queries --group-to 10,2,0",
    "fly --map level.airmap --queries level.queries --seconds 20 --speed 6",
    "check --world match --point -10,2,0 --point 10,2,0",
    "query cast --world match --from -10,2,0 --to 10,2,0",
    "query cover --world match --at -2,2,9 --threat 10,2,9 --distance 20",
    "query vantage --world match --at -10,2,0 --target 10,2,0 --near 4 --far 9",
    "query nearest --map level.airmap --at 0,1,0",
    "compare --map level.airmap --queries level.queries --every 25",
    "load --world match --queries level.queries --duration 10 --batch 100",
    "load --world match --agents 2000 --duration 30 --report swarm.html",
    "view --map level.airmap",
    "backup saved",
    "restore saved",
};

void AddExamples(CLI::App& command, const std::string& words) {
  std::string lines;
  for (const char* example : kExamples) {
    if (absl::StartsWith(absl::StrCat(example, " "), words + " ")) {
      absl::StrAppend(&lines, "\n  airlane ", example);
    }
  }
  if (!lines.empty()) command.footer("Examples:" + lines);
}

}  // namespace

void AddHelpExamples(CLI::App& root) {
  root.footer(kFirstSteps);
  for (CLI::App* command : root.get_subcommands({})) {
    AddExamples(*command, command->get_name());
    for (CLI::App* part : command->get_subcommands({})) {
      AddExamples(*part, command->get_name() + " " + part->get_name());
    }
  }
}

}  // namespace airlane
