// Hunters of two sizes collect pickups among airships and a tram, and chase the
// player's craft when it comes near.
#pragma once

#include <random>

#include "client/examples/city.h"
#include "client/examples/demo/act.h"
#include "client/examples/demo/craft.h"

namespace airlane {

class Hunt final : public Act {
 public:
  static constexpr double kSmallRadius = City::kAgentRadius;
  static constexpr double kLargeRadius = 3.5;
  static_assert(2 * kLargeRadius > City::kHoles.back());

  // The world's map must be baked from `city`, with a layer for each radius.
  Hunt(WorldLink& link, AgentId first, const City& city, const Craft& craft);

  void Play(double clock) override;
  Sight Describe() const override;

 private:
  struct Hunter {
    double radius;
    size_t pickup;
    std::string target{};  // The body that it follows.
    double rested = 0;     // It leaves the craft alone until this time.
  };

  void AddHunter(double radius, double speed);
  Vec3 NewPlace();
  void MoveAirships(double clock);

  // Scores what the hunter has reached, and chooses what it follows next.
  void Direct(size_t index, double clock);

  const City city_;
  const Craft& craft_;
  std::mt19937 random_;
  std::vector<Hunter> hunters_;
  std::vector<Vec3> pickups_;
  int taken_ = 0;   // Pickups.
  int caught_ = 0;  // How often the craft was caught.
};

}  // namespace airlane
