#pragma once

#include <random>
#include <string>
#include <vector>

#include "client/examples/city.h"
#include "client/sdk/chaser.h"
#include "client/sdk/game_loop.h"
#include "client/sdk/path_follower.h"

namespace airlane {

// A small game on the SDK. Hunters of two sizes collect pickups among moving
// airships, and chase the player's craft when it comes near. One thread at a
// time.
class Hunt {
 public:
  static constexpr double kSmallRadius = City::kAgentRadius;
  static constexpr double kLargeRadius = 3.5;
  static_assert(2 * kLargeRadius > City::kHoles.back());

  struct Score {
    int small = 0;  // These two count pickups.
    int large = 0;
    int caught = 0;   // Times that the craft was.
    int chasing = 0;  // Hunters that are after it now.
  };

  // The world must be of the city, with a layer for each radius.
  Hunt(Client& client, const std::string& world, const City& city);

  // `steering` is where the player wants to go, and at most 1 long.
  absl::Status Tick(const Vec3& steering, double seconds);

  const Score& score() const { return score_; }

 private:
  struct Hunter {
    double radius;
    Vec3 position;
    Chaser chaser;
    PathFollower follower;
    size_t pickup;
    Vec3 velocity{0};
    double rest = 0;  // Seconds for which it leaves the craft alone.
  };

  void AddHunter(double radius, double speed);
  Vec3 NewPlace();
  void TakeAnswers();
  void MoveAirships();
  absl::Status MoveCraft(const Vec3& steering, double seconds);
  void MoveHunter(AgentId id, double seconds);

  // Scores what the hunter has reached, and returns where it should head.
  Vec3 Pursue(Hunter& hunter);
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
