#include "absl/strings/str_format.h"
#include "client/examples/demo/acts.h"

namespace airlane {
namespace {

class Jet final : public Act {
 public:
  Jet(WorldLink& link, AgentId first) : Act(link, first) {
    // Street crossings, just above the walls and the bridges.
    const std::vector<Vec3> route = {{160, 36, 160},
                                     {160, 36, 40},
                                     {80, 36, 80},
                                     {40, 36, 40},
                                     {40, 36, 160}};
    AddActor(route.back(), {.radius = 2.5,
                            .max_speed = 28,
                            .min_speed = 22,
                            .turn_radius = 14,
                            .climb_angle = 35});
    Order(0, Patrol{route});
  }

  void Play(double /*clock*/) override {}

  Sight Describe() const override {
    const AgentPose& pose = actors().front().pose;
    return {"Jet",
            "It cannot hover, so its curve is chosen for its turn radius.",
            absl::StrFormat("%.0f m/s", glm::length(pose.velocity)),
            pose.position, 90};
  }
};

}  // namespace

std::unique_ptr<Act> MakeJet(WorldLink& link, AgentId first) {
  return std::make_unique<Jet>(link, first);
}

}  // namespace airlane
