#include "client/cli/item_commands.h"

namespace airlane {

std::vector<CLI::Option*> AddShapeOptions(CLI::App& command,
                                          ShapeChoice& choice) {
  Shape& shape = choice.shape;
  return {
      AddNumbers(command, "--sphere", "RADIUS", "A sphere",
                 [&](const Numbers& n) { shape = Sphere{n[0]}; }),
      AddNumbers(command, "--box", "SX,SY,SZ", "A box with these side lengths",
                 [&](const Numbers& n) {
                   shape = Cuboid{{n[0], n[1], n[2]}};
                 }),
      AddNumbers(command, "--capsule", "RADIUS,LENGTH",
                 "A capsule along y; the length leaves out its caps",
                 [&](const Numbers& n) {
                   shape = Capsule{n[0], n[1]};
                 }),
      command
          .add_option("--hull", choice.hull_file,
                      "The convex hull of a mesh file, in the level's units")
          ->type_name("FILE"),
      command
          .add_option("--mesh", choice.mesh_file,
                      "The triangles of a mesh file, in the level's units")
          ->type_name("FILE")};
}

CLI::Option* AddShapeName(CLI::App& command, ShapeChoice& choice) {
  const auto set = [&](const std::string& name) {
    choice.shape = ShapeName{name};
  };
  const char* help = "A shape that the world has registered";
  return command.add_option_function<std::string>("--shape", set, help)
      ->type_name("NAME");
}

}  // namespace airlane
