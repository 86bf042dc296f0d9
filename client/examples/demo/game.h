// The demo's game, which shows how to use the SDK: a city, a yard beside it,
// the player's craft and the acts.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "client/examples/city.h"
#include "client/examples/demo/act.h"
#include "client/examples/demo/craft.h"

namespace airlane {

// One thread at a time.
class Game {
 public:
  struct Input {
    Vec3 steering{0};  // Of length at most 1.
    bool fires = false;
  };

  // The names of maps that were baked from BuildPens() and BuildShip().
  struct PartMaps {
    std::string pens;
    std::string ship;
  };
  static Level BuildPens();

  // What the world's map must be baked from.
  static Level BuildLevel(const City& city);
  static BakeOptions BakeOptionsFor(const City& city, double voxel_size);

  Game(Client& client, const std::string& world, const City& city,
       const PartMaps& parts);

  absl::Status Tick(const Input& input, double seconds);
  std::vector<Sight> Describe() const;

 private:
  GameLoop loop_;
  WorldLink& link_;
  Craft craft_;
  std::vector<std::unique_ptr<Act>> acts_;
  double clock_ = 0;
};

}  // namespace airlane
