// What the commands for the items of a world have in common.
#pragma once

#include "client/cli/command_line.h"
#include "client/import/shape_file.h"

namespace airlane {

// The shape that the options describe. A hull's or a mesh's file is not read
// until the command runs.
struct ShapeChoice {
  absl::StatusOr<Shape> Read(Client& client, const std::string& world) const {
    if (hull_file.empty() && mesh_file.empty()) return shape;
    AIRLANE_ASSIGN_OR_RETURN(const WorldInfo info, client.GetWorld(world));
    if (!hull_file.empty()) {
      return ReadHull(hull_file, info.map.engine, info.map.units);
    }
    return ReadMesh(mesh_file, info.map.engine, info.map.units);
  }

  Shape shape;
  std::string hull_file;
  std::string mesh_file;
};

std::vector<CLI::Option*> AddShapeOptions(CLI::App& command,
                                          ShapeChoice& choice);
CLI::Option* AddShapeName(CLI::App& command, ShapeChoice& choice);

// `Turn` is a Rotation, or an optional one.
template <typename Turn>
void AddPose(CLI::App& command, Vec3& position, Turn& rotation) {
  AddPoint(command, "--at", position, "Its centre, or its file's origin")
      ->required();
  AddNumbers(command, "--rotation", "X,Y,Z,W", "A quaternion",
             [&](const Numbers& n) {
               rotation = Rotation{n[0], n[1], n[2], n[3]};
             });
}

// Declares the commands for one kind of item in a world, such as obstacles.
class ItemCommands {
 public:
  ItemCommands(CommandLine& line, const std::string& kind,
               const std::string& help)
      : line_(line), group_(line.Group(kind, help)) {}

  // Adds a command that applies `edit`, which must come from Keep(). It has
  // options for whichever of a name, a pose, a shape and tags the edit has.
  template <typename Kind>
  CLI::App& Editing(const char* verb, const char* help, Kind& edit) {
    CLI::App& command = InWorld(verb, help, [*this, &edit] {
      if constexpr (requires { edit.shape; }) {
        AIRLANE_ASSIGN_OR_RETURN(edit.shape,
                                 shape_.Read(line_.client(), world_));
      }
      return Show(line_, line_.client().Apply(world_, edit));
    });
    command.add_option("NAME", edit.name, "Its name")->required();
    if constexpr (requires {
                    edit.pose;
                    edit.shape;
                  }) {
      AddPose(command, edit.pose.position, edit.pose.rotation);
      std::vector<CLI::Option*> shapes = AddShapeOptions(command, shape_);
      shapes.push_back(AddShapeName(command, shape_));
      line_.RequireOneOf(command, shapes);
      AddWords(command, "--tag", "TEXT", edit.tags, "A tag; may be repeated");
    } else if constexpr (requires { edit.shape; }) {
      line_.RequireOneOf(command, AddShapeOptions(command, shape_));
    } else if constexpr (requires { edit.position; }) {
      AddPose(command, edit.position, edit.rotation);
    }
    return command;
  }

  template <typename List>
  void Listing(const char* help, List list) {
    InWorld("list", help, [*this, list] {
      AIRLANE_ASSIGN_OR_RETURN(const auto items,
                               (line_.client().*list)(world_));
      for (const auto& item : items.value) {
        line_.printer().Show(item, items.revision);
      }
      return absl::OkStatus();
    });
  }

  CLI::App& InWorld(const char* verb, const char* help,
                    std::function<absl::Status()> action) {
    CLI::App& command =
        line_.RemoteCommand(group_, verb, help, std::move(action));
    command.add_option("--world", world_, "The world's id")->required();
    return command;
  }

  const std::string& world() const { return world_; }
  ShapeChoice& shape() const { return shape_; }

 private:
  CommandLine& line_;
  CLI::App& group_;
  std::string& world_ = line_.Keep<std::string>();
  ShapeChoice& shape_ = line_.Keep<ShapeChoice>();
};

}  // namespace airlane
