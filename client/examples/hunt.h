// The demo's game, which shows how to use the SDK.
#pragma once

#include <random>
#include <string>
#include <vector>

#include "client/examples/city.h"
#include "client/sdk/game_loop.h"

namespace airlane {

// Hunters of two sizes collect pickups among moving airships, and chase the
// player's craft when it comes near. Use it from one thread at a time.
class Hunt {
 public:
  static constexpr double kSmallRadius = City::kAgentRadius;
  static constexpr double kLargeRadius = 3.5;
  static_assert(2 * kLargeRadius > City::kHoles.back());

  struct Score {
    int small = 0;  // Pickups taken by small hunters, and by large ones.
    int large = 0;
    int caught = 0;   // How often the craft was caught.
    int chasing = 0;  // How many hunters are chasing the craft.
  };

  // The world's map must be baked from `city`, with a layer for each radius.
  Hunt(Client& client, const std::string& world, const City& city);

  // `steering` is the player's input direction, of length at most 1.
  absl::Status Tick(const Vec3& steering, double seconds);

  const Score& score() const { return score_; }

 private:
  struct Hunter {
    double radius;
    size_t pickup;
    std::string target{};  // The body that it follows.
    double rested = 0;     // It leaves the craft alone until this time.
  };

  void AddHunter(double radius, double speed);
  Vec3 NewPlace();
  void MoveAirships();
  absl::Status MoveCraft(const Vec3& steering, double seconds);

  // Scores what the hunter has reached, and chooses what it follows next.
  void Direct(const AgentPose& pose);
  void Show(const std::string& name, const std::string& tag, double radius,
            const Vec3& position, const Vec3& velocity);

  Client& client_;
  const std::string world_;
  const City city_;
  GameLoop loop_;
  WorldLink& link_;
  std::mt19937 random_;
  std::vector<Hunter> hunters_;
  std::vector<Vec3> pickups_;
  Vec3 craft_;
  Vec3 craft_velocity_{0};
  double clock_ = 0;
  Score score_;
};

}  // namespace airlane
